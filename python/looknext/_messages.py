"""The library's messages, which name options and commands, in Python's terms."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ._keywords import SWITCHES


class InputError(ValueError):
    """A fault in an argument or a file. The message says where, and what is allowed."""

    __module__ = "looknext"


_REWORDINGS = {
    # These settings may have come from other keywords than `set`.
    r"--set (observer\.)?parameters=\{[^\n]*?\}(?=: | is of)": "parameters",
    r"--set (?:observer\.)?(\w+)=[^\n]*?: (?=observer\.\1 = )": "",
    r"/\(in memory \d+\)/": "",
    r"`looknext list ([^`]+)`": r"looknext.parameters('\1')",
    r"`looknext list`": "looknext.studies()",
    r"`(?:looknext )?import`": "looknext.import_recordings()",
    r"`run --trials-from`": "looknext.run(trials_from=...)",
    r"`(?:looknext )?(run|validate)(?: (--(?!shard)[^`]+))?`": r"looknext.\1(\2)",
}
_ONLY_OF_COMMANDS = {None, "shard", "only"}
_RENAMED = {"target": "targets"}
_MAPPINGS = {"set", "where", "map", "equivalence"}
_WORDS = "none|deg|share|center|up|down|right|ms|condition|number"

# A word after an option is its value if it does not read as part of the sentence.
_OPTION = re.compile(
    rf"""`looknext[ ][^`]*`  # a command that has no function stays as it is
    | \A/[^\n]*?:(?=[ \d])  # and so does the path of a file
    | (?<![^\s`(])--(?P<name>[a-z]+(?:-[a-z]+)*)(?![\w/-]|\.\w)
    (?:[ ](?P<value>
        [^\s=]+=["\[{{][^\n]*?(?=:[ ])
      | [^\s`]+?(?=:[ ])
      | '[^']*'
      | [^\s`]*[A-Z\d=][^\s`]*?(?=[.,;)`]*(?:\s|$))
      | (?:{_WORDS})\b
    ))?""",
    re.VERBOSE,
)
_LITERAL = re.compile(r"-?[\d.]+(e[-+]?\d+)?|-?inf|nan|'.*'|\".*\"|\[.*\]")


def _literal(text: str) -> str:
    if text in ("true", "false"):
        return text.capitalize()
    if re.fullmatch(r"-?[\d.]+([,x]-?[\d.]+)+", text):
        return f"({re.sub('[,x]', ', ', text)})"
    return text if _LITERAL.fullmatch(text) else repr(text)


def _as_keyword(option: re.Match[str]) -> str:
    name, value = option["name"], option["value"]
    if name in _ONLY_OF_COMMANDS:
        return option[0]
    keyword = _RENAMED.get(name, name.replace("-", "_"))
    if keyword in SWITCHES:
        return f"{keyword}=True" + (f" {value}" if value else "")
    if value is None:
        return f"`{keyword}`"
    if keyword in _MAPPINGS:
        key, is_assignment, rest = value.partition("=")
        return f"{keyword}={{{key!r}: {_literal(rest) if is_assignment else '...'}}}"
    return f"{keyword}={_literal(value)}"


def in_python_terms(message: str) -> str:
    """`--hit-radius-deg 91` becomes `hit_radius_deg=91`."""
    for pattern, rewording in _REWORDINGS.items():
        message = re.sub(pattern, rewording, message)
    return _OPTION.sub(_as_keyword, message)


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (in_python_terms(str(error)),)
        raise


def tell(notes: Iterable[str]) -> list[str]:
    """Logs what the program would print as notes, and returns them."""
    told = [in_python_terms(note) for note in notes]
    for note in told:
        logging.getLogger("looknext").warning("%s", note)
    return told
