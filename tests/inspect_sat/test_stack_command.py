import pytest

from tests.support.runs import inspect_sat


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["/ 1 +", "1 2"], "3/2"),
        (["+", "1", "2", "3/2"], "1 7/2"),
        (["- 3 -", "-1 2"], "-6"),
        (["-", "-1", "-3"], "2"),
        (["--hex", "51f85", "6, 8"], "-2"),
        (["0x51f85", "6 8"], "-2"),
        (["drop"], ""),
    ],
)
def test_run(arguments, printed):
    result = inspect_sat("stack", "run", *arguments)
    assert (result.exit_code, result.stdout) == (0, f"{printed}\n")


def test_trace_prints_the_posts_table():
    assert inspect_sat("stack", "trace", "/ 1 +", "1 2").stdout.splitlines() == [
        "stack   ops",
        "1 2     / 1 +",
        "1/2     1 +",
        "1/2 1   +",
        "3/2",
    ]


def test_analyze_prints_the_posts_table():
    assert inspect_sat("stack", "analyze", "/ 1 +").stdout.splitlines() == [
        "stack             ops",
        "⋯                 / 1 +",
        "⋯ {t₁ t₀ /}       1 +",
        "⋯ {t₁ t₀ /} {1}   +",
        "⋯ {t₁ t₀ / 1 +}",
    ]


@pytest.mark.parametrize(
    ("program", "last_line"),
    [
        ("- 1 bgtz 8 -", "⋯ {t₁ t₀ -}"),
        ("rot * unrot 2 +", "⋯ {t₁ 2 +}"),
        ("dup 2 % bgtz 5 2 / 1 bgtz 4 3 * 1 +", "⋯ {t₀ 3 * 1 +, t₀ 2 /}"),
        ("1", "The program is boring."),
        ("+ +", "The program is confusing."),
    ],
)
def test_analyze_ends_as_in_the_post(program, last_line):
    assert inspect_sat("stack", "analyze", program).stdout.splitlines()[-1] == last_line


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "dup over"], "'over' at column 5"),
        (["run", "+", "1 x"], "'x' at column 3 of the stack"),
        (["run", "dup * " * 50, "3"], "1,024 bits"),
        (["trace", "dup * " * 50, "3"], "1,024 bits"),
        (["analyze", "dup * " * 50], "limit"),
    ],
    ids=["word", "value", "run", "trace", "analyze"],
)
def test_errors_are_one_message(arguments, message):
    result = inspect_sat("stack", *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
