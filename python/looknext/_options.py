"""Python's values as the texts of options and of experiment files.

The library checks them, by the same code as it checks the command line.
"""

import json
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias, TypeGuard, runtime_checkable

import numpy as np

from . import _native
from ._keywords import REPEATED, SIZES, SWITCHES
from ._messages import InputError, translated_errors

PathLike: TypeAlias = str | os.PathLike[str]
Experiment: TypeAlias = PathLike | Mapping[str, Any]
"""A bundled study's name, a file, or a dict that is shaped like the file."""
Names: TypeAlias = str | Iterable[str]
Options: TypeAlias = dict[str, list[bytes]]

_MAX_NESTING = 16


@runtime_checkable
class HasTable(Protocol):
    """An object that can stand for a table of an experiment."""

    def to_dict(self) -> dict[str, Any]: ...


def is_list(value: object) -> TypeGuard[Iterable[Any]]:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def listed(value: Any) -> list[Any]:
    """A single value serves as a list of one."""
    return [] if value is None else list(value) if is_list(value) else [value]


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def text_of(value: object, place: str) -> str:
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        # By way of its text, a float32 stays 0.1 and does not become 0.10000000149.
        value = float(str(value)) if value.dtype.kind == "f" else value.item()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if isinstance(value, str | os.PathLike) and "\0" not in os.fsdecode(value):
        return os.fsdecode(value)
    raise InputError(f"{place}: allowed: a number or a text; this is {described(value)}")


def described(value: object) -> str:
    return "None" if value is None else f"of type {type(value).__name__}"


def toml_of(value: object, place: str, depth: int = 0) -> str:
    if depth > _MAX_NESTING:
        raise InputError(f"{place}: nested deeper than the limit of {_MAX_NESTING} levels")
    if not is_list(value) and isinstance(value, HasTable):
        value = value.to_dict()
    if isinstance(value, Mapping):
        return "{" + ", ".join(_entries_of(value, place, depth)) + "}"
    if isinstance(value, set | frozenset):
        raise InputError(f"{place}: a set has no order; give a list")
    if is_list(value):
        return "[" + ", ".join(toml_of(part, place, depth + 1) for part in value) + "]"
    text = text_of(value, place)
    return json.dumps(text, ensure_ascii=False) if isinstance(value, str | os.PathLike) else text


def _entries_of(table: Mapping[Any, object], place: str, depth: int) -> list[str]:
    return [
        f"{toml_of(text_of(key, place), place)} = " + toml_of(value, f"{place}[{key!r}]", depth + 1)
        for key, value in table.items()
        if value is not None
    ]


def experiment_from(given: Experiment | None) -> _native.Experiment:
    with translated_errors():
        if given is None:
            return _native.Experiment()
        if isinstance(given, Mapping):
            lines = _entries_of(given, "experiment", 0)
            return _native.Experiment.from_dict(encoded("\n".join(lines)))
        if isinstance(given, str | os.PathLike):
            return _native.Experiment(text_of(given, "experiment"))
    raise InputError(
        f"experiment: allowed: the name of a study, a path or a dict; this is {described(given)}"
    )


def _texts_of(keyword: str, value: object) -> list[str]:
    if keyword in SWITCHES:
        if not isinstance(value, numbers.Integral | np.bool_):
            raise InputError(f"{keyword}={value!r}: allowed: True or False")
        return [""] if value else []
    if isinstance(value, Mapping):
        spell = toml_of if keyword == "set" else _joined
        return [f"{key}={spell(part, f'{keyword}[{key!r}]')}" for key, part in value.items()]
    if keyword in REPEATED or keyword == "set":
        return [text_of(part, keyword) for part in listed(value)]
    return [_joined(value, keyword)]


def _joined(value: object, keyword: str) -> str:
    parts = value if is_list(value) else [value]
    return ("x" if keyword in SIZES else ",").join(text_of(part, keyword) for part in parts)


def _observer_settings(observer: object) -> dict[str, object]:
    if isinstance(observer, str):
        observer = {"model": observer}
    elif isinstance(observer, HasTable):
        observer = observer.to_dict()
    if not isinstance(observer, Mapping):
        raise InputError(
            f"observer: allowed: a name, an Observer or a dict; this is {described(observer)}. "
            "A function gets its name from register_observer()"
        )
    return {f"observer.{key}": value for key, value in observer.items()}


def options_from(keywords: Mapping[str, object], *but: str) -> Options:
    """All but those that are None or are named. `set` overrides `observer`."""
    given = {key: value for key, value in keywords.items() if value is not None and key not in but}
    settings = _observer_settings(given.pop("observer")) if "observer" in given else {}
    if "parameters" in given:
        settings["observer.parameters"] = given.pop("parameters")
    texts = {keyword: _texts_of(keyword, value) for keyword, value in given.items()}
    texts["set"] = _texts_of("set", settings) + texts.get("set", [])
    return {
        keyword.replace("_", "-"): [encoded(text) for text in values]
        for keyword, values in texts.items()
        if values
    }
