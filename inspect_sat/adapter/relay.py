"""The relay of `sequence_explain`, through Inspect's model roles."""

import logging
from collections import defaultdict
from functools import cache

import anyio
from inspect_ai.model import (
    ChatMessage,
    ChatMessageUser,
    GenerateConfig,
    Model,
    get_model,
    model_roles,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolDef
from inspect_ai.util import span

from inspect_sat.adapter.conversation import converse
from inspect_sat.adapter.grade_sample import REPLIES, assistant_turns
from sat_dataset.catalogue import MAX_TOKENS
from sat_dataset.sequences.relay import ROLES, TOOL_TURNS, pass_on
from sat_dataset.sequences.relay_prompts import EVAL_JS, EVAL_JS_ARGUMENT
from sat_scorers.sequences.javascript import run_javascript

logger = logging.getLogger(__name__)

CONVERSATIONS = "inspect_sat:conversations"
"""The key in the sample's store of each conversation after Alice's, as [speaker, text] pairs."""


async def eval_js(code: str) -> str:
    result = await anyio.to_thread.run_sync(run_javascript, code)
    return f"{result.text}\n\nLogged:\n{result.logged}" if result.logged else result.text


def as_text(message: ChatMessage) -> str:
    """A message with its tool calls."""
    calls = message.tool_calls or [] if message.role == "assistant" else []
    written = [
        f"{call.function}:\n" + "\n".join(map(str, call.arguments.values())) for call in calls
    ]
    return "\n\n".join(filter(None, [message.text, *written]))


def _model(role: str) -> Model:
    """Inspect gives the task's token limit only to the evaluated model. A role's own wins."""
    if role not in model_roles():
        return get_model(role=role)
    return get_model(role=role, config=GenerateConfig(max_tokens=MAX_TOKENS))


@solver
def relay(prompts: dict[str, str], tools: bool, controls: bool) -> Solver:
    """Alice is the sample's own conversation. Each other one has a span in the transcript."""
    offered = [ToolDef(eval_js, "eval_js", EVAL_JS, {"code": EVAL_JS_ARGUMENT})] if tools else []

    @cache
    def warn_once(role: str) -> None:
        # Not an error, since the role may be meant for another task of the same run.
        logger.warning("sequence_explain ignores the role %r. It has %s.", role, ", ".join(ROLES))

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        for role in sorted(model_roles().keys() - set(ROLES)):
            warn_once(role)
        conversations: dict[str, list[ChatMessage]] = defaultdict(list)
        replies: dict[str, str] = {}

        async def ask(name: str, role: str, text: str) -> str:
            conversations[name].append(ChatMessageUser(content=text))
            async with span(name, type="agent"):
                output = await converse(_model(role), conversations[name], offered, TOOL_TURNS)
            return output.completion

        async with span("alice", type="agent"):
            state.output = await converse(get_model(), state.messages, offered, TOOL_TURNS)
        try:
            await pass_on(ask, prompts, state.metadata, assistant_turns(state), controls, replies)
        finally:  # A sample's limit can end the relay half way, and the sample is then scored.
            written = {
                name: [[m.role, as_text(m)] for m in messages]
                for name, messages in conversations.items()
            }
            state.store.set(REPLIES, replies)
            state.store.set(CONVERSATIONS, written)
        return state

    return solve
