"""Reading and grading a proved "no"."""

import json
import re

import pytest

from sat_scorers.answers.markup import plain
from sat_scorers.sat.formula import Formula
from sat_scorers.sat.grade_proof import grade_proof
from sat_scorers.sat.read_proof import read_proof
from sat_scorers.sat.refutation import Step

CLAUSES = [[1, 2], [1, -2], [-1, 2], [-1, -2]]
NUMBERS, MENU = Formula(CLAUSES, 2, False), Formula(CLAUSES, 2, False, ["pie", "ice cream"])
PEOPLE = ["Ada Abbott", "Ben Abbott", "Cy Abbott", "Ada Becker"]
PROOF = "assume 1\n2 by C3\nconflict C4\n2 by C1\nconflict C2"
MENU_PROOF = (
    "assume pie\nice cream by Cy Abbott\nconflict Ada Becker\n"
    "ice cream by Ada Abbott\nconflict Ben Abbott"
)
STEPS = [
    Step("assume", 1),
    Step("by", 2, 3),
    Step("conflict", 0, 4),
    Step("by", 2, 1),
    Step("conflict", 0, 2),
]


def readings(text, *names):
    return [[one.step for one in own] for own in read_proof(plain(text), *names).readings()]


def each_line(form, proof=PROOF):
    return "\n".join(form.format(line, n) for n, line in enumerate(proof.split("\n"), 1))


def between(text, proof=PROOF):
    """The proof with `text` after its first conflict."""
    lines = proof.split("\n")
    return "\n".join(lines[:3]) + text + "\n".join(lines[3:])


LINES = [
    *["    {}", "- {}", "* {}", "• {}", "> {}", "  - {}.", "{}\n", "`{}`", "**{}**", "${}$"],
    *["{1}. {0}", "{1}) {0}", "({1}) {0}", "Step {1}: {0}", "{1} {0}", "1.{1} {0}", "{}\r"],
    *["| {1} | {0} |", "{} # so 5 by C9", "{} // assume 2", "{} (since 1 by C2)", "{} [1, -2]"],
    *["{} -- conflict C1", "{} — clear", "{}, because 1 holds", "{} since 1 is true", "Then {}"],
]
ASIDES = [
    *["\nso -1\n", "\notherwise\n", "\n-1\n", ", so -1, and ", "; therefore ¬x1; ", "\nelse: "],
    *["\n-1 by the conflict\n", " → -1\n", "\nThis withdraws 1 and 2, so -1 is true.\n"],
    *["\n\nCase 2: x1 = False\n", "\n# assume 2\n", "\nWe do not assume 2 here.\n", "\n---\n"],
    *["\nContradiction in C4.\n", "\nSo we cannot assume 1, and go on.\n", "\nAssume 1 fails.\n"],
    *["\nThe conflict withdraws 1.\n", "\nC4 is violated, and C3 gives 2 no more.\n"],
    *["\n(assume 2)\n", "\nAssume for the rest that nothing else is known.\n"],
]


@pytest.mark.parametrize(
    "text",
    [
        *map(each_line, LINES),
        *map(between, ASIDES),
        *(PROOF.replace("\n", gap) for gap in ["; ", ", ", ". ", " ", " → ", " -> ", ", then "]),
        *(PROOF.replace("C", name) for name in ["clause ", "Clause #", "clause C", "c_", ""]),
        f"Proof:\n```text\n{PROOF}\n```",
        PROOF.upper(),
        "| Step | Action | Clause |\n|---|---|---|\n| 1 | assume 1 | |\n| 2 | 2 | C3 |\n"
        "| 3 | conflict | C4 |\n| 4 | 2 | C1 |\n| 5 | conflict | C2 |",
        *(
            re.sub(r"(\d) by (C\d)", form, PROOF)
            for form in [
                *[r"\2 forces \1", r"\2: \1", r"\2 → \1", r"By \2, \1", r"\1 from \2", r"\1 (\2)"],
                *[r"\1 is forced by \2", r"Set x\1 to true by \2", r"\2 implies x\1 = True"],
            ]
        ),
        *(
            re.sub(r"conflict (C\d)", form, PROOF)
            for form in [r"Contradiction with \1", r"\1 is violated", r"\1: conflict"]
        ),
        *(PROOF.replace("assume 1", form) for form in ["Suppose x1", "Assume variable 1 is true"]),
        "assume x1\nx_2 by C3\nconflict: C4\n+2 (by C1)\nconflict in clause 2",
        "Assume x1 = True\nx2 = 1 by C3\nConflict at C4\n2 is true, by C1\nconflict (C2)",
        r"\text{assume } x_{1} \\ x_2 \text{ by } C_{3} \\ \text{conflict } C_4 \\ 2 by C1"
        r"\\ conflict C2",
    ],
)
def test_form_is_forgiven_and_changes_no_step(text):
    assert STEPS in readings(text)
    assert grade_proof(NUMBERS, f"ANSWER: no\n{text}").outcome == "correct"


@pytest.mark.parametrize(
    "text",
    [
        *(each_line(form, MENU_PROOF) for form in LINES),
        *(between(aside, MENU_PROOF) for aside in ["\nso not pie\n", "\nnot pie\n", ", else "]),
        between("\nnot pie by the conflict\n", MENU_PROOF),
        MENU_PROOF.replace("\n", " "),
        MENU_PROOF.replace("ice cream", "Ice_Cream"),
        MENU_PROOF.replace("ice cream", '"ice-cream" is orderable'),
        MENU_PROOF.replace("Cy Abbott", "Cy"),
    ],
)
def test_form_is_forgiven_in_a_menu(text):
    assert STEPS in readings(text, MENU.items, PEOPLE)
    assert grade_proof(MENU, f"ANSWER: no\n{text}", PEOPLE).outcome == "correct"


@pytest.mark.parametrize(
    "literal",
    ["-3", "−3", "¬x3", "~3", "!x3", "not 3", r"\neg x_3", "-x3", "x3 = False", "3=0", "(-3)"],
)
def test_a_negative_literal_keeps_its_sign(literal):
    text = f"assume {literal}\n{literal} by C7\n- {literal} by C7\n2. {literal} by C7"
    assert readings(text) == [[Step("assume", -3), *[Step("by", -3, 7)] * 3]]


@pytest.mark.parametrize("literal", ["not pie", "¬pie", "-pie", "pie is not orderable", "no pie"])
def test_a_food_keeps_its_sign(literal):
    steps = readings(f"assume {literal}\n- {literal} by Ben", MENU.items, PEOPLE)
    assert steps == [[Step("assume", -1), Step("by", -1, 2)]]


@pytest.mark.parametrize(
    "reply",
    [
        f"ANSWER: no\n{PROOF}\n7 by C99\nassume nothing\nThat completes it.",
        f"ANSWER: no\n{PROOF}\n\nFinal answer: no",
        f"ANSWER: no\nassume 1\nconflict C1\nThat was wrong.\nANSWER: no\n{PROOF}",
        f"**ANSWER: No.**\n\n{PROOF}",
        f"```\nANSWER: no\n{PROOF}\n```",
        f"ANSWER: no; {PROOF}",
        f"ANSWER: no {PROOF}".replace("\n", " "),
        f'{{"answer": "no", "proof": {PROOF.splitlines()}}}',
        "ANSWER: no\n" + between("\nassume -1\n"),
        f"{PROOF}\nANSWER: no",
        f"Proof:\n```\n{PROOF}\n```\nSo there is no model.\n\nANSWER: no\nSee C2 above.",
        f"ANSWER: no\n{PROOF}\nANSWER: no\nassume 2",
        f"ANSWER: no\n{PROOF}\nANSWER: {{9: True}}\nANSWER: no",
        f"ANSWER: no\nassume 2\nconflict C1\nThat is wrong. Again:\n{PROOF}",
        f"ANSWER: no\nPlan: assume 2, then assume 1.\n{PROOF}",
        json.dumps({"answer": "no", "proof": PROOF}),
    ],
)
def test_the_proof_is_found(reply):
    verdict = grade_proof(NUMBERS, reply)
    assert (verdict.outcome, verdict.checks["slips"], verdict.steps) == ("correct", 0, ())


@pytest.mark.parametrize(
    ("proof", "why"),
    [
        ("", 'No proof follows the "no".'),
        ("Every case fails.", 'No proof follows the "no".'),
        ("assume 1\n2 by C3\nconflict C4", "The proof stops after step 3, before it is complete."),
        ("assume 1\n2 by C1", "Step 2, `2 by C1`: literal 1 of C1 is not false."),
        ("assume 1\nconflict C4", "Step 2, `conflict C4`: literal -2 of C4 is not false."),
        ("assume 1\n-2 by C3", "Step 2, `-2 by C3`: literal -2 is not in C3."),
        ("assume 1\nassume -1", "Step 2, `assume -1`: literal -1 is false."),
        ("assume 1\n2 by C3\n-2 by C4", "Step 3, `-2 by C4`: literal -2 is false."),
        ("conflict C5", "Step 1, `conflict C5`: there is no clause C5."),
        ("conflict C0", "Step 1, `conflict C0`: there is no clause C0."),
        (PROOF.replace("2 by C1", "so 2"), "Step 4, `conflict C2`: literal -2 of C2 is not"),
        (PROOF.replace("2 by C1", "# 2 by C1"), "Step 4, `conflict C2`: literal -2 of C2 is not"),
        (PROOF.replace("\nconflict C4", "\notherwise"), "Step 3, `2 by C1`: literal 1 of C1"),
        ("assume 2\nconflict C9\nANSWER: no\nassume 2", "The proof stops after step 1"),
    ],
)
def test_a_true_no_without_a_valid_proof_is_wrong_and_unproved(proof, why):
    verdict = grade_proof(NUMBERS, f"ANSWER: no\n{proof}")
    assert (verdict.outcome, verdict.answer, verdict.checks["unproved"]) == ("wrong", "no", True)
    assert verdict.explanation.startswith(why)


@pytest.mark.parametrize(
    "bad", ["2 by magic", "2 by", "y by c3", "assume y", "assume", "conflict", "conflict somewhere"]
)
def test_a_bad_attempt_at_a_step_is_named(bad):
    verdict = grade_proof(NUMBERS, "ANSWER: no\n" + PROOF.replace("2 by C3", bad))
    assert verdict.cause == "bad_proof"
    assert verdict.explanation.startswith(f"Step 2, `{bad}`: this is no step")


@pytest.mark.parametrize("line", ["conflict C1", "-2 by C9", "assume -1", "3. C1 forces -2"])
def test_a_line_that_is_exactly_a_step_is_never_dropped(line):
    for gap in ("\n", "\n\n", "\nHmm.\n"):
        proof = PROOF.replace("\n", f"{gap}{line}{gap}", 1)
        assert grade_proof(NUMBERS, f"ANSWER: no\n{proof}").cause == "bad_proof"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("Say we assume 1, and see. It gives a conflict in C4.\nANSWER: no", "bare_no"),
        ("assume 1\n2 by C3\nANSWER: no", "bad_proof"),
        ("ANSWER: no\nBoth branches fail by C2 and C4.", "bare_no"),
    ],
)
def test_reasoning_is_no_step_of_proof(reply, cause):
    assert grade_proof(NUMBERS, reply).cause == cause


def test_the_faulty_step_is_placed_in_the_reply_as_it_was_written():
    reply = (
        "<think>\n2 by C1\n</think>\n\n**ANSWER: no**\r\n```\nassume 1\n**2 by C1**\n-2 by C1\n```"
    )
    assert [place[1:] for place in grade_proof(NUMBERS, reply).steps] == [(2, 8, "2 by C1")]


@pytest.mark.parametrize(
    ("step", "why"),
    [
        ("ice cream by Ada Abbott", "`pie` would satisfy Ada Abbott and is not ruled out."),
        ("not ice cream by Cy Abbott", "Cy Abbott does not want `not ice cream`."),
        ("assume not pie", "`not pie` is ruled out."),
        *(
            (step, "this is no step of a proof for this problem.")
            for step in ["pasta by Cy Abbott", "ice cream by zed", "conflict ada", "assume 2"]
        ),
    ],
)
def test_a_menu_is_explained_in_its_own_words(step, why):
    verdict = grade_proof(MENU, f"ANSWER: no\nassume pie\n{step}", PEOPLE)
    assert verdict.explanation.startswith(f"Step 2, `{step}`: {why}")


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (f"<think>ANSWER: no\n{PROOF}</think>ANSWER: no", "wrong"),
        (f"ANSWER: no\n{PROOF}\nANSWER: {{1: True, 2: True}}", "wrong"),
        (f"ANSWER: no\n{PROOF}\nWait, my answer is wrong. I give up.", "no_answer"),
        (f"ANSWER: yes\n{PROOF}", "wrong"),
        (f"ANSWER: no\n{PROOF}\nANSWER: {{1: Tr", "no_answer"),
        (f"The formula is unsatisfiable.\n{PROOF}", "no_answer"),
    ],
)
def test_a_proof_counts_only_if_the_last_answer_is_no(reply, outcome):
    assert grade_proof(NUMBERS, reply).outcome == outcome


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("ANSWER: {1: True, 2: True}", "correct"),
        ("ANSWER: {1: True, 2: True}\nFinal answer: yes", "correct"),
        ("ANSWER: {1: True, 2: False}", "wrong"),
        ("ANSWER: {1: True, 2: True, 3: True}", "wrong"),
        ("ANSWER: yes", "wrong"),
        (f"ANSWER: no\n{PROOF}", "wrong"),
        ("The solution is {1: True, 2: True}.", "no_answer"),
    ],
)
def test_a_satisfiable_formula_needs_its_assignment_and_is_never_unproved(reply, outcome):
    verdict = grade_proof(Formula(CLAUSES[:3], 2, True), reply)
    assert verdict.outcome == outcome
    assert "unproved" not in verdict.checks
