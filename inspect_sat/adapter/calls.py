"""What every call of a model shares: its token limit, and how its reply ended."""

from inspect_ai.model import ChatMessage, GenerateConfig, Model, ModelOutput, get_model
from inspect_ai.model._generate_config import active_generate_config
from inspect_ai.solver import TaskState

from inspect_sat.adapter.metadata import CUT_OFF
from sat_dataset.task import MAX_TOKENS

STOPPED = ("max_tokens", "model_length")


class ContextError(RuntimeError):
    """The model could not be asked. Inspect counts that as an error, and not as a wrong reply."""


def model_of(role: str) -> Model:
    """A role's model, with the user's limit and temperature unless it has its own."""
    own = get_model().config.merge(active_generate_config())
    shared = GenerateConfig(max_tokens=own.max_tokens, temperature=own.temperature)
    return get_model(role=role, config=shared)


def limit_of(model: Model, usual: int) -> int | None:
    """The user's limit, or else the provider's own, if any. A low one gives way to `usual`."""
    config = model.config.merge(active_generate_config()) if model is get_model() else model.config
    default = model.api.max_tokens_for_config(config) or model.api.max_tokens()
    return config.max_tokens or (usual if default and default <= MAX_TOKENS else default)


def note_end(
    state: TaskState, name: str, messages: list[ChatMessage], output: ModelOutput, limit: int | None
) -> None:
    """Keep the limit at which this conversation's latest reply was cut off, if it was."""
    tokens = output.usage.output_tokens if output.usage else 0
    is_first = sum(message.role == "assistant" for message in messages) == 1
    if output.stop_reason == "model_length" and is_first and not tokens:
        # Providers hand the server's refusal on as if the model had written it.
        raise ContextError(
            "The prompt and the reply limit do not fit the model's context. Use a longer context, "
            f"smaller problems or a lower --max-tokens. The server said: {output.completion:.300}"
        )
    # The hf provider gives no reason.
    is_full = output.stop_reason == "unknown" and limit and tokens >= limit
    if is_full or output.stop_reason in STOPPED:
        at = limit if limit and output.stop_reason != "model_length" else tokens or None
        state.store.set(CUT_OFF, state.store.get(CUT_OFF, dict[str, int | None]()) | {name: at})
