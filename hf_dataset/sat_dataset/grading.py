"""Grading replies made elsewhere: the records of a JSON Lines file."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any, TextIO

import pyarrow as pa

from sat_dataset.catalogue import SUBSETS, Task, find_task
from sat_dataset.row import Row
from sat_dataset.sat.given import given_row
from sat_dataset.sat.prompts import Form
from sat_dataset.sequences.prompts import ProgramForm
from sat_dataset.store.folder import Source
from sat_dataset.textfiles import has_bad_bytes
from sat_scorers.errors import InputError

MAX_CHARACTERS = 64_000_000
_VARIANT = re.compile(r"(.*?)(?:_twins|_quartets)?(?:_(js))?(?:_twins|_quartets)?")


def _decode(text: str) -> object:
    """The JSON value in the text, or the error to report."""
    if has_bad_bytes(text):
        return InputError("not valid UTF-8. Save the file as UTF-8 or UTF-16.")
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        return InputError("nested too deeply.")
    except ValueError as error:
        return InputError(f"not valid JSON ({error}). Each line must be one JSON object.")


def _lines(stream: TextIO) -> Iterator[tuple[int, str | None]]:
    """The lines that are not blank, by number. One that is too long comes as None."""
    number = 0
    while line := stream.readline(MAX_CHARACTERS + 1):
        number += 1
        if len(line) > MAX_CHARACTERS:
            while line and not line.endswith("\n"):
                line = stream.readline(1 << 20)
            yield number, None
        elif line := line.strip().strip("\ufeff\x1a"):
            yield number, line


def records(stream: TextIO) -> Iterator[tuple[int, object]]:
    """Each line's number and value, or its `InputError`.

    A file that is one JSON array, or one object over several lines, counts its items instead.
    """
    too_long = InputError(f"longer than the limit of {MAX_CHARACTERS:,} characters.")
    lines = _lines(stream)
    head: list[tuple[int, str | None]] = list(islice(lines, 1))
    if head and head[0][1] and (head[0][1].startswith("[") or head[0][1] == "{"):
        size = len(head[0][1])
        while size <= MAX_CHARACTERS and (line := next(lines, None)):
            head.append(line)
            size += len(line[1]) + 100 if line[1] else MAX_CHARACTERS
        whole = (
            _decode("\n".join(text or "" for _, text in head))
            if size <= MAX_CHARACTERS
            else too_long
        )
        if isinstance(whole, list | dict):
            yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
            return
        if (
            not any(isinstance(_decode(text or ""), dict) for _, text in head[:3])
            or head[0][1] == "["
        ):
            yield 1, InputError(f"the file as a whole is {whole}")
            return
    for part in (head, lines):
        for number, text in part:
            yield number, too_long if text is None else _decode(text)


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
        "Give the problem itself, or its dataset with --dataset."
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
    if not isinstance(record, dict) or not all(
        isinstance(record.get(k), str) for k in ("task", "reply")
    ):
        raise InputError("must be a JSON object with 'task' and 'reply', both as text.")
    variant = _VARIANT.fullmatch(record["task"][:100].strip().removeprefix("inspect_sat/"))
    name, language = variant.groups() if variant else (record["task"], None)
    task = find_task(
        name, (language or record.get("language")) if name == "sequence_program" else None
    )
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
