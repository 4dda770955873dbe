"""Deriving each formula's columns again, by other means than made them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sat_dataset.row import Row
from sat_dataset.sat.counting import can_count, count_models
from sat_dataset.sat.subsets.paper import regions
from sat_scorers.sat import solver
from sat_scorers.sat.formula import TRUTH_TABLE_VARS, count_by_truth_table, unsatisfied


def check_row(row: Row) -> Iterator[str]:
    clauses, n_vars, label = row["clauses"], row["n_vars"], row["satisfiable"]
    if not all(0 < abs(literal) <= n_vars for clause in clauses for literal in clause):
        yield "a literal is out of range"
        return
    if row["n_clauses"] != len(clauses) or row["alpha"] != len(clauses) / n_vars:
        yield "n_clauses or alpha does not match the clauses"
    if len(set(row["items"])) != n_vars:
        yield "the menu does not have one food for each variable"
    if (solver.solve(clauses, conflicts=None) is not None) != label:
        yield f"satisfiable is {label}, but MiniSAT finds otherwise"
    if "pair" in row and solver.second_opinion(clauses) != label:
        yield f"satisfiable is {label}, but CaDiCaL finds otherwise"
    variables = [abs(literal) for literal in row["witness"]]
    if variables != list(range(1, n_vars + 1) if label else []) or (
        label and unsatisfied(clauses, row["witness"])
    ):
        yield "the witness is wrong"
    count = _count(row)
    if count is not None and row["model_count"] not in (None, count):
        yield f"model_count is {row['model_count']}, but there are {count} models"


def _count(row: Row) -> int | None:
    if row["n_vars"] <= TRUTH_TABLE_VARS:
        return count_by_truth_table(row["clauses"], row["n_vars"])
    if not row["satisfiable"]:
        return 0
    return count_models(row["clauses"], row["n_vars"]) if can_count() else None


def check_pairs(rows: Sequence[Row]) -> Iterator[tuple[str, str]]:
    if len(rows) % 2:
        yield rows[-1]["id"], "it has no twin"
    for one, other in zip(rows[::2], rows[1::2], strict=False):
        ones, others = (
            [lit for clause in row["clauses"] for lit in clause] for row in (one, other)
        )
        differences = [a + b for a, b in zip(ones, others, strict=False) if a != b]
        if (
            any(one[column] != other[column] for column in ("pair", "items", "n_clauses"))
            or one["satisfiable"] == other["satisfiable"]
            or differences != [0]
        ):
            yield one["id"], "it and the next row are not twins"


def check_regions(full: Sequence[Row], rows: Sequence[Row]) -> Iterator[tuple[str, str]]:
    """Whether `rows` have the regions that the labels of `full` give."""
    labels: dict[int, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for row in full:
        labels[row["n_vars"]][row["n_clauses"]].append(bool(row["satisfiable"]))
    expected: dict[tuple[int, int], str] = {}
    for n_vars, cells in labels.items():
        shares = [sum(cells[m]) / len(cells[m]) for m in sorted(cells)]
        expected |= {(n_vars, m): r for m, r in zip(sorted(cells), regions(shares), strict=True)}
    for row in rows:
        if row["region"] != expected.get((row["n_vars"], row["n_clauses"])):
            yield row["id"], f"region is {row['region']}, which its cell's labels do not give"
