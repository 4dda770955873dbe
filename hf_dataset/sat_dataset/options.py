"""The kinds of option. Each takes a name and a value, and gives the value or an error."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from sat_scorers.errors import InputError, whole_number

Options = Mapping[str, Any]
Kinds = Mapping[str, Callable[[str, object], object]]

ENV = "env:"

_COMMAS = " Inspect's -T splits a value at its commas: use a name without one."


def text(name: str, value: object) -> str:
    if isinstance(value, str | int | os.PathLike) and value != "":
        return str(value)
    hint = _COMMAS if isinstance(value, list) else ""
    raise InputError(f"{name} takes one text value, not {value!r:.60}.{hint}")


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {value!r:.60}.")
    return value


def parsed(kinds: Kinds, given: Options) -> dict[str, Any]:
    """The options of these kinds that are given. None stands for the default."""
    return {
        name: kind(name, given[name]) for name, kind in kinds.items() if given.get(name) is not None
    }


def seed(name: str, value: object) -> int:
    """A whole number, or `env:NAME` for the one in that environment variable."""
    if not (isinstance(value, str) and value.startswith(ENV)):
        return whole_number(name, value)
    try:
        return whole_number(name, os.environ[value.removeprefix(ENV)].strip())
    except (KeyError, ValueError):
        # The variable may hold some other secret, so its value is never shown.
        raise InputError(
            f"{name}={value:.60} needs a whole number in that environment variable. Export it."
        ) from None
