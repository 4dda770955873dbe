"""Replies to the search tasks, by what they say. The labels are model-labelled."""

import pytest

from sat_scorers.sat.formula import Formula
from sat_scorers.sat.grade import Invalid, read_values

CLAUSES = [[1, 2, 3], [-1, 2, 4], [1, -2, -4], [-1, -3, -4], [2, -3, 4], [-2, 3, 4]]
NUMBERS = Formula(CLAUSES, 4, True)
MENU = Formula(CLAUSES, 4, True, ["nachos", "crepes", "ramen", "ice cream"])
MODEL = [1, 2, -3, 4]
DICT = "{1: True, 2: True, 3: False, 4: True}"
LISTS = "orderable=[nachos, crepes, ice cream], not_orderable=[ramen]"

ASSIGNMENTS = [
    DICT,
    "{4: True, 3: False, 2: True, 1: True,}",
    "{'1': 'True', '2': 'True', '3': 'False', '4': 'True'}",
    '{"x1": true, "x2": true, "x3": false, "x4": true}',
    "{1:1,2:1,3:0,4:1}",
    "{1=T; 2=T; 3=F; 4=T}",
    "{1: <True>, 2: <True>, 3: <False>, 4: <True>}",
    "{1: **True**, 2: **True**, 3: **False**, 4: **True**}",
    "{1: True 2: True 3: False 4: True}",
    "{1: True, 2: True (forced), 3: False, 4: True}",
    "{x₁ ↦ ⊤, x₂ ↦ ⊤, x₃ ↦ ⊥, x₄ ↦ ⊤}",
    "｛1：True，2：True，3：False，4：True｝",
    "\n```python\n{\n  1: True,  # forced, by clause 2\n  2: True,\n  3: False,\n  4: True\n}\n```",
    r"$\{1: \text{True},\ 2: \text{True},\ 3: \text{False},\ 4: \text{True}\}$",
    r"\(\left\{x_{1} = \top, x_{2} = \top, x_{3} = \bot, x_{4} = \top\right\}\)",
    "\n\\[\n\\begin{aligned}\nx_1 &= \\text{T} \\\\\nx_2 &= \\text{T} \\\\[2pt]\n"
    "x_3 &= \\text{F} \\\\\nx_4 &= \\text{T}\n\\end{aligned}\n\\]",
    r"$\begin{array}{ll} x_1 = 1, & x_2 = 1 \\ x_3 = 0, & x_4 = 1 \end{array}$",
    "1: True, 2: True, 3: False, 4: True",
    "x1=T x2=T x3=F x4=T",
    "x[1]=1, x[2]=1, x[3]=0, x[4]=1",
    "x_1 := 1; x_2 := 1; x_3 := 0; x_4 := 1",
    "1 → True, 2 → True, 3 → False, 4 → True",
    "x1 = x2 = x4 = True, x3 = False",
    "x1, x2 and x4 are true, and x3 is false.",
    "x1, x2, x3, x4 = True, True, False, True",
    "(x1, x2, x3, x4) = (1, 1, 0, 1)",
    "[(1, True), (2, True), (3, False), (4, True)]",
    "True: 1, 2, 4; False: 3",
    "\n- x1 = True\n- x2 = True\n- x3 = False\n- x4 = True",
    "\n* **Variable 1**: True\n* **Variable 2**: True\n* **Variable 3**: False"
    "\n* **Variable 4**: True",
    "\n1. x1 = True (chosen)\n2. x2 = True (forced)\n3. x3 = False\n4. x4 = True",
    "\n\n| Variable | Value |\n|---|---|\n| 1 | True |\n| 2 | True |\n| 3 | False |\n| 4 | True |",
    "\n| Var | Value | Why |\n|-|-|-|\n| x1 | T | free |\n| x2 | T | unit |\n| x3 | F | unit |\n"
    "| x4 | T | unit |",
    "\n| x1 | x2 | x3 | x4 |\n|:-:|:-:|:-:|:-:|\n| T | T | F | T |",
    "[1, 2, -3, 4]",
    "{1, 2, −3, 4}",
    "1 2 -3 4 0",
    "x1 ∧ x2 ∧ ¬x3 ∧ x4",
    "[True, True, False, True]",
    "[1, 1, 0, 1]",
    "{1: yes, 2: yes, 3: no, 4: yes}",
    "x1 True, x2 True, x3 False, x4 True",
    "[1, 2, -3, 4], which works",
    "\\{1\\!:\\text{T},~2:\\text{T},~3:\\text{F},~4:\\text{T}\\}",
]
MENUS = [
    LISTS,
    "not_orderable=[ramen], orderable=[nachos, crepes, ice cream]",
    "orderable = ['Nachos', 'Crêpes', 'Ice-Cream']\nnot_orderable = ['Ramen']",
    "orderable=[nachos, crepes, ice_cream,] and not_orderable=[ramen].",
    "orderable=[nachos, nachos, crepes and ice cream]; not orderable=[ramen]",
    "orderable={nachos, crepes, ice cream}, non-orderable={ramen}",
    "orderable=[nachos (for Ada, Bo), crepes, ice cream], not_orderable=[ramen]",
    "**orderable**=[nachos, crepes, ice cream], **not\\_orderable**=[ramen]",
    "`orderable=[nachos, crepes, ice cream]`, `not_orderable=[ramen]`",
    "orderable=[🌮 nachos, crepes, ice cream 🍨], not_orderable=[ramen]",
    '{"orderable": ["nachos", "crepes", "ice cream"], "not_orderable": ["ramen"]}',
    '\n```json\n{\n  "not_orderable": [\n    "ramen"\n  ],\n  "orderable": [\n    "nachos",\n'
    '    "crepes",\n    "ice cream"\n  ]\n}\n```',
    r"$\text{orderable}=[\text{nachos}, \text{crepes}, \text{ice cream}],\ "
    r"\text{not\_orderable}=[\text{ramen}]$",
    "\n\\begin{aligned}\n\\text{orderable} &= \\{\\text{nachos, crepes, ice cream}\\} \\\\\n"
    "\\text{not\\_orderable} &= \\{\\text{ramen}\\}\n\\end{aligned}",
    "orderable: nachos, crepes, ice cream; not_orderable: ramen",
    "orderable=nachos, crepes, ice cream, not_orderable=ramen",
    "\n- **Orderable:** nachos, crepes, and ice cream.\n- **Not orderable:** ramen.",
    "\nOrderable:\n- nachos\n- crepes\n- ice cream\n\nNot orderable:\n- ramen",
    "\n### Orderable\n\n1. Nachos\n2. Crepes\n3. Ice cream\n\n### Not Orderable\n\n1. Ramen",
    "\nOrderable foods (3):\nnachos, crepes, ice cream\nNot orderable foods (1):\nramen",
    "\n| Orderable | Not orderable |\n|---|---|\n| nachos | ramen |\n| crepes | |\n| ice cream | |",
    "\n| List | Foods |\n|---|---|\n| orderable | nachos, crepes, ice cream |\n"
    "| not_orderable | ramen |",
    "\n| Food | Status |\n|---|---|\n| nachos | orderable |\n| crepes | orderable |\n"
    "| ramen | not orderable |\n| ice cream | orderable |",
    "\n- nachos: orderable\n- crepes: orderable\n- ramen: not_orderable\n- ice cream: orderable",
    "{nachos: True, crepes: True, ramen: False, ice cream: True}",
    "nachos=T, crepes=T, ramen=F, ice cream=T",
    "Orderable - nachos, crepes, ice cream\nNot orderable - ramen",
    "orderable=[\\text{nachos},~\\text{crepes},~\\text{ice cream}],~not\\_orderable=[ramen]",
]
FRAMES = [
    "ANSWER: @",
    "Clause 1 is hard.\n\n**Final Answer:** @\n\nHope that helps!",
    "ANSWER: no\nWait, I missed a case.\nANSWER: @",
    "The formula is satisfiable.\n\nSolution: @",
]
# Each is tried with the asked form of both tasks.
CONTEXTS = [
    "@",
    "**ANSWER: @**",
    "ANSWER: `@`.",
    'ANSWER: "@"',
    "ANSWER: <@>",
    "<output: @>",
    r"\boxed{@}",
    r"ANSWER: $\boxed{\text{@}}$",
    "ANSWER: yes, @",
    "ANSWER: yes\n@",
    "ANSWER: SAT with @",
    "ANSWER: One possibility is @",
    "ANSWER: @\nFinal answer: yes",
    "ANSWER: @ (there is no other)",
    "ANSWER: @ ... done",
    "ANSWER: @\n\nChecking the answer: x1 = True satisfies clause 1.",
    "ANSWER: @\n\nVerification:\n- 1: True\n- 2: True\n- 3: True\nAda: yes",
    "ANSWER: @\n\nHad none worked, I would have had to write ANSWER: no if all failed.",
    "ANSWER: @\n\n### Final Answer\nThe values above satisfy everything.",
    'The format is "ANSWER: {1: <True or False>, ...}".\nANSWER: @',
    "ANSWER: @\nANSWER: orderable=[...], not_orderable=[...]",
    "With x1 false the formula is unsatisfiable.\nThe solution is @.",
    "Here is one, for example: @",
    "The solution is @. Let me verify each one. 1 holds, 2 holds. All clauses are satisfied.",
    "Try @. Everyone is satisfied.",
    "<think>ANSWER: no</think>\n@",
    "Solution: @\n\nCheck:\n1: True\n2: True\n3: True\n4: True\n5: True\nAll are satisfied.",
]
NO = [
    "ANSWER: no",
    "ANSWER: None",
    "ANSWER: []",
    "ANSWER: { }",
    r"ANSWER: $\emptyset$",
    "ANSWER: UNSAT (the closest was @)",
    "ANSWER: @\nThat violates clause 2.\nANSWER: no",
    "Try @. Clause 3 fails.\nAll cases fail, so the formula is unsatisfiable.",
    '{"satisfiable": false}',
    '{"satisfiable": false, "assignment": {}}',
    '{"answer": "no"}',
    "Output:\n```python\n{}\n```",
    "No.",
]
NEITHER = [
    "Let me try @. Clause 1 holds, clause",
    "What about @? Clause 1",
    "Suppose @. Then we need all clauses satisfied, so",
    "Current attempt:\n@\nNow clause",
    "The solution is @. Wait, clause 4",
    "The solution is @. Let me check: clause 1 holds, clause",
    "<think>ANSWER: @",
    "ANSWER: @ or ANSWER: no",
    "ANSWER: @\nNo, that is wrong.\nANSWER: I cannot find one.",
    "ANSWER: {1: True, 2: True, 3: Fal",
    "ANSWER: {1: True, 2: True,",
    "ANSWER: {1: True, 2: True, ...}",
    "ANSWER: {1: True, 2: maybe, 3: False}",
    "ANSWER: x1 = T, x2 = T, x3 =",
    "ANSWER: [1, 2, -3",
    "ANSWER: 42",
    "ANSWER: orderable=[nachos, crepes, ice",
    "ANSWER: orderable=[nachos, crepes], not_order",
    "ANSWER: orderable=[nachos, crepes], not_orderable=[ra",
    "x1 = True\nThen clause 2 needs",
    "Set x1 = True and x2 = False. Then",
    "Clause 1: True\nClause 2: True\nClause 3: False\nClause 4: True",
    "Use this code:\n```python\nassignment = {}\nprint(solve(clauses, assignment))\n```",
    "orderable = []\nnot_orderable = []\nFirst, Ada likes",
    "Start with empty lists:\norderable = []\nnot_orderable = []",
    "orderable = [f for f in foods if ok(f)]\nnot_orderable = [f for f in foods if not ok(f)]",
    "If nachos is orderable, Ada is happy. Then ramen is not orderable and",
    "I'm sorry, but I can't solve this by hand.",
    "ANSWER: @ or @",
    "@\nClause 2 is violated. So flip x",
    "Take @. Clause 1: ok. Clause",
    "Assignment: {}\nDecide x1 = True\nClause 2",
    "Orderable: nachos\nNot orderable: ramen\n\nBo is not satisfied, so we need to",
]
TASKS = pytest.mark.parametrize(
    ("formula", "asked"), [(NUMBERS, DICT), (MENU, LISTS)], ids=["numbers", "menu"]
)


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("written", ASSIGNMENTS)
def test_forms_of_an_assignment(frame, written):
    assert read_values(NUMBERS, frame.replace("@", written)) == MODEL


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("written", MENUS)
def test_forms_of_the_lists(frame, written):
    assert read_values(MENU, frame.replace("@", written)) == MODEL


@TASKS
@pytest.mark.parametrize("context", CONTEXTS)
def test_the_answer_is_found_in_its_context(formula, asked, context):
    assert read_values(formula, context.replace("@", asked)) == MODEL


@TASKS
@pytest.mark.parametrize("reply", NO)
def test_no(formula, asked, reply):
    assert read_values(formula, reply.replace("@", asked)) is False


@TASKS
@pytest.mark.parametrize("reply", NEITHER)
def test_nothing_is_guessed(formula, asked, reply):
    assert read_values(formula, reply.replace("@", asked)) is None


@pytest.mark.parametrize(
    ("formula", "reply", "stated"),
    [
        (NUMBERS, "ANSWER: {1: True, 2: None, 3: either, 4: False}", [1, -4]),
        (NUMBERS, "ANSWER: x1 = T, x2 = any, x3 = F", [1, -3]),
        (NUMBERS, "ANSWER: {1: True, 1: True}", [1]),
        (NUMBERS, "ANSWER: yes, [1, 2, -3, 4]", MODEL),
        (NUMBERS, "s SATISFIABLE\nv 1 2\nv -3 4 0", MODEL),
        (NUMBERS, '{"satisfiable": true, "assignment": {"1": true, "3": false}}', [1, -3]),
        (NUMBERS, '{"answer": {"1": true, "3": false}}', [1, -3]),
        (NUMBERS, "\\boxed{x_1 = 1}\n\\boxed{x_2 = 0}", [1, -2]),
        (NUMBERS, r"ANSWER: x_1 = \boxed{1}, x_2 = \boxed{0}", [1, -2]),
        (NUMBERS, f"Solution: {DICT}\nWith these values:\n- x1 = True\nSo all is well.", MODEL),
        (NUMBERS, "ANSWER: satisfiable", True),
        (NUMBERS, "ANSWER: no\nANSWER: yes", True),
        (MENU, "ANSWER: orderable=[nachos]", [1]),
        (MENU, "ANSWER: orderable=[nachos].\nThanks", [1]),
        (MENU, "ANSWER: orderable=[nachos], not_orderable=[]", [1]),
        (MENU, "ANSWER: orderable: none, not_orderable: ramen", [-3]),
        (MENU, "ANSWER:\nOrderable: nachos\nNot orderable: (none)", [1]),
        (MENU, "ANSWER:\nOrderable:\n- nachos\nNot orderable:\n- ramen\nHope this helps", [1, -3]),
        (MENU, "\\boxed{orderable=[nachos]}\n\\boxed{not\\_orderable=[ramen]}", [1, -3]),
        (MENU, "ANSWER: not_orderable=[], orderable=[]", False),
        (MENU, "ANSWER: yes", True),
    ],
)
def test_only_what_is_stated_is_read(formula, reply, stated):
    assert read_values(formula, reply) == stated


@pytest.mark.parametrize(
    ("formula", "reply", "cause"),
    [
        (NUMBERS, "ANSWER: [1, -1, 2]", "Variable 1 has both"),
        (NUMBERS, "ANSWER: x1 = T, x2 = T, x1 = F", "Variable 1 has both"),
        (NUMBERS, "ANSWER: {0: True, 1: True}", "'0' is not"),
        (NUMBERS, "ANSWER: {-1: True}", "'-1' is not"),
        (NUMBERS, "ANSWER: {a: True}", "'a' is not"),
        (NUMBERS, "ANSWER: [1, " + "9" * 5000 + "]", "'999"),
        (MENU, "ANSWER: orderable=[ice], not_orderable=[ramen]", "'ice' is not"),
        (MENU, "ANSWER: orderable=[Ramen], not_orderable=[ramen]", "'ramen' is on both"),
        (MENU, "ANSWER:\n- nachos: orderable\n- pizza: orderable\n- ramen: orderable", "'pizza'"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_an_unknown_name_or_both_values_is_invalid(formula, reply, cause):
    with pytest.raises(Invalid, match=cause):
        read_values(formula, reply)


@pytest.mark.parametrize(
    ("opening", "entry", "joint", "closing"),
    [
        ("ANSWER: {", "{}: {}", ", ", "}"),
        ("```json\n{\n", '  "x{}": {}', ",\n", "\n}\n```"),
        ("Assignment:\n", "- x{} = {}", "\n", ""),
        ("ANSWER:\n| Variable | Value |\n|---|---|\n", "| {} | {} |", "\n", ""),
    ],
)
def test_112_variables(opening, entry, joint, closing):
    model = [v if v % 3 else -v for v in range(1, 113)]
    reply = opening + joint.join(entry.format(abs(v), v > 0) for v in model) + closing
    assert read_values(Formula([[v] for v in model], 112, True), reply) == model
