"""The leaderboard in a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from inspect_sat.report import cells
from inspect_sat.report.standings import Standing
from inspect_sat.report.text import one_line

_PIPE_WIDTH = 200


def _table(board: list[Standing], headings: list[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Model", overflow="fold")
    for heading in headings:
        table.add_column(heading.replace(" ", "\n", 1), justify="right", no_wrap=True)
    for standing, row in zip(board, cells.table(board), strict=True):
        shown = [
            Text.assemble(cell.text, (f"\n{cell.detail}" if cell.detail else "", "dim"))
            for cell in map(row.__getitem__, headings)
        ]
        table.add_row(Text(one_line(standing.run.name)), *shown)
    return table


def print_boards(boards: list[list[Standing]]) -> None:
    """A board that is too wide for the terminal is split, so that no number is cut."""
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    unlimited = console.options.update_width(10_000)
    for board in boards:
        console.print(Text(one_line(board[0].run.title), "bold"))
        parts: list[list[str]] = [[]]
        for heading in cells.table(board)[0]:
            wider = _table(board, [*parts[-1], heading])
            if len(parts[-1]) > 2 and console.measure(wider, options=unlimited)[1] > console.width:
                parts.append([])
            parts[-1].append(heading)
        for headings in parts:
            console.print(_table(board, headings))
            console.print()
        if remarks := cells.remarks(board):
            console.print(Text(one_line(" ".join(remarks))), end="\n\n")
