"""`python -m inspect_sat`, for launchers that take a module."""

from inspect_sat.cli import main

main(prog_name="inspect-sat")
