"""The ceiling and the two floors. Like a model, they see only the prompt."""

from sat_dataset.sat import baselines as formulas
from sat_scorers.errors import check_choice

BASELINES = ("solver", "random", "shortcut")


def answer(baseline: str, prompt: str, turn: int = 0) -> str:
    """The reply to a conversation's first message, after `turn` earlier replies."""
    check_choice("baseline", baseline, BASELINES)
    if (reply := formulas.answer(baseline, prompt, turn)) is not None:
        return reply
    from sat_dataset.sequences import baselines as sequences

    return sequences.answer(baseline, prompt) or "This is not one of inspect-sat's own prompts."
