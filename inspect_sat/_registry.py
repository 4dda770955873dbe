"""Inspect's entry point. Every eval loads it, so these modules import the rest only when used."""

from inspect_sat import tasks
from inspect_sat.adapter import providers, scoring

__all__ = ["providers", "scoring", "tasks"]
