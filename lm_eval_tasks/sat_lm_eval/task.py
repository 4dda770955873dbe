"""The class behind every task's YAML: it fills lm-eval's config in from the catalogue."""

from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

import datasets
from lm_eval.api.task import ConfigurableTask

from sat_dataset.catalogue import TASKS
from sat_dataset.cutoffs import LM_EVAL_FLAG
from sat_dataset.options import Options
from sat_dataset.problem import Problem, Row
from sat_dataset.selection import options_of, select
from sat_dataset.store.tables import as_dataset
from sat_dataset.task import likeliest
from sat_lm_eval import models
from sat_lm_eval.metrics import Metrics
from sat_scorers.errors import InputError, whole_number, without_traceback

_LIMIT_NAMES = ("max_gen_toks", "max_new_tokens", "max_tokens", "max_completion_tokens")


def _with_one_limit(settings: dict[str, Any]) -> dict[str, Any]:
    """Beside our `max_gen_toks`, the limit's other names would be ignored, or sent as strays."""
    rest = {key: value for key, value in settings.items() if key not in _LIMIT_NAMES}
    limits = {whole_number(key, settings[key], 1) for key in settings.keys() - rest}
    if len(limits) > 1:
        raise InputError(f"Give one reply limit, not {sorted(limits)}: {LM_EVAL_FLAG}.")
    return rest | {"max_gen_toks": limits.pop()} if limits else rest


def _options(name: str, metadata: dict[str, Any], fixed: dict[str, str]) -> Options:
    """The user's options, with those that a named variant fixes. The rest are the model's."""
    if "shots" in metadata:
        raise InputError("shots is Inspect's option. With lm-eval, use --num_fewshot.")
    names = {key for task in TASKS.values() if not task.dialogue for key in options_of(task)}
    for key in metadata.keys() - names:
        if meant := get_close_matches(key.lower(), names, 1, cutoff=0.85):
            raise InputError(f"{key} is not an option. Did you mean {meant[0]}?")
    for key, value in fixed.items():
        if metadata.get(key, value) != value:
            raise InputError(
                f"{name} always has {key}={value}. Leave {key} out, or use the plain task."
            )
    return {key: value for key, value in (metadata | fixed).items() if key in names}


class CatalogueTask(ConfigurableTask):  # type: ignore[misc]
    """The YAML's `catalogue` names the task and any options that this variant fixes."""

    def __init__(self, config: dict[str, Any]) -> None:
        config = {key: value for key, value in config.items() if key != "class"}
        fixed = dict(config.pop("catalogue"))
        name = fixed.pop("task")
        self._arguments = config.get("metadata") or {}
        with without_traceback():
            self._selection = select(name, _options(config["task"], self._arguments, fixed))
        self._task = self._selection.task
        self._is_choice = config["output_type"] == "multiple_choice"
        self._metrics = Metrics(self._selection, config["task"], self._reply_limit)
        self._override: str | None = None
        self._prompters: dict[int, Callable[[Problem], str]] = {}
        super().__init__(
            config=config
            | {
                "metric_list": self._metrics.metric_list(),
                # Any value here tells lm-eval that the metrics are not from its registry.
                "process_results": "CatalogueTask.process_results",
                "unsafe_code": self._task.runs_code,
                # This replaces lm-eval's metadata, which holds the model's arguments and its key.
                "metadata": {
                    "version": self._task.version,
                    "inspect_sat": self._selection.record(),
                },
            }
        )
        if not self._is_choice:
            # The model's own limit is only a default, which the task's would override.
            given = {key: self._arguments[key] for key in _LIMIT_NAMES if key in self._arguments}
            self.set_config("generation_kwargs", given, update=True)

    def set_config(self, key: str, value: Any, update: bool = False) -> None:
        if key == "generation_kwargs" and update:
            with without_traceback():
                value, update = self.config.generation_kwargs | _with_one_limit(value), False
        super().set_config(key, value, update)

    def _reply_limit(self) -> int:
        return int((self.config.generation_kwargs or {}).get("max_gen_toks", 0))

    def _prompter(self, count: int) -> Callable[[Problem], str]:
        if count not in self._prompters:
            with without_traceback():
                shots, form = self._selection.shots(count), self._task.likelihood
            if self._is_choice and form:
                self._prompters[count] = lambda problem: form.prompt(problem, shots)
            else:
                self._prompters[count] = self._task.prompter(shots)
        return self._prompters[count]

    def download(self, *_: Any, **__: Any) -> None:
        self.dataset = datasets.DatasetDict(test=as_dataset(self._selection.table))

    def fewshot_docs(self) -> None:
        """The worked examples are part of the one user message, not of lm-eval's sampler."""

    def doc_to_text(self, doc: Row, doc_to_text: Any = None) -> str:
        return self._prompter(self.config.num_fewshot or 0)(self._task.problem(doc))

    def doc_to_target(self, doc: Row, doc_to_target: Any = None) -> str:
        return self._task.target(self._task.problem(doc))

    def fewshot_context(self, doc: Row, num_fewshot: int, **kwargs: Any) -> Any:
        return super().fewshot_context(doc, num_fewshot=0, **kwargs)

    def build_all_requests(self, **kwargs: Any) -> None:
        """Never cached: lm-eval's key ignores the options, and would serve other rows' prompts."""
        super().build_all_requests(**kwargs | {"cache_requests": False})
        with without_traceback():
            lm = models.own_model(models.running_model(), self._arguments)
            models.refuse_cut_prompts(lm, self.instances, self._reply_limit())
        models.read_whole_replies(lm)

    def override_metric(self, metric_name: str) -> None:
        """`--predict_only` puts a metric that computes nothing in the place of ours."""
        super().override_metric(metric_name)
        self._override = metric_name

    def process_results(self, doc: Row, results: list[Any]) -> dict[str, Any]:
        if self._override:
            return {self._override: 0}
        if self._is_choice:
            scores = zip(self.config.doc_to_choice, results, strict=True)
            reply = likeliest({choice: score for choice, (score, _) in scores})
        else:
            reply = results[0] or ""
        return self._metrics.of_reply(doc, self._task.grade(self._task.problem(doc), reply))
