"""lm-eval's own models cut a prompt that is too long, so the tasks refuse them."""

import pytest

from sat_scorers.errors import InputError
from tests.local.frameworks import SMALL, evaluate
from tests.support.server import Scripted, on_loopback

pytestmark = pytest.mark.local


@pytest.mark.parametrize(("task", "reply"), [("3sat_decision", 2), ("3sat_decision_mc", 0)])
def test_plain_hf_runs_only_if_the_whole_prompt_fits(task, reply, tiny):
    def run(max_length):
        arguments = {"pretrained": tiny, "max_length": max_length}
        settings = {"limit": 1, "device": "cpu", "gen_kwargs": {"max_gen_toks": 2}}
        return evaluate("hf", [task], SMALL, model_args=arguments, **settings)["samples"][task]

    prompt, continuation = run(2048)[0]["arguments"][0]
    needed = len(prompt) + (reply or len(continuation))  # A token is a character.
    assert run(needed)
    with pytest.raises(InputError, match=f"max_length of {needed - 1:,}, so lm-eval would cut"):
        run(needed - 1)


def test_local_completions_never_sends_an_empty_prompt(tiny, tokenizer):
    sent = []

    def answer(request):
        sent.append(tokenizer.decode(request["prompt"][0]))
        return 200, {"choices": [{"index": 0, "text": "ANSWER: no"}]}

    def run(**more):
        arguments = {"model": tiny, "base_url": server.url, "tokenizer_backend": "huggingface"}
        settings = {"limit": 1, "model_args": arguments | more}
        return evaluate("local-completions", ["3sat_decision"], SMALL, **settings)["samples"]

    with on_loopback(Scripted, answer=answer) as server:
        with pytest.raises(InputError, match="max_length=N in --model_args"):
            run()
        (sample,) = run(max_length=8192)["3sat_decision"]
    assert sent == [sample["arguments"][0][0]]
