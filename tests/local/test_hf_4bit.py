"""`hf-4bit` in both frameworks, with real weights on the hardware at hand."""

import asyncio
import shutil
from collections import Counter
from contextlib import contextmanager

import pytest

from sat_scorers.errors import InputError
from tests.local.frameworks import SMALL, for_inspect, for_lm_eval, run_lm_eval
from tests.support.runs import run_inspect

pytestmark = pytest.mark.local

ONE = {"limit": 1, "max_connections": 1}
"""Inspect waits two seconds for a batch that is not full."""


def layers(model):
    import bitsandbytes

    return [layer for layer in model.modules() if isinstance(layer, bitsandbytes.nn.Linear4bit)]


@contextmanager
def watching(model, profile=False):
    """The prompts of each batch that `model` generates for and, if asked, the kernels that ran."""
    import torch

    batches, kernels, generate = [], Counter(), model.generate

    # The profiler sees one thread, and Inspect generates in a thread of its own.
    def profiled(input_ids, **settings):
        batches.append(input_ids)
        if not profile:
            return generate(input_ids=input_ids, **settings)
        with torch.profiler.profile() as profiler:
            output = generate(input_ids=input_ids, **settings)
        kernels.update(event.name for event in profiler.events())
        return output

    model.generate = profiled
    yield batches, kernels
    del model.generate


def assert_4_bit_with_flash(model, kernels):
    import torch

    plain = [name for name, layer in model.named_modules() if type(layer) is torch.nn.Linear]
    assert plain == ["lm_head"]
    assert len(layers(model)) == 30 * 7
    for layer in layers(model):
        assert layer.weight.quant_state.quant_type == "nf4"
        assert layer.weight.nbytes * 2 == layer.in_features * layer.out_features
    assert any("flash" in name for name in kernels), sorted(kernels)


def test_smollm_in_4_bit_with_a_flash_kernel_replies_alike_in_both_frameworks(smol, capsys):
    model = for_inspect(smol)
    with watching(model.api.model, profile=True) as (_, kernels):
        log = run_inspect("3sat_decision", model, SMALL, temperature=0, max_tokens=2, **ONE)
    assert_4_bit_with_flash(model.api.model, kernels)
    # One line means one load: Inspect makes a second provider to look its name up.
    (line,) = (line for line in capsys.readouterr().err.splitlines() if line.startswith("hf-4bit"))
    (sample,) = log.samples
    in_force = sample.output.metadata["hf_4bit"]
    assert "4-bit nf4" in line
    assert in_force["weights"] == "79% in 4-bit"  # All but 49,152 x 576 of 134.5 million.
    assert line.endswith(f"attention {in_force['attention']}, device {model.api.model.device}")

    lm = for_lm_eval(smol)
    with watching(lm.model, profile=True) as (_, kernels):
        (other,) = run_lm_eval(lm, limit=1, max_gen_toks=2)
    assert_4_bit_with_flash(lm.model, kernels)
    assert lm.get_model_info()["hf_4bit"] == in_force
    assert other["resps"] == [[sample.output.completion]] != [[""]]


def test_a_reply_that_ends_by_itself_is_not_truncated(tiny):
    from inspect_ai.model import GenerateConfig

    model, config = for_inspect(tiny), GenerateConfig(max_tokens=8, max_connections=1)
    cut = asyncio.run(model.generate("Go.", config=config))
    assert (cut.stop_reason, cut.usage.output_tokens) == ("max_tokens", 8)
    model.api.model.generation_config.eos_token_id = model.api.tokenizer.encode(cut.completion)[2:]
    assert asyncio.run(model.generate("Go.", config=config)).stop_reason == "stop"


def test_batches_reply_as_single_prompts_do(tiny):
    model = for_inspect(tiny, dtype="float32")
    with watching(model.api.model) as (batches, _):
        log = run_inspect("3sat_decision", model, SMALL, limit=3, max_tokens=6, max_connections=3)
    assert [len(batch) for batch in batches] == [3]
    replies = {sample.id: sample.output.completion for sample in log.samples}
    assert len(set(replies.values())) > 1
    for size in (1, 3):
        lm = for_lm_eval(tiny, dtype="float32", batch_size=size)
        with watching(lm.model) as (batches, _):
            samples = run_lm_eval(lm, limit=3, max_gen_toks=6)
        assert len(batches[0]) == size
        assert {sample["doc"]["id"]: sample["resps"][0][0] for sample in samples} == replies


@pytest.mark.parametrize(("temperature", "replies"), [(None, 1), (0, 1), (1, 3)])
def test_only_a_temperature_above_0_samples(tiny, temperature, replies):
    settings = {"max_tokens": 6, "max_connections": 3, "temperature": temperature}
    log = run_inspect("3sat_decision", for_inspect(tiny), SMALL, limit=1, epochs=3, **settings)
    assert len({sample.output.completion for sample in log.samples}) == replies


def test_the_quantization_arguments_reach_the_layers(load, tiny, capsys):
    import torch

    model = load(
        tiny,
        bnb_4bit_quant_type="fp4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype="bfloat16",
        attn_implementation="eager",
        device_map="auto",
    )
    (found,) = {
        (layer.weight.quant_state.quant_type, layer.weight.quant_state.nested, layer.compute_dtype)
        for layer in layers(model)
    }
    assert found == ("fp4", True, torch.bfloat16)
    line = capsys.readouterr().err
    assert "4-bit fp4 (bfloat16 compute, double)" in line
    assert "attention eager" in line


def test_a_quantized_checkpoint_loads_as_it_is(load, tiny, tmp_path, capsys):
    first = for_lm_eval(tiny, bnb_4bit_quant_type="fp4")
    first.model.save_pretrained(tmp_path)
    first.tokenizer.save_pretrained(tmp_path)
    capsys.readouterr()
    again = load(str(tmp_path), bnb_4bit_quant_type="nf4")
    for saved, loaded in zip(layers(first.model), layers(again), strict=True):
        assert saved.weight.data.equal(loaded.weight.data)
    assert "4-bit fp4" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"attn_implementation": "flash_attention_2", "device": "cpu"}, "needs a CUDA GPU"),
        ({"attn_implementation": "quick"}, "cannot load .*quick"),
        ({"quant_type": "fp4"}, "cannot load .*quant_type"),
    ],
)
def test_what_cannot_work_says_why(load, tiny, arguments, message):
    with pytest.raises(InputError, match=message):
        load(tiny, **arguments)


def test_transformers_is_asked_to_spread_the_model_over_four_pretended_gpus(tiny, monkeypatch):
    import transformers

    from sat_local import loading
    from sat_local.machine import Machine

    def record(*_, device_map, attn_implementation, dtype, **__):
        raise RuntimeError(f"{device_map} {attn_implementation} {dtype}")

    monkeypatch.setattr(loading, "this_machine", lambda: Machine(((8, 0),) * 4, flash_attn=True))
    monkeypatch.setattr(transformers.AutoModelForCausalLM, "from_pretrained", record)
    for make in (for_lm_eval, for_inspect):
        with pytest.raises(RuntimeError, match=r"^auto flash_attention_2 (torch\.)?bfloat16$"):
            make(tiny, device_map="auto")


def test_a_checkpoint_does_not_set_the_limit(tiny, tmp_path):
    import transformers

    shutil.copytree(tiny, tmp_path, dirs_exist_ok=True)
    transformers.GenerationConfig(max_new_tokens=2).save_pretrained(tmp_path)
    log = run_inspect("3sat_decision", for_inspect(tmp_path), SMALL, max_tokens=5, **ONE)
    (sample,) = run_lm_eval(for_lm_eval(str(tmp_path)), limit=1, max_gen_toks=5)
    assert log.samples[0].output.usage.output_tokens == 5
    assert sample["resps"] == [[log.samples[0].output.completion]]


def test_without_a_limit_inspect_allows_4096_tokens(tiny):
    from inspect_ai.model import GenerateConfig

    model, limits = for_inspect(tiny, max_length=8192), []
    generate = model.api.model.generate

    def briefly(max_new_tokens, **settings):
        limits.append(max_new_tokens)
        return generate(max_new_tokens=1, **settings)

    model.api.model.generate = briefly
    asyncio.run(model.generate("Go.", config=GenerateConfig(max_connections=1)))
    assert limits == [4096]


def test_a_small_context_shortens_the_reply_and_never_the_prompt(tiny):
    log = run_inspect("3sat_decision", for_inspect(tiny), SMALL, max_tokens=1, **ONE)
    tokens = log.samples[0].output.usage.input_tokens

    model = for_inspect(tiny, max_length=tokens + 3)
    (sample,) = run_inspect("3sat_decision", model, SMALL, **ONE).samples
    assert (sample.output.usage.input_tokens, sample.output.usage.output_tokens) == (tokens, 3)
    assert sample.output.stop_reason == "max_tokens"
    assert sample.scores["verdict"].reason == "truncated"

    lm = for_lm_eval(tiny, max_length=tokens + 3)
    with watching(lm.model) as (batches, _):
        (other,) = run_lm_eval(lm, limit=1)
    assert batches[0].shape == (1, tokens)
    assert other["resps"] == [[sample.output.completion]]


def test_inspect_refuses_a_prompt_beyond_the_context(tiny):
    import inspect_ai

    (log,) = inspect_ai.eval(
        "inspect_sat/3sat_decision",
        model=for_inspect(tiny),
        task_args={"subset": "twins", "min_vars": 50},
        limit=1,
        display="none",
    )
    assert log.status == "error"
    assert "context of 2048" in log.error.message


def test_a_conversation_that_outgrows_the_context_ends_as_truncated(tiny):
    from inspect_ai.model import ChatMessageAssistant, ChatMessageUser

    turns = [ChatMessageUser(content="Go."), ChatMessageAssistant(content="So, " * 100)]
    turns.append(ChatMessageUser(content="Again."))
    output = asyncio.run(for_inspect(tiny, max_length=100).generate(turns))
    assert (output.completion, output.stop_reason) == ("", "model_length")


@pytest.mark.parametrize("task", ["3sat_decision", "3sat_decision_mc"])
def test_lm_eval_refuses_a_prompt_beyond_the_context(tiny, task):
    with pytest.raises(InputError, match="context of 64"):
        run_lm_eval(for_lm_eval(tiny, max_length=64), task)
