"""Reading Inspect's logs, one sample at a time."""

import json
import re
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from inspect_ai.log import EvalLog, EvalSample, read_eval_log, resolve_sample_attachments
from inspect_ai.scorer import Score

from inspect_sat.adapter.metadata import CONVERSATIONS, as_row, as_text
from inspect_sat.report.contestants import contestant, relevant
from inspect_sat.report.records import (
    Contestant,
    Log,
    Problem,
    Sample,
    Setting,
    Transcript,
    Unfinished,
    Unusable,
)
from sat_dataset.problem import Row

_LIMITS = {"token_limit", "message_limit", "time_limit", "working_limit", "cost_limit"}
_FIELDS = (
    *("id", "epoch", "input", "target", "metadata", "messages", "output", "scores", "store"),
    *("model_usage", "error", "limit", "attachments"),
)


def _stored(path: Path, places: Collection[int] | None) -> Iterator[tuple[int, dict[str, Any]]]:
    """Inspect's own readers either hold a whole log, or open it again for every sample."""
    if path.suffix == ".json":
        for place, stored in enumerate(json.loads(path.read_bytes()).get("samples") or []):
            if places is None or place in places:
                yield place, stored
        return
    with ZipFile(path) as archive:
        # A sample that was written twice has two members, and its name stands for the later one.
        for place, name in enumerate(dict.fromkeys(archive.namelist())):
            if re.fullmatch(r"samples/.*\.json", name) and (places is None or place in places):
                yield place, json.loads(archive.read(name))


def _read(path: Path, places: Collection[int] | None = None) -> Iterator[tuple[int, EvalSample]]:
    for place, stored in _stored(path, places):
        yield place, EvalSample.model_validate({k: stored[k] for k in _FIELDS if k in stored})


def _replies(sample: EvalSample) -> list[str]:
    """What every role wrote. Resolving all attachments would take most of the report's time."""
    own = [message.text for message in sample.messages if message.role == "assistant"]
    others = sample.store.get(CONVERSATIONS, {}).values()
    texts = own + [text for turns in others for speaker, text in turns if speaker == "assistant"]
    return [sample.attachments.get(text.removeprefix("attachment://"), text) for text in texts]


def _score(sample: EvalSample) -> Score | None:
    """The latest of our scores: `inspect score` may have added another."""
    ours = [s for s in (sample.scores or {}).values() if "measures" in (s.metadata or {})]
    return ours[-1] if ours else None


def _truncated(sample: EvalSample, max_tokens: int | None) -> bool:
    output = sample.output
    if sample.limit is not None or not output.choices:
        return sample.limit is not None
    if output.stop_reason == "unknown" and output.usage and max_tokens:
        return output.usage.output_tokens >= max_tokens  # The hf provider gives no reason.
    return output.stop_reason in ("max_tokens", "model_length")


def _samples(path: Path, setting: Setting, max_tokens: int | None) -> Iterator[tuple[Row, Sample]]:
    subset = setting.rows
    for place, sample in _read(path):
        score, errored = _score(sample), sample.error is not None
        if score is None and not errored:
            raise Unusable("is not scored. Run `inspect score --scorer inspect_sat/verdict` on it.")
        measures = score.metadata["measures"] if score and score.metadata else {}
        if errored and setting.horizon:
            measures = {}
        usages, characters = sample.model_usage.values(), sum(map(len, _replies(sample)))
        tokens = sum(usage.output_tokens for usage in usages)
        read = sum(
            u.input_tokens + (u.input_tokens_cache_read or 0) + (u.input_tokens_cache_write or 0)
            for u in usages
        )
        costs = [usage.total_cost for usage in usages if usage.total_cost is not None]
        # Some servers report 0 tokens for every reply.
        is_counted = usages and not errored and (tokens or not characters)
        record = Sample(
            Problem.of(subset, sample.metadata),
            sample.epoch,
            place,
            {name: float(value) for name, value in measures.items()},
            errored,
            bool(measures.get("truncated", _truncated(sample, max_tokens))),
            tokens if is_counted else None,
            None if errored else characters,
            read if is_counted else None,
            sum(costs) if is_counted and len(costs) == len(usages) else None,
            sample.output.stop_reason if sample.output.choices else None,
        )
        yield as_row(sample.metadata), record


def _explanation(sample: EvalSample, score: Score | None) -> str:
    if sample.error is not None:
        # Only the kind of error: its message quotes the request, with any seed or key.
        kind = re.match(r"\w+(?=\()", sample.error.message)
        return f"The sample ended with {kind[0] if kind else 'an error'}. Its log has the details."
    if score is None:
        return ""
    return f"{score.explanation or ''}{f' The reply is {score.reason}.' if score.reason else ''}"


def _transcripts(
    path: Path, speaker: str, places: Collection[int]
) -> Iterator[tuple[int, Transcript]]:
    for place, stored in _read(path, places):
        sample = resolve_sample_attachments(stored)
        own = [(str(message.role), as_text(message)) for message in sample.messages]
        conversations = {
            speaker: own,
            **{
                name: [(who, text) for who, text in turns]
                for name, turns in sample.store.get(CONVERSATIONS, {}).items()
            },
        }
        score = _score(sample)
        answer = score.answer if score else None
        row = as_row(sample.metadata)
        yield place, Transcript(row, conversations, answer, _explanation(sample, score))


def _contestant(header: EvalLog, own_roles: Collection[str]) -> Contestant:
    spec = header.eval
    generation = spec.model_generate_config.merge(header.plan.config).model_dump(mode="json")
    generation |= spec.config.model_dump(mode="json", include=_LIMITS)
    roles = {
        role: [
            (model["model"], relevant(model["config"]), relevant(model["args"]))
            for model in (models if isinstance(models, list) else [models])
        ]
        for role, models in (spec.model_dump(include={"model_roles"})["model_roles"] or {}).items()
        if role in own_roles
    }
    named = {role: "+".join(name for name, _, _ in models) for role, models in roles.items()}
    if spec.solver:
        named["solver"] = spec.solver
    private = [relevant(spec.model_args), roles, spec.solver_args]
    return contestant(spec.model, "Inspect", generation, named, private)


def open_log(path: Path) -> Log:
    header = read_eval_log(path, header_only=True)
    record = (header.eval.metadata or {}).get("inspect_sat")
    if record is None:
        raise Unusable(f"is of the task {header.eval.task!r:.80}, which is not inspect-sat's.")
    if header.status != "success":
        raise Unfinished(header.status, header.eval.task_id)
    if header.eval.config.log_samples is False:
        raise Unusable("has no samples. Run it again without --no-log-samples.")
    setting = Setting.of(record)
    dialogue = setting.asked.dialogue
    return Log(
        path,
        datetime.fromisoformat(header.stats.completed_at or header.eval.created).timestamp(),
        setting,
        _contestant(header, dialogue.roles if dialogue else ()),
        partial(_samples, path, setting, header.plan.config.max_tokens),
        partial(_transcripts, path, dialogue.speaker if dialogue else ""),
        header.eval.task_id,
    )
