"""The DIMACS CNF format, as people really save it."""

import logging
import re
from collections.abc import Iterable

from sat_scorers.errors import InputError
from sat_scorers.sat.formula import MAX_CLAUSES, MAX_LITERALS, MAX_VARS, highest_variable

logger = logging.getLogger(__name__)

_HEADER = re.compile(r"p\s+cnf\s+([0-9]{1,12})\s+([0-9]{1,12})(?:\s.*)?", re.I)
_LITERAL = re.compile(r"[-+]?[0-9]{1,12}")


def parse_dimacs(lines: Iterable[str], name: str) -> tuple[list[list[int]], int]:
    """The clauses and the number of variables. The body counts, not the header."""
    header: tuple[int, int] | None = None
    clauses: list[list[int]] = []
    clause: list[int] = []
    literals = 0
    stray_zero = None
    for number, raw in enumerate(lines, 1):
        where = f"{name}, line {number}"
        line = raw.replace("−", "-").strip().strip("\ufeff\x1a\x00").strip()
        if line.startswith("%"):
            break
        if not line or line[0] in "cC#":
            continue
        if line[0] in "pP":
            if header or clauses or clause:
                raise InputError(
                    f"{where}: a header after the start. Give each formula its own file."
                )
            if not (match := _HEADER.fullmatch(line)):
                raise InputError(f"{where}: the header must read 'p cnf VARIABLES CLAUSES'.")
            header = int(match[1]), int(match[2])
            continue
        for token in (match[0] for match in re.finditer(r"\S+", line)):
            if token in ("c", "C") or token[0] == "#":
                break
            if not _LITERAL.fullmatch(token):
                raise InputError(f"{where}: {token[:20]!r} is not a literal. Expected DIMACS CNF.")
            if stray_zero:
                raise _empty_clause(stray_zero)
            if literal := int(token):
                clause.append(literal)
                literals += 1
            elif clause:
                clauses.append(clause)
                clause = []
            else:
                stray_zero = where
            if (
                abs(literal) > MAX_VARS
                or literals > MAX_LITERALS
                or len(clauses) + bool(clause) > MAX_CLAUSES
            ):
                raise InputError(
                    f"{where}: past the limit of {MAX_VARS:,} variables, {MAX_CLAUSES:,} clauses "
                    f"or {MAX_LITERALS:,} literals. Use a smaller formula."
                )
    clauses += [clause] if clause else []
    # A last lone 0 is SATLIB's trailer without its %, unless the header counts it as a clause.
    if stray_zero and not (header and header[1] == len(clauses)):
        raise _empty_clause(stray_zero)
    if not clauses:
        raise InputError(f"{name} has no clauses. Expected DIMACS CNF.")
    found = highest_variable(clauses), len(clauses)
    if header and header != found:
        message = "%s: the header says %d variables and %d clauses, but the body has %d and %d."
        logger.warning(message, name, *header, *found)
    return clauses, header[0] if header and found[0] < header[0] <= MAX_VARS else found[0]


def _empty_clause(where: str) -> InputError:
    return InputError(f"{where}: an empty clause cannot be posed. Remove the extra 0.")
