"""From a task and its options to the rows that it asks."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from sat_dataset.catalogue import SUBSETS, Task
from sat_dataset.options import Options
from sat_dataset.row import Row
from sat_dataset.sat.labels import no_such_size
from sat_dataset.sequences.prompts import ProgramForm
from sat_dataset.store.folder import Source
from sat_dataset.store.source import open_source
from sat_dataset.store.tables import content_hash
from sat_scorers.errors import InputError, check_choice, whole_number

logger = logging.getLogger(__name__)

_FOREIGN = {
    "sat": ("difficulty", "problem"),
    "sequences": ("min_vars", "max_vars", "dimacs", "shots"),
}
_ORIGINS = ("dataset", "fresh_seed", "dimacs", "problem")


@dataclass(frozen=True)
class Selection:
    task: Task
    options: Options
    subset: str
    table: pa.Table
    source: Source

    def shots(self, count: int) -> list[Row]:
        """The first worked examples."""
        if not count:
            return []
        if self.task.family != "sat":
            raise InputError(f"{self.task.name} has no worked examples. Leave out --num_fewshot.")
        examples = self.source.read(self.options.subset or "paper", "fewshot")
        count = whole_number("The number of worked examples", count, 0, len(examples))
        return list(examples.slice(0, count).to_pylist())

    def record(self) -> dict[str, Any]:
        """What a log says of its rows. The report reads it."""
        return {
            "task": self.task.name,
            "version": self.task.version,
            "subset": self.subset,
            "options": self.options.given(),
            "content_hash": content_hash(self.table),
            **({"dataset_commit": self.source.revision} if self.source.revision else {}),
        }


def _check(task: Task, options: Options) -> None:
    given = options.given()
    for name in _FOREIGN[task.family]:
        if name in given:
            own = (
                n for names in _FOREIGN.values() for n in names if n not in _FOREIGN[task.family]
            )
            raise InputError(
                f"{name} is not an option of {task.name}, which has {', '.join(own)}, subset, "
                "dataset and fresh_seed. Leave it out, or run this task on its own."
            )
    origins = [name for name in _ORIGINS if name in given]
    if "dimacs" in given or "problem" in given:
        origins += [name for name in ("subset", "split") if name in given]
    if len(origins) > 1:
        raise InputError(f"{' and '.join(origins)} each choose the rows. Give only one of them.")
    if options.subset is not None:
        check_choice("subset", options.subset, SUBSETS[task.family])
    if "difficulty" in given and (options.fresh_seed is None or options.subset == "quartets"):
        raise InputError(
            "difficulty shapes new lineups. Give it with fresh_seed, on subset lineups."
        )


def _rows(subset: str, options: Options, source: Source) -> pa.Table:
    # The generators are imported only when they are needed, to keep an eval's start short.
    if options.dimacs is not None:
        from sat_dataset.sat.user_formulas import read_formulas

        return read_formulas(options.dimacs)
    if options.problem is not None:
        from sat_dataset.sequences.share_code import shared_table

        return shared_table(options.problem)
    check_choice("split", options.split, ("test", "full") if subset == "paper" else ("test",))
    if options.fresh_seed is None:
        return source.read(subset, options.split)
    from sat_dataset.generators import fresh

    return fresh(subset, options.fresh_seed, options)


def _of_sizes(table: pa.Table, options: Options) -> pa.Table:
    if options.min_vars is None and options.max_vars is None:
        return table
    sizes = table["n_vars"].to_numpy()
    most = np.inf if options.max_vars is None else options.max_vars
    keep = (sizes >= (options.min_vars or 0)) & (sizes <= most)
    if not keep.any():
        raise no_such_size(np.unique(sizes).tolist())
    is_stored = options.dimacs is None and options.fresh_seed is None
    if is_stored and sizes.max() < (options.max_vars or 0):
        logger.warning(
            "These formulas have at most %d variables. fresh_seed makes larger ones.", sizes.max()
        )
    return table.filter(keep)


def _with_program_examples(table: pa.Table) -> pa.Table:
    keep = [bool(examples) for examples in table["program_examples"].to_pylist()]
    if not any(keep):
        raise InputError("Too few usable seeds are left to test a program on. Use another problem.")
    return table.filter(keep)


def select(task: Task, options: Options) -> Selection:
    _check(task, options)
    source = open_source(options.dataset, options.dataset_revision)
    subset = options.subset or SUBSETS[task.family][0]
    table = _of_sizes(_rows(subset, options, source), options)
    if isinstance(task.form, ProgramForm):
        table = _with_program_examples(table)
    return Selection(task, options, "dimacs" if options.dimacs else subset, table, source)
