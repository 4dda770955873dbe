import json
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sat_scorers.sat.formula import Formula, count_by_truth_table, highest_variable
from sat_scorers.sat.grade import grade_decision, grade_search, grade_translation
from sat_scorers.sat.notation import write_cnf, write_values
from sat_scorers.sat.solver import solve

LINES = Path(__file__).parents[1].joinpath("replies.jsonl").read_text("utf-8").splitlines()
# The test of the `grade` command has the records in other shapes too.
CASES = [
    case
    for case in map(json.loads, LINES)
    if isinstance(case.get("clauses"), list) and case["reply"] is not None
]
GRADERS = {"decision": grade_decision, "translate": grade_translation}
FOODS = ["pie", "ice cream", "fish and chips", "crêpes", "shepherd's pie"]
LITERALS = st.sampled_from([sign * v for v in range(1, 6) for sign in (1, -1)])
CLAUSES = st.lists(st.lists(LITERALS, min_size=1, max_size=3), min_size=1, max_size=12)


def holds(clauses, values):
    return all(any(values.get(abs(lit)) == (lit > 0) for lit in clause) for clause in clauses)


def models(clauses):
    every = (dict(enumerate(bits, 1)) for bits in product([False, True], repeat=5))
    return [values for values in every if holds(clauses, values)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_reference_replies(case):
    clauses = case["clauses"]
    n_vars = case.get("n_vars", highest_variable(clauses))
    formula = Formula(clauses, n_vars, bool(models(clauses)), case.get("items", ()))
    grade = GRADERS.get(case["task"].rpartition("_")[2], grade_search)
    assert grade(formula, case["reply"]).outcome == case["expected"]


@given(CLAUSES, st.dictionaries(st.integers(1, 5), st.booleans()), st.sampled_from([(), FOODS]))
def test_the_search_grader_agrees_with_brute_force(clauses, values, items):
    found = models(clauses)
    literals = [v if value else -v for v, value in values.items()]
    verdict = grade_search(
        Formula(clauses, 5, bool(found), items), f"ANSWER: {write_values(literals, items)}"
    )
    # No values at all is the paper's way to say no.
    right = holds(clauses, values) if values else not found
    completable = any(values.items() <= model.items() for model in found) if values else right
    assert verdict.outcome == ("correct" if right else "wrong")
    assert verdict.checks == {"said_yes": bool(values), "completable": completable}


@given(CLAUSES)
def test_the_solver_and_the_truth_table_agree_with_brute_force(clauses):
    model = solve(clauses)
    assert count_by_truth_table(clauses, 5) == len(models(clauses))
    assert (model is not None) == bool(models(clauses))
    assert model is None or holds(clauses, {abs(lit): lit > 0 for lit in model})


@given(CLAUSES, st.randoms(use_true_random=False))
def test_the_same_clauses_in_any_order_are_a_faithful_translation(clauses, rng):
    shuffled = [rng.sample(clause, len(clause)) for clause in rng.sample(clauses, len(clauses))]
    formula = Formula(clauses, 5, bool(models(clauses)), FOODS)
    verdict = grade_translation(formula, f"ANSWER: {write_cnf(shuffled, FOODS)}")
    assert (verdict.outcome, verdict.checks["faithful"]) == ("correct", True)


def test_another_formula_can_be_correct_without_being_faithful():
    verdict = grade_translation(Formula([[1, 2]], 2, True, FOODS[:2]), "ANSWER: (pie)")
    assert (verdict.outcome, verdict.checks["faithful"]) == ("correct", False)


@pytest.mark.parametrize(
    ("reply", "explanation"),
    [
        ("{1: False, 2: True}", "Clause 2, [1, -2], is false."),
        ("{2: True}", "Clause 2, [1, -2], is left open by the stated values."),
        ("no", "The formula is satisfiable."),
    ],
)
def test_the_explanation_names_the_fault(reply, explanation):
    verdict = grade_search(Formula([[2], [1, -2]], 2, True), f"ANSWER: {reply}")
    assert (verdict.outcome, verdict.explanation) == ("wrong", explanation)
