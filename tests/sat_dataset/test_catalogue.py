import hashlib
import json
from pathlib import Path

import pytest

from sat_dataset.catalogue import SUBSETS, TASKS, find_task
from sat_dataset.options import Options
from sat_dataset.sat import modulo
from sat_dataset.selection import select
from sat_dataset.sequences import relay_prompts

PINNED = json.loads(Path(__file__).with_name("prompt_hashes.json").read_text())


def everything_sent(name):
    """Every prompt of the task, and the hashes of the rows that grade them."""
    for language in ["stack", "js"] if name == "sequence_program" else [None]:
        task = find_task(name, language)
        for subset in SUBSETS[task.family]:
            selection = select(task, Options(subset=subset))
            rows = selection.table.to_pylist()
            shots = selection.shots(12 if task.family == "sat" else 0)
            yield selection.record()["content_hash"]
            yield from map(task.prompter(), rows)
            yield task.prompter(shots)(rows[0])
            if name.endswith(("decision", "lineup")):
                yield task.form.choice_prompt(rows[0], shots)
    if name == "sat_modulo":
        yield from (modulo.note(helper, 5) for helper in ("verifier", "solver"))
        yield from (modulo.TOOL, modulo.TOOL_ARGUMENT)
        yield from (
            modulo.feedback(rows[0], r) for r in ("", f"ANSWER: orderable=[{rows[0]['items'][0]}]")
        )
    if name == "sequence_explain":
        yield from relay_prompts.DEFAULTS.values()
        yield from (relay_prompts.ASK_AGAIN, relay_prompts.EVAL_JS, relay_prompts.EVAL_JS_ARGUMENT)


def prompt_hash(name):
    return hashlib.sha256("\0".join(everything_sent(name)).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", TASKS)
def test_prompts_and_rows_change_only_with_the_version(name):
    """If this fails, raise the task's version and add its hash. Never edit an existing one."""
    assert PINNED[name][str(TASKS[name].version)] == prompt_hash(name)
