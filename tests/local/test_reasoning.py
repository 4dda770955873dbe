"""A model that reasons is graded on its answer, and is asked alike, in both frameworks."""

import asyncio
from types import SimpleNamespace

import pytest

from sat_local.reasoning import decode_reply
from tests.local.frameworks import CHAT, SMALL, for_inspect, for_lm_eval, run_lm_eval
from tests.support.runs import metrics_of, run_inspect

pytestmark = pytest.mark.local

END = "<|endoftext|>"
OPENS = CHAT + "<think>\n{{ '' }}"
ANALYSIS = "<|channel|>analysis<|message|>1. ANSWER: yes\n"
FINAL = "<|end|><|start|>assistant<|channel|>final<|message|>"


def script(model, tokenizer, template, text):
    """Make the model write `text`, and give its number of tokens. Longer matches weigh more."""
    tokens = tokenizer.encode(text)
    tokenizer.chat_template = template
    model.generation_config.sequence_bias = [
        [tokens[:length], 1e3 * length] for length in range(1, len(tokens) + 1)
    ]
    return len(tokens)


@pytest.fixture(scope="module")
def both(tiny):
    return for_inspect(tiny), for_lm_eval(tiny)


@pytest.mark.parametrize(
    ("template", "written", "restored", "answered"),
    [
        (CHAT, f"[THINK]ANSWER: yes\n[/THINK]No{END}", "", True),
        (CHAT, f"{ANALYSIS}{FINAL}No{END}", "", True),
        (CHAT, ANALYSIS, "", False),
        (OPENS, f"ANSWER: yes\n</think>No{END}", "<think>\n", True),
        (OPENS, "ANSWER: yes\n", "<think>\n", False),
    ],
    ids=["tags", "channels", "channel cut off", "opened", "opened and cut off"],
)
def test_a_draft_is_not_graded(both, template, written, restored, answered):
    model, lm = both
    limit = script(model.api.model, model.api.tokenizer, template, written)
    script(lm.model, lm.tokenizer, template, written)
    log = run_inspect("3sat_decision", model, SMALL, limit=1, max_connections=1, max_tokens=limit)
    (sample,) = run_lm_eval(lm, limit=1, max_gen_toks=limit)

    output = log.samples[0].output
    reply = restored + written.removesuffix(END)
    assert output.completion == output.message.text == sample["resps"][0][0] == reply
    for metrics in (metrics_of(log), sample):
        assert (metrics["answered"], metrics["said_yes"]) == (answered, 0)


@pytest.mark.parametrize("by_id", [False, True])
def test_think_end_token_leaves_the_answer_and_no_bare_draft(tiny, tokenizer, by_id):
    end = tokenizer.convert_tokens_to_ids("</think>") if by_id else "</think>"
    lm = for_lm_eval(tiny, think_end_token=end, batch_size=2)
    for written, reply in [("yes</think>No", "No"), ("yes", "<think>\nyes")]:
        limit = script(lm.model, lm.tokenizer, OPENS, written)
        assert [s["resps"] for s in run_lm_eval(lm, max_gen_toks=limit)] == [[[reply]]] * 2


@pytest.mark.parametrize(
    ("written", "reply"),
    [
        ("[THINK]a[/THINK]b<pad><pad>", "[THINK]a[/THINK]b"),
        ("[THINK]a[/THINK]b<end_of_turn><pad>", "[THINK]a[/THINK]b"),
        (f"a{END}[THINK]b", "a"),
        ("[TOOL_CALLS][{}]\r\n", "[{}]\r\n"),
    ],
)
def test_other_special_tokens_are_dropped(tokenizer, written, reply):
    settings = SimpleNamespace(eos_token_id=tokenizer.encode("<end_of_turn>"))
    assert decode_reply(tokenizer.encode(written), tokenizer, settings) == reply


@pytest.mark.parametrize(
    ("arguments", "switch"),
    [({}, "default"), ({"enable_thinking": True}, "True"), ({"enable_thinking": False}, "False")],
)
def test_a_thinking_switch_gives_one_prompt(tiny, arguments, switch):
    from inspect_ai.model import ChatMessageUser

    api, lm = for_inspect(tiny, **arguments).api, for_lm_eval(tiny, **arguments)
    template = CHAT + "{{ enable_thinking if enable_thinking is defined else 'default' }}"
    api.tokenizer.chat_template = lm.tokenizer.chat_template = template
    prompt = f"user: Go.<end_of_turn>assistant:{switch}"
    assert api.hf_chat([ChatMessageUser(content="Go.")], []) == prompt
    assert lm.apply_chat_template([{"role": "user", "content": "Go."}]) == prompt


def test_an_earlier_reply_goes_back_without_its_channels(both):
    from inspect_ai.model import ChatMessageAssistant, ChatMessageUser, GenerateConfig

    model, _ = both
    # gpt-oss's template refuses them too.
    strict = "{% if '<|channel|>' in messages[1].content %}{{ raise_exception('tags') }}{% endif %}"
    script(model.api.model, model.api.tokenizer, strict + CHAT, "Y")
    earlier = ChatMessageAssistant(content=f"{ANALYSIS}{FINAL}No")
    turns = [ChatMessageUser(content="Go."), earlier, ChatMessageUser(content="Again.")]
    config = GenerateConfig(max_tokens=1, max_connections=1)
    assert asyncio.run(model.generate(turns, config=config)).completion == "Y"
    assert "assistant: No<end_of_turn>" in model.api.hf_chat(turns, [])
    assert earlier.text.startswith(ANALYSIS)
