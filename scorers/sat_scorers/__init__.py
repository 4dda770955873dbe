"""What is true: formulas, MiniSAT, the stack machine, and the verdict on a reply."""

from sat_scorers import stack
from sat_scorers.errors import InputError
from sat_scorers.verdict import Verdict

__all__ = ["InputError", "Verdict", "stack"]
