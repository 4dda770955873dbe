"""Running a model's JavaScript, each call in a fresh process with limits."""

import json
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

CPU_SECONDS = 2
WALL_SECONDS = 30
MEMORY_MB = 128
OUTPUT_CHARACTERS = 16_000
CODE_CHARACTERS = 100_000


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
    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", str(Path(__file__).with_name("javascript_worker.py"))],
            input=json.dumps(request).encode(),
            capture_output=True,
            env={},
            timeout=WALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return Result(False, f"Error: stopped at the time limit of {WALL_SECONDS} seconds.")
    started, _, answer = done.stdout.partition(b"\n")
    if started.strip() != b"started":
        # Not the model's fault, so it must not be graded as such.
        raise RuntimeError(f"The JavaScript engine did not start: {done.stderr[-500:]!r}")
    if done.returncode != 0:
        limits = f"{CPU_SECONDS} CPU seconds or {MEMORY_MB} MB"
        return Result(False, f"Error: stopped at the time or memory limit ({limits}).")
    return Result(**json.loads(answer))
