"""The paper's figures about the label: how many solutions a formula has, and whether any."""

import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from inspect_sat.report.charts import Chart, Panel, Point, Series
from inspect_sat.report.curves import point
from inspect_sat.report.names import grouped
from inspect_sat.report.records import Run, Sample

_BINS = 12
_REGIONS = {"under": "Easy regions", "over": "Easy regions", "hard": "Hard region"}
LABELS = {True: "satisfiable", False: "unsatisfiable"}
_SAID = (*LABELS.values(), "no answer")


def _halvings(sample: Sample) -> float:
    """Minus the binary logarithm of the satisfiability ratio."""
    return sample.problem.size - math.log2(sample.problem.model_count or 1)


def ratio(runs: Sequence[Run], styles: Mapping[str, int]) -> Iterator[Chart]:
    counted = {run: [s for s in run.samples if s.problem.model_count] for run in runs}
    everything = [_halvings(sample) for samples in counted.values() for sample in samples]
    if not everything:
        return
    width = max(1, math.ceil((max(everything) - min(everything)) / _BINS))
    panels = []
    for title in ("Easy regions", "Hard region", ""):
        series = []
        for run, samples in counted.items():
            inside = [s for s in samples if _REGIONS.get(s.problem.region or "", "") == title]
            bins = sorted(grouped(inside, lambda s: -(_halvings(s) // width)).items())
            if points := [point(2 ** -fmean(map(_halvings, found)), found) for _, found in bins]:
                series.append(Series(run.name, styles[run.name], points))
        if series:
            panels.append(Panel("Accuracy", series, title))
    caption = (
        "Satisfiable formulas only. The ratio is the share of all assignments that satisfy the "
        f"formula (the paper's Figures 3 and 7). Each bin spans a factor of {2**width:,}."
    )
    yield Chart(
        "accuracy-ratio",
        "Accuracy against the satisfiability ratio",
        runs[0].title,
        caption,
        "bands",
        "Satisfiability ratio (log scale)",
        panels,
        "log",
    )


def unsatisfiable(runs: Sequence[Run], styles: Mapping[str, int]) -> Iterator[Chart]:
    series = [
        Series(run.name, styles[run.name], [point("unsatisfiable", samples)])
        for run in runs
        if (samples := [sample for sample in run.samples if sample.problem.satisfiable is False])
    ]
    if series:
        caption = (
            "The paper's Figure 4. Always saying no scores 100% here, so read it together with "
            "the confusion matrices."
        )
        yield Chart(
            "accuracy-unsat",
            "Accuracy on unsatisfiable formulas",
            runs[0].title,
            caption,
            "ranking",
            "Accuracy, with its 95% interval",
            [Panel("Accuracy", series)],
        )


def _said(sample: Sample) -> str:
    if sample.errored:
        return "errored"
    if sample.measures.get("said_yes"):
        return "satisfiable"
    said_no = sample.measures.get("decided", sample.measures["answered"])
    return "unsatisfiable" if said_no else "no answer"


def confusion(runs: Sequence[Run], styles: Mapping[str, int]) -> Iterator[Chart]:
    if runs[0].samples[0].problem.satisfiable is None:
        return
    any_errored = any(sample.errored for run in runs for sample in run.samples)
    panels = []
    for run in runs:
        columns = {
            name: said
            for label, name in LABELS.items()
            if (said := [_said(s) for s in run.samples if s.problem.satisfiable is label])
        }
        series = [
            Series(
                row,
                styles[run.name],
                [
                    Point(name, said.count(row) / len(said), None, None, said.count(row))
                    for name, said in columns.items()
                ],
            )
            for row in (*_SAID, *(["errored"] if any_errored else []))
        ]
        panels.append(Panel("The model said", series, run.name))
    caption = (
        "Each column is one true label and sums to 100% (the paper's Figure 10). In a search "
        "task any assignment counts as saying satisfiable, right or not."
    )
    yield Chart(
        "confusion",
        "Confusion matrices",
        runs[0].title,
        caption,
        "matrix",
        "The formula is",
        panels,
    )
