import pytest

from sat_local.reasoning import opened_reasoning


@pytest.mark.parametrize("marker", ["<think>", "<think>\n", "[THINK]", "<thinking>\n\n"])
def test_a_marker_that_ends_the_prompt_is_open(marker):
    assert opened_reasoning(f"<|user|>Go.<|assistant|>{marker}") == marker


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "<|user|>Go.<|assistant|>\n",
        "<|user|>Go.<|assistant|><think>\n\n</think>\n\n",
        "<|user|>Use <think>.<|assistant|>",
    ],
)
def test_other_prompts_leave_nothing_open(prompt):
    assert opened_reasoning(prompt) == ""
