"""Inspect's entry point. Every eval loads it, so these modules import the rest only when used."""

from inspect_sat import providers, scoring, tasks

__all__ = ["providers", "scoring", "tasks"]
