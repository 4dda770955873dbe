"""Finding every distinct behaviour of the programs up to a length."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sat_dataset.progress import track
from sat_dataset.sequences.analysis import is_interesting
from sat_dataset.sequences.symbolic import (
    CONSTANT,
    DEPTHS,
    IF,
    TERM,
    Formulas,
    Numbered,
    program_at,
)
from sat_scorers.sequences.terms import LARGEST, LEAST_DISTINCT, LENGTH, SEEDS
from sat_scorers.stack import ADD, DIV, MUL, SUB, Program

LONGEST = 6
LEAST_SEQUENCES = 3
LEAST_TERMS = 60
MISSING = 999
"""Stands for each term from the first that failed, and for all of an unusable sequence."""

Table = NDArray[np.int16]
"""Terms by seed and position."""


@dataclass(frozen=True)
class Behaviour:
    """Usable sequences, their shortest program, and their first that the post's filters keep."""

    sequences: Table
    shortest: Program
    kept: Program | None


def _evaluate(formulas: Formulas, formula: int, terms: NDArray[np.float64]) -> tuple[Any, Any]:
    """Numerators and denominators, as floats.

    They are exact up to seven factors of 144. Up to `LONGEST` words, more take five words, and
    the one word left cannot bring the rounding into a whole number within range.
    """
    kind, *parts = formulas.nodes[formula]
    if kind == TERM:
        return terms[..., parts[0]], 1.0
    if kind == CONSTANT:
        return float(Fraction(parts[0]).numerator), float(Fraction(parts[0]).denominator)
    (a, b), (c, d), *other = (_evaluate(formulas, part, terms) for part in parts)
    if kind == IF:
        return np.where(a * b > 0, c, other[0][0]), np.where(a * b > 0, d, other[0][1])
    if kind in (ADD, SUB):
        return (a * d + c * b if kind == ADD else a * d - c * b), b * d
    if kind == MUL:
        return a * c, b * d
    by_zero = c == 0
    c = np.where(by_zero, 1.0, c)
    if kind == DIV:
        return np.where(by_zero, 0.0, a * d), b * c
    return np.where(by_zero, 0.0, np.fmod(a * d, c * b)), b * d


def _next_terms(formulas: Formulas, formula: int, tables: Table) -> Table:
    numerator, denominator = _evaluate(formulas, formula, tables.astype(np.float64))
    value = np.divide(numerator, denominator)
    fine = (value == np.rint(value)) & (np.abs(value) <= LARGEST) & (tables[..., -1] != MISSING)
    return np.where(fine, value, MISSING).astype(np.int16)


def _grow(
    formulas: Formulas, tables: Table, table_of: NDArray[np.int32], formula_of: NDArray[np.int32]
) -> tuple[Table, NDArray[np.int32]]:
    """Add a term to each program's table. Programs whose tables agree share one."""
    pairs, pair_of = np.unique(formula_of.astype(np.int64) << 32 | table_of, return_inverse=True)
    numbers = Numbered()
    grown: list[int] = []
    for group in np.split(pairs, np.flatnonzero(np.diff(pairs >> 32)) + 1):
        olds = group & 0xFFFFFFFF
        terms = _next_terms(formulas, int(group[0] >> 32), tables[olds])
        grown += [
            numbers[old, row.tobytes()] for old, row in zip(olds.tolist(), terms, strict=True)
        ]
    terms = np.frombuffer(b"".join(row for _, row in numbers), np.int16).reshape(
        len(numbers), -1, 1
    )
    longer = np.concatenate([tables[[old for old, _ in numbers]], terms], axis=2)
    return longer, np.array(grown, np.int32)[pair_of]


def only_usable(tables: Table) -> Table:
    """The tables with every sequence that is not usable blanked out."""
    distinct = 1 + np.count_nonzero(np.diff(np.sort(tables[..., 2:]), axis=-1), axis=-1)
    usable = (tables[..., -1] != MISSING) & (distinct >= LEAST_DISTINCT)
    return np.where(usable[..., None], tables, np.int16(MISSING))


def is_rich(table: Table) -> bool:
    """The post's filter on what a program makes: enough usable sequences and different terms."""
    if np.count_nonzero(only_usable(table)[:, 0] != MISSING) < LEAST_SEQUENCES:
        return False
    terms = table[:, 2:]
    return len(np.unique(terms[terms != MISSING])) >= LEAST_TERMS


def scan(longest: int) -> Iterator[Behaviour]:
    """Each behaviour that has a usable sequence, in the order of the shortest programs."""
    formulas = Formulas(longest)
    tables = np.array([SEEDS], np.int16)
    table_of = np.zeros(1, np.int32)
    for depth in track(DEPTHS, f"Programs up to {longest} words"):
        tables, table_of = _grow(formulas, tables, table_of, formulas.of_all_programs(depth))
    programs = np.split(np.argsort(table_of, kind="stable"), np.cumsum(np.bincount(table_of))[:-1])
    alike: dict[bytes, list[int]] = defaultdict(list)
    for number in np.argsort([indexes[0] for indexes in programs]):
        alike[only_usable(tables[number]).tobytes()].append(number)
    for key, numbers in alike.items():
        sequences = np.frombuffer(key, np.int16).reshape(-1, LENGTH)
        if (sequences != MISSING).any():
            rich = sorted(i for n in numbers if is_rich(tables[n]) for i in programs[n].tolist())
            kept = next(filter(is_interesting, map(program_at, rich)), None)
            yield Behaviour(sequences, program_at(int(programs[numbers[0]][0])), kept)
