"""The generator's evaluator: whole arrays of integers at a time.

Grading has another, `sat_scorers.sequences.expression`, and `verify` holds the two together.
"""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from sat_scorers.sequences.expression import (
    LEAST_DISTINCT,
    PRODUCT_BOUND,
    SEEDS,
    TERM_BOUND,
    Expression,
    Operation,
)
from sat_scorers.sequences.terms import LENGTH

Array = NDArray[np.int64]
Mask = NDArray[np.bool_]

LEAVES: tuple[Expression, ...] = ("a", "b", 1, 2, 3, 4, 5)
FAILED = 2**31
"""The value of whatever divides by zero or grows this large. Its square fits in 64 bits."""

_SEEDS = np.array(SEEDS, dtype=np.int64)


def _raw(operator: str, x: Array, y: Array) -> Array:
    if operator == "+":
        return x + y
    if operator == "-":
        return x - y
    if operator == "*":
        return x * y
    remainder = np.fmod(x, y)
    return remainder if operator == "%" else (x - remainder) // y


def apply(operator: str, x: Array, y: Array) -> Array:
    """One operation, on values that may be `FAILED`."""
    failed = np.maximum(x, y) == FAILED
    if operator in "/%":
        zero = y == 0
        values = _raw(operator, x, y + zero)
        failed |= zero
    else:
        values = _raw(operator, x, y)
        failed |= np.abs(values) >= FAILED
    np.putmask(values, failed, FAILED)
    return values


def sequences(rule: Expression) -> Array:
    """The rule's usable sequences, one a row, in the order of their seeds."""
    terms = np.empty((LENGTH, len(SEEDS)), dtype=np.int64)
    terms[:2] = _SEEDS.T
    usable = np.ones(len(SEEDS), dtype=np.int64)

    def value(node: Expression, a: Array, b: Array) -> Array:
        """Zero in place of what is too large, so that nothing overflows."""
        nonlocal usable
        if not isinstance(node, Operation):
            return a if node == "a" else b if node == "b" else np.asarray(node)
        x, y = value(node.left, a, b), value(node.right, a, b)
        values = _raw(node.operator, x, y)
        if node.operator == "*":
            usable *= np.abs(values) < PRODUCT_BOUND
            values = values * usable
        elif node.operator in "/%" and not (y.ndim == 0 and y):
            usable *= y != 0
        return values

    with np.errstate(divide="ignore"):
        for place in range(2, LENGTH):
            term = value(rule, terms[place - 2], terms[place - 1])
            usable *= np.abs(term) < TERM_BOUND
            terms[place] = term * usable
    distinct = 1 + np.count_nonzero(np.diff(np.sort(terms[2:], axis=0), axis=0), axis=0)
    return terms.T.compress(usable * (distinct >= LEAST_DISTINCT), axis=0)


def steps(made: Array) -> tuple[Array, Array]:
    """The value of each of `LEAVES` at every step of these sequences, and the term that follows."""
    a, b, following = made[:, :-2].ravel(), made[:, 1:-1].ravel(), made[:, 2:].ravel()
    return np.stack([a, b, *(np.full_like(a, leaf) for leaf in LEAVES[2:])]), following


def values_of(rule: Expression, leaves: Array) -> dict[Expression, Array]:
    """The value of each part of the rule at these steps."""
    values = dict(zip(LEAVES, leaves, strict=True))
    for node, _ in reversed(list(places(rule))):
        if isinstance(node, Operation):
            values[node] = apply(node.operator, values[node.left], values[node.right])
    return values


Path = tuple[tuple[Operation, bool], ...]
"""The operations above a node, nearest first, each with whether the node is on its left."""


def places(node: Expression, path: Path = ()) -> Iterator[tuple[Expression, Path]]:
    """Every node, before its operands."""
    yield node, path
    if isinstance(node, Operation):
        yield from places(node.left, ((node, True), *path))
        yield from places(node.right, ((node, False), *path))


def put(node: Expression, path: Path) -> Expression:
    """The rule that has this node at the end of the path."""
    for above, on_left in path:
        node = above._replace(left=node) if on_left else above._replace(right=node)
    return node


def carry(new: Array, path: Path, values: Mapping[Expression, Array], at: slice) -> Array:
    """The rule's values at some steps, if the node at the end of the path had the `new` ones."""
    for (operator, left, right), on_left in path:
        x, y = (new, values[right][at]) if on_left else (values[left][at], new)
        new = apply(operator, x, y)
    return new
