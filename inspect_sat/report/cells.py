"""The leaderboard as text, for the page and the terminal alike."""

from dataclasses import dataclass

from inspect_sat.report.floors import FLOORS
from inspect_sat.report.intervals import Estimate
from inspect_sat.report.standings import BESIDE_ACCURACY, Standing
from sat_dataset.metrics import GROUPS
from sat_dataset.sat.n50 import N50


@dataclass(frozen=True)
class Cell:
    """A value, and in smaller print its interval or unit."""

    text: str = "–"
    detail: str = ""


def percent(value: float, sign: str = "") -> str:
    """Only a perfect score reads 100.0."""
    return f"{100 * (min(value, 0.999) if value < 1 else value):{sign}.1f}"


def interval(estimate: Estimate | None, sign: str = "") -> Cell:
    if estimate is None:
        return Cell()
    value, low, high = (percent(part, sign) for part in estimate)
    return Cell(value if sign else f"{value}%", f"{low} to {high}")


def n50_cell(n50: N50 | None) -> Cell:
    if n50 is None:
        return Cell()
    if n50.bound:
        return Cell(f"{'≥' if n50.bound > 0 else '≤'} {n50.value:.0f}")
    return Cell(f"{n50.value:.1f}", f"{n50.low:.1f} to {n50.high:.1f}")


def _length(standing: Standing) -> Cell:
    if standing.tokens is not None:
        return Cell(f"{standing.tokens:,.0f}", "tokens")
    if standing.characters is not None:
        return Cell(f"{standing.characters:,.0f}", "characters")
    return Cell()


def _floors(values: list[float | None]) -> Cell:
    return Cell(" / ".join("–" if value is None else percent(value) for value in values))


def _row(standing: Standing, board: list[Standing]) -> dict[str, Cell]:
    run, overall, outcomes = standing.run, standing.overall, standing.outcomes
    floors = [standing.floors.get(name) for name in FLOORS]
    row = {"Accuracy": interval(standing.scored.accuracy if standing.scored else None)}
    if any(other.outcomes["errored"] for other in board):
        row = {
            "Accuracy, errors as wrong": interval(overall.accuracy),
            "Accuracy, errors left out": row["Accuracy"],
        }
    row["Errored"] = Cell(f"{outcomes['errored']:,}")
    row["Random / shortcut"] = _floors([f.accuracy if f else None for f in floors])
    for name, task in BESIDE_ACCURACY.items():
        if task == run.setting.task:
            row[name.replace("_", " ").capitalize()] = interval(overall.beside.get(name))
    if run.setting.subset in GROUPS:
        group = GROUPS[run.setting.subset][0].capitalize()
        row[f"{group} accuracy"] = interval(overall.group_accuracy)
        row[f"{group} floors"] = _floors([f.group_accuracy if f else None for f in floors])
    if run.setting.subset == "twins":
        row["n50"] = n50_cell(overall.n50)
    if len(board) > 1:
        first = next((found for found in standing.differences if found.other is board[0].run), None)
        if run.setting.subset in GROUPS:
            row[f"{group}s against first"] = interval(first.of_groups if first else None, "+")
        else:
            row["Against the first"] = interval(first.estimate if first else None, "+")
    return row | {
        "Samples": Cell(f"{len(run.samples):,}"),
        "Wrong": Cell(f"{outcomes['wrong']:,}"),
        "No answer": Cell(f"{outcomes['no_answer']:,}"),
        "Truncated": Cell() if standing.truncated is None else Cell(f"{standing.truncated:,}"),
        "Mean reply": _length(standing),
    }


def table(board: list[Standing]) -> list[dict[str, Cell]]:
    """For each standing, its cells by heading. All have the same headings."""
    return [_row(standing, board) for standing in board]
