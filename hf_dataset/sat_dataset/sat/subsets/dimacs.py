"""The user's own formulas, which the option `dimacs` names."""

from dataclasses import replace

from sat_dataset.sat.subsets.paper import PAPER
from sat_dataset.sat.user_formulas import read_formulas

DIMACS = replace(
    PAPER,
    name="dimacs",
    made_by="dimacs",
    make=lambda options: read_formulas(options["dimacs"]),
    build=None,
)
