"""What a sample keeps, so that a log alone can be scored again and reported."""

import json

from inspect_ai.model import ChatMessage
from inspect_ai.solver import TaskState

from sat_dataset.problem import Row

REPLIES = "inspect_sat:replies"
CONVERSATIONS = "inspect_sat:conversations"
"""In the store, for each other conversation: its last reply, and its [speaker, text] pairs."""
ROLES = "inspect_sat:roles"
CUT_OFF = "inspect_sat:cut_off"
"""By conversation: who answered, and the limit at which a reply was cut off, if one was."""


def as_metadata(row: Row) -> Row:
    """Inspect copies metadata many times, one value at a time, so clauses are kept as JSON text."""
    return {**row, "clauses": json.dumps(row["clauses"])} if "clauses" in row else row


def as_row(metadata: Row) -> Row:
    if not isinstance(metadata.get("clauses"), str):
        return metadata
    return {**metadata, "clauses": json.loads(metadata["clauses"])}


def is_refusal(message: ChatMessage) -> bool:
    parts = [] if isinstance(message.content, str) else message.content
    return any(part.type == "text" and part.refusal for part in parts)


def spoken(message: ChatMessage) -> str:
    """A message's text. What a provider marks as a refusal is no reply, whatever it says."""
    return "" if is_refusal(message) else message.text


def turns(state: TaskState) -> list[str]:
    return [spoken(message) for message in state.messages if message.role == "assistant"]


def as_text(message: ChatMessage) -> str:
    """A message with its tool calls."""
    calls = message.tool_calls or [] if message.role == "assistant" else []
    written = [
        f"{call.function}:\n" + "\n".join(map(str, call.arguments.values())) for call in calls
    ]
    return "\n\n".join(filter(None, [message.text, *written]))
