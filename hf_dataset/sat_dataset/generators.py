"""Making subsets from a seed: into a dataset folder, or fresh for one eval."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from sat_dataset.options import Options
from sat_dataset.sat import counting
from sat_dataset.sat.subsets import paper, twins
from sat_dataset.sequences.subsets import lineups, quartets
from sat_dataset.store.write import earlier_subsets, write_subsets
from sat_scorers.errors import InputError, check_choice

logger = logging.getLogger(__name__)

BUNDLED_SEED = 240807215
_BUILDERS = {
    "paper": paper.build,
    "twins": twins.build,
    "lineups": lineups.build,
    "quartets": quartets.build,
}


def build(folder: Path, seed: int = BUNDLED_SEED, subsets: Sequence[str] = ()) -> list[str]:
    """Make these subsets, or all, then write them and return their names."""
    for name in subsets:
        check_choice("subset", name, _BUILDERS)
    names = [name for name in _BUILDERS if name in subsets or not subsets]
    if "twins" in names and not counting.can_count():
        if subsets:
            raise InputError(f"Building twins needs pyganak. {counting.INSTALL}.")
        logger.warning("Leaving out twins, which needs pyganak. %s.", counting.INSTALL)
        names.remove("twins")
    earlier_subsets(folder)
    write_subsets(folder, seed, {name: _BUILDERS[name](seed) for name in names})
    return names


def fresh(subset: str, seed: int, options: Options) -> pa.Table:
    if subset == "paper":
        return paper.fresh(seed, options.split, options.min_vars, options.max_vars)
    if subset == "twins":
        return twins.fresh(seed, options.min_vars, options.max_vars)
    if subset == "lineups":
        return lineups.fresh(seed, options.difficulty)
    return quartets.fresh(seed)
