"""What is asked: the problems, their prompts, and the catalogue of tasks."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import datasets

__all__ = ["load"]


def load(
    subset: str,
    split: str = "test",
    *,
    dataset: str | Path | None = None,
    dataset_revision: str | None = None,
) -> "datasets.Dataset":
    """One split of a subset: the bundled one, or that of a folder or Hub repo in `dataset`."""
    # Inspect imports this package for every eval, also for other people's, so it starts empty.
    from sat_dataset.store.source import open_source
    from sat_dataset.store.tables import as_dataset

    return as_dataset(open_source(dataset, dataset_revision).read(subset, split))
