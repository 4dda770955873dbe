"""Progress bars, on standard error."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

T = TypeVar("T")


def track(values: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    with Progress(
        console=Console(stderr=True), redirect_stdout=False, redirect_stderr=False
    ) as progress:
        yield from progress.track(values, total=total, description=label)
