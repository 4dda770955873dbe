import json

import lm_eval
import pytest
from lm_eval.api.model import LM
from lm_eval.caching import cache
from lm_eval.tasks import TaskManager

import sat_dataset
from sat_dataset import baselines
from sat_scorers.errors import InputError
from tests.support.runs import ROOT, run_lm_eval
from tests.support.server import model_server


def solver(prompt):
    return baselines.answer("solver", prompt)


class Prefers(LM):
    """A base model to which one continuation is always the likeliest."""

    def __init__(self, word):
        super().__init__()
        self.word, self.contexts = word, []

    def loglikelihood(self, requests):
        self.contexts += [request.args[0] for request in requests]
        return [(-1.0 - (request.args[1] != f" {self.word}"), False) for request in requests]

    loglikelihood_rolling = generate_until = None


@pytest.mark.parametrize(
    ("task", "subset", "word", "is_right", "shots"),
    [
        ("3sat_decision_mc", "paper", "no", lambda row: not row["satisfiable"], 0),
        ("sat_menu_decision_mc", "paper", "yes", lambda row: row["satisfiable"], 3),
        ("sequence_lineup_mc", "lineups", "C", lambda row: row["answer"] == 2, 0),
    ],
)
def test_log_likelihood_forms(task, subset, word, is_right, shots):
    model = Prefers(word)
    manager = TaskManager(include_defaults=False, include_path=ROOT / "lm_eval_tasks" / "configs")
    results = lm_eval.simple_evaluate(
        model, tasks=[task], task_manager=manager, limit=10, num_fewshot=shots
    )
    expected = [float(is_right(row)) for row in sat_dataset.load(subset).select(range(10))]
    assert [sample["acc"] for sample in results["samples"][task]] == expected
    assert model.contexts[0].endswith(("\nANSWER:", "\nMATCH:"))
    assert model.contexts[0].count("ANSWER: ") == shots


def test_the_suite_and_that_a_models_arguments_change_and_reach_nothing():
    theirs = {"seed": 5, "revision": "r-secret", "api_key": "k-secret", "version": 9, "model": "m"}
    with model_server(solver) as server:
        plain, mixed = (
            run_lm_eval("sat_suite", server, options, limit=2) for options in ({}, theirs)
        )
    assert len(mixed["group_subtasks"]["sat_suite"]) == 5
    assert mixed["groups"]["sat_suite"]["acc,none"] == 1
    assert mixed["samples"] == plain["samples"]
    assert mixed["configs"]["sat_menu"]["metadata"] == plain["configs"]["sat_menu"]["metadata"]
    assert "secret" not in json.dumps(mixed, default=str)


@pytest.mark.parametrize("caching", ["cache_requests", "use_cache"])
def test_a_cache_never_grades_one_problems_reply_against_another(caching, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "PATH", str(tmp_path))
    setting = {caching: True if caching == "cache_requests" else str(tmp_path / "replies")}
    with model_server(solver) as server:
        for options in (
            {"fresh_seed": 1},
            {"fresh_seed": 2},
            {"subset": "twins"},
            {"fresh_seed": 1},
        ):
            results = run_lm_eval("3sat_search", server, options, limit=6, **setting)
            assert results["results"]["3sat_search"]["acc,none"] == 1
    assert len(server.requests) == (24 if caching == "cache_requests" else 18)


@pytest.mark.parametrize(
    ("task", "options"), [("sequence_program_js", {}), ("sequence_program", {"language": "js"})]
)
def test_javascript_needs_confirming(task, options):
    with model_server(solver) as server, pytest.raises(ValueError, match="unsafe"):
        run_lm_eval(task, server, options, limit=1)


@pytest.mark.parametrize(
    ("task", "options", "shots", "message"),
    [
        ("sat_menu", {"shots": 3}, 0, "--num_fewshot"),
        ("sat_menu_twins", {"subset": "paper"}, 0, "always has subset=twins"),
        ("sat_menu", {"fresh-seed": 5}, 0, "Did you mean fresh_seed"),
        ("sequence_lineup", {"max_vars": 5}, 0, "run this task on its own"),
        ("sat_menu", {}, 13, "from 0 to 12"),
        ("sequence_lineup", {}, 1, "no worked examples"),
    ],
)
def test_bad_options(task, options, shots, message):
    with model_server(solver) as server, pytest.raises(InputError, match=message):
        run_lm_eval(task, server, options, limit=1, num_fewshot=shots)
    assert server.requests == []


@pytest.mark.parametrize("task", ["sat_menu", "sat_menu_twins"])
def test_predict_only_keeps_the_replies_and_grades_nothing(task):
    with model_server(lambda _: "ANSWER: no") as server:
        samples = run_lm_eval(task, server, limit=4, predict_only=True)["samples"][task]
    assert [sample["filtered_resps"] for sample in samples] == [["ANSWER: no"]] * 4
    assert [sample["metrics"] for sample in samples] == [["bypass"]] * 4
