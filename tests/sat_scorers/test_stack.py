import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sat_scorers import InputError, stack

PROGRAMS = st.lists(st.integers(0, 15), max_size=12).map(tuple)


def test_the_demos_vectors():
    lines = Path(__file__).with_name("stack_vectors.jsonl").read_text().splitlines()
    assert len(lines) == 600
    for vector in map(json.loads, lines):
        result = stack.run(stack.from_hex(vector["hex"]), map(Fraction, vector["stack"]))
        assert result == list(map(Fraction, vector["result"])), vector
        assert all(type(value) is Fraction for value in result)


@pytest.mark.parametrize(
    ("text", "sequence"),
    [
        ("2 *", [0, 4, 8, 16, 32]),
        ("+", [1, 2, 3, 5, 8, 13]),
        ("len 2 * 1 - 2 * * len 1 + /", [1, 1, 2, 5, 14, 42, 132, 429]),
        ("dup 2 % bgtz 5 2 / 1 bgtz 4 3 * 1 +", [6, 3, 10, 5, 16, 8, 4, 2, 1, 4]),
    ],
    ids=["doubling", "fibonacci", "catalan", "collatz"],
)
def test_the_posts_programs(text, sequence):
    made = [stack.run(stack.parse(text), sequence[:n])[-1] for n in range(2, len(sequence))]
    assert made == sequence[2:]


def test_text_and_hex_name_the_same_words():
    assert stack.parse("- 1 BGTZ\t8\n-") == stack.from_hex("51F85") == (5, 1, 15, 8, 5)
    assert stack.to_text(stack.from_hex("51f85")) == "- 1 bgtz 8 -"
    assert stack.to_text(stack.from_hex("fff4")) == "bgtz 15 bgtz 4"


@given(PROGRAMS)
def test_round_trips(program):
    assert stack.parse(stack.to_text(program)) == program
    assert stack.from_hex(stack.to_hex(program)) == program


@given(PROGRAMS, st.lists(st.fractions(-9, 9, max_denominator=5), max_size=4))
def test_a_trace_starts_with_the_stack_and_ends_with_the_result(program, values):
    steps = list(stack.trace(program, values))
    assert steps[0] == (values, 0)
    assert steps[-1] == (stack.run(program, values), len(program))
    assert stack.parse_stack(" ".join(map(str, values))) == values


@pytest.mark.parametrize("parse", [stack.parse, stack.from_hex, stack.parse_stack])
@given(text=st.text("01f9/-+ .,e_٣²\n", max_size=12))
def test_any_text_is_read_or_its_column_is_named(parse, text):
    try:
        parse(text)
    except InputError as error:
        assert "at column" in str(error)


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (stack.parse, "dup  over +", "'over' at column 6"),
        (stack.parse, "1 16", "'16' at column 3"),
        (stack.parse, "1 " * 257, "limit of 256 words"),
        (stack.from_hex, "51g", "'g' at column 3"),
        (stack.from_hex, "1" * 257, "limit of 256 words"),
        (stack.parse_stack, "1, 2/0", "'2/0' at column 4"),
        (stack.parse_stack, "1.5", "'1.5' at column 1"),
        (stack.parse_stack, "9" * 5000, "up to 300 digits"),
        (stack.parse_stack, "1/" + "0" * 5000 + "1", "up to 300 digits"),
        (stack.parse_stack, "9" * 300 + "/" + "9" * 5000, "up to 300 digits"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else value.__name__,
)
def test_errors_name_the_column_or_the_limit(parse, text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


@pytest.mark.parametrize("run", [stack.run, lambda *given: list(stack.trace(*given))])
@pytest.mark.parametrize(
    ("program", "values", "message"),
    [
        (stack.parse("dup * " * 100), [3], "1,024 bits"),
        (stack.parse("dup * " * 100), [Fraction(1, 3)], "1,024 bits"),
        ((), [2**1024], "1,024 bits"),
        ((), ["1e999999999"], "column 1"),
        ((0,) * 257, [], "256 words"),
        ((16,), [], "from 0 to 15"),
        ("+", [], "Use parse"),
    ],
)
def test_running_and_tracing_have_limits(run, program, values, message):
    with pytest.raises(InputError, match=message):
        run(program, values)
