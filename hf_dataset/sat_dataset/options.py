"""The options that choose a task's rows and prompts, the same in both frameworks."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from sat_scorers.errors import InputError, whole_number

_WHOLE_NUMBERS = ("fresh_seed", "min_vars", "max_vars", "difficulty", "shots")
_COMMAS = " Inspect's -T splits a value at its commas: use a name without one."


@dataclass(frozen=True)
class Options:
    """None means the default."""

    subset: str | None = None
    split: str = "test"
    dataset: str | None = None
    dataset_revision: str | None = None
    fresh_seed: int | None = None
    min_vars: int | None = None
    max_vars: int | None = None
    dimacs: str | None = None
    difficulty: int | None = None
    problem: str | None = None
    language: str | None = None
    shots: int = 0

    @classmethod
    def of(cls, given: Mapping[str, object]) -> "Options":
        """The options among `given`. Other keys are dropped: lm-eval mixes in the model's."""
        values: dict[str, Any] = {}
        for name in (field.name for field in fields(cls)):
            value = given.get(name)
            if value is None:
                continue
            if name in _WHOLE_NUMBERS:
                values[name] = whole_number(name, value)
            elif isinstance(value, str | int | os.PathLike) and value != "":
                values[name] = str(value)
            else:
                hint = _COMMAS if isinstance(value, list) else ""
                raise InputError(f"{name} takes one text value, not {value!r:.60}.{hint}")
        return cls(**values)

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if getattr(self, field.name) != field.default
        }
