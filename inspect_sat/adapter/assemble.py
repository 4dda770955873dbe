"""Turning an entry of the catalogue into an Inspect task."""

import gc

from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import GenerateConfig
from inspect_ai.solver import generate

from inspect_sat.adapter.dialogue import converse
from inspect_sat.adapter.metadata import as_metadata
from inspect_sat.adapter.scoring import verdict
from sat_dataset.options import Options
from sat_dataset.problem import Row
from sat_dataset.selection import Selection, select


def _rows(selection: Selection) -> list[Row]:
    """Each clause is a list, and looking for garbage among them takes longer than making them."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return list(selection.table.to_pylist())
    finally:
        if was_collecting:
            gc.enable()


def assemble(name: str, arguments: Options) -> Task:
    """Each sample carries its row and its task's own options, which the scorer reads."""
    selection = select(name, arguments)
    task, subset, prompt = selection.task, selection.subset, selection.prompter()
    record = selection.record()
    shared = {key: value for key, value in record["options"].items() if key in task.options}
    shared |= {"task": name, "subset": subset.name}
    samples = [
        Sample(
            id=row["id"],
            input=prompt(problem := task.problem(row)),
            target=task.target(problem),
            metadata={**as_metadata(row), **shared, "cluster": subset.cluster(row)},
        )
        for row in _rows(selection)
    ]
    own = {key: value for key, value in selection.options.items() if key in task.options}
    return Task(
        dataset=MemoryDataset(samples, name=subset.name),
        solver=converse(name, own) if task.dialogue else generate(),
        scorer=verdict(),
        config=GenerateConfig(max_tokens=task.max_tokens),
        version=task.version,
        metadata={"inspect_sat": record},
    )
