"""If one of these fails, raise the task's version and add its pins. Never edit a released pin."""

import pytest

from sat_dataset.catalogue import TASKS
from tests.released.pin import prompt_pin, stored, verdict_pin, verdicts


@pytest.mark.parametrize("name", TASKS)
def test_prompts_and_rows_change_only_with_the_version(name):
    assert stored("prompts")[name][str(TASKS[name].version)] == prompt_pin(name)


@pytest.mark.parametrize("name", TASKS)
def test_verdicts_change_only_with_the_version(name):
    pins, found = stored("verdicts")[name][str(TASKS[name].version)].split(), verdicts(name)
    assert {verdict["outcome"] for _, verdict in found} == {"correct", "wrong", "no_answer"}
    pinned = zip(found, pins, strict=True)
    assert [graded for graded, pin in pinned if verdict_pin(graded[1]) != pin] == []
