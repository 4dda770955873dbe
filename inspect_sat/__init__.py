"""inspect-sat's tasks for Inspect AI."""

# ruff: noqa: F403, F405
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inspect_sat.tasks import *

__all__ = [
    "horizon",
    "sat_menu",
    "sat_menu_decision",
    "sat_menu_proof",
    "sat_modulo",
    "sat_translate",
    "sequence_explain",
    "sequence_expression",
    "sequence_lineup",
    "sequence_program",
    "three_sat_decision",
    "three_sat_proof",
    "three_sat_search",
]


def __getattr__(name: str) -> Any:
    # Importing Inspect takes seconds, which `inspect-sat build` or `grade` need not wait for.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from inspect_sat import tasks

    return getattr(tasks, name)
