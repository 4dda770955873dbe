"""What is asked: the problems, their prompts, and the catalogue of tasks."""

from sat_dataset.interface import compute_score, generate, grade, prompt, reward
from sat_dataset.store.source import load

__all__ = ["compute_score", "generate", "grade", "load", "prompt", "reward"]
