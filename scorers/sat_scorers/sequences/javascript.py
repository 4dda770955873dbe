"""Running a model's JavaScript, each call in a fresh process with limits."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

CPU_SECONDS = 2
MEMORY_MB = 128
OUTPUT_CHARACTERS = 16_000
CODE_CHARACTERS = 100_000

# Some Pythons need the variables that start so to find their libraries. The worker gets no others.
_LOADER_VARIABLES = ("LD_", "DYLD_", "LIBPATH", "SYSTEMROOT")
_FROM_OUTSIDE = ("SIGINT", "SIGTERM", "SIGHUP", "SIGKILL")


@dataclass(frozen=True)
class Result:
    """The returned value as JSON if `ok`, else the error; and what the code logged."""

    ok: bool
    text: str
    logged: str = ""


def run_javascript(body: str) -> Result:
    """Run `body` as the body of an async function. The call blocks until its process has ended."""
    if len(body) > CODE_CHARACTERS:
        return Result(False, f"Error: the code is longer than {CODE_CHARACTERS:,} characters.")
    engine = find_spec("quickjs")
    if engine is None or engine.origin is None:
        raise RuntimeError("JavaScript needs quickjs-ng: pip install quickjs-ng")
    request = {
        "path": str(Path(engine.origin).parent.parent),
        "body": body,
        "seconds": CPU_SECONDS,
        "megabytes": MEMORY_MB,
        "characters": OUTPUT_CHARACTERS,
    }
    # No wall clock: the code cannot wait for anything, and a pause or a busy host is not its fault.
    done = subprocess.run(
        [sys.executable, "-I", "-S", str(Path(__file__).with_name("javascript_worker.py"))],
        input=json.dumps(request).encode(),
        capture_output=True,
        env={name: text for name, text in os.environ.items() if name.startswith(_LOADER_VARIABLES)},
    )
    started, _, answer = done.stdout.partition(b"\n")
    if started.strip() != b"started":
        # Not the model's fault, so it must not be graded as such.
        raise RuntimeError(f"The JavaScript engine did not start: {done.stderr[-500:]!r}")
    if any(-done.returncode == getattr(signal, name, None) for name in _FROM_OUTSIDE):
        raise RuntimeError(f"Signal {-done.returncode} ended the JavaScript engine from outside.")
    if done.returncode != 0:
        limits = f"{CPU_SECONDS} CPU seconds or {MEMORY_MB} MB"
        return Result(False, f"Error: stopped at the time or memory limit ({limits}).")
    return Result(**json.loads(answer))
