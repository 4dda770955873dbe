"""Progress, on standard error."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

T = TypeVar("T")

QUIET_SECONDS = 20


def track(values: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """A bar. Without a terminal it shows only at the end, so plain lines come before it."""
    console, said = Console(stderr=True), time.monotonic()
    with Progress(console=console, redirect_stdout=False, redirect_stderr=False) as progress:
        for done, value in enumerate(progress.track(values, total=total, description=label)):
            if not console.is_interactive and time.monotonic() - said >= QUIET_SECONDS:
                console.print(f"{label}: {done:,} of {progress.tasks[0].total:,.0f}")
                said = time.monotonic()
            yield value
