"""The verdict on a reply about a formula."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from sat_scorers import prose
from sat_scorers.answers.assignment import VALUES_ECHO, head_values, plain_values
from sat_scorers.answers.cnf import CNF_ECHO, head_cnf, with_symbols
from sat_scorers.answers.decision import ECHO, head_decision
from sat_scorers.answers.marks import ANSWER, last_marked, marked_answers, own_marked_part
from sat_scorers.answers.markup import plain
from sat_scorers.answers.spans import Values, name_key
from sat_scorers.answers.withdrawal import YES_OR_NO, withdraws
from sat_scorers.sat.formula import Formula, clause_set, unsatisfied_clauses
from sat_scorers.sat.notation import write_clause, write_cnf, write_values
from sat_scorers.sat.solver import Undecided, solve
from sat_scorers.surrender import verdict_without_answer
from sat_scorers.verdict import Verdict, judged

_CLAUSES_SHOWN = 2_000


class Invalid(Exception):
    """An answer that could be read, but names no assignment or formula of this problem."""


def _numbers(formula: Formula) -> dict[str, int]:
    """Map each food's `name_key`, or each variable's number as text, to its variable."""
    names = (
        map(name_key, formula.items) if formula.items else map(str, range(1, formula.n_vars + 1))
    )
    return {name: variable for variable, name in enumerate(names, 1)}


def _variable(name: str, numbers: dict[str, int]) -> int | None:
    # Punctuation is forgiven in a food, but "-1" and "1.2" are not variables 1 and 12.
    return numbers.get(name) or (None if name_key(name).isdigit() else numbers.get(name_key(name)))


def _literals(values: Values, numbers: dict[str, int]) -> list[int]:
    """Return the literals that the values name, each once."""
    literals = []
    for name, value in dict.fromkeys(values):
        for part in [name] if _variable(name, numbers) else name.split(" and "):
            if not (variable := _variable(part, numbers)):
                raise Invalid(f"{part[:40]!r} is not in the problem.")
            literals.append(variable if value else -variable)
    return list(dict.fromkeys(literals))


def _assignment(values: Values, formula: Formula) -> list[int]:
    literals = set(_literals(values, _numbers(formula)))
    if both := [literal for literal in literals if literal > 0 and -literal in literals]:
        if formula.items:
            raise Invalid(f"{formula.items[min(both) - 1]!r} is on both lists.")
        raise Invalid(f"Variable {min(both)} has both values.")
    return sorted(literals, key=abs)


def read_decision(reply: str) -> bool | None:
    """Read the reply's last word on whether the problem can be solved, or return None."""

    def head(stated: str) -> bool | None:
        answer = head_decision(stated)
        return None if answer is None or withdraws(stated, YES_OR_NO) else answer

    return last_marked(plain(reply), ANSWER, head, ECHO, prose.reader(prose.decision))


def read_values(formula: Formula, reply: str) -> list[int] | bool | None:
    """Return the literals that a reply states; False for "no", True for a bare "yes", None if
    neither.

    Raises `Invalid` for an unknown name, or one with both values.
    """
    size = len({abs(literal) for clause in formula.clauses for literal in clause})
    text, foods = plain_values(reply), set(map(name_key, formula.items))

    def head(stated: str) -> Values | bool | None:
        answer = head_values(stated, foods)
        if isinstance(answer, bool) and withdraws(stated, YES_OR_NO):
            return None
        if answer is True:
            return prose.reader(prose.assignment, size, foods, True)(stated) or True
        return answer

    answer = last_marked(
        text, ANSWER, head, VALUES_ECHO, prose.reader(prose.assignment, size, foods)
    )
    if answer is True:  # "Final answer: yes" after a marked assignment only repeats it.
        earlier = (found for found, _ in marked_answers(text, ANSWER, head, VALUES_ECHO))
        answer = next((found for found in earlier if found is not True), None) or True
    return _assignment(answer, formula) if isinstance(answer, list) else answer


def read_clauses(formula: Formula, reply: str) -> list[list[int]] | None:
    """Read the CNF that a reply states. Raises `Invalid` for a name that the problem lacks."""
    numbers = _numbers(formula)
    text, head = with_symbols(plain(reply)), partial(head_cnf, foods=numbers)
    named = last_marked(text, ANSWER, head, CNF_ECHO, prose.reader(prose.formula))
    return None if named is None else [_literals(clause, numbers) for clause in named]


def _marked_head(formula: Formula) -> Callable[[str], Values | bool | None]:
    return partial(head_values, foods=set(map(name_key, formula.items)))


def own_turn(formula: Formula, text: str) -> str:
    """Cut text from `plain_values` where the model runs on into a turn of its own invention."""
    return own_marked_part(text, ANSWER, _marked_head(formula), VALUES_ECHO)


def marked_values(formula: Formula, text: str) -> Iterator[tuple[list[int] | bool | None, str]]:
    """Read each marked answer in text from `plain_values`, last first, with its statement."""
    for answer, stated in marked_answers(text, ANSWER, _marked_head(formula), VALUES_ECHO):
        yield _assignment(answer, formula) if isinstance(answer, list) else answer, stated


def _check_label(formula: Formula, says: bool) -> Verdict:
    truth = "satisfiable" if formula.satisfiable else "unsatisfiable"
    return judged(
        says == formula.satisfiable,
        "yes" if says else "no",
        f"The formula is {truth}.",
        said_yes=says,
    )


def check_values(formula: Formula, literals: Sequence[int]) -> Verdict:
    """Grade an assignment: the stated values alone must satisfy every clause."""
    answer = write_values(literals, formula.items)
    failed = unsatisfied_clauses(formula.clauses, literals)
    if not failed:
        return judged(True, answer, "The stated values satisfy every clause.", said_yes=True)
    clause = formula.clauses[failed[0]]
    shown = write_clause(clause, formula.items) if formula.items else list(clause)
    is_false = set(literals) >= {-literal for literal in clause}
    state = "false" if is_false else "left open by the stated values"
    why = f"Clause {failed[0] + 1}, {shown}, is {state}."
    return judged(False, answer, why, "bad_assignment", said_yes=True)


def _can_be_completed(formula: Formula, literals: Sequence[int]) -> bool:
    if not formula.satisfiable or len(literals) == formula.n_vars:
        return False
    try:
        return solve([*formula.clauses, *([literal] for literal in literals)]) is not None
    except Undecided:
        return False


def grade_decision(formula: Formula, reply: str) -> Verdict:
    """Grade a reply that must say yes or no."""
    says = read_decision(reply)
    if says is None:
        return verdict_without_answer(reply, "yes or no", said_yes=False)
    return _check_label(formula, says)


def grade_search(formula: Formula, reply: str) -> Verdict:
    """Grade an assignment, or the two lists if the formula has `items`."""
    try:
        stated = read_values(formula, reply)
    except Invalid as error:
        return judged(
            False,
            "an invalid assignment",
            str(error),
            "bad_assignment",
            said_yes=True,
            completable=False,
        )
    if stated is None:
        verdict = verdict_without_answer(reply, 'an assignment or "no"', said_yes=False)
    elif stated is True:
        verdict = judged(False, "yes", 'A "yes" needs its assignment.', said_yes=True)
    elif stated is False:
        verdict = _check_label(formula, False)
    else:
        verdict = check_values(formula, stated)
    completable = verdict.outcome == "correct" or (
        isinstance(stated, list) and _can_be_completed(formula, stated)
    )
    return replace(verdict, checks={**verdict.checks, "completable": completable})


def grade_translation(formula: Formula, reply: str) -> Verdict:
    """Have MiniSAT solve the reply's CNF, and grade that result against the true formula."""
    no_result = {"said_yes": False, "faithful": False, "decided": False}
    try:
        clauses = read_clauses(formula, reply)
    except Invalid as error:
        return judged(False, "an invalid formula", str(error), "wrong_answer", **no_result)
    if clauses is None:
        return verdict_without_answer(reply, "a formula in CNF", **no_result)
    answer = write_cnf(clauses[:_CLAUSES_SHOWN], formula.items)
    faithful = clause_set(clauses) == clause_set(formula.clauses)
    try:
        # The true formula is known to be within reach, so only another needs a limit.
        model = solve(clauses, conflicts=None) if faithful else solve(clauses)
    except Undecided:
        why = "This is not the true formula, and MiniSAT could not solve it within its limit."
        return judged(False, answer, why, "wrong_answer", **no_result)
    result = _check_label(formula, False) if model is None else check_values(formula, model)
    found = "no assignment" if model is None else "an assignment"
    why = f"MiniSAT found {found}; {result.explanation[0].lower()}{result.explanation[1:]}"
    checks = {**result.checks, "faithful": faithful, "decided": True}
    return Verdict(result.outcome, answer, why, checks)
