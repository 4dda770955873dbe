"""Loading and running `hf-4bit` in each framework."""

from tests.support.runs import ROOT

SMALL = {"max_vars": 3}
CHAT = "{% for m in messages %}{{ m.role }}: {{ m.content }}<end_of_turn>{% endfor %}assistant:"


def for_inspect(name, **arguments):
    from inspect_ai.model import get_model

    return get_model(f"hf-4bit/{name}", memoize=False, **arguments)


def for_lm_eval(name, **arguments):
    from sat_lm_eval.hf_4bit import FourBitLM

    return FourBitLM(name, **arguments)


def evaluate(lm, tasks, options, **settings):
    """lm-eval's results, without the seconds that it takes to index its own tasks."""
    import lm_eval
    from lm_eval.tasks import TaskManager

    configs = ROOT / "lm_eval_tasks" / "configs"
    manager = TaskManager(include_defaults=False, include_path=configs, metadata=options)
    return lm_eval.simple_evaluate(lm, tasks=tasks, task_manager=manager, **settings)


def run_lm_eval(lm, task="3sat_decision", limit=2, **generation):
    """The samples, in the order of the rows."""
    settings = {"apply_chat_template": True, "gen_kwargs": generation or None, "bootstrap_iters": 0}
    return evaluate(lm, [task], SMALL, limit=limit, **settings)["samples"][task]
