"""The ceiling and the floors on formulas. They read only the prompt."""

import json
from collections import Counter

from sat_dataset.rng import Rng
from sat_dataset.sat.menus import read_menu
from sat_dataset.sat.prompts import FORMS, PROBLEM, Form
from sat_scorers.sat.formula import Clauses, Formula, unsatisfied
from sat_scorers.sat.solver import solve


def _guess(form: Form, clauses: Clauses, variables: list[int], turn: int) -> list[int] | None:
    """A coin says yes or no, and more coins give the values."""
    rng = Rng("random", form.goal, clauses, turn)
    return [v if rng.below(2) else -v for v in variables] if rng.below(2) else None


def _shortcut(form: Form, clauses: Clauses, variables: list[int]) -> list[int] | None:
    """Decision: yes if alpha < 5. Else each variable takes its commoner sign, or it is no."""
    if form.goal == "decision":
        return [] if len(clauses) < 5 * len(variables) else None
    counts = Counter(literal for clause in clauses for literal in clause)
    model = [v if counts[v] >= counts[-v] else -v for v in variables]
    return None if unsatisfied(clauses, model) else model


def answer(baseline: str, prompt: str, turn: int = 0) -> str | None:
    """The baseline's reply, or None if the prompt is not about a formula."""
    form = next((form for form in FORMS.values() if form.opening in prompt[:1000]), None)
    if form is None:
        return None
    problem = prompt.rpartition(PROBLEM)[2]
    clauses, items = read_menu(problem) if form.menu else (json.loads(problem), [])
    variables = sorted({abs(literal) for clause in clauses for literal in clause})
    if baseline == "solver":
        model = solve(clauses, conflicts=None)
    elif baseline == "random":
        model = _guess(form, clauses, variables, turn)
    else:
        model = _shortcut(form, clauses, variables)
    if form.goal == "translate" and baseline != "solver":
        # The floors translate nothing: their formula only forces their own answer.
        clauses = [[literal] for literal in model or (1, -1)]
    return form.answer(Formula(clauses, len(variables), model is not None, items), model)
