"""The error for input that the user can put right."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import TracebackType


class InputError(ValueError):
    """Bad input. The message names the cause and the fix."""


def check_choice(name: str, value: object, valid: Collection[str]) -> None:
    """Refuse a value that is not one of `valid`, and list those."""
    if not isinstance(value, str) or value not in valid:
        raise InputError(f"Unknown {name} {value!r:.60}. Valid values: {', '.join(valid)}.")


def whole_number(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    """`value` as an integer in the range, or an error that gives the range."""
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 100:
        value = int(value)
    if type(value) is not int or value < least or (most is not None and value > most):
        span = f"of {least} or more" if most is None else f"from {least} to {most}"
        raise InputError(f"{name} must be a whole number {span}, not {value!r:.60}.")
    return value


@contextmanager
def without_traceback() -> Iterator[None]:
    """Print only the message of an `InputError` that goes on to end the program.

    The frameworks' command lines do not catch it, and Python callers still can.
    """
    try:
        yield
    except InputError:
        previous = sys.excepthook

        def hook(
            kind: type[BaseException], error: BaseException, trace: TracebackType | None
        ) -> None:
            if isinstance(error, InputError):
                print(f"Error: {error}", file=sys.stderr)
            else:
                previous(kind, error, trace)

        sys.excepthook = hook
        raise
