"""Runs that broke off, and logs that are scored again."""

import os
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest
from inspect_ai import eval as inspect_eval
from inspect_ai import eval_retry
from inspect_ai.log import read_eval_log

from sat_dataset import baselines
from tests.support.runs import command, metrics_of, run_inspect, run_lm_eval
from tests.support.server import model_server

TASK, OPTIONS, LIMIT = "3sat_search", {"subset": "twins", "max_vars": 10}, 16


def guess(prompt):
    return baselines.answer("shortcut", prompt)


@pytest.fixture(scope="module")
def unbroken():
    return metrics_of(run_inspect(TASK, "baseline/shortcut", OPTIONS, limit=LIMIT))


def test_a_killed_run_is_retried_to_the_same_metrics(unbroken, tmp_path):
    half_way, killed = threading.Event(), threading.Event()

    def reply(prompt):
        if len(server.requests) > LIMIT // 2 and not killed.is_set():
            half_way.set()
            killed.wait(120)
            return None
        return guess(prompt)

    with model_server(reply) as server:
        env = {
            "MOCK_BASE_URL": f"{server.url}/v1",
            "MOCK_API_KEY": "k",
            "INSPECT_LOG_DIR": str(tmp_path),
        }
        arguments = (
            f"eval inspect_sat/{TASK} --model openai-api/mock/m -T subset=twins -T max_vars=10"
        )
        arguments += f" --limit {LIMIT} --max-samples 1 --log-buffer 2 --display none"
        inspect = Path(sys.executable).with_name("inspect")
        with subprocess.Popen(
            [inspect, *arguments.split()], cwd=tmp_path, env=os.environ | env
        ) as run:
            reached = half_way.wait(120)
            run.kill()
        killed.set()
        assert reached
        (broken,) = tmp_path.glob("*.eval")
        assert read_eval_log(broken, header_only=True).status == "started"
        done = command("inspect", "eval-retry", broken, "--display", "none", cwd=tmp_path, env=env)
    logs = [log for log in map(read_eval_log, tmp_path.glob("*.eval")) if log.status == "success"]
    assert len(logs) == 1, done.stderr
    assert metrics_of(logs[0]) == pytest.approx(unbroken)
    assert len(server.requests) < 1.5 * LIMIT


def flaky(failure):
    """The first request for every seventh problem fails."""
    asked = Counter()

    def reply(prompt):
        asked[prompt] += 1
        return failure if asked[prompt] == 1 and len(asked) % 7 == 0 else guess(prompt)

    return reply


@pytest.mark.parametrize("failure", [429, 500, None])
def test_a_failing_server_is_retried_to_the_same_metrics(failure, unbroken, monkeypatch):
    with model_server(flaky(failure)) as server:
        monkeypatch.setenv("MOCK_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("MOCK_API_KEY", "k")
        (log,) = inspect_eval(
            f"inspect_sat/{TASK}",
            f"openai-api/mock/m{failure}",  # Inspect keeps a model, and its URL, by name.
            task_args=OPTIONS,
            limit=LIMIT,
            max_retries=0,
            continue_on_fail=True,
            max_samples=1,
            display="none",
        )
        if log.status != "success":
            (log,) = eval_retry(log, display="none")
    assert len(server.requests) == LIMIT + 2
    assert metrics_of(log) == pytest.approx(unbroken)


@pytest.mark.parametrize("failure", [429, 500, None])
def test_lm_eval_retries_a_failing_server(failure, unbroken):
    with model_server(flaky(failure)) as server:
        found = run_lm_eval(TASK, server, OPTIONS, limit=LIMIT)["results"][TASK]
    assert len(server.requests) > LIMIT
    assert (found["acc,none"], found["pair_accuracy,none"]) == (
        unbroken["accuracy"],
        unbroken["pair_accuracy"],
    )


@pytest.mark.parametrize(
    ("task", "options"),
    [(TASK, OPTIONS), ("sat_modulo", {}), ("sequence_explain", {"controls": True})],
)
def test_a_log_can_be_scored_again(task, options, tmp_path):
    log = run_inspect(task, "baseline/random", options, limit=6, epochs=2, log_dir=str(tmp_path))
    arguments = [
        "--scorer",
        "inspect_sat/verdict",
        "--action",
        "overwrite",
        "--output-file",
        "again.eval",
    ]
    done = command("inspect", "score", log.location, *arguments, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert metrics_of(read_eval_log(tmp_path / "again.eval")) == pytest.approx(metrics_of(log))


def test_a_models_own_seed_changes_no_rows():
    plain, seeded = (run_inspect(TASK, "baseline/random", limit=3, seed=seed) for seed in (None, 7))
    assert plain.eval.metadata == seeded.eval.metadata
    assert [sample.input for sample in plain.samples] == [sample.input for sample in seeded.samples]
