"""What a task does about the ways in which lm-eval's models give a wrong score, or lose a run."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from lm_eval.api.model import CachingLM, TemplateLM

from sat_dataset.cutoffs import LM_EVAL_FLAG
from sat_scorers.errors import InputError

_SIGNATURE = "inspect_sat model"
_NAMES = ("model", "pretrained", "revision", "peft", "delta", "gguf_file", "lora_local_path")


def running_model() -> Any:
    """The argument `lm` of the `evaluate` that called us, if any. A task is not handed it."""
    frame = inspect.currentframe()
    while frame and (frame.f_code.co_name != "evaluate" or "lm" not in frame.f_locals):
        frame = frame.f_back
    return frame and frame.f_locals["lm"]


def own_model(lm: Any, arguments: Mapping[str, Any]) -> Any:
    """The model behind `--use_cache`. Its keys leave the model out, so the first one signs it."""
    if not isinstance(lm, CachingLM):
        return lm
    named = [f"{name}={arguments[name]}" for name in _NAMES if name in arguments]
    model = " ".join([type(lm.lm).__name__, *named])
    first = lm.dbdict.get(_SIGNATURE, model)
    if first != model and len(lm.dbdict) > 1:
        raise InputError(
            f"{lm.cache_db} holds the replies of {first}, and lm-eval would give them to {model}. "
            "Give each model a --use_cache of its own."
        )
    lm.dbdict[_SIGNATURE] = model
    return lm.lm


def refuse_cut_prompts(lm: Any, requests: Sequence[Any], reply_limit: int) -> None:
    """A model that tokenizes drops the start of a prompt, or all of it, to make room."""
    tokenizes = isinstance(lm, TemplateLM) and getattr(lm, "tokenizer", None) is not None
    if not tokenizes or not hasattr(lm, "max_length") or hasattr(lm, "keeps_prompts_whole"):
        return
    # A server that is sent text checks the length itself.
    if reply_limit and not getattr(lm, "tokenized_requests", True):
        return
    texts = ["".join(part for part in one.args if isinstance(part, str)) for one in requests]
    longest = max(len(lm.tok_encode(text)) for text in texts)
    reserved = 0 if getattr(lm, "backend", None) == "seq2seq" else reply_limit
    if longest + reserved > lm.max_length:
        reply = f" and a reply of up to {reserved:,}" if reserved else ""
        raise InputError(
            f"A prompt of {longest:,} tokens{reply} would not fit this model's max_length of "
            f"{lm.max_length:,}, so lm-eval would cut the problem. If its context is longer, say "
            "so with max_length=N in --model_args. Otherwise use smaller problems (max_vars)"
            + (f" or a lower {LM_EVAL_FLAG}." if reserved else ".")
        )


def read_whole_replies(lm: Any) -> None:
    """lm-eval takes each block of an Anthropic reply for a reply, and fails on none or thinking."""
    if type(lm).__name__ == "AnthropicChat":
        lm.parse_generations = lambda outputs, **_: [
            "".join(block.get("text", "") for block in outputs["content"])
        ]
