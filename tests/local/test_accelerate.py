"""lm-eval in two processes gives the metrics of one."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.local.frameworks import evaluate, for_lm_eval
from tests.support.runs import command

pytestmark = pytest.mark.local

TASKS = ["3sat_decision_mc", "3sat_decision_twins"]


def lm_eval(model, out):
    return (
        *("lm-eval", "run", "--model", "hf-4bit", "--model_args", f"pretrained={model}"),
        *("--tasks", *TASKS, "--metadata", '{"max_vars": 10}', "--limit", 7),
        *("--gen_kwargs", "max_gen_toks=4", "--log_samples", "--output_path", out),
    )


def written(folder):
    """The metrics, and each row's replies."""
    (results,) = folder.rglob("results_*.json")
    files = sorted(folder.rglob("samples_*.jsonl"))
    samples = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    replies = sorted((sample["doc"]["id"], sample["filtered_resps"]) for sample in samples)
    return json.loads(results.read_text())["results"], replies


def test_two_machines_of_one_process_each_share_the_rows(tiny, tmp_path):
    from lm_eval.utils import sanitize_list

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    cpu = {"CUDA_VISIBLE_DEVICES": "", "ACCELERATE_USE_CPU": "true"}

    def machine(rank):
        return command(
            *("accelerate", "launch", "--multi_gpu", "--num_machines", 2, "--num_processes", 2),
            *(
                "--machine_rank",
                rank,
                "--main_process_ip",
                "127.0.0.1",
                "--main_process_port",
                port,
            ),
            *("-m", "inspect_sat", *lm_eval(tiny, "two")),
            cwd=tmp_path,
            env=cpu,
        )

    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(machine, range(2)))
    for run in runs:
        assert run.returncode == 0, run.stderr[-3000:]
    # Equal metrics would also come from two processes that each ran all the rows.
    assert re.findall(r"generate_until requests: 100%.*? (\d+)/", runs[0].stderr)[-1] == "4"

    metrics, replies = written(tmp_path / "two")
    lm = for_lm_eval(tiny, device="cpu")
    one = evaluate(lm, TASKS, {"max_vars": 10}, limit=7, gen_kwargs={"max_gen_toks": 4})
    samples = [sample for task in TASKS for sample in one["samples"][task]]
    expected = {sample["doc"]["id"]: sanitize_list(sample["filtered_resps"]) for sample in samples}
    assert replies == sorted(json.loads(json.dumps(expected)).items())
    assert len(replies) == 14
    for task in TASKS:
        assert metrics[task] == pytest.approx(one["results"][task])
