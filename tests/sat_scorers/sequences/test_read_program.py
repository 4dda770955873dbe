"""Replies that hold a program, by what they say. The labels are model-labelled."""

import pytest

from sat_scorers.sequences.read import read_javascript, read_stack_program

PROGRAMS = ["+", "*", "-", "+ 2 *", "* 2 +", "- 3 -", "* dup *", "2 * *", "dup 2 % bgtz 2 2 /"]
SHAPES = [
    "PROGRAM: @",
    "Program:@",
    "PROGRAM: @.",
    "**PROGRAM:** @",
    "**PROGRAM**: @",
    "**PROGRAM: @**",
    "**Final PROGRAM: @**",
    "***PROGRAM: @***",
    "*PROGRAM:* @",
    "PROGRAM: **@**",
    "**PROGRAM:** **@**",
    "* PROGRAM: @",
    "PROGRAM: `@`",
    "PROGRAM: **`@`**",
    "**PROGRAM: `@`**",
    "PROGRAM: `@` which does it",
    "`PROGRAM: @`",
    'PROGRAM: "@"',
    "PROGRAM: <@>",
    "PROGRAM:\n@",
    "PROGRAM:\n```\n@\n```",
    "PROGRAM:\n\n```forth\n@  # the rule\n```\nDone.",
    "PROGRAM: ```@```",
    "```\nPROGRAM: @\n```",
    "PROGRAM: @ (adds and doubles)",
    "PROGRAM: @ — adds and doubles",
    "PROGRAM: @\r\n\r\nTesting the program: 3 5 8",
    "PROGRAM: dup\nNo, that repeats.\nPROGRAM: @",
    "PROGRAM: @\nPROGRAM: <the words>",
    r"PROGRAM: $\boxed{\texttt{@}}$",
    r"\boxed{\text{PROGRAM: } @}",
    r"\boxed{@}",
    '{"program": "@"}',
    "ANSWER: @",
    "So the program is `@`.",
    "```\n@\n```",
    "<think>PROGRAM: dup</think>PROGRAM: @",
    "PROGRAM: ** @ **",
    "PROGRAM: (@)",
    "PROGRAM: @ which doubles",
    "PROGRAM: @ ✅",
    "PROGRAM = @",
    "PROGRAM: <code>@</code>",
    "PROGRAM: @\n\nProgram: adds the last two terms",
    "PROGRAM: \\verb|@|",
    "PROGRAM: ``@``",
    'PROGRAM: "@" adds and doubles',
    "| PROGRAM: | @ |",
]
CODE = "function next(terms) {\n  return terms.at(-1) + terms.at(-2);\n}"
ARROW = "const next = t => t.at(-1) + t.at(-2);"
BLOCKS = [
    "@",
    "```\n@\n```",
    "Here:\n```javascript\n@\n```\nThat is all.",
    "```JS\r\n@\r\n```",
    "````js\n@\n````",
    "~~~js\n@\n~~~",
    "```js @```",
    "```js\n@",
    "```js\nexport @\n```",
    "```js\n@\nexport default next;\n```",
    "```js\nfunction next(t) { return 0; }\n```\nThat fails.\n```js\n@\n```",
    "```js\n@\n```\nUse it so:\n```js\nconsole.log(next([1, 2]));\n```",
    "```js\n@\n```\nIn short:\n```\nnext = (a + b)\n```",
    "The rule is a sum.\n\n@\n\nThis adds the last two {terms}.",
    "<think>```js\nfunction next() {}\n```</think>```js\n@\n```",
]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_stack_program_is_read_in_each_shape(shape):
    assert [read_stack_program(shape.replace("@", words)) for words in PROGRAMS] == PROGRAMS


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("PROGRAM: − 2 ×", "- 2 *"),
        (r"PROGRAM: $+\ 2\ \times\ 3\;\%$", "+ 2 * 3 %"),
        (r"PROGRAM: + 2 \*", "+ 2 *"),
        ("PROGRAM: [dup, +]", "dup +"),
        ("PROGRAM: `dup` `+`", "dup +"),
        ("PROGRAM: *dup +*", "dup +"),
        ("PROGRAM:\n```\ndup\n+\n```", "dup +"),
        ("PROGRAM: over +", "over +"),
        ("PROGRAM: 2 **", "2 **"),
        ("PROGRAM: + (a + b)", "+"),
        ("PROGRAM: - 2 +  (subtract, then add 2)", "- 2 +"),
        ("PROGRAM: + ( a b -- c )", "+"),
        ("PROGRAM:\n```forth\ndup  \\ copy it\n+  \\ add\n```", "dup +"),
        ("PROGRAM: $2 \\ dup \\ *$", "2 dup *"),
    ],
)
def test_markup_and_remarks_go_and_unknown_words_stay(reply, words):
    assert read_stack_program(reply) == words


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "PROGRAM:",
        "PROGRAM: ...",
        "PROGRAM: <the words>",
        "PROGRAM: +\nThat fails.\nPROGRAM: I don't know",
        "I will write the program: first the sum, then",
        "Maybe the program is `+`. For 3 5",
        "The program is `+`. Wait, 5 + 8",
        "If it holds I will write PROGRAM: + and stop. First",
        "3 5 8 13",
        "<think>PROGRAM: +",
    ],
)
def test_no_stack_program_is_guessed(reply):
    assert read_stack_program(reply) is None


@pytest.mark.parametrize("code", [CODE, ARROW], ids=["function", "arrow"])
@pytest.mark.parametrize("shape", BLOCKS)
def test_javascript_is_read_in_each_shape(shape, code):
    assert read_javascript(shape.replace("@", code)) == code


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I need a function next(terms) that returns {the sum}.",
        "```python\ndef next(terms):\n    return 1\n```",
        "```js\nconst next = a + b;\n```",
        "```js\nfunction next(terms) {\n  return terms[",
        f"```js\n{CODE}\n```\nThat fails.\n```js\nfunction next(t) {{\n  return",
        f"<think>```js\n{CODE}\n```",
    ],
)
def test_no_javascript_is_guessed(reply):
    assert read_javascript(reply) is None
