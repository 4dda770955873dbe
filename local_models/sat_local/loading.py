"""From the model arguments to what transformers loads, and saying what it loaded."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from bitsandbytes.nn.parametrize import replace_parameter_4bit

from sat_local.arguments import Arguments
from sat_local.machine import (
    FLASH,
    Machine,
    choose_attention,
    choose_device,
    choose_dtype,
)
from sat_scorers.errors import InputError, without_traceback

logger = logging.getLogger(__name__)

_CONFIG_ARGUMENTS = ("revision", "subfolder", "trust_remote_code", "cache_dir", "local_files_only")


@dataclass(frozen=True)
class Plan:
    device: str
    dtype: str
    attention: str
    quantization: dict[str, Any]
    """For `from_pretrained`. Empty for a quantized checkpoint: None would erase its own."""


def this_machine() -> Machine:
    return Machine(
        gpus=tuple(map(torch.cuda.get_device_capability, range(torch.cuda.device_count()))),
        mps=torch.backends.mps.is_available(),
        flash_attn=transformers.utils.is_flash_attn_2_available(),
    )


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Report a wrong name, argument or attention in transformers' words, without its traceback."""
    with without_traceback():
        try:
            yield
        except InputError:
            raise
        except (OSError, ImportError, TypeError, ValueError) as error:
            raise InputError(f"hf-4bit cannot load {name}: {error}") from error


def _implemented(config: Any) -> list[str]:
    """The attentions of the architecture. One with its own code is taken to have SDPA."""
    architecture = transformers.MODEL_FOR_CAUSAL_LM_MAPPING.get(type(config), None)
    flags = {FLASH: ("_supports_flash_attn", False), "sdpa": ("_supports_sdpa", True)}
    return [name for name, flag in flags.items() if getattr(architecture, *flag)]


def _stored_quantization(config: Any) -> Any:
    parts = (config, config.get_text_config())
    return next(filter(None, (getattr(p, "quantization_config", None) for p in parts)), None)


def plan(name: str, arguments: Arguments, token: str | None = None) -> Plan:
    machine = this_machine()
    device = choose_device(arguments.device, machine)
    where = {key: arguments.rest[key] for key in _CONFIG_ARGUMENTS if key in arguments.rest}
    if "revision" in where:
        where["revision"] = str(where["revision"])
    config = transformers.AutoConfig.from_pretrained(
        name, token=token, **{"trust_remote_code": False} | where
    )
    compute = arguments.quantization.get("bnb_4bit_compute_dtype")
    dtype = arguments.dtype or compute or choose_dtype(device, machine)
    quantization = {}
    if not _stored_quantization(config):
        defaults = {"bnb_4bit_quant_type": "nf4", "bnb_4bit_compute_dtype": dtype}
        quantization["quantization_config"] = transformers.BitsAndBytesConfig(
            load_in_4bit=True, **defaults | arguments.quantization
        )
    else:
        if arguments.quantization:
            ignored = ", ".join(arguments.quantization)
            logger.warning("%s is quantized already and loads as it is, without %s.", name, ignored)
        stored = str(config.dtype).removeprefix("torch.") if config.dtype else None
        dtype = arguments.dtype or stored or choose_dtype(device, machine)
    attention = choose_attention(arguments.attention, device, dtype, machine, _implemented(config))
    return Plan(device, dtype, attention, quantization)


def quantize_experts(model: Any, chosen: Plan) -> None:
    """transformers stacks a mixture's experts, most of its weights, and leaves them unquantized."""
    settings = chosen.quantization.get("quantization_config")
    if settings is None:
        return
    for path, dimensions in [(path, w.ndim) for path, w in model.named_parameters()]:
        owner, _, name = path.rpartition(".")
        if dimensions == 3 and owner.endswith("experts"):
            replace_parameter_4bit(
                model.get_submodule(owner),
                name,
                compress_statistics=settings.bnb_4bit_use_double_quant,
                quant_type=settings.bnb_4bit_quant_type,
            )


def _describe_quantization(model: Any) -> str:
    stored = _stored_quantization(model.config)
    settings = stored if isinstance(stored, dict) else stored.to_dict()
    if not settings.get("load_in_4bit"):
        method = getattr(settings["quant_method"], "value", settings["quant_method"])
        bits = 8 if settings.get("load_in_8bit") else settings.get("bits")
        return f"{bits}-bit {method}" if bits else str(method)
    double = ", double" if settings["bnb_4bit_use_double_quant"] else ""
    kind, compute = settings["bnb_4bit_quant_type"], settings["bnb_4bit_compute_dtype"]
    return f"4-bit {kind} ({compute} compute{double})"


def announce(name: str, model: Any) -> dict[str, str]:
    """Print the start-up line, read from the loaded model, and return its parts for the log."""
    found = {
        "quantization": _describe_quantization(model),
        "attention": model.config._attn_implementation,
        "device": "+".join(sorted({str(weights.device) for weights in model.parameters()})),
    }
    parts = ", ".join(f"{key} {value}" for key, value in found.items())
    print(f"hf-4bit: {name}: {parts}", file=sys.stderr)
    return found
