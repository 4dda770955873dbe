"""A conversation in which the model may call tools."""

from collections.abc import Sequence

from inspect_ai.model import ChatMessage, Model, ModelOutput, execute_tools
from inspect_ai.tool import ToolDef


async def converse(
    model: Model, messages: list[ChatMessage], tools: Sequence[ToolDef], tool_turns: int
) -> ModelOutput:
    """Extend `messages` until the model replies without a call. After `tool_turns`, it must."""
    turn = 0
    while True:
        is_last = turn == tool_turns
        output = await model.generate(messages, tools, "none" if is_last and tools else None)
        messages.append(output.message)
        if not output.message.tool_calls:
            return output
        messages += (await execute_tools(messages, tools)).messages
        if is_last:
            return output
        turn += 1
