"""Comparing a submission with the rows, prompts and scores that it should have."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from inspect_sat.check.submission import Measures, Submission
from sat_dataset import cutoffs
from sat_dataset.metrics import Result, Value, mean_and_error, summarise
from sat_dataset.options import Options
from sat_dataset.problem import Row
from sat_dataset.selection import Selection, select
from sat_scorers.errors import InputError


@dataclass
class Audit:
    remarks: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """In the rows and prompts."""
    miscounts: list[str] = field(default_factory=list)
    """In the scores and metrics, which a change of version can explain."""


def _selection(submission: Submission, given: Options) -> Selection:
    """The rows of the log's own options, but for those that the checker gives."""
    record = submission.record
    options = {name: x for name, x in record["options"].items() if name != "prompts_file"}
    if options.pop("prompts", None) and "prompts" not in given:
        raise InputError("it has the submitter's own prompts. To accept them, add -T prompts=FILE.")
    pinned = {"dataset_revision": record.get("dataset_commit")} if "dataset" not in given else {}
    return select(record["task"], {**options, "shots": submission.shots, **pinned, **given})


def _due(
    submission: Submission, rows: list[Row], shards: Collection[str], audit: Audit
) -> list[Row]:
    """The rows that the run should have asked."""
    if submission.span is None:
        audit.faults.append(
            "Its rows were picked, by id or by a shuffle. Only --limit may cut them."
        )
        asked = {entry.id for entry in submission.entries}
        return [row for row in rows if row["id"] in asked]
    due, start = rows[submission.span], submission.span.start
    if start and not all(row["id"] in shards for row in rows[:start]):
        audit.faults.append(
            f"It starts at row {start + 1:,}. Give the logs of those before it too."
        )
    if start:
        audit.remarks.append(f"rows {start + 1:,} to {start + len(due):,} of {len(rows):,}")
    else:
        whole = len(due) == len(rows)
        audit.remarks.append(
            f"{'all' if whole else f'the first {len(due):,} of'} {len(rows):,} rows"
        )
    return due


def _row_faults(submission: Submission, due: Sequence[Row]) -> Iterator[str]:
    found = Counter((entry.id, entry.epoch) for entry in submission.entries)
    wanted = [(row["id"], epoch) for row in due for epoch in range(1, submission.epochs + 1)]
    yield from (f"{key[0]}: it is missing" for key in wanted if key not in found)
    yield from (f"{key[0]}: it is repeated" for key, count in found.items() if count > 1)
    for name, _ in sorted(found.keys() - set(wanted)):
        yield f"{name:.80}: it is not among the rows that were to be asked"


def _differences(claimed: Measures, true: Measures) -> Iterator[str]:
    for name, value in claimed.items():
        if name not in true:
            yield f"{name:.40} is {value:.6g}, but the replies give none"
        elif not math.isclose(value, true[name], rel_tol=1e-6, abs_tol=1e-9):
            yield f"{name} is {value:.6g}, but should be {true[name]:.6g}"


def _metrics(selection: Selection, results: Mapping[str, list[Result]]) -> Measures:
    """As the frameworks have them: a row's epochs are averaged first."""
    every = [result for epochs in results.values() for result in epochs]
    rows = [Value(r[0].cluster, fmean(e.measures["accuracy"] for e in r)) for r in results.values()]
    accuracy, stderr = mean_and_error(rows)
    found = summarise(selection.task, selection.subset, every)
    return found | {"accuracy": accuracy, "stderr": stderr}


def audit(submission: Submission, given: Options, shards: Collection[str]) -> Audit:
    """`shards` holds the ids that other logs of the same run have asked."""
    found = Audit(faults=[f"In every sample, {words}." for words in submission.departures])
    selection = _selection(submission, given)
    subset, table = selection.subset, selection.table.to_pylist()
    if selection.record()["content_hash"] != submission.record["content_hash"]:
        found.faults.append("Its problems are not those of these options. Is the seed the same?")
    due = _due(submission, table, shards, found)
    found.faults += _row_faults(submission, due)
    rows, results = {row["id"]: row for row in table}, defaultdict(list)
    for entry in submission.entries:
        if (row := rows.get(entry.id)) is None:
            continue
        if any(entry.row.get(column) != value for column, value in row.items()):
            found.faults.append(f"{entry.id}: the problem is not the task's")
        if entry.measures is None:
            found.faults.append(f"{entry.id}: it errored, and the metrics leave it out")
            continue
        measures, departures = entry.examine(selection, row)
        found.faults += (f"{entry.id}: {words}" for words in dict.fromkeys(departures))
        if wrong := next(_differences(entry.measures, measures), None):
            found.miscounts.append(f"{entry.id}: {wrong}")
        result = Result(subset.cluster(row), entry.epoch, row[subset.size.column], measures)
        results[entry.id].append(result)
    if not results or not submission.metrics:
        found.faults.append("It has no score on the task's rows.")
        return found
    true = _metrics(selection, results)
    found.miscounts[:0] = (
        f"The metric {words}." for words in _differences(submission.metrics, true)
    )
    headline = subset.headline if subset.headline in true else "accuracy"
    found.remarks.append(f"{headline} {true[headline]:.3f}")
    if cutoffs.is_many(share := true.get("truncated", 1 - true["answered"]), 1):
        found.remarks.append(f"{share:.0%} {'cut off' if 'truncated' in true else 'unanswered'}")
    return found
