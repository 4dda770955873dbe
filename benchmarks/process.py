"""Measuring CPU time, on Linux."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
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


def together(*jobs):
    """The results of jobs that share one processor at the same time.

    On a shared machine its speed drifts by a fifth from minute to minute, which runs by turns
    would take for a difference.
    """
    processor = (0, {min(os.sched_getaffinity(0))})
    with ThreadPoolExecutor(len(jobs), "job", os.sched_setaffinity, processor) as pool:
        return list(pool.map(lambda job: job(), jobs))


def compare(label, ours, theirs, repeats=3):
    """Print the CPU times of the middle one of some runs, and the range of their ratios."""
    runs = [[seconds for seconds, _ in together(ours, theirs)] for _ in range(repeats)]
    ratios, times = zip(*sorted((one / other, (one, other)) for one, other in runs), strict=True)
    one, other = times[repeats // 2]
    print(
        f"{label}: {one:.2f} against {other:.2f} CPU s, "
        f"ratio {one / other:.3f} ({ratios[0]:.3f} to {ratios[-1]:.3f})"
    )
