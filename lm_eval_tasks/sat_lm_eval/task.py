"""The class behind every task's YAML: it fills lm-eval's config in from the catalogue."""

from collections.abc import Callable
from dataclasses import fields
from difflib import get_close_matches
from typing import Any

import datasets
from lm_eval.api.task import ConfigurableTask

from sat_dataset.catalogue import find_task
from sat_dataset.options import Options
from sat_dataset.row import Row
from sat_dataset.selection import select
from sat_dataset.sequences.prompts import ProgramForm
from sat_dataset.store.tables import as_dataset
from sat_lm_eval.metrics import Metrics
from sat_scorers.errors import InputError, without_traceback


def _options(name: str, metadata: dict[str, Any], fixed: dict[str, str]) -> Options:
    """The user's options, with those that a named variant fixes."""
    if "shots" in metadata:
        raise InputError("shots is Inspect's option. With lm-eval, use --num_fewshot.")
    names = [field.name for field in fields(Options)]
    for key in metadata.keys() - set(names):
        if meant := get_close_matches(key.lower(), names, 1, cutoff=0.85):
            raise InputError(f"{key} is not an option. Did you mean {meant[0]}?")
    for key, value in fixed.items():
        if metadata.get(key, value) != value:
            raise InputError(
                f"{name} always has {key}={value}. Leave {key} out, or use the plain task."
            )
    return Options.of(metadata | fixed)


class CatalogueTask(ConfigurableTask):  # type: ignore[misc]
    """The YAML's `catalogue` names the task and any options that this variant fixes."""

    def __init__(self, config: dict[str, Any]) -> None:
        config = {key: value for key, value in config.items() if key != "class"}
        fixed = dict(config.pop("catalogue"))
        name = fixed.pop("task")
        with without_traceback():
            options = _options(config["task"], config.get("metadata") or {}, fixed)
            self._task = find_task(name, options.language)
            self._selection = select(self._task, options)
        self._is_choice = config["output_type"] == "multiple_choice"
        self._metrics = Metrics(self._selection)
        self._override: str | None = None
        self._prompters: dict[int, Callable[[Row], str]] = {}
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

    def _prompter(self, count: int) -> Callable[[Row], str]:
        if count not in self._prompters:
            with without_traceback():
                shots, form = self._selection.shots(count), self._task.form
            if self._is_choice and not isinstance(form, ProgramForm):
                self._prompters[count] = lambda row: form.choice_prompt(row, shots)
            else:
                self._prompters[count] = self._task.prompter(shots)
        return self._prompters[count]

    def download(self, *_: Any, **__: Any) -> None:
        self.dataset = datasets.DatasetDict(test=as_dataset(self._selection.table))

    def fewshot_docs(self) -> None:
        """The worked examples are part of the one user message, not of lm-eval's sampler."""

    def doc_to_text(self, doc: Row, doc_to_text: Any = None) -> str:
        return self._prompter(self.config.num_fewshot or 0)(doc)

    def doc_to_target(self, doc: Row, doc_to_target: Any = None) -> str:
        return self._task.form.target(doc)

    def fewshot_context(self, doc: Row, num_fewshot: int, **kwargs: Any) -> Any:
        return super().fewshot_context(doc, num_fewshot=0, **kwargs)

    def build_all_requests(self, **kwargs: Any) -> None:
        """Never cached: lm-eval's key ignores the options, and would serve other rows' prompts."""
        super().build_all_requests(**kwargs | {"cache_requests": False})

    def override_metric(self, metric_name: str) -> None:
        """`--predict_only` puts a metric that computes nothing in the place of ours."""
        super().override_metric(metric_name)
        self._override = metric_name

    def process_results(self, doc: Row, results: list[Any]) -> dict[str, Any]:
        if self._override:
            return {self._override: 0}
        if self._is_choice:
            likeliest = max(range(len(results)), key=lambda index: results[index][0])
            reply = f"ANSWER: {self.config.doc_to_choice[likeliest]}"
        else:
            reply = results[0] or ""
        return self._metrics.of_reply(doc, self._task.grade(doc, reply))
