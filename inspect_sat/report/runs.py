"""Merging logs into runs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from inspect_sat.report import names
from inspect_sat.report.discovery import find_logs, skipping
from inspect_sat.report.floors import Floors
from inspect_sat.report.records import Contestant, Log, Run, Sample, Setting, Unusable

Kept = dict[tuple[str, int], tuple[Sample, Log]]
"""By row id and epoch, the sample that counts and its log."""


def _read(log: Log, floors: Floors) -> list[Sample]:
    samples = []
    for row, sample in log.samples():
        floors.add(row)
        samples.append(sample)
    if not samples:
        raise Unusable("has no samples.")
    return samples


def _merge(kept: Kept, samples: list[Sample], log: Log) -> int:
    """Add a later log's samples, and count those that were there already."""
    before = len(kept)
    for sample in samples:
        key = sample.problem.id, sample.epoch
        if key not in kept or kept[key][0].errored or not sample.errored:
            kept[key] = sample, log
    return before + len(samples) - len(kept)


def _contestant(log: Log, searches: list[str | None]) -> Contestant:
    """Two searches of `horizon` are no shards: together they give a number that neither has."""
    if log.setting.horizon and log.task_id not in searches:
        searches.append(log.task_id)
    if not log.setting.horizon or not (earlier := searches.index(log.task_id)):
        return log.contestant
    return replace(log.contestant, public=(*log.contestant.public, ("run", str(earlier + 1))))


def read_runs(paths: Sequence[Path]) -> tuple[list[Run], list[str]]:
    """The runs, and notes on what was left out."""
    notes: list[str] = []
    floors: dict[object, Floors] = {}
    merged: dict[tuple[Setting, Contestant], Kept] = defaultdict(dict)
    searches: dict[tuple[Setting, Contestant], list[str | None]] = defaultdict(list)
    for log in find_logs(paths, notes):
        with skipping(log.path, notes):
            samples = _read(log, floors.setdefault(Floors.key(log.setting), Floors(log.setting)))
            contestant = _contestant(log, searches[log.setting, log.contestant])
            if repeats := _merge(merged[log.setting, contestant], samples, log):
                notes.append(
                    f"{log.path} repeats {repeats:,} of the samples of an earlier log. "
                    "Each counts once: the later, unless only the earlier was scored."
                )
    contestants = [contestant for _, contestant in merged]
    titles = names.titles(setting for setting, _ in merged)
    called, variants = names.contestant_names(contestants), names.variants(contestants)
    runs = [
        Run(
            setting,
            contestant,
            titles[setting],
            called[contestant],
            variants.get(contestant),
            [kept[key][0] for key in sorted(kept)],
            [kept[key][1] for key in sorted(kept)],
            floors[Floors.key(setting)].accuracies,
        )
        for (setting, contestant), kept in merged.items()
    ]
    return sorted(runs, key=lambda run: (not run.setting.horizon, run.setting, run.name)), notes
