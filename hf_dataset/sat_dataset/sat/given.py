"""A formula that comes as JSON with a reply to grade."""

from typing import Any

from sat_dataset.row import Row
from sat_scorers.answers.spans import key
from sat_scorers.errors import InputError
from sat_scorers.sat.formula import MAX_CLAUSES, MAX_LITERALS, MAX_VARS, highest_variable
from sat_scorers.sat.solver import Undecided, solve


def given_row(clauses: Any, items: Any, needs_items: bool) -> Row:
    """The columns that grading needs, with the label from MiniSAT."""
    if not (isinstance(clauses, list) and clauses and all(map(_is_clause, clauses))):
        raise InputError(
            "'clauses' must be lists of whole numbers other than 0, as in [[1, -2, 3]]."
        )
    clauses = [[int(literal) for literal in clause] for clause in clauses]
    n_vars = highest_variable(clauses)
    if n_vars > MAX_VARS or len(clauses) > MAX_CLAUSES or sum(map(len, clauses)) > MAX_LITERALS:
        raise InputError(
            f"'clauses' is past the limit of {MAX_VARS:,} variables, {MAX_CLAUSES:,} clauses "
            f"or {MAX_LITERALS:,} literals."
        )
    if needs_items:
        is_text = isinstance(items, list) and all(
            isinstance(item, str) and key(item) for item in items
        )
        if not is_text or not n_vars <= len(items) == len(set(map(key, items))):
            raise InputError(
                f"'items' must list a different food for each variable, {n_vars} here."
            )
        n_vars = len(items)
    try:
        satisfiable = solve(clauses) is not None
    except Undecided:
        raise InputError("MiniSAT could not solve 'clauses' within its limit.") from None
    return {"clauses": clauses, "n_vars": n_vars, "satisfiable": satisfiable, "items": items}


def _is_clause(clause: object) -> bool:
    return isinstance(clause, list) and bool(clause) and all(map(_is_literal, clause))


def _is_literal(value: object) -> bool:
    # Data frames write whole numbers as 1.0.
    return (type(value) is int or (type(value) is float and value.is_integer())) and value != 0
