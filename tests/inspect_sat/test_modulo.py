from dataclasses import replace

import pytest
from inspect_ai.model import ModelOutput

import sat_dataset
from sat_dataset import baselines
from sat_dataset.sat.tasks import modulo
from sat_scorers.errors import InputError
from sat_scorers.sat.notation import write_cnf, write_lists
from tests.support.runs import metrics_of, run_inspect, scripted

ROW = sat_dataset.load("paper")[0]
PROBLEM = modulo.MODULO.problem(ROW)
WRONG = f"ANSWER: {write_lists([-literal for literal in ROW['clauses'][0]], ROW['items'])}"


def test_with_verifier_the_model_hears_who_is_unhappy_and_tries_again():
    """Every dialogue runs through the solver `converse`."""

    def reply(messages):
        return WRONG if len(messages) < 5 else baselines.answer("solver", messages[0].text)

    log = run_inspect("sat_modulo", scripted(reply), {"rounds": 4}, limit=1)
    found = metrics_of(log)
    assert log.samples[0].messages[2].text.startswith("Not satisfied: Ada")
    assert [found[f"accuracy_round_{k}"] for k in (1, 2, 3, 4)] == [0, 0, 1, 1]
    assert (found["rounds_used"], found["accuracy"]) == (3, 1)


@pytest.mark.parametrize(("reply", "used"), [("ANSWER: no", 1), (WRONG, 3), ("Hello", 3)])
def test_the_loop_ends_at_no_or_at_the_limit(reply, used):
    found = metrics_of(run_inspect("sat_modulo", scripted(lambda _: reply), {"rounds": 3}, limit=1))
    assert (found["rounds_used"], found["accuracy"]) == (used, 0)


@pytest.mark.parametrize("reply", [WRONG, "ANSWER: no", "ANSWER: yes", "", "ANSWER: orderable=[x]"])
def test_feedback_does_not_depend_on_the_label(reply):
    assert modulo.feedback(PROBLEM, reply) == modulo.feedback(
        replace(PROBLEM, satisfiable=False), reply
    )


def test_with_solver_the_tool_solves_what_the_model_wrote():
    def reply(messages):
        if len(messages) == 1:
            return ModelOutput.for_tool_call(
                "m", "minisat", {"cnf": write_cnf(ROW["clauses"], ROW["items"])}
            )
        return messages[-1].text.replace("SATISFIABLE", "ANSWER")

    found = metrics_of(run_inspect("sat_modulo", scripted(reply), {"helper": "solver"}, limit=1))
    assert (found["accuracy_round_1"], found["accuracy_round_2"], found["rounds_used"]) == (0, 1, 2)
    food = ROW["items"][0]
    assert modulo.run_solver(PROBLEM, f"({food}) & (~{food})") == "UNSATISFIABLE"
    assert modulo.run_solver(PROBLEM, "(gravel | sand)").startswith("Error")


def test_a_model_that_only_calls_the_tool_runs_out_of_turns():
    model = scripted(lambda _: ModelOutput.for_tool_call("m", "minisat", {"cnf": ""}))
    found = metrics_of(run_inspect("sat_modulo", model, {"helper": "solver", "rounds": 3}, limit=1))
    assert (found["rounds_used"], found["answered"]) == (3, 0)


@pytest.mark.parametrize(("helper", "rounds"), [("oracle", 3), ("verifier", 0), ("solver", 1)])
def test_bad_options(helper, rounds):
    with pytest.raises(InputError, match=r"verifier, solver|to 20"):
        modulo.MODULO.configure(helper, rounds)
