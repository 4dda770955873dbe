"""The result of grading one reply."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Outcome = Literal["correct", "wrong", "no_answer"]


@dataclass(frozen=True)
class Verdict:
    """An outcome, the answer as it was read, and one sentence on why.

    `checks` holds a task's further findings, such as `faithful`, by metric name.
    """

    outcome: Outcome
    answer: str | None
    explanation: str
    checks: Mapping[str, float] = field(default_factory=dict)


def judged(right: bool, answer: str, explanation: str, **checks: bool) -> Verdict:
    """The verdict on an answer that could be read."""
    return Verdict("correct" if right else "wrong", answer, explanation, checks)


def unanswered(wanted: str, **checks: bool) -> Verdict:
    """The verdict on a reply in which `wanted` could not be found."""
    return Verdict("no_answer", None, f"The reply does not state {wanted}.", checks)
