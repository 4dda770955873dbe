"""From samples to the points of a curve."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from inspect_sat.report.charts import Point
from inspect_sat.report.intervals import Estimator, Measure, by_row, right, share
from inspect_sat.report.names import grouped
from inspect_sat.report.records import Sample
from sat_dataset.metrics import Value

WINDOW = 4


def point(
    x: float | str,
    samples: Iterable[Sample],
    measure: Measure = right,
    estimator: Estimator = share,
) -> Point:
    values = list(by_row(samples, measure).values())
    return Point(x, *estimator(values), len(values))


def windowed(cells: Mapping[float, Sequence[Value]], estimator: Estimator) -> list[Point]:
    """The paper's moving window: the plain mean over each four neighbouring values of alpha.

    Where that would leave a single point, each value stands alone.
    """
    alphas = sorted(alpha for alpha, values in cells.items() if values)
    width = WINDOW if len(alphas) > WINDOW else 1
    points = []
    for start in range(len(alphas) - width + 1):
        window = alphas[start : start + width]
        values = [Value(v.cluster, v.value, 1 / len(cells[a])) for a in window for v in cells[a]]
        points.append(Point(fmean(window), *estimator(values), len(values)))
    return points


def against_alpha(
    samples: Iterable[Sample], measure: Measure = right, estimator: Estimator = share
) -> list[Point]:
    cells = grouped(samples, lambda sample: round(sample.problem.alpha or 0, 6))
    return windowed({a: list(by_row(s, measure).values()) for a, s in cells.items()}, estimator)


def hard_region(rows: Iterable[tuple[float, str | None]]) -> tuple[float, float] | None:
    """From each row's alpha and region, the span of alpha that agrees with the most rows.

    Each size has a hard region of its own, and a figure mixes sizes.
    """
    best, span, total, start = 0, None, 0, 0.0
    for alpha, cell in sorted(grouped(rows, lambda row: round(row[0], 6)).items()):
        if total <= 0:
            total, start = 0, alpha
        total += sum(1 if region == "hard" else -1 for _, region in cell)
        if total > best:
            best, span = total, (start, alpha)
    return span
