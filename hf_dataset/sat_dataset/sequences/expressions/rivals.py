"""Other rules that make the same examples: the rule with one part rewritten, and short ones."""

from functools import cache

import numpy as np

from sat_dataset.sequences.expressions.arrays import (
    LEAVES,
    Array,
    Mask,
    apply,
    carry,
    places,
    put,
    steps,
    values_of,
)
from sat_dataset.sequences.expressions.enumeration import ENUMERATED, candidates
from sat_dataset.sequences.expressions.table import Search, Table, join, joins
from sat_scorers.sequences.expression import Expression, Operation, size

_LEAVES = range(len(LEAVES))
_PARTS = 6


@cache
def _rewrites() -> tuple[Table, Array]:
    """Short expressions, and a hole alone or joined to one; each row's operators and holes."""
    holes = range(len(LEAVES), len(LEAVES) + _PARTS)
    table, one = Table(_PARTS).plus(joins(_LEAVES, _LEAVES))
    table, _ = table.plus(joins(one, _LEAVES) + joins(holes, range(len(table))))
    unit = np.eye(1 + _PARTS, dtype=np.int64)
    counts = np.vstack([0 * unit[[0] * len(LEAVES)], unit[1:]])
    for _, left, right in table.blocks:
        counts = np.vstack([counts, unit[0] + counts[left] + counts[right]])
    return table, counts


def shorter(rule: Expression, examples: Array) -> Expression | None:
    """The rule with one part written more briefly, if such a one makes the examples too."""
    table, counts = _rewrites()
    leaves, terms = steps(examples)
    values = values_of(rule, leaves)
    for node, path in places(rule):
        if size(node) < 2:
            continue
        below = [part for part, _ in sorted(places(node), key=lambda place: len(place[1]))[1:]]
        # The node itself fills spare holes: a row that holds it is never shorter.
        parts = [*filter(size, below), *[node] * _PARTS][:_PARTS]
        sizes = counts @ [1, *map(size, parts)]
        search = Search(table, np.vstack([leaves, *(values[part] for part in parts)]), path, values)
        if len(rows := search.fitting(terms, (sizes < size(node)).nonzero()[0])):
            return put(table.expression(rows[sizes[rows].argmin()], parts), path)
    return None


@cache
def _edits(operator: str | None) -> Table:
    """What one or two edits make of an operation on two holes, or of a leaf in the first."""
    x, y = [len(LEAVES)], [len(LEAVES) + 1]
    table, one = Table(2).plus(joins(_LEAVES, _LEAVES))
    table, on_x = table.plus(joins(x, _LEAVES))
    if operator is None:
        return table.plus(joins(x, one) + joins(on_x, _LEAVES))[0]
    table, on_y = table.plus(joins(y, _LEAVES))
    table, same = table.plus([join(operator, x, y)])
    inside = [join(operator, on_x, y), join(operator, x, on_y)]
    table, once = table.plus(inside + joins(x, y) + joins(same, _LEAVES))
    twice = joins(once, _LEAVES) + joins(same, one) + joins(on_x, y) + joins(x, on_y)
    return table.plus([*twice, join(operator, on_x, on_y)])[0]


def _cases(x: Array, y: Array, leaves: Array) -> Mask:
    """A row for each way in which signs bear on dividing x by y: the steps at which they do.

    The signs of x and y decide the rounding. So a rival that adds a multiple of y to x, and makes
    up for it elsewhere, differs only where that changes the sign of x, which may be rare.
    """
    moved = np.vstack([x + factor * leaves for factor in (y, -y, 5, -5)])
    signs = [(np.sign(x) == i) & (np.sign(y) == j) for i in (-1, 1) for j in (-1, 1)]
    return np.vstack([*signs, np.sign(moved) != np.sign(x)])


def _rounded_away(operator: str, x: Array, y: Array) -> Array:
    """The quotient or the remainder, if division rounded away from zero."""
    quotient = apply("/", x, y) + np.sign(x) * np.sign(y) * (x % y != 0)
    return np.asarray(quotient if operator == "/" else x - y * quotient)


def doubts(rule: Expression, made: Array, shown: int) -> Mask:
    """A row for each doubt that the first `shown` sequences leave: which of the rest settle it.

    A doubt is a rival that makes those sequences, or a case of `/` or `%` whose rounding shows in
    none of their terms.
    """
    leaves, terms = steps(made)
    values, length = values_of(rule, leaves), len(terms) // len(made)
    seen, settling = shown * length, []
    searches = [Search(candidates(made[:shown]), leaves)] if size(rule) <= ENUMERATED + 1 else []
    for node, path in places(rule):
        operator, *operands = node if isinstance(node, Operation) else (None, node, node)
        x, y = (values[operand] for operand in operands)
        searches.append(Search(_edits(operator), np.vstack([leaves, x, y]), path, values))
        if operator in ("/", "%"):
            away = carry(_rounded_away(operator, x, y), path, values, slice(None))
            cases = _cases(x, y, leaves) & (away != terms)
            settling.append(cases[~cases[:, :seen].any(axis=1), seen:])
    for search in searches:
        rivals = search.fitting(terms[:seen])
        settling.append(search.predict(rivals, slice(seen, None)) != terms[seen:])
    return np.asarray(np.vstack(settling).reshape(-1, len(made) - shown, length).any(axis=2))
