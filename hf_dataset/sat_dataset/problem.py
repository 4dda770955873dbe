"""A row, as it is stored and as the frameworks pass it around, and the problem that it holds."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self, TypeVar

Row = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Problem:
    """The base of each kind of problem. Its fields are columns; those without a default must be."""

    KEYS: ClassVar[str] = "a whole row"
    """What gives such a problem in a record to grade."""

    id: str = ""

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(**{field.name: row[field.name] for field in fields(cls) if field.name in row})

    @classmethod
    def slices(cls, row: Row) -> list[str]:
        """The accuracies, beside the overall one, to which a row counts. It reads no list."""
        return []

    def is_coherent(self) -> bool:
        """Whether the columns of a row from outside fit together."""
        return True


P = TypeVar("P", bound=Problem)
