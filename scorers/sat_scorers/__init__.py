"""What is true: formulas, MiniSAT, the stack machine, and the verdict on a reply."""

from sat_scorers import stack
from sat_scorers.errors import InputError

__all__ = ["InputError", "stack"]
