"""The relay of `sequence_explain`, through Inspect's model roles."""

from collections import defaultdict

import anyio
from inspect_ai.model import ChatMessage, ChatMessageUser, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolDef
from inspect_ai.util import span

from inspect_sat.conversation import converse
from inspect_sat.grade_sample import REPLIES, assistant_turns
from sat_dataset.sequences.relay import TOOL_TURNS, pass_on
from sat_dataset.sequences.relay_prompts import EVAL_JS, EVAL_JS_ARGUMENT
from sat_scorers.sequences.javascript import run_javascript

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


@solver
def relay(prompts: dict[str, str], tools: bool, controls: bool) -> Solver:
    """Alice is the sample's own conversation. Each other one has a span in the transcript."""
    offered = [ToolDef(eval_js, "eval_js", EVAL_JS, {"code": EVAL_JS_ARGUMENT})] if tools else []

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        conversations: dict[str, list[ChatMessage]] = defaultdict(list)

        async def ask(name: str, role: str, text: str) -> str:
            conversations[name].append(ChatMessageUser(content=text))
            async with span(name, type="agent"):
                output = await converse(
                    get_model(role=role), conversations[name], offered, TOOL_TURNS
                )
            return output.completion

        async with span("alice", type="agent"):
            state.output = await converse(get_model(), state.messages, offered, TOOL_TURNS)
        replies = await pass_on(ask, prompts, state.metadata, assistant_turns(state), controls)
        state.store.set(REPLIES, replies)
        state.store.set(
            CONVERSATIONS,
            {
                name: [[m.role, as_text(m)] for m in messages]
                for name, messages in conversations.items()
            },
        )
        return state

    return solve
