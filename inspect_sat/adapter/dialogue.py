"""The solver of every task: the first message, and any dialogue that follows it."""

import logging
from collections import defaultdict
from contextlib import nullcontext
from functools import cache
from typing import Any

import anyio
from inspect_ai.model import (
    ChatMessage,
    ChatMessageUser,
    GenerateConfig,
    Model,
    ModelOutput,
    execute_tools,
    get_model,
    model_roles,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolDef, ToolParam, ToolParams
from inspect_ai.util import span

from inspect_sat.adapter.metadata import CONVERSATIONS, REPLIES, as_row, as_text, turns
from sat_dataset.catalogue import find_task
from sat_dataset.options import Options
from sat_dataset.problem import Problem
from sat_dataset.task import MAX_TOKENS, Tool

logger = logging.getLogger(__name__)


def _offered(tool: Tool[Any], problem: Problem) -> ToolDef:
    async def run(**kwargs: Any) -> str:
        return await anyio.to_thread.run_sync(tool.run, problem, kwargs[tool.argument])

    argument = {tool.argument: ToolParam(type="string", description=tool.about_argument)}
    return ToolDef(
        run, tool.name, tool.about, ToolParams(properties=argument, required=[*argument])
    )


async def _reply(
    model: Model, messages: list[ChatMessage], tool: Tool[Any] | None, problem: Problem
) -> ModelOutput:
    """Extend `messages` until the model replies without a call. In its last turn, it must."""
    tools, last = ([_offered(tool, problem)], tool.turns) if tool else ([], 0)
    for turn in range(last + 1):
        output = await model.generate(messages, tools, "none" if tool and turn == last else None)
        messages.append(output.message)
        if not output.message.tool_calls:
            break
        messages += (await execute_tools(messages, tools)).messages
    return output


def _model(role: str) -> Model:
    """Inspect gives the task's token limit only to the evaluated model. A role's own wins."""
    if role not in model_roles():
        return get_model(role=role)
    return get_model(role=role, config=GenerateConfig(max_tokens=MAX_TOKENS))


@solver
def converse(task: str, options: Options) -> Solver:
    """The evaluated model has the sample's own conversation. Each other one has a span."""
    found = find_task(task, options)
    dialogue = found.dialogue
    assert dialogue

    @cache
    def warn_once(role: str) -> None:
        # Not an error, since the role may be meant for another task of the same run.
        logger.warning("%s ignores the role %r. It has %s.", task, role, ", ".join(dialogue.roles))

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        problem = found.problem(as_row(state.metadata))
        async with span(dialogue.speaker, type="agent") if dialogue.speaker else nullcontext():
            for left in range(dialogue.retries, -1, -1):
                state.output = await _reply(get_model(), state.messages, dialogue.tool, problem)
                if not (feedback := left and dialogue.feedback(problem, state.output.completion)):
                    break
                state.messages.append(ChatMessageUser(content=feedback))
        if not dialogue.pass_on:
            return state
        for role in sorted(model_roles().keys() - set(dialogue.roles)):
            warn_once(role)
        others: dict[str, list[ChatMessage]] = defaultdict(list)
        replies: dict[str, str] = {}

        async def ask(name: str, role: str, text: str) -> str:
            others[name].append(ChatMessageUser(content=text))
            async with span(name, type="agent"):
                output = await _reply(_model(role), others[name], dialogue.tool, problem)
            replies[name] = output.completion
            return output.completion

        try:
            await dialogue.pass_on(ask, problem, turns(state))
        finally:  # A sample's limit can end the relay half way, and the sample is then scored.
            written = {name: [[m.role, as_text(m)] for m in said] for name, said in others.items()}
            state.store.set(REPLIES, replies)
            state.store.set(CONVERSATIONS, written)
        return state

    return solve
