"""From a finished sample to Inspect's score, and from scores to metrics."""

from typing import Any

import anyio
from inspect_ai.scorer import CORRECT, INCORRECT, NOANSWER, SampleScore, Score
from inspect_ai.solver import TaskState

from inspect_sat.adapter.metadata import REPLIES, as_row, turns
from sat_dataset.catalogue import find_subset, find_task
from sat_dataset.metrics import Result, measures, summarise
from sat_dataset.task import Said, Task
from sat_scorers.errors import InputError
from sat_scorers.verdict import Verdict

_VALUES = {"correct": CORRECT, "wrong": INCORRECT, "no_answer": NOANSWER}
_REASONS = {"max_tokens": "truncated", "model_length": "truncated", "content_filter": "refused"}


def _grade(task: Task[Any], state: TaskState) -> Verdict:
    problem = task.problem(as_row(state.metadata))
    if not task.dialogue:
        return task.grade(problem, state.output.completion)
    said = Said(turns(state), state.store.get(REPLIES, dict[str, str]()))
    verdict = task.grade(problem, said.turns[-1] if said.turns else "")
    return task.dialogue.conclude(problem, verdict, said)


async def grade_sample(state: TaskState) -> Score:
    row = state.metadata
    if "task" not in row or "cluster" not in row:
        raise InputError("inspect_sat/verdict scores only the samples of inspect-sat's tasks.")
    # A model's code or formula can take seconds, during which other samples must go on.
    task = find_task(row["task"], row | {"prompts": None})
    verdict = (
        await anyio.to_thread.run_sync(_grade, task, state) if task.is_slow else _grade(task, state)
    )
    reason = None
    if verdict.outcome == "no_answer":
        stop = state.output.stop_reason if state.output.choices else "unknown"
        reason = _REASONS.get(stop, "unreadable")
    return Score(
        value=_VALUES[verdict.outcome],
        answer=verdict.answer,
        explanation=verdict.explanation,
        reason=reason,
        metadata={"epoch": state.epoch, "measures": measures(task.subset, row, verdict)},
    )


def summary(scores: list[SampleScore]) -> dict[str, float]:
    """Every metric but the two that Inspect computes itself."""
    rows = [sample.sample_metadata or {} for sample in scores]
    task, subset = find_task(rows[0]["task"]), find_subset(rows[0]["subset"])
    results = [
        Result(row["cluster"], found["epoch"], row[subset.size.column], found["measures"])
        for row, found in zip(rows, (one.score.metadata or {} for one in scores), strict=True)
    ]
    metrics = summarise(task, subset, results)
    return {name: value for name, value in metrics.items() if name not in ("accuracy", "stderr")}
