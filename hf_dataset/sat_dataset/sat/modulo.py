"""`sat_modulo`: the menu puzzle with a verifier's feedback, or with MiniSAT as a tool."""

from collections.abc import Sequence
from dataclasses import replace

from sat_dataset.row import Row
from sat_dataset.sat.menus import people
from sat_dataset.sat.prompts import FORMATS, MENU_SEARCH
from sat_scorers.errors import check_choice, whole_number
from sat_scorers.sat.formula import unsatisfied
from sat_scorers.sat.grade import Invalid, read_clauses, read_values
from sat_scorers.sat.notation import write_lists
from sat_scorers.sat.solver import Undecided, solve
from sat_scorers.verdict import Verdict

MAX_ROUNDS = 20
TOOL = "Solve a formula over the foods with the SAT solver MiniSAT."
TOOL_ARGUMENT = (
    "The formula in conjunctive normal form, as in (<food> | ~<food>) & (<food> | <food>). "
    "A food's name means that it is orderable."
)
_NOTES = {
    "verifier": (
        "You have up to {rounds} attempts. A checker tells you who is not satisfied by the lists "
        'that you give. An answer of "no" is final.'
    ),
    "solver": (
        "You may call the tool minisat, which solves a formula that you write. You have up to "
        "{rounds} turns, and the last of them is without the tool."
    ),
}


def note(helper: str, rounds: int) -> str:
    """What the prompt says of the loop."""
    check_choice("helper", helper, _NOTES)
    whole_number(
        f"With helper={helper}, rounds", rounds, 2 if helper == "solver" else 1, MAX_ROUNDS
    )
    return _NOTES[helper].format(rounds=rounds)


def feedback(row: Row, reply: str) -> str | None:
    """What the verifier says next, or None if the loop ends. It never looks at the label."""
    try:
        stated = read_values(MENU_SEARCH.formula(row), reply)
    except Invalid as error:
        return f"{error} Try again. {FORMATS[True, 'search']}"
    if stated is False:
        return None
    if not isinstance(stated, list):
        return f"No lists were found in your reply. Try again. {FORMATS[True, 'search']}"
    names = people(len(row["clauses"]))
    unhappy = [names[index] for index in unsatisfied(row["clauses"], stated)]
    if not unhappy:
        return None
    return f"Not satisfied: {', '.join(unhappy)}. Try again. {FORMATS[True, 'search']}"


def run_solver(row: Row, cnf: str) -> str:
    """The tool's answer. It solves what the model wrote, not the true formula."""
    try:
        clauses = read_clauses(MENU_SEARCH.formula(row), f"ANSWER: {cnf}")
        if clauses is None:
            return f"Error: the formula could not be read. {TOOL_ARGUMENT}"
        model = solve(clauses)
    except Invalid as error:
        return f"Error: {error}"
    except Undecided:
        return "Error: MiniSAT reached its limit on this formula."
    return "UNSATISFIABLE" if model is None else f"SATISFIABLE: {write_lists(model, row['items'])}"


def grade_rounds(row: Row, replies: Sequence[str], rounds: int) -> tuple[Verdict, dict[str, float]]:
    """The verdict on the last reply, and the measures of the loop."""
    verdict = MENU_SEARCH.grade(row, replies[-1] if replies else "")
    right = verdict.outcome == "correct"
    by_round = {
        f"accuracy_round_{k}": float(right and k >= len(replies)) for k in range(1, rounds + 1)
    }
    explanation = f"{verdict.explanation} (Round {len(replies)} of {rounds}.)"
    return replace(verdict, explanation=explanation), {**by_round, "rounds_used": len(replies)}
