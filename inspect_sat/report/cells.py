"""The leaderboard as text, for the page and the terminal alike."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from inspect_sat.report.floors import FLOORS
from inspect_sat.report.intervals import Estimate
from inspect_sat.report.standings import Standing
from sat_dataset.n50 import N50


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


def n50_cell(n50: N50 | None, sizes: Collection[int]) -> Cell:
    """An end of the interval that lies at the edge of the `sizes` is open."""
    if n50 is None:
        return Cell()
    low = f"≤{min(sizes)}" if n50.low <= min(sizes) else f"{n50.low:.1f}"
    high = f"≥{max(sizes)}" if n50.high >= max(sizes) else f"{n50.high:.1f}"
    detail = "" if n50.bound and n50.low == n50.high else f"{low} to {high}"
    if n50.bound:
        return Cell(f"{'≥' if n50.bound > 0 else '≤'} {n50.value:.0f}", detail)
    return Cell(f"{n50.value:.1f}", detail)


def _length(standing: Standing) -> Cell:
    if standing.tokens is not None:
        return Cell(f"{standing.tokens:,.0f}", "tokens")
    if standing.characters is not None:
        return Cell(f"{standing.characters:,.0f}", "characters")
    return Cell()


def _floors(values: list[float | None]) -> Cell:
    return Cell(" / ".join("–" if value is None else percent(value) for value in values))


def _against(standing: Standing, first: Standing) -> Cell:
    found = next((found for found in standing.differences if found.other is first.run), None)
    if found is None:
        return Cell()
    cell = interval(found.of_groups if first.run.setting.group else found.estimate, "+")
    if cell.detail and found.rows < len(standing.overall.rows):
        return replace(cell, detail=f"{cell.detail}\non {found.rows:,} rows")
    return cell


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
    for name in run.setting.asked.beside:
        row[name.replace("_", " ").capitalize()] = interval(overall.beside.get(name))
    group = (run.setting.group or "").capitalize()
    if group:
        row[f"{group} accuracy"] = interval(overall.group_accuracy)
        row[f"{group} floors"] = _floors([f.group_accuracy if f else None for f in floors])
    if run.setting.rows.ladder:
        row["n50"] = n50_cell(overall.n50, overall.sizes)
    if len(board) > 1:
        heading = f"{group}s against first" if group else "Against the first"
        row[heading] = _against(standing, board[0])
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


def ranked_by(board: list[Standing]) -> str:
    """The heading of the column that orders the board."""
    headings, headline = list(_row(board[0], board)), board[0].run.setting.headline
    return next(text for text in headings if text.lower().startswith(headline.replace("_", " ")))


def remarks(board: list[Standing]) -> list[str]:
    """What a reader must know before comparing these runs."""
    found = []
    rows = {frozenset(s.overall.rows) for s in board if s.rank}
    if len(rows) > 1 and not board[0].run.setting.horizon:
        found.append("These runs saw different rows. Compare them by the paired differences.")
    if short := [standing.run.name for standing in board if standing.rank is None]:
        found.append(f"Too few rows for a rank: {', '.join(short)}.")
    if any(standing.run.variant for standing in board):
        found.append("Variants differ in a setting that is kept private, such as a seed.")
    return found
