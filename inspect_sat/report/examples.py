"""Choosing a few samples to read, and fetching their texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import TypeVar

from inspect_sat.report.discovery import skipping
from inspect_sat.report.names import grouped
from inspect_sat.report.records import Log, Run, Sample, Transcript, Turn
from inspect_sat.report.text import clipped
from sat_dataset.problem import Row
from sat_dataset.rng import tag
from sat_dataset.sequences import analysis
from sat_scorers import stack
from sat_scorers.errors import InputError

PER_RUN = 6
IN_ALL = 120
TURN_CHARACTERS = 6_000
TURNS = 20

T = TypeVar("T")


@dataclass(frozen=True)
class Example:
    sample: Sample
    answer: str | None
    explanation: str
    conversations: dict[str, list[Turn]]
    program: str | None
    analysis: list[tuple[str, str]]
    """The symbolic stack, and the words still to run."""


def _in_turn(lists: Sequence[Sequence[T]]) -> Iterator[T]:
    return (value for values in zip_longest(*lists) for value in values if value is not None)


def _choose(run: Run) -> list[tuple[Run, Sample, Log]]:
    """Each outcome in turn, failures first. The order of rows is arbitrary but fixed."""
    found = [(run, sample, log) for sample, log in zip(run.samples, run.sources, strict=True)]
    found.sort(key=lambda item: (item[1].epoch, tag(item[1].problem.id)))
    by_outcome = grouped(found, lambda item: item[1].outcome)
    order = [by_outcome.get(name, []) for name in ("wrong", "correct", "no_answer", "errored")]
    return list(islice(_in_turn(order), PER_RUN))


def _analysed(row: Row) -> tuple[str | None, list[tuple[str, str]]]:
    if "program" not in row:
        return None, []
    program = stack.from_hex(row["program"])
    try:
        steps = analysis.steps(program)
    except InputError:
        steps = []
    shown = [(analysis.write_state(state), stack.to_text(program[at:])) for at, state in steps]
    return stack.to_text(program), shown


def _shortened(turns: list[Turn]) -> list[Turn]:
    if len(turns) > TURNS:
        gap = ("…", f"{len(turns) - TURNS} messages left out")
        turns = [*turns[: TURNS // 2], gap, *turns[-TURNS // 2 :]]
    return [(speaker, clipped(text, TURN_CHARACTERS)) for speaker, text in turns]


def _example(sample: Sample, found: Transcript) -> Example:
    return Example(
        sample,
        found.answer and clipped(found.answer, 1_000),
        clipped(found.explanation, 1_000),
        {name: _shortened(turns) for name, turns in found.conversations.items()},
        *_analysed(found.row),
    )


def examples(runs: Sequence[Run], notes: list[str]) -> dict[Run, list[Example]]:
    chosen = islice(_in_turn([_choose(run) for run in runs]), IN_ALL)
    found: dict[Run, list[Example]] = {run: [] for run in runs}
    for log, items in grouped(chosen, lambda item: item[2]).items():
        wanted = {sample.place: (run, sample) for run, sample, _ in items}
        with skipping(f"the examples of {log.path}", notes):
            for place, transcript in log.transcripts(wanted):
                run, sample = wanted[place]
                found[run].append(_example(sample, transcript))
    return {
        run: sorted(shown, key=lambda example: example.sample.outcome)
        for run, shown in found.items()
        if shown
    }
