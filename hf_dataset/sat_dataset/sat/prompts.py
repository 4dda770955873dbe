"""The prompts about formulas: rules, answer format, worked examples, and last the problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sat_dataset.row import Row
from sat_dataset.sat import worked
from sat_dataset.sat.menus import write_menu
from sat_scorers.sat import grade
from sat_scorers.sat.formula import Formula
from sat_scorers.sat.notation import write_cnf, write_values
from sat_scorers.verdict import Verdict

_CLAUSES = (
    "Below is a Boolean formula, written as a list of clauses. In a clause, a positive number k "
    'means "variable k is true" and a negative number -k means "variable k is false". A clause '
    "holds if at least one of its entries does, and the formula is satisfied if every clause holds."
)
_MENU = (
    "A group is choosing what to order. Each food goes on one of two lists, orderable or "
    "not_orderable, and never on both. A person is satisfied if at least one food that they like "
    "is orderable, or at least one food that they dislike is not orderable."
)
_END = "Reason step by step, and end your reply with one line in this form:"
_YES_OR_NO = f'{_END} "ANSWER: yes" or "ANSWER: no".'

QUESTIONS = {
    (False, "decision"): "Is there an assignment that satisfies the formula?",
    (False, "search"): "Find an assignment that satisfies the formula, or decide that none does.",
    (True, "decision"): "Can the foods be put on the lists so that everyone is satisfied?",
    (True, "search"): (
        "Put the foods on the lists so that everyone is satisfied, or decide that this cannot "
        "be done."
    ),
    (True, "translate"): (
        "Do not solve the puzzle. Translate it for a SAT solver, into a formula in conjunctive "
        "normal form with one clause for each person. A food's name means that it is orderable. "
        'Write ~ for "not", | for "or" and & for "and", and put each clause in parentheses.'
    ),
}
FORMATS = {
    (False, "decision"): _YES_OR_NO,
    (False, "search"): (
        f'{_END} "ANSWER: {{1: <True or False>, 2: <True or False>, ...}}" with a value for each '
        'variable, or "ANSWER: no" if there is no such assignment.'
    ),
    (True, "decision"): _YES_OR_NO,
    (True, "search"): (
        f'{_END} "ANSWER: orderable=[...], not_orderable=[...]" with commas between the foods, '
        'or "ANSWER: no" if it cannot be done.'
    ),
    (True, "translate"): f'{_END} "ANSWER: (<food> | <food> | ~<food>) & (...)".',
}
PROBLEM = "Problem:\n"
_GRADERS = {
    "decision": grade.grade_decision,
    "search": grade.grade_search,
    "translate": grade.grade_translation,
}


@dataclass(frozen=True)
class Form:
    """How a formula is posed, and what is asked about it."""

    menu: bool
    goal: Literal["decision", "search", "translate"]

    @property
    def opening(self) -> str:
        return f"{_MENU if self.menu else _CLAUSES}\n\n{QUESTIONS[self.menu, self.goal]}"

    def formula(self, row: Row) -> Formula:
        items = row["items"] if self.menu else ()
        return Formula(row["clauses"], row["n_vars"], row["satisfiable"], items)

    def problem(self, row: Row) -> str:
        return write_menu(row["clauses"], row["items"]) if self.menu else str(row["clauses"])

    def answer(self, formula: Formula, model: Sequence[int] | None) -> str:
        """The last line of a reply that found `model`."""
        if self.goal == "translate":
            return f"ANSWER: {write_cnf(formula.clauses, formula.items)}"
        if model is None:
            return "ANSWER: no"
        return f"ANSWER: {'yes' if self.goal == 'decision' else write_values(model, formula.items)}"

    def target(self, row: Row) -> str:
        """One right answer, for people who read the log. Grading does not use it."""
        model = row["witness"] if row["satisfiable"] else None
        return self.answer(self.formula(row), model).removeprefix("ANSWER: ")

    def worked_reply(self, row: Row) -> str:
        formula = self.formula(row)
        if self.goal == "translate":
            return f"{worked.translating(formula)}\n{self.answer(formula, None)}"
        steps, model = worked.solving(formula)
        return f"{steps}\n{self.answer(formula, model)}"

    def preamble(self, shots: Sequence[Row], note: str = "") -> str:
        """All that comes before the problem."""
        examples = [
            f"Example {number}:\n{self.problem(row)}\n\nReply:\n{self.worked_reply(row)}"
            for number, row in enumerate(shots, 1)
        ]
        parts = [self.opening, note, FORMATS[self.menu, self.goal], *examples, PROBLEM]
        return "\n\n".join(filter(None, parts))

    def choice_prompt(self, row: Row, shots: Sequence[Row]) -> str:
        """The form for log-likelihoods, which the answer follows at once."""
        examples = [f"{PROBLEM}{self.problem(shot)}\nANSWER: {self.target(shot)}" for shot in shots]
        last = f"{PROBLEM}{self.problem(row)}\nANSWER:"
        return "\n\n".join([f"{self.opening} Answer yes or no.", *examples, last])

    def grade(self, row: Row, reply: str) -> Verdict:
        return _GRADERS[self.goal](self.formula(row), reply)


MENU_SEARCH = Form(menu=True, goal="search")
FORMS = {
    "3sat_search": Form(menu=False, goal="search"),
    "3sat_decision": Form(menu=False, goal="decision"),
    "sat_menu": MENU_SEARCH,
    "sat_menu_decision": Form(menu=True, goal="decision"),
    "sat_translate": Form(menu=True, goal="translate"),
}
