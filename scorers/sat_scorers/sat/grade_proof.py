"""Grade a reply that must give an assignment, or a "no" with its refutation."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from sat_scorers.answers.assignment import plain_values
from sat_scorers.answers.lines import reply_lines
from sat_scorers.answers.withdrawal import YES_OR_NO, withdraws
from sat_scorers.sat.explain_proof import explain
from sat_scorers.sat.find_proof import best_attempt
from sat_scorers.sat.formula import Formula
from sat_scorers.sat.grade import Invalid, check_values, marked_values, own_turn
from sat_scorers.sat.read_proof import ProofText, read_proof
from sat_scorers.surrender import verdict_without_answer
from sat_scorers.verdict import Cause, Verdict, judged

_WANTED = 'an assignment or "no" after "ANSWER:"'
_REPEATED_ANSWERS = 10
_JSON_STRING = re.compile(r'": ?"(?>[^"\\\n]|\\.)*+"')
_ESCAPED_LINE_END = re.compile(r"(?<!\\)(?:\\r)?\\n(?!eg\b)")


def _plain_text(reply: str) -> str:
    """Return the reply as `plain` text, with the line ends inside JSON strings written out."""
    return plain_values(_JSON_STRING.sub(lambda one: _ESCAPED_LINE_END.sub("\n", one[0]), reply))


def _answer_line(formula: Formula, text: str, proof: ProofText) -> int:
    """Return the line of the last "no" that steps follow. A closing "no" may only repeat it."""
    lines, end = [], len(text)
    with suppress(Invalid):
        for answer, stated in islice(marked_values(formula, text), _REPEATED_ANSWERS):
            if answer is not False:
                break
            end = text.rfind(stated, 0, end)
            lines.append(text.count("\n", 0, end))
    last_step = max((one.line for one in proof.steps if one.opens_line), default=-1)
    return next((line for line in lines if line <= last_step), lines[0])


def _grade_no(formula: Formula, people: Sequence[str], reply: str, plain_text: str) -> Verdict:
    text = own_turn(formula, plain_text)
    proof = read_proof(text, formula.items, people)
    answer_line = _answer_line(formula, text, proof)
    last_line = max([answer_line, *(one.line for one in proof.steps[-1:])])
    if withdraws("\n".join(text.split("\n")[last_line + 1 :]), YES_OR_NO):
        return verdict_without_answer(reply, _WANTED, said_yes=False)

    attempt = best_attempt(formula.clauses, proof, answer_line)
    why, places = explain(formula, people, proof, attempt, answer_line)
    checks: dict[str, float] = {"said_yes": False}
    is_proved = attempt is not None and attempt.is_accepted
    if formula.satisfiable:
        why = "The formula is satisfiable."
    else:
        checks["unproved"] = not is_proved
    if attempt and is_proved:
        checks |= {"slips": len(attempt.mended.slips), "proof_steps": len(attempt.written)}
    cause: Cause = "bad_proof" if attempt else "bare_no"
    lines = reply_lines(reply, plain_text, [one.line for one in places]) if places else []
    steps = tuple(one._replace(line=line) for one, line in zip(places, lines, strict=True))
    return replace(judged(is_proved, "no", why, cause, **checks), steps=steps)


def grade_proof(formula: Formula, reply: str, people: Sequence[str] = ()) -> Verdict:
    """Grade a marked answer. In a menu, `people[i]` is the person of clause i + 1.

    Only a true "no" has the check `unproved`, so that its mean is a share of those. Only an
    accepted proof has `slips` and `proof_steps`.
    """
    text = re.sub(r"\bno (?=assume\b)", "no. ", _plain_text(reply))
    answers = marked_values(formula, text)
    try:
        answer, _ = next(answers, (None, ""))
        if answer is True:  # A closing "yes" may only repeat an assignment.
            answer = next((one for one, _ in answers if one is not True), None) or True
    except Invalid as error:
        return judged(False, "an invalid assignment", str(error), "bad_assignment", said_yes=True)
    if answer is None:
        return verdict_without_answer(reply, _WANTED, said_yes=False)
    if answer is True:
        return judged(False, "yes", 'A "yes" needs its assignment.', said_yes=True)
    if answer is False:
        return _grade_no(formula, people, reply, text)
    return check_values(formula, answer)
