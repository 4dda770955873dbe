"""The verdict on a reply that must give an assignment, or a "no" with its refutation."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from sat_scorers.sat.formula import Formula
from sat_scorers.sat.grade import Invalid, check_values, marked_values
from sat_scorers.sat.notation import write_clause_name, write_literal, write_step
from sat_scorers.sat.read_proof import Unreadable, read_steps
from sat_scorers.sat.refutation import first_fault
from sat_scorers.verdict import Verdict, judged, unanswered

_REPEATS = 10
_NO_PROOF = 'No proof follows the "no".'
_WHY = {  # With numbered clauses, and in a menu.
    "no clause": ("there is no clause {clause}",) * 2,
    "not in clause": ("literal {literal} is not in {clause}", "{clause} does not want `{literal}`"),
    "false": ("literal {literal} is false", "`{literal}` is ruled out"),
    "not false": (
        "literal {literal} of {clause} is not false",
        "`{literal}` would satisfy {clause} and is not ruled out",
    ),
}


def _flaw(formula: Formula, people: Sequence[str], text: str) -> str | None:
    """Why the text does not refute the formula, or None if it does."""
    items = formula.items
    try:
        fault = first_fault(formula.clauses, read_steps(text, items, people))
    except Unreadable as error:
        return "Step {}, `{}`: this is no step of a proof for this problem.".format(*error.args)
    if fault is None:
        return None
    if fault.number == 0:
        return _NO_PROOF
    if fault.why == "unfinished":
        return f"The proof stops after step {fault.number}, before it is complete."
    step = next(islice(read_steps(text, items, people), fault.number - 1, None))
    why = _WHY[fault.why][bool(items)].format(
        literal=write_literal(fault.literal, items), clause=write_clause_name(step.clause, people)
    )
    return f"Step {fault.number}, `{write_step(step, items, people)}`: {why}."


def grade_proof(formula: Formula, reply: str, people: Sequence[str] = ()) -> Verdict:
    """Grade a marked answer. In a menu, `people[i]` is the person of clause i + 1.

    Only a true "no" has the check `unproved`, so that its mean is a share of those.
    """
    answers = marked_values(formula, re.sub(r"(?i)\bno (?=assume\b)", "no\n", reply))
    try:
        answer, stated = next(answers, (None, ""))
        if answer is True:  # A closing "yes" may only repeat an assignment.
            answer = next((one for one, _ in answers if one is not True), None) or True
    except Invalid as error:
        return judged(False, "an invalid assignment", str(error), said_yes=True)
    if answer is None:
        return unanswered('an assignment or "no" after "ANSWER:"', said_yes=False)
    if answer is True:
        return judged(False, "yes", 'A "yes" needs its assignment.', said_yes=True)
    if answer is not False:
        return check_values(formula, answer)
    if formula.satisfiable:
        return judged(False, "no", "The formula is satisfiable.", said_yes=False)
    flaw = _flaw(formula, people, stated)
    with suppress(Invalid):  # A closing "no" without steps may only repeat the one that has them.
        for earlier, stated in islice(answers, _REPEATS if flaw == _NO_PROOF else 0):
            if earlier is not False or (flaw := _flaw(formula, people, stated)) != _NO_PROOF:
                break
    why = flaw or "The proof is valid."
    return judged(not flaw, "no", why, said_yes=False, unproved=bool(flaw))
