"""Building `paper`, against a plain loop and at ten times the size: python -m benchmarks.build"""

import sys
import tempfile
from statistics import fmean

from benchmarks.process import BIN, compare, measure
from sat_dataset.sat.subsets.paper import clause_counts

GRID = [(n, m) for n in range(3, 11) for m in clause_counts(n)]
PLAIN = f"""
import random
from pysat.solvers import Minisat22
for n, m in {GRID}:
    for _ in range(300):
        triples = (random.sample(range(1, n + 1), 3) for _ in range(m))
        clauses = [[v * random.choice((1, -1)) for v in triple] for triple in triples]
        with Minisat22(bootstrap_with=clauses) as solver:
            count = sum(1 for _ in solver.enum_models())
"""
SCALED = """
import pathlib, sys
from sat_dataset.build import build
from sat_dataset.sat.subsets import paper
paper.PER_CELL *= int(sys.argv[2])
paper.TEST_PER_CELL *= int(sys.argv[2])
build(pathlib.Path(sys.argv[1]), 1, ["paper"])
"""


def build(folder):
    """The mean of five builds, which share the processor with all of the plain loop's run."""
    command = (BIN / "inspect-sat", "build", "--out", folder, "--subset", "paper")
    return tuple(map(fmean, zip(*(measure(*command) for _ in range(5)), strict=True)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        compare(
            "Building paper", lambda: build(folder), lambda: measure(sys.executable, "-c", PLAIN)
        )
        for times in (1, 10):
            seconds, megabytes = measure(sys.executable, "-c", SCALED, folder, times)
            print(f"{60_000 * times:,} formulas: {seconds:.1f} CPU s, {megabytes:.0f} MB")
