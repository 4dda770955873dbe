"""Trying every short expression on some examples."""

from functools import cache

import numpy as np

from sat_dataset.sequences.expressions.arrays import LEAVES, Array, apply, steps
from sat_dataset.sequences.expressions.table import Search, Table, joins
from sat_scorers.sequences.expression import Expression

ENUMERATED = 4
"""The size up to which every expression is tried. There are ten million, and a billion at 5."""

_SIEVES = 4


@cache
def distinct(most: int) -> tuple[Table, list[range]]:
    """The expressions of up to `most` operators that act differently, and each size's rows."""
    if most == 0:
        return Table(), [range(len(LEAVES))]
    table, sizes = distinct(most - 1)
    halves = [(sizes[most - 1 - small], sizes[small]) for small in range((most + 1) // 2)]
    table, rows = table.plus([join for pair in halves for join in joins(*pair)])
    return table, [*sizes, rows]


def candidates(examples: Array) -> Table:
    """Every expression below the largest size, and those of that size that pass a few steps."""
    table, sizes = distinct(ENUMERATED - 1)
    leaves, terms = steps(examples)
    # Few expressions give a large term by chance.
    first, *more = telling = np.argsort(-np.abs(terms), kind="stable")[:_SIEVES]
    values, *more_values = table.values(np.arange(len(table)), leaves[:, telling]).T.copy()
    # At the first step, each pair of values is tried once, however many rows have them.
    kinds = [np.unique(values[rows.start : rows.stop], return_inverse=True) for rows in sizes]
    largest = []
    for small in range(ENUMERATED):
        (xs, x_kind), (ys, y_kind) = kinds[-1 - small], kinds[small]
        for operator in "+-*/%" if 2 * small < ENUMERATED else "-/%":
            gives = apply(operator, xs[:, None], ys[None, :]) == terms[first]
            x, y = gives.any(axis=1)[x_kind].nonzero()[0], gives.any(axis=0)[y_kind].nonzero()[0]
            i, j = gives[x_kind[x]][:, y_kind[y]].nonzero()
            left, right = sizes[-1 - small].start + x[i], sizes[small].start + y[j]
            for step, term in zip(more_values, terms[more], strict=True):
                kept = apply(operator, step[left], step[right]) == term
                left, right = left[kept], right[kept]
            largest.append((operator, left, right))
    return table.plus(largest, distinct=False)[0]


def shortest_fit(examples: Array, most: int = ENUMERATED) -> Expression | None:
    """An expression that makes the examples, if there is one of up to `most` operators."""
    table = distinct(most)[0] if most < ENUMERATED else candidates(examples)
    leaves, terms = steps(examples)
    rows = Search(table, leaves).fitting(terms)
    return table.expression(rows[0]) if len(rows) else None
