"""Measuring whole processes."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

BIN = Path(sys.executable).parent


def measure(*arguments, cwd=None, env=None):
    """The CPU seconds and peak megabytes of a command, which must succeed."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            list(map(str, arguments)),
            cwd=cwd,
            env=os.environ | (env or {}),
            stdout=output,
            stderr=output,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            sys.exit(output.read().decode())
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def compare(label, ours, theirs, repeats=5):
    """Run the two by turns, and print each one's least CPU time."""
    runs = [(ours()[0], theirs()[0]) for _ in range(repeats)]
    one, other = map(min, zip(*runs, strict=True))
    print(f"{label}: {one:.2f} against {other:.2f} CPU s, ratio {one / other:.3f}")
