"""The DIMACS CNF format, as people really save it."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from sat_scorers.errors import InputError
from sat_scorers.sat.formula import MAX_CLAUSES, MAX_LITERALS, MAX_VARS, highest_variable

logger = logging.getLogger(__name__)

MAX_LINES = 1_000_000

_HEADER = re.compile(r"p\s+cnf\s+([0-9]{1,12})\s+([0-9]{1,12})(?:\s.*)?", re.I)
_LITERAL = re.compile(r"[-+]?[0-9]{1,12}")
_COMMENT = re.compile(r"^[cC]|\s[cC](?!\S)|[#%]|//")
# Minus signs from a word processor, byte-order marks in joined files, and DOS's end of file.
_TYPED = str.maketrans("−–", "--", "\ufeff\u200b\x1a\x00")
_EMPTY_CLAUSE = "an empty clause cannot be posed. Remove the extra 0."


@dataclass
class _Parser:
    """Takes one line after another. Its errors do not say where they are."""

    header: tuple[int, int] | None = None
    clauses: list[list[int]] = field(default_factory=list)
    open_clause: list[int] = field(default_factory=list)
    literals: int = 0
    lines_of_literals: int = 0
    has_trailer: bool = False
    lone_zero_line: int | None = None

    def read_line(self, line: str, number: int) -> None:
        line = line.translate(_TYPED).strip()
        self.has_trailer |= line == "%" and self.literals > 0
        line = _COMMENT.split(line, maxsplit=1)[0].strip()
        if line.startswith(("p", "P")):
            self._read_header(line)
        elif line:
            self.lines_of_literals += 1
            for token in re.finditer(r"\S+", line):
                self._read_literal(token[0], number)

    def _read_header(self, line: str) -> None:
        if self.header or self.literals:
            raise InputError("a header after the start. Give each formula its own file.")
        if not (match := _HEADER.fullmatch(line)):
            raise InputError("the header must read 'p cnf VARIABLES CLAUSES'.")
        self.header = int(match[1]), int(match[2])

    def _read_literal(self, token: str, number: int) -> None:
        if not _LITERAL.fullmatch(token):
            raise InputError(f"{token[:20]!r} is not a literal. Expected DIMACS CNF.")
        if self.lone_zero_line:
            raise _AfterLoneZero
        if literal := int(token):
            self.open_clause.append(literal)
            self.literals += 1
        elif self.open_clause:
            self.clauses.append(self.open_clause)
            self.open_clause = []
        else:
            self.lone_zero_line = number
        clauses = len(self.clauses) + bool(self.open_clause)
        if abs(literal) > MAX_VARS or self.literals > MAX_LITERALS or clauses > MAX_CLAUSES:
            raise InputError(
                f"past the limit of {MAX_VARS:,} variables, {MAX_CLAUSES:,} clauses "
                f"or {MAX_LITERALS:,} literals. Use a smaller formula."
            )


class _AfterLoneZero(Exception):
    """A 0 that closed no clause turns out not to be the end of the file."""


def _parse_lines(lines: Iterable[str], name: str) -> _Parser:
    parser = _Parser()
    for number, line in enumerate(lines, 1):
        try:
            if number > MAX_LINES:
                raise InputError(f"past the limit of {MAX_LINES:,} lines. Remove the comments.")
            if not line.isspace():
                parser.read_line(line, number)
        except _AfterLoneZero:
            raise InputError(f"{name}, line {parser.lone_zero_line}: {_EMPTY_CLAUSE}") from None
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
    return parser


def parse_dimacs(lines: Iterable[str], name: str) -> tuple[list[list[int]], int]:
    """The clauses and the number of variables. The body counts, not the header."""
    parser = _parse_lines(lines, name)
    header = parser.header
    clauses = [*parser.clauses, parser.open_clause] if parser.open_clause else parser.clauses
    counts_agree = header is not None and header[1] == len(clauses)
    # A last lone 0 belongs to SATLIB's trailer, which may have lost its %.
    if parser.lone_zero_line and not (parser.has_trailer or counts_agree):
        raise InputError(f"{name}, line {parser.lone_zero_line}: {_EMPTY_CLAUSE}")
    if not clauses:
        raise InputError(f"{name} has no clauses. Expected DIMACS CNF.")
    if not parser.clauses and parser.lines_of_literals > 1 and not counts_agree:
        raise InputError(f"{name}: no line ends in 0, so all would be one clause. End each with 0.")
    found = highest_variable(clauses), len(clauses)
    if header and header != found:
        message = "%s: the header says %d variables and %d clauses, but the body has %d and %d."
        logger.warning(message, name, *header, *found)
    return clauses, header[0] if header and found[0] < header[0] <= MAX_VARS else found[0]
