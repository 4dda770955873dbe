"""lm-eval's own command line, for releases that do not read the `lm_eval.models` entry point."""

import sys

import lm_eval.models  # noqa: F401 (lm-eval adds its own models only to an empty registry)
from lm_eval.__main__ import cli_evaluate
from lm_eval.api.registry import model_registry


def main(arguments: list[str]) -> None:
    if "hf-4bit" not in model_registry:
        # By name, so that torch is imported only if this model is asked for.
        model_registry.register("hf-4bit", target="sat_lm_eval.hf_4bit:FourBitLM")
    before, sys.argv = sys.argv, ["inspect-sat lm-eval", *arguments]
    try:
        cli_evaluate()
    finally:
        sys.argv = before
