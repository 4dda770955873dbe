"""An Inspect log as a submission."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import anyio
from inspect_ai.log import EvalSample, read_eval_log
from inspect_ai.model import ModelName
from inspect_ai.scorer import Score, value_to_float
from inspect_ai.solver import TaskState

from inspect_sat.adapter.assemble import samples_of
from inspect_sat.adapter.grade_sample import grade_sample, with_tokens
from inspect_sat.adapter.metadata import CONVERSATIONS, REPLIES, as_row, spoken, turns
from inspect_sat.check.submission import Entry, Examined, Measures, Submission
from sat_dataset.problem import Problem, Row
from sat_dataset.selection import Selection
from sat_dataset.task import Dialogue, Task

_as_number = value_to_float()


def _own_conversation(task: Task[Any], problem: Problem, sample: EvalSample) -> Iterator[str]:
    dialogue = task.dialogue
    tool = dialogue and dialogue.tool
    replies = [message for message in sample.messages if message.role == "assistant"]
    if len(replies) > 1 + (dialogue.retries if dialogue else 0) + (tool.turns if tool else 0):
        yield f"it has {len(replies)} replies, more than the task allows"
    for before, message in pairwise(sample.messages):
        is_feedback = (
            dialogue
            and (before.role, message.role) == ("assistant", "user")
            and message.text == dialogue.feedback(problem, spoken(before))
        )
        if not (message.role == "assistant" or is_feedback or (tool and message.role == "tool")):
            yield f"it has an added {message.role} message"
    last = [reply.text for reply in replies[-1:]]
    if sample.output.choices and not sample.limit and last != [sample.output.completion]:
        yield "the graded reply is not the last of its conversation"


def _calls(task: Task[Any], sample: EvalSample) -> Iterator[str]:
    """What was really sent, which a solver or `--system-message` can hide from the messages."""
    others = [turn for said in sample.store.get(CONVERSATIONS, {}).values() for turn in said]
    kept = [(message.role, message.text) for message in sample.messages] + list(map(tuple, others))
    own_tool = task.dialogue.tool.name if task.dialogue and task.dialogue.tool else None
    calls = [event for event in sample.events if event.event == "model" and not event.error]
    if len(calls) > sum(role == "assistant" for role, _ in kept) + bool(sample.limit):
        yield f"the model was called {len(calls)} times, more often than it replied"
    for call in calls:
        yield from (f"the tool {t.name!r:.40} was added" for t in call.tools if t.name != own_tool)
        for message in call.input:
            is_kept = message.role == "user" and ("user", message.text) in kept
            if not (is_kept or (task.dialogue and message.role in ("assistant", "tool"))):
                yield f"the model was sent an added {message.role} message"
    is_single = calls and not task.dialogue and not sample.limit
    if is_single and calls[-1].output.completion != sample.output.completion:
        yield "the graded reply is not the one that the model sent"


async def _relay(dialogue: Dialogue[Any], problem: Problem, state: TaskState) -> list[str]:
    """Hold the other conversations again with the log's replies, and compare what was asked."""
    logged: Mapping[str, Sequence[Sequence[str]]] = state.store.get(CONVERSATIONS, {})
    exchanges: dict[str, list[list[str]]] = {name: [] for name in logged}
    for name, said in logged.items():
        for speaker, text in said:
            if speaker == "assistant" and exchanges[name]:
                exchanges[name][-1][1:] = [text]
            elif speaker != "tool":
                exchanges[name].append([text])
    graded = state.store.get(REPLIES, dict[str, str]())
    odd = {
        name for name, text in graded.items() if text and ["assistant", text] not in logged[name]
    }

    async def ask(name: str, role: str, text: str) -> str:
        asked, *reply = exchanges[name].pop(0)
        if asked != text:
            odd.add(name)
        return reply[0]

    with suppress(LookupError):  # A sample's limit can end the relay half way.
        if dialogue.pass_on:
            await dialogue.pass_on(ask, problem, turns(state))
    odd |= {name for name, left in exchanges.items() if left}
    return [f"the conversation {name!r:.40} is not the task's" for name in sorted(odd)]


async def _examine(sample: EvalSample, selection: Selection, row: Row) -> Examined:
    task, (true,) = selection.task, samples_of(selection, [row])
    problem = task.problem(row)
    state = TaskState(
        ModelName("none/none"),
        sample.id,
        sample.epoch,
        true.input,
        sample.messages,
        output=sample.output,
        metadata=true.metadata,
        store=sample.store,
    )
    departures = [*_own_conversation(task, problem, sample), *_calls(task, sample)]
    if [(message.role, message.text) for message in sample.messages[:1]] != [("user", true.input)]:
        departures.insert(0, "the prompt is not the task's")
    if task.dialogue:
        departures += await _relay(task.dialogue, problem, state)
    return Examined(_claimed(await grade_sample(state)), departures)


def _claimed(score: Score) -> Measures:
    """Inspect's accuracy comes from the value, and the other metrics from the measures."""
    return {"score": _as_number(score.value), **with_tokens(score)}


def _entry(sample: EvalSample) -> Entry:
    scores = [s for s in (sample.scores or {}).values() if "measures" in (s.metadata or {})]
    return Entry(
        str(sample.id),
        sample.epoch,
        as_row(sample.metadata),
        _claimed(scores[-1]) if scores and not sample.error else None,
        lambda selection, row: anyio.run(_examine, sample, selection, row),
        sum(usage.total_tokens for usage in sample.model_usage.values()),
    )


def read(path: Path) -> Submission:
    log = read_eval_log(path, resolve_attachments="core")
    config, record = log.eval.config, (log.eval.metadata or {})["inspect_sat"]
    span = slice(*config.limit) if isinstance(config.limit, tuple) else slice(0, config.limit)
    is_picked = config.sample_id is not None or bool(config.sample_shuffle and config.limit)
    scores = log.results.scores if log.results else []
    ours = [score for score in scores if score.scorer.rpartition("/")[2].startswith("verdict")]
    return Submission(
        record,
        record["options"].get("shots", 0),
        None if is_picked else span,
        config.epochs or 1,
        list(map(_entry, log.samples or [])),
        {name: metric.value for score in ours for name, metric in score.metrics.items()},
        ["a system message was added"] if log.plan.config.system_message else [],
    )
