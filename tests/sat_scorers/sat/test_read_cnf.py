"""Replies to the translation task, by what they say. The labels are model-labelled."""

import pytest

from sat_scorers.sat.formula import Formula
from sat_scorers.sat.grade import Invalid, read_clauses

CLAUSES = [[1, -2, 3], [-1, -3], [2, 3]]
MENU = Formula(CLAUSES, 3, True, ["nachos", "souffle", "ice cream"])
A, B, C = "(nachos | ~souffle | ice cream)", "(~nachos | ~ice cream)", "(souffle | ice cream)"
CNF = f"{A} & {B} & {C}"
LATEX = (
    r"(\text{nachos} \lor \neg\text{souffle} \lor \text{ice cream})",
    r"\left(\lnot \mathrm{nachos} \vee \overline{\text{ice\_cream}}\right)",
    r"\bigl(\textit{souffle} \mid \text{ice}\ \text{cream}\bigr)",
)

FORMULAS = [
    CNF,
    f"**{CNF}**",
    f"`{CNF}`.",
    f"({CNF})",
    f"CNF = {CNF}",
    f"\n```\n{A} &\n{B} &\n{C}\n```",
    f"\n{A}\n& {B}\n& {C}",
    f"\n```python\n(\n  {A} &  # Ada\n  {B} &  # Bo\n  {C}  # Cy\n)\n```",
    f"\n{A}\nAND\n{B}\nAND\n{C}",
    CNF.replace(" | ", "|").replace(" & ", "&"),
    CNF.replace("|", "∨").replace("&", "∧").replace("~", "¬"),
    CNF.replace("|", "OR").replace("&", "AND").replace("~", "NOT "),
    CNF.replace("|", "||").replace("&", "&&").replace("~", "!"),
    CNF.replace("|", "v").replace("&", "^").replace("~", "-"),
    CNF.replace("|", "\\|").replace("&", "\\&").replace("~", "\\~"),
    CNF.replace("|", "\\/").replace("&", "/\\"),
    CNF.replace("(", "[").replace(")", "]"),
    CNF.replace("(", "( ").replace(")", " )").replace("~", "~ "),
    CNF.replace("ice cream", "Ice_Cream").replace("souffle", "Soufflé"),
    CNF.replace("ice cream", '"ice cream"'),
    CNF.replace("nachos", "<nachos>"),
    CNF.replace("~souffle", "~(souffle)").replace("~nachos", "(~nachos)"),
    CNF.replace("(souffle", "(~~souffle"),
    CNF.replace("~", r"\sim "),
    CNF.replace("~", r"\textasciitilde{}"),
    "$" + r" \land ".join(LATEX) + "$",
    "\\boxed{" + r" \wedge ".join(LATEX) + "}",
    "\n\\[\n\\begin{aligned}\n&" + " \\\\\n&\\land ".join(LATEX) + "\n\\end{aligned}\n\\]",
    "\n$$\\begin{aligned} \\varphi = {} & " + " \\land {} \\\\ & ".join(LATEX) + "\\end{aligned}$$",
    f"{A} · {B} · {C}",
    f"{A} &amp; {B} &amp; {C}",
    f"{A} & \\\n{B} & \\\n{C}",
    f"{A}~\\land~{B}~\\land~{C}",
    f"({A}) & ({B}) & ({C})",
    f"{A} (Ada) &\n{B} (Bo) &\n{C} (Cy)",
]
LISTS = [
    f"{A}, {B}, {C}",
    f"\n{A}\n{B}\n{C}",
    f"\n- {A}\n- {B}\n- {C}",
    f"\n1. {A}\n2. {B}\n3. {C}",
    f"\nAda: {A}\nBo: {B}\nCy: {C}",
    '[["nachos", "~souffle", "ice cream"], ["~nachos", "~ice cream"], ["souffle", "ice cream"]]',
    "\nnachos | ~souffle | ice cream\n~nachos | ~ice cream\nsouffle | ice cream",
]
CONTEXTS = [
    "@",
    f"Ada gives {A}.\nBo gives {B}.\nCy gives {C}.\nANSWER: @",
    f"ANSWER: {A} & {B}\nI forgot Cy.\nANSWER: @",
    "ANSWER: @\n\n(One clause for each person.)",
    "ANSWER: @ (one clause for each person)",
    "ANSWER: @\n(Done)",
    f"ANSWER: @\n\nAda: {A} is the first clause.",
    f"ANSWER: @\n\nNote that {A} & {B} is satisfiable.",
    "ANSWER: The formula is @.",
    "ANSWER: @\nANSWER: (<food> | <food> | ~<food>) & (...)",
    f"The formula is @, where {A} is Ada's clause.",
    '{"answer": "@"}',
    "<answer>@</answer>",
    "ANSWER: @\n\n| Person | Clause |\n|-|-|",
    "ANSWER: @\n\n...and that's it",
]
NEITHER = [
    "ANSWER: no",
    "ANSWER: I cannot translate this",
    "ANSWER: (<food> | <food> | ~<food>) & (...)",
    f"ANSWER: {A} & ...",
    f"ANSWER: {A} & (...) & {C}",
    f"ANSWER: {A} & {B} &",
    f"ANSWER: {A} & {B} & (souffle | ice",
    f"ANSWER:\n{A}\n{B}\n(souffle | ice",
    f"ANSWER: {A} | {B}",
    f"ANSWER: ~{A} & {B} & {C}",
    "ANSWER: (nachos & souffle) | (ice cream & nachos)",
    f"ANSWER: {A} & {B} -> {C}",
    f"Ada gives {A}.\nBo gives {B}.\nCy",
    f"So far {A} & {B}. Next, Cy likes",
    f"{CNF}. Wait, Bo",
    f"<think>ANSWER: {CNF}",
    f"ANSWER: {A} + {B}",
]


@pytest.mark.parametrize("frame", ["ANSWER: @", "The formula is:\n\n@\n\nHope that helps."])
@pytest.mark.parametrize("written", FORMULAS)
def test_forms_of_a_formula(frame, written):
    assert read_clauses(MENU, frame.replace("@", written)) == CLAUSES


@pytest.mark.parametrize("written", LISTS)
def test_a_marked_list_of_clauses_needs_no_and(written):
    assert read_clauses(MENU, f"ANSWER: {written}") == CLAUSES


@pytest.mark.parametrize("context", CONTEXTS)
def test_the_formula_is_found_in_its_context(context):
    assert read_clauses(MENU, context.replace("@", CNF)) == CLAUSES


@pytest.mark.parametrize("reply", NEITHER)
def test_nothing_is_guessed(reply):
    assert read_clauses(MENU, reply) is None


def test_unit_clauses_need_no_brackets():
    assert read_clauses(MENU, f"ANSWER: nachos & {C} & ~ice cream") == [[1], [2, 3], [-3]]
    assert read_clauses(MENU, "ANSWER: ~nachos") == [[-1]]


def test_an_unknown_food_is_invalid():
    with pytest.raises(Invalid, match="'pizza' is not"):
        read_clauses(MENU, f"ANSWER: {A} & (pizza | nachos)")
