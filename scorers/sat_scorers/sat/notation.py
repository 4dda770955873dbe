"""How answers are written: the forms that the prompts ask for."""

from collections.abc import Iterable, Sequence

from sat_scorers.sat.formula import Clauses


def write_assignment(literals: Iterable[int]) -> str:
    return "{" + ", ".join(f"{abs(literal)}: {literal > 0}" for literal in literals) + "}"


def write_lists(literals: Sequence[int], items: Sequence[str]) -> str:
    orderable = ", ".join(items[literal - 1] for literal in literals if literal > 0)
    not_orderable = ", ".join(items[-literal - 1] for literal in literals if literal < 0)
    return f"orderable=[{orderable}], not_orderable=[{not_orderable}]"


def write_values(literals: Sequence[int], items: Sequence[str]) -> str:
    """The two lists where there are foods, else the assignment."""
    return write_lists(literals, items) if items else write_assignment(literals)


def write_clause(clause: Sequence[int], items: Sequence[str]) -> str:
    return "(" + " | ".join("~" * (lit < 0) + items[abs(lit) - 1] for lit in clause) + ")"


def write_cnf(clauses: Clauses, items: Sequence[str]) -> str:
    return " & ".join(write_clause(clause, items) for clause in clauses)
