"""From verdicts to metrics, for both frameworks and the report.

A measure is a number that one reply has, or lacks. Its metric is its mean where present.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from sat_dataset.catalogue import Task
from sat_dataset.row import Row
from sat_scorers.verdict import Verdict

GROUPS = {"twins": ("pair", 2), "quartets": ("quartet", 4)}
"""For the subsets whose rows come in groups: the column that names a group, and its size."""

N50 = ("n50", "n50_low", "n50_high", "n50_bound")
_COUNTS = ("charlie_unscored", "relay_unfinished")


@dataclass(frozen=True, slots=True)
class Result:
    """One graded reply. `cluster` is its pair or quartet, or else its row's id."""

    cluster: str
    epoch: int
    n_vars: int | None
    measures: Mapping[str, float]


def cluster(row: Row) -> str:
    return str(row.get("pair") or row.get("quartet") or row["id"])


def slices(row: Row) -> list[str]:
    """The accuracies, beside the overall one, to which this row counts."""
    if "difficulty" in row:
        return [f"accuracy_difficulty_{row['difficulty']}"]
    label = "accuracy_sat" if row["satisfiable"] else "accuracy_unsat"
    return [label, f"accuracy_{row['region']}"] if row.get("region") else [label]


def measures(row: Row, verdict: Verdict) -> dict[str, float]:
    right = float(verdict.outcome == "correct")
    return {
        "accuracy": right,
        "answered": float(verdict.outcome != "no_answer"),
        **dict.fromkeys(slices(row), right),
        **{name: float(value) for name, value in verdict.checks.items()},
    }


def measure_names(task: Task, rows: Iterable[Row]) -> list[str]:
    """Every measure that a single reply on one of these rows can have."""
    return [
        "accuracy",
        "answered",
        *sorted({name for row in rows for name in slices(row)}),
        *task.checks,
    ]


def mean_and_error(clusters: Iterable[Sequence[float]]) -> tuple[float, float]:
    """The mean and its standard error, where the values within a cluster may be correlated."""
    sums = [(math.fsum(values), len(values)) for values in clusters]
    count = sum(size for _, size in sums)
    mean = math.fsum(total for total, _ in sums) / count
    if len(sums) < 2:
        return mean, 0.0
    variance = math.fsum((total - size * mean) ** 2 for total, size in sums)
    return mean, math.sqrt(variance * len(sums) / (len(sums) - 1)) / count


def accuracy_by_cluster(results: Iterable[Result]) -> dict[str, list[float]]:
    clusters = defaultdict(list)
    for result in results:
        clusters[result.cluster].append(result.measures["accuracy"])
    return clusters


def whole_groups(results: Iterable[Result], size: int) -> dict[tuple[int | None, str], float]:
    """By (n_vars, group), the share of epochs in which all its rows were right.

    A group with a row missing in an epoch is left out of that epoch.
    """
    attempts = defaultdict(list)
    for result in results:
        attempts[result.n_vars, result.cluster, result.epoch].append(result.measures["accuracy"])
    groups = defaultdict(list)
    for (n_vars, name, _), values in attempts.items():
        if len(values) == size:
            groups[n_vars, name].append(min(values))
    return {key: fmean(values) for key, values in groups.items()}


def group_metric_names(subset: str) -> list[str]:
    if subset not in GROUPS:
        return []
    name = f"{GROUPS[subset][0]}_accuracy"
    return [name, f"{name}_stderr", *(N50 if subset == "twins" else ())]


def group_metrics(subset: str, results: Iterable[Result]) -> dict[str, float]:
    """Pair or quartet accuracy, and `n50`. Empty if no group is whole."""
    groups = whole_groups(results, GROUPS[subset][1]) if subset in GROUPS else {}
    if not groups:
        return {}
    values = [*mean_and_error([value] for value in groups.values())]
    if subset == "twins":
        from sat_dataset.sat.n50 import estimate

        values += estimate([(n_vars or 0, value) for (n_vars, _), value in groups.items()])
    return dict(zip(group_metric_names(subset), values, strict=True))


def summarise(subset: str, results: Sequence[Result]) -> dict[str, float]:
    """Every metric of a run that has at least one result."""
    values = defaultdict(list)
    for result in results:
        for name, value in result.measures.items():
            values[name].append(value)
    accuracy, stderr = mean_and_error(accuracy_by_cluster(results).values())
    means = {name: (sum if name in _COUNTS else fmean)(values[name]) for name in sorted(values)}
    return {**means, "accuracy": accuracy, "stderr": stderr, **group_metrics(subset, results)}
