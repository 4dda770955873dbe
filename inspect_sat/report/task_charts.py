"""The figures of twins, of the loop, and of the sequence tasks."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from inspect_sat.report.cells import n50_cell
from inspect_sat.report.charts import Chart, Panel, Point, Series
from inspect_sat.report.curves import point
from inspect_sat.report.intervals import Measure, share
from inspect_sat.report.names import grouped
from inspect_sat.report.records import Run
from inspect_sat.report.standings import whole_groups
from sat_dataset import n50
from sat_dataset.metrics import Value

_BARS = "The bars are 95% intervals."
_STAGES = {
    "accuracy": "Alice's pick",
    "bob_accuracy": "Bob's pick",
    "code_accuracy": "Executed pattern",
}


def _or_zero(name: str) -> Measure:
    return lambda sample: sample.measures.get(name, 0.0)


def _pair_series(run: Run, style: int) -> Series | None:
    groups = whole_groups(run.setting, run.samples)
    if not groups:
        return None
    points = [
        Point(size, *share([Value(name, value) for (_, name), value in found]), len(found))
        for size, found in sorted(grouped(groups.items(), lambda item: item[0][0]).items())
    ]
    pairs = [(size, value) for (size, _), value in groups.items()]
    at = np.geomspace(min(pairs)[0], max(pairs)[0], 40 if len(points) > 1 else 1)
    fit = [
        Point(float(x), float(y), None, None, None)
        for x, y in zip(at, n50.fitted_curve(pairs, at), strict=True)
    ]
    estimate = n50.estimate(pairs)
    cell = n50_cell(estimate, {size for size, _ in pairs})
    value = cell.text if estimate.bound else f"= {cell.text}"
    interval = f" ({cell.detail})" if cell.detail else ""
    return Series(f"{run.name}: n50 {value}{interval}", style, points, fit)


def pairs(runs: Sequence[Run], styles: Mapping[str, int]) -> Iterator[Chart]:
    subset, group = runs[0].setting.rows, runs[0].setting.group
    if not subset.ladder:
        return
    if series := list(filter(None, (_pair_series(run, styles[run.name]) for run in runs))):
        name = f"{group or ''} accuracy".strip()
        caption = f"A {group} is right only if all its rows are. " if group else ""
        caption += (
            f"The line is a logistic fit, and n50 is the size at which it falls to 50%. {_BARS}"
        )
        yield Chart(
            name.replace(" ", "-"),
            f"{name.capitalize()} against size",
            runs[0].title,
            caption,
            "points",
            f"{subset.size.unit.capitalize()} (log scale)",
            [Panel(name.capitalize(), series)],
            "sizes",
        )


def rounds(runs: Sequence[Run], styles: Mapping[str, int]) -> Iterator[Chart]:
    if not (last := runs[0].setting.option("rounds")):
        return
    numbers = range(1, int(last) + 1)
    series = [
        Series(
            run.name,
            styles[run.name],
            [point(k, run.samples, _or_zero(f"accuracy_round_{k}")) for k in numbers],
        )
        for run in runs
    ]
    caption = f"The share of puzzles that had ended with a right answer by each round. {_BARS}"
    yield Chart(
        "accuracy-round",
        "Accuracy by round",
        runs[0].title,
        caption,
        "points",
        "Round",
        [Panel("Accuracy", series)],
        "whole",
    )


def difficulty(runs: Sequence[Run], styles: Mapping[str, int]) -> Iterator[Chart]:
    if runs[0].setting.rows.x_axis != "difficulty":
        return
    series = []
    for run in runs:
        levels = sorted(grouped(run.samples, lambda s: s.problem.size).items())
        series.append(Series(run.name, styles[run.name], [point(*level) for level in levels]))
    caption = f"Difficulty is the length of the shortest known program for the rule. {_BARS}"
    yield Chart(
        "accuracy-difficulty",
        "Accuracy by difficulty",
        runs[0].title,
        caption,
        "points",
        "Difficulty (words in the program)",
        [Panel("Accuracy", series)],
        "whole",
    )


def _stage_points(run: Run, stages: Mapping[str, str]) -> list[Point]:
    """An error counts as wrong. A stage that a limit kept from running is left out."""
    return [
        point(stage, reached, _or_zero(name))
        for name, stage in stages.items()
        if (reached := [s for s in run.samples if s.errored or name in s.measures])
    ]


def relay(runs: Sequence[Run], styles: Mapping[str, int]) -> Iterator[Chart]:
    if not (dialogue := runs[0].setting.asked.dialogue) or not dialogue.roles:
        return
    stages = dict(_STAGES)
    caption = "Bob sees only Alice's pattern and the choices."
    if runs[0].setting.option("controls") == "True":
        caption += " The executed pattern is right if, as code, it reproduces both examples."
    else:
        del stages["code_accuracy"]
        caption += " With controls=true, the pattern is also executed as code."
    series = [Series(run.name, styles[run.name], _stage_points(run, stages)) for run in runs]
    yield Chart(
        "relay",
        "How far the explanation carries",
        runs[0].title,
        f"{caption} {_BARS}",
        "points",
        "",
        [Panel("Accuracy", series)],
    )
