"""Drawing one panel of each kind of chart."""

import math
import textwrap
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator, PercentFormatter

from inspect_sat.report.cells import percent
from inspect_sat.report.charts import Chart, Panel, Point
from inspect_sat.report.styles import GREY, HARD_REGION, bar_look, look
from inspect_sat.report.text import one_line

THRESHOLD = 4.267
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def wrapped(text: str, width: int) -> str:
    """At most three lines. A longer text loses its middle: names differ at their ends."""
    text = one_line(text)
    if len(text) > 2.4 * width:
        text = f"{text[:width]}…{text[-width:]}"
    return textwrap.fill(text, width)


def _errors(points: list[Point]) -> list[list[float]]:
    return [
        [0.0 if p.low is None else p.y - p.low for p in points],
        [0.0 if p.high is None else p.high - p.y for p in points],
    ]


def _ratio(value: float, _: object) -> str:
    power = round(math.log10(value))
    return f"{value:g}" if power >= -3 else "10" + str(power).translate(_SUPERSCRIPTS)


def _x_axis(axes: Axes, chart: Chart, panel: Panel) -> None:
    xs = sorted({p.x for s in panel.series for p in s.points if not isinstance(p.x, str)})
    if chart.x_scale in ("log", "sizes"):
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    if chart.x_scale == "log":
        lowest = min(float(p.x) for each in chart.panels for s in each.series for p in s.points)
        axes.set_xlim(min(lowest / 1.5, 0.09), 1)
        axes.xaxis.set_major_formatter(FuncFormatter(_ratio))
    elif chart.x_scale == "sizes":
        axes.set_xticks(xs, [f"{x:g}" for x in xs])
        axes.axhline(0.5, color=GREY, linewidth=0.9, linestyle=":")
    elif chart.x_scale == "whole":
        axes.xaxis.set_major_locator(MaxNLocator(13, steps=[1, 2, 5], integer=True, min_n_ticks=1))
    elif chart.x_scale == "alpha":
        axes.xaxis.set_major_locator(MaxNLocator(12, steps=[1, 2, 5, 10]))
        axes.axvline(THRESHOLD, color=GREY, linewidth=1.1, linestyle=":")
        if chart.hard:
            axes.axvspan(*chart.hard, zorder=0, **HARD_REGION)


def _frame(axes: Axes, chart: Chart, panel: Panel) -> None:
    _x_axis(axes, chart, panel)
    axes.set_ylabel(panel.y_label)
    axes.grid(axis="y")
    if panel.is_share:
        axes.set_ylim(-0.03, 1.03)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    else:
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    if panel.title:
        axes.set_title(panel.title, loc="left")


def bands(axes: Axes, chart: Chart, panel: Panel) -> None:
    opacity = min(0.14, 0.6 / len(panel.series))
    for index, series in enumerate(panel.series):
        style = look(series.style)
        xs, ys, lows, highs, _ = zip(*series.points, strict=True)
        every = max(1, len(xs) // 9)
        axes.plot(xs, ys, markevery=(index % every, every), **style)
        if len(xs) == 1:
            axes.errorbar(xs, ys, _errors(series.points), color=style["color"])
        else:
            axes.fill_between(xs, lows, highs, color=style["color"], alpha=opacity, linewidth=0)
    _frame(axes, chart, panel)


def points(axes: Axes, chart: Chart, panel: Panel) -> None:
    stages = list(
        dict.fromkeys(p.x for s in panel.series for p in s.points if isinstance(p.x, str))
    )
    for index, series in enumerate(panel.series):
        style = look(series.style)
        # Series stand a little apart, so that their bars do not hide each other.
        shift = (index - (len(panel.series) - 1) / 2) * min(0.05, 0.4 / len(panel.series))
        xs = [stages.index(p.x) if isinstance(p.x, str) else p.x for p in series.points]
        xs = [x * math.exp(shift / 2) if chart.x_scale == "sizes" else x + shift for x in xs]
        if series.fit:
            fit = {**style, "marker": ""}
            axes.plot([p.x for p in series.fit], [p.y for p in series.fit], **fit)
            style["linestyle"] = ""
        ys = [p.y for p in series.points]
        axes.errorbar(xs, ys, _errors(series.points), elinewidth=0.9, **style)
    _frame(axes, chart, panel)
    if stages:
        axes.set_xticks(range(len(stages)), stages)
        axes.set_xlim(-0.4, len(stages) - 0.6)


def histogram(axes: Axes, chart: Chart, panel: Panel) -> None:
    """Bars side by side, centred on each x."""
    xs = sorted({float(p.x) for series in panel.series for p in series.points})
    width = 0.86 * min((b - a for a, b in pairwise(xs)), default=1) / len(panel.series)
    for index, series in enumerate(panel.series):
        shift = (index - (len(panel.series) - 1) / 2) * width
        axes.bar(
            [float(p.x) + shift for p in series.points],
            [p.y for p in series.points],
            width,
            **bar_look(series.style),
        )
    _frame(axes, chart, panel)


def ranking(axes: Axes, chart: Chart, panel: Panel) -> None:
    ordered = sorted(panel.series, key=lambda series: -series.points[0].y)
    for place, series in enumerate(ordered):
        (point,) = series.points
        axes.errorbar([point.y], [place], xerr=_errors([point]), capsize=3, **look(series.style))
        axes.text(1.25, place, f"{percent(point.y)}%", ha="right", va="center", fontsize=10)
    axes.set_yticks(range(len(ordered)), [wrapped(s.label, 24) for s in ordered], fontsize=10)
    axes.set(xlim=(-0.03, 1.26), ylim=(len(ordered) - 0.5, -0.5), xticks=[0, 0.25, 0.5, 0.75, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines["bottom"].set_bounds(-0.03, 1)
    axes.grid(axis="x")


def matrix(axes: Axes, chart: Chart, panel: Panel) -> None:
    shares = [[point.y for point in series.points] for series in panel.series]
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=2)
    for row, series in enumerate(panel.series):
        for column, point in enumerate(series.points):
            text = f"{percent(point.y)}%\n{point.rows:,}"
            colour = "white" if point.y > 0.6 else "black"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour, size=9)
    columns = [str(point.x) for point in panel.series[0].points]
    axes.set_xticks([index + 0.5 for index in range(len(columns))], columns, fontsize=9)
    rows = [series.label for series in panel.series]
    axes.set_yticks([index + 0.5 for index in range(len(rows))], rows, fontsize=9)
    axes.set_ylim(len(rows), 0)
    axes.set_title(wrapped(panel.title, 26), fontsize=10)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
