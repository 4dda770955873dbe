"""The ceiling and the two floors. Like a model, they see only the prompt."""

from sat_dataset.catalogue import TASKS
from sat_dataset.task import Asked
from sat_scorers.errors import check_choice

BASELINES = ("solver", "random", "shortcut")

_BY_CUE = {cue: reply for task in TASKS.values() for cue, reply in task.baselines.items()}


def answer(baseline: str, prompt: str, turn: int = 0) -> str:
    """The reply to a conversation's first message, after `turn` earlier replies."""
    check_choice("baseline", baseline, BASELINES)
    if cues := [cue for cue in _BY_CUE if cue in prompt[: len(cue) + 1_000]]:
        return _BY_CUE[max(cues, key=len)](Asked(baseline, prompt, turn))
    return "This is not one of inspect-sat's own prompts."
