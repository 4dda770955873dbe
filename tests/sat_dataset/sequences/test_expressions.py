from collections import Counter
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.rivals import rivals
from sat_dataset import compute_score, generate, grade, load, prompt
from sat_dataset.baselines import answer
from sat_dataset.rng import Rng
from sat_dataset.selection import select
from sat_dataset.sequences.expressions import arrays, generator
from sat_dataset.sequences.expressions.baselines import fitted_rule
from sat_dataset.sequences.expressions.rivals import shorter
from sat_dataset.sequences.subsets import expressions
from sat_dataset.sequences.subsets.expressions import EXPRESSIONS, SHIPPED, SIZES
from sat_dataset.subset import BUNDLED_SEED
from sat_scorers import InputError
from sat_scorers.sequences.expression import (
    SEQUENCES,
    Operation,
    evaluate,
    size,
    usable_sequences,
)
from sat_scorers.sequences.parse_expression import parse
from sat_scorers.sequences.terms import write_terms

TASK = "sequence_expression"


@pytest.fixture(scope="module")
def rows():
    return load("expressions").to_list()


def hidden(rule, examples):
    return [s for s in islice(usable_sequences(rule), SEQUENCES) if list(s) not in examples]


def test_each_round_has_one_rule_of_each_size(rows):
    assert Counter(row["size"] for row in rows) == dict.fromkeys([*range(3, 13), 14, 16, 20], 50)
    for start in range(0, len(rows), len(SHIPPED)):
        assert sorted(row["size"] for row in rows[start : start + len(SHIPPED)]) == SHIPPED


def test_this_machine_draws_the_shipped_rows(rows):
    for row in rows[-len(SHIPPED) :]:
        assert EXPRESSIONS.ladder.draw(BUNDLED_SEED, row["size"], 49) == [row]


def test_the_largest_size_is_made_and_graded():
    [row] = generate(TASK, size=SIZES[-1], count=1, seed=1)
    assert size(parse(row["rule"])) == 40
    assert not list(EXPRESSIONS.check_row(row))
    assert compute_score(None, f"ANSWER: {row['rule']}", row["problem"]) == 1
    assert compute_score(None, f"ANSWER: {row['rule']} + 1", row["problem"]) == 0
    with pytest.raises(InputError, match="3 to 40"):
        generate(TASK, size=41)


def test_options_choose_sizes(monkeypatch):
    def sizes(**options):
        return sorted(set(select(TASK, options).table["size"].to_pylist()))

    assert sizes(min_size=11, max_size=15) == [11, 12, 14]
    monkeypatch.setattr(expressions, "RULES", 1)
    monkeypatch.setattr(expressions, "cached", lambda make, *key: make())
    assert sizes(fresh_seed=1, min_size=20, max_size=21) == [20, 21]
    with pytest.raises(InputError, match="3 to 40"):
        sizes(fresh_seed=1, max_size=41)
    with pytest.raises(InputError, match="leave no problems"):
        sizes(fresh_seed=1, min_size=21)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.recursive(
        st.sampled_from(arrays.LEAVES),
        lambda part: st.builds(Operation, st.sampled_from("+-*/%"), part, part),
        max_leaves=8,
    )
)
def test_the_two_evaluators_agree(part):
    rule = Operation("+", part, "a")
    assert arrays.sequences(rule).tolist() == list(map(list, usable_sequences(rule)))


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda row: {"size": row["size"] + 1}, "operators"),
        (lambda row: {"examples": [[*s[:-1], s[-1] + 1] for s in row["examples"]]}, "not make"),
        (lambda row: {"examples": row["examples"][:2]}, "too few"),
    ],
)
def test_a_damaged_row_is_found(rows, change, fault):
    assert not list(EXPRESSIONS.check_row(rows[0]))
    assert fault in " ".join(EXPRESSIONS.check_row(rows[0] | change(rows[0])))


@pytest.mark.parametrize(
    "change",
    [
        {"rule": "a +"},
        {"rule": "a + b"},
        {"rule": "1", "examples": [[1] * 8]},
        {"examples": []},
        {"examples": [[1, None]]},
    ],
)
def test_a_users_damaged_row_is_refused(rows, change):
    with pytest.raises(InputError, match="row"):
        grade(TASK, rows[0] | change, "ANSWER: a")


def test_the_prompt_shows_the_examples_and_nothing_hidden(rows):
    for row in rows[: len(SHIPPED)]:
        text, unseen = prompt(TASK, row), hidden(parse(row["rule"]), row["examples"])
        assert text.endswith("\n".join(map(write_terms, row["examples"])))
        assert len(unseen) > 80
        assert not any(f"\n{write_terms(terms)}" in text for terms in unseen)
        assert row["rule"] not in text
        assert grade(TASK, row, text).outcome == "no_answer"


def test_the_prompts_arithmetic_is_the_graders(rows):
    text = prompt(TASK, rows[0])
    assert "the rule (a + b) % 5 * b - 2 continues 3 4 with 6 -2 -10 18" in text
    terms, rule = [3, 4, 6, -2, -10, 18], parse("(a + b) % 5 * b - 2")
    assert [evaluate(rule, *terms[i : i + 2]) for i in range(4)] == terms[2:]
    lines = [line.partition(": ")[2] for line in text.splitlines() if line.startswith(("/", "%"))]
    equations = [equation.split(" = ") for line in lines for equation in line.split(", ")]
    assert len(equations) == 6
    assert all(evaluate(parse(left), 0, 0) == int(right) for left, right in equations)


def test_the_examples_rule_out_rivals_that_plain_ones_leave():
    rule = parse("b - (3 * b % a + 1)")
    chosen = generator.choose_examples(rule, Rng(0))
    plain = arrays.sequences(rule)[: size(rule) + 4].tolist()
    assert not all(passes for _, passes in rivals(rule, plain, hidden(rule, plain)))
    assert all(passes for _, passes in rivals(rule, chosen, hidden(rule, chosen)))


def test_the_examples_show_how_a_rare_sign_rounds():
    """Here the rounding of a negative quotient is mostly hidden by the remainder around it."""
    [row] = EXPRESSIONS.ladder.draw(BUNDLED_SEED, 6, 6)
    assert row["rule"] == "a - (b % ((a + 3) / 3) + b) - 5"
    verdict = grade(TASK, row, "ANSWER: a - (b % ((a - 3) / 3 + 2) + b) - 5")
    assert verdict.explanation.startswith("In the example")


@pytest.mark.parametrize(
    ("text", "shortest"), [("b + (a - a / 3 * 3) + 2", 3), ("b + a % 3 + 2", None)]
)
def test_a_padded_rule_is_shortened(text, shortest):
    found = shorter(parse(text), arrays.sequences(parse(text))[:4])
    assert (found and size(found)) == shortest


def test_where_each_baseline_stops(rows):
    def solved(baseline):
        return {
            row["size"]
            for row in rows[: len(SHIPPED)]
            if grade(TASK, row, answer(baseline, prompt(TASK, row))).outcome == "correct"
        }

    assert solved("solver") == {3, 4}
    assert solved("random") == set()
    assert solved("shortcut") <= {3, 4}


@pytest.mark.parametrize(
    ("text", "degree"), [("2 * a - b + 3", 1), ("(a + 3 * b) / 2", 1), ("(a * b + a) / 5", 2)]
)
def test_the_fit_finds_a_polynomial(text, degree):
    examples = arrays.sequences(parse(text))[:12]
    row = {"rule": text, "examples": examples.tolist()}
    assert (
        grade(TASK, row, f"ANSWER: {fitted_rule(np.array(examples), degree)}").outcome == "correct"
    )
