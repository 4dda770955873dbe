"""Formulas: solving them, and reading and grading a reply about one."""
