"""Turning an entry of the catalogue into an Inspect task."""

import gc
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import GenerateConfig
from inspect_ai.solver import Solver, generate

from inspect_sat.adapter.metadata import as_metadata
from inspect_sat.adapter.scoring import verdict
from sat_dataset.catalogue import MAX_TOKENS, find_task
from sat_dataset.metrics import cluster
from sat_dataset.options import Options
from sat_dataset.row import Row
from sat_dataset.selection import Selection, select
from sat_scorers.errors import InputError


@dataclass(frozen=True)
class _Plan:
    """How a task talks to the model. `settings` are its own options, which the scorer reads."""

    prompt: Callable[[Row], str]
    solver: Solver
    settings: dict[str, Any] = field(default_factory=dict)


def _modulo(selection: Selection, arguments: Mapping[str, Any]) -> _Plan:
    from inspect_sat.adapter.modulo import with_solver, with_verifier
    from sat_dataset.sat.modulo import note

    helper, rounds = arguments["helper"], arguments["rounds"]
    prompt = selection.task.prompter(selection.shots(selection.options.shots), note(helper, rounds))
    loop = with_solver if helper == "solver" else with_verifier
    return _Plan(prompt, loop(int(rounds)), {"helper": helper, "rounds": int(rounds)})


def _explain(arguments: Mapping[str, Any]) -> _Plan:
    from inspect_sat.adapter.relay import relay
    from sat_dataset.rng import tag
    from sat_dataset.sequences.relay import alice_prompt
    from sat_dataset.sequences.relay_prompts import read_prompts

    settings = {name: arguments[name] for name in ("tools", "controls")}
    for name, value in settings.items():
        if not isinstance(value, bool):
            raise InputError(f"{name} must be true or false, not {value!r:.60}.")
    location = arguments["prompts"]
    prompts = dict(read_prompts(None if location is None else str(location)))
    solver = relay(prompts, **settings)
    if location is not None:
        settings["prompts"] = tag(prompts)
    return _Plan(partial(alice_prompt, prompts), solver, settings)


def _plan(selection: Selection, arguments: Mapping[str, Any]) -> _Plan:
    if selection.task.name == "sat_modulo":
        return _modulo(selection, arguments)
    if selection.task.name == "sequence_explain":
        return _explain(arguments)
    return _Plan(selection.task.prompter(selection.shots(selection.options.shots)), generate())


def _rows(selection: Selection) -> list[Row]:
    """Each clause is a list, and looking for garbage among them takes longer than making them."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return list(selection.table.to_pylist())
    finally:
        if was_collecting:
            gc.enable()


def assemble(name: str, arguments: Mapping[str, Any]) -> Task:
    """Each sample carries its row and its task's settings, so a log alone can be scored again."""
    options = Options.of(arguments)
    task = find_task(name, options.language)
    selection = select(task, options)
    plan = _plan(selection, arguments)
    record = selection.record()
    record["options"] |= plan.settings
    shared = {"task": name, "subset": selection.subset, **plan.settings}
    if options.language:
        shared["language"] = options.language
    samples = [
        Sample(
            id=row["id"],
            input=plan.prompt(row),
            target=task.form.target(row),
            metadata={**as_metadata(row), **shared, "cluster": cluster(row)},
        )
        for row in _rows(selection)
    ]
    return Task(
        dataset=MemoryDataset(samples, name=selection.subset),
        solver=plan.solver,
        scorer=verdict(),
        config=GenerateConfig(max_tokens=MAX_TOKENS),
        version=task.version,
        metadata={"inspect_sat": record},
    )
