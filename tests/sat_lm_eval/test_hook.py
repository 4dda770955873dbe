"""The start-up hook, in a process of its own. The packaging tests install it."""

import json

from tests.support.runs import ROOT, command

CONFIGS = ROOT / "lm_eval_tasks" / "configs"
PROGRAM = """
import json, sys
import sat_lm_eval_hook
import lm_eval.models
from lm_eval.api.registry import model_registry
from lm_eval.tasks import TaskManager, manager

# Stand in for the folder of lm-eval's own tasks, which takes long to index.
manager.__file__ = "defaults/manager.py"

def found(*arguments, **settings):
    index = TaskManager(*arguments, **settings).task_index
    names = index.keys() & {"sat_menu", "sat_suite"}
    return {name: str(index[name].yaml_path.parent) for name in names}

print(json.dumps({
    "bare": found(),
    "no defaults": found(include_defaults=False),
    "ours again": found(include_path=sys.argv[1]),
    "copies": [found(None, "copy"), found(include_path=["copy"])],
    "models": [name in model_registry for name in ("hf", "hf-4bit")],
    "hf-4bit is imported": "sat_lm_eval.hf_4bit" in sys.modules,
}))
"""


def test_our_tasks_are_defaults_that_a_users_copy_overrides(tmp_path):
    (tmp_path / "copy").mkdir()
    for name in ("_generate", "sat_menu.yaml"):
        (tmp_path / "copy" / name).write_text((CONFIGS / name).read_text())
    done = command("python", "-c", PROGRAM, CONFIGS, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    ours = {"sat_menu": str(CONFIGS), "sat_suite": str(CONFIGS)}
    assert json.loads(done.stdout) == {
        "bare": ours,
        "no defaults": {},
        "ours again": ours,
        "copies": [ours | {"sat_menu": "copy"}] * 2,
        "models": [True, True],
        "hf-4bit is imported": False,
    }
    assert done.stderr.count("overrides existing task") == 2
