"""Checking a dataset folder: every hash, and every label by other means than made it."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from sat_dataset.catalogue import SUBSETS
from sat_dataset.progress import track
from sat_dataset.row import Row
from sat_dataset.sat import check as formulas
from sat_dataset.sat import counting
from sat_dataset.sequences import check as sequences
from sat_dataset.store.folder import MANIFEST, Source, on_disk
from sat_dataset.store.tables import content_hash
from sat_scorers.errors import InputError

logger = logging.getLogger(__name__)

_SHOWN = 20


def _rows(table: pa.Table) -> Iterator[Row]:
    for batch in table.to_batches(1_000):
        yield from batch.to_pylist()


def _row_faults(subset: str, split: str, table: pa.Table) -> Iterator[tuple[str, str]]:
    check_row = formulas.check_row if subset in SUBSETS["sat"] else sequences.check_row
    for row in track(_rows(table), f"{subset}/{split}", len(table)):
        try:
            yield from ((row["id"], fault) for fault in check_row(row))
        except (TypeError, LookupError, ValueError, ArithmeticError) as error:
            yield row["id"], f"it is malformed ({error})"
    ids = Counter(table["id"].to_pylist())
    yield from ((name, "the id is repeated") for name, count in ids.items() if count > 1)


def _group_faults(source: Source, subset: str, table: pa.Table) -> Iterator[tuple[str, str]]:
    """The faults that only show across rows."""
    if subset == "twins":
        yield from formulas.check_pairs(table.to_pylist())
    elif subset == "quartets":
        yield from sequences.check_quartets(table.to_pylist())
    elif subset == "paper" and "full" in source.manifest()[subset].splits:
        columns = ["id", "n_vars", "n_clauses", "satisfiable", "region"]
        full = source.read_unchecked(subset, "full").select(columns)
        yield from formulas.check_regions(full.to_pylist(), table.select(columns).to_pylist())


def _faults(source: Source) -> Iterator[str]:
    for subset, entry in source.manifest().items():
        if subset == "twins" and not counting.can_count():
            logger.warning(
                "Model counts past 20 variables need pyganak, and are not checked. %s.",
                counting.INSTALL,
            )
        for split, listed in entry.splits.items():
            table = source.read_unchecked(subset, split)
            faults = list(_row_faults(subset, split, table)) or _group_faults(source, subset, table)
            yield from (f"{subset}/{split}, row {name}: {fault}" for name, fault in faults)
            if (content_hash(table), len(table)) != (listed.sha256, listed.rows):
                yield f"{listed.file}: the rows do not match the hash and count in {MANIFEST}"


def verify(folder: Path) -> None:
    """Raise an `InputError` that names the rows at fault, if there are any."""
    source = on_disk(folder)
    if faults := list(_faults(source)):
        more = [f"... and {len(faults) - _SHOWN} more"] if len(faults) > _SHOWN else []
        lines = [f"{source.name} is not sound. Build it again.", *faults[:_SHOWN], *more]
        raise InputError("\n".join(lines))
