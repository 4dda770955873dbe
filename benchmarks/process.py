"""Measuring CPU time, on Linux."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BIN = Path(sys.executable).parent

# A child's peak memory starts from its parent's, so a small process starts the command.
_LAUNCHER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
sys.exit(status)
"""


def measure(*arguments, cwd=None, env=None):
    """The CPU seconds and peak megabytes of a command, which must succeed."""
    command = [sys.executable, "-c", _LAUNCHER, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return tuple(map(float, done.stdout.split()))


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
