"""From a finished sample to Inspect's score."""

from dataclasses import replace

import anyio
from inspect_ai.scorer import CORRECT, INCORRECT, NOANSWER, Score
from inspect_ai.solver import TaskState

from inspect_sat.adapter.metadata import as_row
from sat_dataset.catalogue import find_task
from sat_dataset.metrics import measures
from sat_scorers.errors import InputError
from sat_scorers.verdict import Verdict

REPLIES = "inspect_sat:replies"
"""The key in the sample's store of the relay's last replies, by conversation."""

_VALUES = {"correct": CORRECT, "wrong": INCORRECT, "no_answer": NOANSWER}
_REASONS = {"max_tokens": "truncated", "model_length": "truncated", "content_filter": "refused"}


def assistant_turns(state: TaskState) -> list[str]:
    return [message.text for message in state.messages if message.role == "assistant"]


def _grade(state: TaskState) -> tuple[Verdict, dict[str, float]]:
    """The verdict, and the measures that only this task has."""
    row = as_row(state.metadata)
    if row["task"] == "sat_modulo":
        from sat_dataset.sat.modulo import grade_rounds

        return grade_rounds(row, assistant_turns(state), row["rounds"])
    verdict = find_task(row["task"], row.get("language")).grade(row, state.output.completion)
    if row["task"] != "sequence_explain":
        return verdict, {}
    from sat_dataset.sequences import relay

    alice, replies = assistant_turns(state), state.store.get(REPLIES, dict[str, str]())
    explanation = f"{verdict.explanation} {relay.summary(row, alice, replies)}"
    return replace(verdict, explanation=explanation), relay.measure(
        row, alice, replies, row["controls"]
    )


async def grade_sample(state: TaskState) -> Score:
    row = state.metadata
    if "task" not in row or "cluster" not in row:
        raise InputError("inspect_sat/verdict scores only the samples of inspect-sat's tasks.")
    # A model's code or formula can take seconds, during which other samples must go on.
    can_be_slow = (
        row.get("language") == "js" or row.get("controls") or row["task"] == "sat_translate"
    )
    verdict, more = await anyio.to_thread.run_sync(_grade, state) if can_be_slow else _grade(state)
    reason = None
    if verdict.outcome == "no_answer":
        stop = state.output.stop_reason if state.output.choices else "unknown"
        reason = _REASONS.get(stop, "unreadable")
    return Score(
        value=_VALUES[verdict.outcome],
        answer=verdict.answer,
        explanation=verdict.explanation,
        reason=reason,
        metadata={"epoch": state.epoch, "measures": measures(row, verdict) | more},
    )
