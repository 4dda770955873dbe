"""Every task, declared once. The adapters for the two frameworks only translate this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from sat_dataset.row import Row
from sat_dataset.sat.prompts import FORMS, MENU_SEARCH, Form
from sat_dataset.sequences.prompts import LINEUP, PROGRAM, LineupForm, ProgramForm
from sat_scorers.errors import InputError, check_choice
from sat_scorers.verdict import Verdict

MAX_TOKENS = 4_096

SUBSETS = {"sat": ("paper", "twins"), "sequences": ("lineups", "quartets")}
"""Each family's subsets, the default first."""


@dataclass(frozen=True)
class Task:
    """Any change to a task's prompts, rows or grading raises its version."""

    name: str
    version: int
    family: Literal["sat", "sequences"]
    form: Form | LineupForm | ProgramForm
    checks: tuple[str, ...] = ()

    @property
    def runs_code(self) -> bool:
        return self.form == PROGRAM["js"]

    def prompter(self, shots: Sequence[Row] = (), note: str = "") -> Callable[[Row], str]:
        """The function from a row to its one user message."""
        form = self.form
        preamble = form.preamble(shots, note) if isinstance(form, Form) else form.preamble
        return lambda row: preamble + form.problem(row)

    def grade(self, row: Row, reply: str) -> Verdict:
        return self.form.grade(row, reply)


_SEARCH = ("said_yes", "completable")
_TRANSLATE = ("said_yes", "faithful", "decided")
TASKS = {
    task.name: task
    for task in (
        Task("3sat_search", 1, "sat", FORMS["3sat_search"], _SEARCH),
        Task("3sat_decision", 1, "sat", FORMS["3sat_decision"], ("said_yes",)),
        Task("sat_menu", 1, "sat", FORMS["sat_menu"], _SEARCH),
        Task("sat_menu_decision", 1, "sat", FORMS["sat_menu_decision"], ("said_yes",)),
        Task("sat_translate", 1, "sat", FORMS["sat_translate"], _TRANSLATE),
        Task("sat_modulo", 1, "sat", MENU_SEARCH, _SEARCH),
        Task("sequence_lineup", 1, "sequences", LINEUP),
        Task("sequence_explain", 1, "sequences", LINEUP),
        Task("sequence_program", 1, "sequences", PROGRAM["stack"]),
    )
}


def find_task(name: str, language: str | None = None) -> Task:
    check_choice("task", name, TASKS)
    task = TASKS[name]
    if language is None:
        return task
    if not isinstance(task.form, ProgramForm):
        raise InputError(f"language is an option of sequence_program, not of {name}.")
    check_choice("language", language, PROGRAM)
    return Task(task.name, task.version, task.family, PROGRAM[language])
