"""The choices that `hf-4bit` makes, for machines that the tests do not run on."""

import sys

import pytest

from sat_local.arguments import Arguments, read_arguments
from sat_local.context import reply_limit
from sat_local.extra import require_extra
from sat_local.machine import (
    FLASH,
    Machine,
    choose_attention,
    choose_device,
    choose_dtype,
)
from sat_scorers.errors import InputError
from tests.support.runs import inspect_sat

T4, A100, H100 = (7, 5), (8, 0), (9, 0)
BOTH = (FLASH, "sdpa")


def choices(machine, device=None, attention=None, dtype=None, implemented=BOTH):
    device = choose_device(device, machine)
    dtype = dtype or choose_dtype(device, machine)
    return device, dtype, choose_attention(attention, device, dtype, machine, implemented)


@pytest.mark.parametrize(
    ("machine", "device", "expected"),
    [
        (Machine(), None, ("cpu", "float32", "sdpa")),
        (Machine(flash_attn=True), "auto", ("cpu", "float32", "sdpa")),
        (Machine(mps=True), None, ("mps", "float16", "sdpa")),
        (Machine((T4,), flash_attn=True), None, ("cuda:0", "float16", "sdpa")),
        (Machine((A100,)), None, ("cuda:0", "bfloat16", "sdpa")),
        (Machine((A100,), flash_attn=True), None, ("cuda:0", "bfloat16", FLASH)),
        (Machine((H100,), flash_attn=True), "cuda", ("cuda", "bfloat16", FLASH)),
        (Machine(flash_attn=True), "xpu", ("xpu", "float16", "sdpa")),
        (Machine((A100,), flash_attn=True), "cpu", ("cpu", "float32", "sdpa")),
        (Machine((A100,) * 4, flash_attn=True), "auto", ("auto", "bfloat16", FLASH)),
        (Machine((A100, T4), flash_attn=True), "auto", ("auto", "float16", "sdpa")),
        (Machine((T4, A100), flash_attn=True), "cuda:1", ("cuda:1", "bfloat16", FLASH)),
    ],
)
def test_each_kind_of_machine(machine, device, expected):
    assert choices(machine, device) == expected


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"dtype": "float32"}, "sdpa"),
        ({"implemented": ["sdpa"]}, "sdpa"),
        ({"implemented": []}, "eager"),
        ({"attention": "eager"}, "eager"),
        ({"attention": FLASH, "implemented": []}, FLASH),
    ],
)
def test_the_model_and_the_user_have_a_say(settings, expected):
    assert choices(Machine((A100,), flash_attn=True), **settings)[2] == expected


@pytest.mark.parametrize(("machine", "device"), [(Machine((A100,)), None), (Machine(), "xpu")])
def test_a_request_for_flash_attention_needs_no_flash_attn(machine, device):
    assert choices(machine, device, attention=FLASH)[2] == FLASH


@pytest.mark.parametrize(
    ("machine", "dtype", "why"),
    [
        (Machine(flash_attn=True), "bfloat16", "needs a CUDA GPU, and the device is cpu"),
        (Machine(mps=True), None, "the device is mps"),
        (Machine((T4,), flash_attn=True), None, "8.0 .* has 7.5"),
        (Machine((A100,), flash_attn=True), "float32", "float16 or bfloat16"),
    ],
)
def test_flash_attention_that_cannot_run_says_why(machine, dtype, why):
    with pytest.raises(InputError, match=why):
        choices(machine, attention=FLASH, dtype=dtype)


@pytest.mark.parametrize(
    ("machine", "device", "why"),
    [
        (Machine(), "cuda", "sees 0 CUDA"),
        (Machine((A100,)), "cuda:1", "sees 1 CUDA"),
        (Machine(), "mps", "no device mps"),
        (Machine((A100,)), "gpu", "Unknown device"),
    ],
)
def test_a_device_that_is_not_there_is_refused(machine, device, why):
    with pytest.raises(InputError, match=why):
        choose_device(device, machine)


def test_arguments_are_split_from_the_providers_own():
    quantization = {"bnb_4bit_quant_type": "fp4", "bnb_4bit_use_double_quant": True}
    given = quantization | {
        "bnb_4bit_compute_dtype": "torch.float16",
        "load_in_4bit": True,
        "dtype": "auto",
        "device": "cuda:0",
        "device_map": "auto",
        "max_length": "512",
        "revision": "v1",
    }
    assert read_arguments(given) == Arguments(
        quantization | {"bnb_4bit_compute_dtype": "float16"},
        device="auto",
        max_length=512,
        rest={"revision": "v1"},
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"bnb_4bit_quant_type": "int4"}, "nf4, fp4"),
        ({"bnb_4bit_compute_dtype": "int8"}, "bfloat16, float16, float32"),
        ({"bnb_4bit_use_double_quant": "maybe"}, "true or false"),
        ({"bnb_4bit_quant": "nf4"}, "no argument bnb_4bit_quant. It has bnb_4bit_quant_type"),
        ({"load_in_8bit": True}, "always loads in 4-bit"),
        ({"load_in_4bit": False}, "always loads in 4-bit"),
        ({"device_map": {"": 0}}, "one name"),
        ({"max_length": 0}, "1 or more"),
        ({"max_gen_toks": 8192}, "--gen_kwargs max_gen_toks=N"),
        ({"truncation": True}, "leave truncation off"),
        ({"tokenizer_call_args": {"truncation": True}}, "leave truncation off"),
    ],
)
def test_a_bad_argument_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        read_arguments(given)


@pytest.mark.parametrize(
    ("prompt", "wanted", "limit"),
    [(500, 3596, 3596), (500, 4096, 3584), (510, 4096, 3584), (4000, 4096, 96), (4095, 10, 1)],
)
def test_the_reply_gives_way_to_the_prompt(prompt, wanted, limit):
    assert reply_limit(prompt, wanted, 4096) == limit


def test_a_prompt_that_leaves_no_room_is_refused():
    with pytest.raises(InputError, match=r"4096 tokens does not fit .* context of 4096"):
        reply_limit(4096, 1, 4096)


@pytest.fixture
def _without_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "bitsandbytes", None)
    for adapter in ("inspect_sat.adapter.hf_4bit", "sat_lm_eval.hf_4bit"):
        monkeypatch.delitem(sys.modules, adapter, raising=False)


@pytest.mark.usefixtures("_without_extra")
def test_both_frameworks_give_the_install_command():
    from inspect_ai.model import get_model

    install = r"needs .*bitsandbytes.*pip install '\.\[local\]'"
    with pytest.raises(InputError, match=install):
        require_extra()
    with pytest.raises(InputError, match=install):
        get_model("hf-4bit/any/model")
    result = inspect_sat(
        *("lm-eval", "run", "--model", "hf-4bit", "--model_args", "pretrained=any/model"),
        *("--tasks", "3sat_decision"),
    )
    assert result.exit_code == 1
    assert "pip install '.[local]'" in result.stderr
