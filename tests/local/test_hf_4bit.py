"""`hf-4bit` in both frameworks, with real weights on the hardware at hand."""

import asyncio
from collections import Counter
from contextlib import contextmanager

import pytest

from sat_scorers.errors import InputError
from tests.support.runs import ROOT, run_inspect

pytestmark = pytest.mark.local

SMALL = {"max_vars": 3}


def for_inspect(name, **arguments):
    from inspect_ai.model import get_model

    return get_model(f"hf-4bit/{name}", memoize=False, **arguments)


def for_lm_eval(name, **arguments):
    from sat_lm_eval.hf_4bit import FourBitLM

    return FourBitLM(name, **arguments)


@pytest.fixture(params=["inspect", "lm-eval"])
def load(request):
    """Gives the transformers model that a framework loads."""
    if request.param == "inspect":
        return lambda name, **arguments: for_inspect(name, **arguments).api.model
    return lambda name, **arguments: for_lm_eval(name, **arguments).model


def run_lm_eval(lm, task="3sat_decision", limit=2, **generation):
    """The samples, in the order of the rows."""
    import lm_eval
    from lm_eval.tasks import TaskManager

    configs = ROOT / "lm_eval_tasks" / "configs"
    results = lm_eval.simple_evaluate(
        lm,
        tasks=[task],
        task_manager=TaskManager(include_defaults=False, include_path=configs, metadata=SMALL),
        limit=limit,
        apply_chat_template=True,
        gen_kwargs=generation or None,
        bootstrap_iters=0,
    )
    return results["samples"][task]


def layers(model):
    import bitsandbytes

    return [layer for layer in model.modules() if isinstance(layer, bitsandbytes.nn.Linear4bit)]


@contextmanager
def watching(model):
    """The prompts of each batch that `model` generates for, and the kernels that ran meanwhile."""
    import torch

    batches, kernels, generate = [], Counter(), model.generate

    # The profiler sees one thread, and Inspect generates in a thread of its own.
    def profiled(input_ids, **settings):
        batches.append(input_ids)
        with torch.profiler.profile() as profile:
            output = generate(input_ids=input_ids, **settings)
        kernels.update(event.name for event in profile.events())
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
    with watching(model.api.model) as (_, kernels):
        log = run_inspect("3sat_decision", model, SMALL, limit=1, max_tokens=4, temperature=0)
    assert_4_bit_with_flash(model.api.model, kernels)
    # One line means one load: Inspect makes a second provider to look its name up.
    (line,) = (line for line in capsys.readouterr().err.splitlines() if line.startswith("hf-4bit"))
    (sample,) = log.samples
    in_force = sample.output.metadata["hf_4bit"]
    assert "4-bit nf4" in line
    assert line.endswith(f"attention {in_force['attention']}, device {model.api.model.device}")

    lm = for_lm_eval(smol)
    with watching(lm.model) as (_, kernels):
        (other,) = run_lm_eval(lm, limit=1, max_gen_toks=4)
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
    assert "4-bit fp4 (bfloat16 compute, double), attention eager" in capsys.readouterr().err


def test_the_experts_of_a_mixtral_are_4_bit_too(load, tiny, tmp_path):
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 1}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2}
    config = transformers.MixtralConfig(vocab_size=len(tokenizer), **sizes, **heads)
    transformers.set_seed(0)
    whole = transformers.AutoModelForCausalLM.from_config(config).eval()
    whole.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    model = load(str(tmp_path))

    before, after = (list(m.model.layers[0].mlp.experts.parameters()) for m in (whole, model))
    assert sum(weights.nbytes for weights in after) * 2 == sum(w.numel() for w in before)
    states = torch.randn(1, 5, 64)
    expected = whole.model.layers[0].mlp(states)
    found = model.model.layers[0].mlp(states.to(model.device, model.dtype)).float().cpu()
    assert 0 < (found - expected).norm() / expected.norm() < 0.3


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


def test_a_small_context_shortens_the_reply_and_never_the_prompt(tiny):
    settings = {"limit": 1, "max_connections": 1}
    log = run_inspect("3sat_decision", for_inspect(tiny), SMALL, max_tokens=1, **settings)
    tokens = log.samples[0].output.usage.input_tokens

    model = for_inspect(tiny, max_length=tokens + 3)
    (sample,) = run_inspect("3sat_decision", model, SMALL, **settings).samples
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
