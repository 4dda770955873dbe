"""What the ceiling and the floors make of a formula."""

from collections import Counter

from sat_dataset.rng import Rng
from sat_dataset.task import Asked
from sat_scorers.sat.formula import Clauses, unsatisfied
from sat_scorers.sat.solver import solve


def variables(clauses: Clauses) -> list[int]:
    return sorted({abs(literal) for clause in clauses for literal in clause})


def attempt(asked: Asked, clauses: Clauses, goal: str) -> list[int] | None:
    """The baseline's assignment, or None for "no". Each `goal` has coins of its own."""
    if asked.baseline == "solver":
        return solve(clauses, conflicts=None)
    if asked.baseline == "random":
        # A coin says yes or no, and more coins give the values.
        rng = Rng("random", goal, clauses, asked.turn)
        return [v if rng.below(2) else -v for v in variables(clauses)] if rng.below(2) else None
    # Each variable takes its commoner sign, or it is no.
    counts = Counter(literal for clause in clauses for literal in clause)
    model = [v if counts[v] >= counts[-v] else -v for v in variables(clauses)]
    return None if unsatisfied(clauses, model) else model
