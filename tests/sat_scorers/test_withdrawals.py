"""What a reply says after its answer, in every task that reads withdrawals."""

import pytest

from sat_scorers.sat.grade import grade_decision, grade_search
from tests.sat_scorers.graders import GRADERS, NUMBERS, UNSATISFIABLE

CHECKED = {name: GRADERS[name] for name in ("search", "menu", "witness", "expression")}
CHECKED["unmarked"] = (GRADERS["search"][0], "The solution is {1: False, 2: True}.")
NOES = {
    "proof": GRADERS["proof"],
    "decision": (lambda reply: grade_decision(UNSATISFIABLE, reply), "ANSWER: no"),
    "search": (lambda reply: grade_search(UNSATISFIABLE, reply), "ANSWER: no"),
}
MARKED = {name: grader for name, grader in CHECKED.items() if name != "unmarked"}


def each(graders):
    return pytest.mark.parametrize(("grade", "answer"), graders.values(), ids=graders)


@each(MARKED)
@pytest.mark.parametrize(
    "ending",
    [
        # Nothing else was found.
        "I could not find a different solution.",
        "I could not find a second solution.",
        "I could not find an alternative assignment.",
        "I could not find a shorter rule.",
        "I could not find a solution that fails.",
        "I give up on making it shorter.",
        # A check.
        "Let me try again to verify: C1 ok, C2 ok.",
        "Let me try again, just to be sure.",
        "Wait, check whether any clause is violated.\nC1 ok. C2 ok. All satisfied.",
        "Wait, let me check: no clause fails.",
        "Wait, let me see if any line fails. None does.",
        # A false alarm.
        "Wait, C2 fails? No, it is satisfied.",
        "Hmm, line 2 doesn't match. Oh, I skipped a term.",
        "Wait, C2 fails. I misread a sign.",
        "Let me start over. C1 holds, and C2 holds.",
        "My answer is wrong. No, wait, it is right after all.",
        # A supposition.
        "If a sign were lost, this solution fails.",
        "Let me know if this is wrong.",
        "At first I thought: my answer is wrong.",
        # Another candidate, or something else than the answer.
        "What about the opposite? Hmm, that fails.",
        "Swap two of them and this solution does not work.",
        "Unfortunately the shortcut fails, so I had to search.",
        "I checked eight of them; scratch that, nine.",
        "There is a remainder. Ignore it.",
        "Please ignore the scratch work.",
        "This is not the only solution.",
    ],
)
def test_a_remark_leaves_the_answer_standing(grade, answer, ending):
    assert grade(f"{answer}\n\n{ending}").outcome == "correct"


@each(CHECKED)
@pytest.mark.parametrize(
    "ending",
    [
        "This is wrong.",
        "**Wait** — that’s not right.",
        "Hmm, C2 fails.",
        "Wait, line 2 fails. I have to find the correct one.",
        "Hold on, Ada is unhappy.",
        "Oops, that doesn't work. C1 is satisfied, but C2 is not.",
        "Let me try again.",
        "Edit: ignore the above.",
        "I'd like to take that back.",
        "The signs are mixed up. I retract this.",
        "Please disregard the answer above. I misread the signs.",
        "I apologize. The solution I provided is incorrect, and a solver would do better.",
        "Therefore, the proposed solution does not satisfy every line.",
        "One check comes out false, so it is not a valid answer.",
        "Flipping a sign is no help. My answer is invalid.",
        "I could not find a valid answer; the above is only a placeholder.",
        "Sorry, I made a mistake.",
        "I was unable to solve this one.",
    ],
)
def test_a_withdrawn_assignment_or_rule_is_no_answer(grade, answer, ending):
    assert grade(f"{answer}\n\n{ending}").outcome == "no_answer"


@each(NOES)
@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        ("Take all true. This assignment fails. So does every other.", "correct"),
        ("Hmm, C2 fails.", "correct"),
        ("I could not find a solution, and now I know why.", "correct"),
        ("I expected a model, and I was wrong.", "correct"),
        ("Earlier I was hopeful. Ignore that; the proof settles it.", "correct"),
        ("I retract this.", "no_answer"),
        ("Wait, that is wrong.", "no_answer"),
        ("I misread a clause, so my conclusion is incorrect.", "no_answer"),
        ("Please ignore the proof.", "no_answer"),
    ],
)
def test_only_words_on_the_verdict_withdraw_a_no(grade, answer, ending, outcome):
    assert grade(f"{answer}\n\n{ending}").outcome == outcome


def test_the_formula_is_the_answer_only_where_a_rule_is_asked():
    endings = [
        grade(f"{answer}\n\nThe formula fails.").outcome
        for grade, answer in (GRADERS["witness"], GRADERS["expression"])
    ]
    assert endings == ["correct", "no_answer"]


@pytest.mark.parametrize(
    ("grade", "reply"),
    [
        (grade_decision, "ANSWER: no\nMy answer is wrong. The formula is satisfiable."),
        (grade_search, "ANSWER: no\nMy answer is wrong. The solution is {1: False, 2: True}."),
        (grade_search, "ANSWER: [1, 2]\nI retract this. The solution is {1: False, 2: True}."),
    ],
)
def test_a_result_after_a_withdrawal_counts(grade, reply):
    assert grade(NUMBERS, reply).outcome == "correct"


@each({**MARKED, **{f"no in {name}": grader for name, grader in NOES.items()}})
def test_a_marked_answer_that_is_withdrawn_is_explained(grade, answer):
    explanation = grade(f"{answer}\n\nMy answer is wrong.").explanation
    assert explanation == "The reply withdraws its answer."
