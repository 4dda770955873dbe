"""Choosing one sample for each thing that happened in a run, and fetching their texts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import TypeVar
from zlib import crc32

from inspect_sat.report.discovery import skipping
from inspect_sat.report.fates import fate, fate_of_explanation, has_relay
from inspect_sat.report.names import grouped
from inspect_sat.report.records import Log, Run, Sample, Transcript, Turn
from inspect_sat.report.text import clipped
from sat_dataset.task import Exhibit

PER_RUN = 7
IN_ALL = 120
PROOFS_READ = 20
"""Of a run's unproved replies, to find one with a bad step. The measures do not tell."""
TURN_CHARACTERS = 6_000
TURNS = 20

_FAULTY = "faulty proof"

T = TypeVar("T")
Source = tuple[Sample, Log]


@dataclass(frozen=True)
class Example:
    sample: Sample
    happened: str
    """What its outcome does not say, if anything."""
    answer: str | None
    explanation: str
    conversations: dict[str, list[Turn]]
    exhibits: list[Exhibit]


def _in_turn(lists: Sequence[Sequence[T]]) -> Iterator[T]:
    return (value for values in zip_longest(*lists) for value in values if value is not None)


def _shortened(turns: list[Turn]) -> list[Turn]:
    if len(turns) > TURNS:
        gap = ("…", f"{len(turns) - TURNS} messages left out")
        turns = [*turns[: TURNS // 2], gap, *turns[-TURNS // 2 :]]
    return [(speaker, clipped(text, TURN_CHARACTERS)) for speaker, text in turns]


def example(run: Run, sample: Sample, found: Transcript) -> Example:
    task, exhibits = run.setting.asked, []
    if run.setting.version <= task.version:
        own = next(iter(found.conversations.values()))
        replies = [text for speaker, text in own if speaker == "assistant"]
        exhibits = task.exhibits(task.problem(found.row), replies[-1] if replies else "")
    happened = _happened(sample, has_relay(task))
    return Example(
        sample,
        _FAULTY if happened == "unproved" and exhibits else happened,
        found.answer and clipped(found.answer, 1_000),
        clipped(found.explanation, 1_000),
        {name: _shortened(turns) for name, turns in found.conversations.items()},
        exhibits,
    )


def _read(run: Run, sources: Sequence[Source], notes: list[str]) -> list[Example]:
    found = []
    for log, own in grouped(sources, lambda source: source[1]).items():
        wanted = {sample.place: sample for sample, _ in own}
        with skipping(f"the examples of {log.path}", notes):
            found += [example(run, wanted[at], texts) for at, texts in log.transcripts(wanted)]
    return found


def _happened(sample: Sample, is_relayed: bool) -> str:
    name = fate(sample)
    if is_relayed and name not in ("errored", "cut off"):
        return fate_of_explanation(sample)
    return name if name in ("proved", "unproved", "cut off") else ""


def _kinds(run: Run) -> list[list[Source]]:
    """The run's samples, parted by what happened to them."""
    task = run.setting.asked
    is_relayed = has_relay(task)

    def kind(source: Source) -> object:
        sample = source[0]
        happened = _happened(sample, is_relayed)
        if happened or sample.outcome not in ("correct", "wrong"):
            return happened or sample.outcome
        checks = map(sample.measures.get, ("said_yes", *task.beside))
        return sample.outcome, sample.problem.satisfiable, *checks

    kinds = grouped(zip(run.samples, run.sources, strict=True), kind)
    if unproved := kinds.pop("unproved", []):
        unproved.sort(key=lambda source: source[0].problem.size)
        read = _read(run, unproved[:: -(-len(unproved) // PROOFS_READ)], [])
        is_faulty = {id(one.sample): one.happened == _FAULTY for one in read}
        known = [source for source in unproved if id(source[0]) in is_faulty]
        kinds |= grouped(known, lambda source: is_faulty[id(source[0])])
    return sorted(kinds.values(), key=len, reverse=True)[:PER_RUN]


def examples(runs: Sequence[Run], notes: list[str]) -> dict[Run, list[Example]]:
    """Of each kind, the largest success or the smallest failure whose problem is not yet shown."""
    rows: Counter[str] = Counter()
    groups: Counter[str] = Counter()

    def preference(source: Source) -> tuple[float, ...]:
        sample, problem = source[0], source[0].problem
        size = -problem.size if sample.right else problem.size
        repeats = rows.get(problem.id, 0), groups.get(problem.cluster, 0)
        return *repeats, size, sample.epoch, crc32(problem.id.encode(errors="replace"))

    kinds = islice(_in_turn([[(run, kind) for kind in _kinds(run)] for run in runs]), IN_ALL)
    chosen: dict[Run, list[Source]] = {run: [] for run in runs}
    for run, kind in sorted(kinds, key=lambda item: len(item[1])):  # Rare kinds have least choice.
        sample, log = min(kind, key=preference)
        rows[sample.problem.id] += 1
        groups[sample.problem.cluster] += 1
        chosen[run].append((sample, log))
    return {
        run: sorted(shown, key=lambda one: (one.sample.errored, -one.sample.right, one.happened))
        for run, sources in chosen.items()
        if (shown := _read(run, sources, notes))
    }
