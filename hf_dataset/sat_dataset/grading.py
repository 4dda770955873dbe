"""Grading replies made elsewhere: from a record to its problem and its verdict."""

import re
from functools import cache
from typing import Any

import pyarrow as pa

from sat_dataset.catalogue import SUBSETS, Task, find_task
from sat_dataset.row import Row
from sat_dataset.sat.given import given_row
from sat_dataset.sat.prompts import Form
from sat_dataset.sequences.prompts import ProgramForm
from sat_dataset.store.folder import Source
from sat_scorers.errors import InputError

# lm-eval's names for a task with its subset or its language.
_VARIANT = re.compile(r"(.*?)(?:_twins|_quartets)?(?:_(js))?(?:_twins|_quartets)?")


def _task(record: dict[str, Any]) -> Task:
    variant = _VARIANT.fullmatch(record["task"][:100].strip().removeprefix("inspect_sat/"))
    name, language = variant.groups() if variant else (record["task"], None)
    if name == "sequence_program":
        return find_task(name, language or record.get("language"))
    return find_task(record["task"] if language else name)


@cache
def _index(source: Source, subset: str, split: str) -> tuple[pa.Table, dict[str, int]]:
    table = source.read(subset, split)
    return table, {name: index for index, name in enumerate(table["id"].to_pylist())}


def _row_by_id(task: Task, name: object, source: Source) -> Row:
    for subset in SUBSETS[task.family]:
        if isinstance(name, str) and name.startswith(subset):
            table, places = _index(source, subset, "full" if subset == "paper" else "test")
            if name in places:
                return dict(table.slice(places[name], 1).to_pylist()[0])
    raise InputError(
        f"{task.name} has no row {name!r:.80} in {source.name}. "
        "Give the problem itself, or its dataset with --dataset. "
        "For a fresh_seed, `inspect-sat build --seed` makes that dataset."
    )


def _row(task: Task, record: dict[str, Any], source: Source) -> Row:
    if isinstance(task.form, Form) and record.get("clauses") is not None:
        return given_row(record["clauses"], record.get("items"), needs_items=task.form.menu)
    if task.family == "sequences" and record.get("problem") is not None:
        from sat_dataset.sequences.share_code import shared_row

        return shared_row(str(record["problem"]), with_rule=isinstance(task.form, ProgramForm))
    if record.get("id") is None:
        raise InputError(f"needs 'id' or '{'clauses' if task.family == 'sat' else 'problem'}'.")
    return _row_by_id(task, record["id"], source)


def grade_record(record: object, source: Source) -> dict[str, Any]:
    """The verdict on one record, ready for JSON."""
    if isinstance(record, InputError):
        raise record
    if not isinstance(record, dict):
        raise InputError("must be a JSON object with 'task' and 'reply'.")
    for name in ("task", "reply"):
        if not isinstance(record.get(name), str):
            raise InputError(f"needs {name!r}, as text.")
    task = _task(record)
    row = _row(task, record, source)
    if isinstance(task.form, ProgramForm) and not row["program_examples"]:
        raise InputError("too few usable seeds are left to test a program on this problem.")
    verdict = task.grade(row, record["reply"])
    return {
        "task": record["task"],
        **({"id": record["id"]} if isinstance(record.get("id"), str | int) else {}),
        "outcome": verdict.outcome,
        "answer": verdict.answer,
        "explanation": verdict.explanation,
        **verdict.checks,
    }
