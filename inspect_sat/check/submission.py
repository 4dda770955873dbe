"""What a log claims, whichever framework wrote it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sat_dataset.problem import Row
from sat_dataset.selection import Selection

Measures = Mapping[str, float]


class Examined(NamedTuple):
    """What a reply earns on the true row, and how its conversation departs from the task's."""

    measures: Measures
    departures: list[str]


@dataclass(frozen=True)
class Entry:
    """One sample. `measures` is None if it errored."""

    id: str
    epoch: int
    row: Row
    measures: Measures | None
    examine: Callable[[Selection, Row], Examined]
    tokens: int = 0


@dataclass(frozen=True)
class Submission:
    record: Mapping[str, Any]
    shots: int
    span: slice | None
    """The rows that the run was told to ask. None if they were picked or shuffled."""
    epochs: int
    entries: list[Entry]
    metrics: Measures
    departures: list[str]
    """Those of the run as a whole."""
