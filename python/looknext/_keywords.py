"""How the keyword arguments that are not plain values stand for options."""

SWITCHES = frozenset(
    [
        "detect_events",
        "force",
        "found_only",
        "framed",
        "heat_map",
        "paired",
        "resume",
        "separately",
        "simplify",
        "simulated",
    ]
)
# Each element of a list is the option once more, where other lists have commas.
REPEATED = frozenset({"log", "message_pattern", "panel_title", "pertinence"})
# A pair is WIDTHxHEIGHT.
SIZES = frozenset({"crop", "pixels", "size"})
