"""What the plugin adds to an eval on an instant model: python -m benchmarks.overhead"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import sat_dataset
from benchmarks.process import BIN, compare, measure
from tests.support.server import model_server

REPLY = "Try the first food.\n\nANSWER: no"
BARE_INSPECT = """
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import match

@task
def bare():
    return Task(dataset=json_dataset("rows.jsonl"), scorer=match())
"""
BARE_LM_EVAL = """
task: bare
dataset_path: json
dataset_kwargs: {data_files: {test: rows.jsonl}}
test_split: test
doc_to_text: input
doc_to_target: target
generation_kwargs: {until: [], max_gen_toks: 4096}
metric_list: [{metric: exact_match}]
"""
# Inspect with our entry point hidden, or with another name hidden, which changes nothing.
HIDING = """
import importlib.metadata as m, sys
hidden, real = sys.argv.pop(1), m.entry_points
def entry_points(**query):
    found = real(**query)
    return m.EntryPoints(e for e in found if e.name != hidden) if query else found
m.entry_points = entry_points
import runpy; runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def main(folder, server):
    rows = sat_dataset.load("paper").select(range(400))
    lines = [
        json.dumps({"input": sat_dataset.prompt("sat_menu", row), "target": "no"}) for row in rows
    ]
    (folder / "rows.jsonl").write_text("\n".join(lines))
    (folder / "bare.py").write_text(BARE_INSPECT)
    (folder / "bare.yaml").write_text(BARE_LM_EVAL)
    env = {
        "MOCK_BASE_URL": f"{server.url}/v1",
        "MOCK_API_KEY": "k",
        "HF_HOME": str(folder),
        "HF_HUB_OFFLINE": "1",
    }
    run = partial(measure, cwd=folder, env=env)

    def inspect(task, limit, *start):
        arguments = f"eval {task} --model openai-api/mock/m --limit {limit} --display none"
        return run(*start, BIN / "inspect", *arguments.split())

    def lm_eval(task, limit):
        arguments = (
            f"--tasks {task} --include_path . --limit {limit} --model local-chat-completions"
        )
        arguments += (
            f" --apply_chat_template --model_args model=m,base_url={server.url}/v1/chat/completions"
        )
        return run(BIN / "lm_eval", *arguments.split())

    for limit in (400, 10):
        compare(
            f"Inspect, {limit} samples",
            *(partial(inspect, t, limit) for t in ("inspect_sat/sat_menu", "bare.py")),
        )
        compare(
            f"lm-eval, {limit} samples", *(partial(lm_eval, t, limit) for t in ("sat_menu", "bare"))
        )
    hiding = (
        partial(inspect, "bare.py", 1, sys.executable, "-c", HIDING, name)
        for name in ("other", "inspect_sat")
    )
    compare("Someone else's Inspect task, with and without the plugin", *hiding)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, model_server(lambda _: REPLY) as instant:
        main(Path(scratch), instant)
