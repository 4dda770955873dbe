"""lm-eval's own command line, as `inspect-sat lm-eval`."""

import sys

import lm_eval.models  # noqa: F401 (lm-eval adds its own models only to an empty registry)
from lm_eval.__main__ import cli_evaluate

from sat_lm_eval_hook import add_model


def main(arguments: list[str]) -> None:
    # Python skips the start-up hook for packages that are only on PYTHONPATH.
    add_model()
    before, sys.argv = sys.argv, ["inspect-sat lm-eval", *arguments]
    try:
        cli_evaluate()
    finally:
        sys.argv = before
