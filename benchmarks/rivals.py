"""A search for rival rules that shares no code with the generator's, so that it can find fault.

An edit changes a leaf or an operator, swaps two operands, drops an operation for one of its
operands, or wraps any node in an operation with a leaf. Every pair of edits is tried, wherever in
the rule the two fall, so a rival may be two operators longer than the rule. Values are floats,
which are exact at these sizes, with NaN for a division by zero.
"""

from functools import cache
from itertools import product

import numpy as np

from sat_scorers.sequences.expression import Operation

LEAVES = ["a", "b", 1, 2, 3, 4, 5]
OPERATORS = "+-*/%"
FORMS = [(name, False) for name in OPERATORS] + [(name, True) for name in "-/%"]


def calculate(name, x, y):
    if name in "+-*":
        return x + y if name == "+" else x - y if name == "-" else x * y
    quotient = np.trunc(x / np.where(y == 0, np.nan, y))
    return quotient if name == "/" else x - y * quotient


def evaluator(a, b):
    """A function from an expression to its values at these steps."""

    @cache
    def value(node):
        if isinstance(node, Operation):
            return calculate(node.operator, value(node.left), value(node.right)) + 0.0
        return a if node == "a" else b if node == "b" else np.full(len(a), float(node))

    return value


def joined(x, y):
    return [Operation(name, *((y, x) if swap else (x, y))) for name, swap in FORMS]


def different(expressions, value):
    """The first expression with each list of values."""
    return list({value(e).tobytes(): e for e in reversed(expressions)}.values())


def pairs(name, x, y, terms, above=lambda values, step: values):
    """The rows i and j for which `x[i] name y[j]`, passed through `above`, gives the terms."""
    (xs, i), (ys, j) = (np.unique(side[:, 0], return_inverse=True) for side in (x, y))
    first = above(calculate(name, xs[:, None], ys[None, :]), 0) == terms[0]
    i, j = first[i][:, j].nonzero()
    for step in range(1, len(terms)):
        if not len(i):
            break
        right = above(calculate(name, x[i, step], y[j, step]), step) == terms[step]
        i, j = i[right], j[right]
    return zip(i.tolist(), j.tolist(), strict=True)


def within_two_edits(rule, value, terms):
    """The edited rules that may give the first steps' terms: all that do, and a few more."""
    one_operator = [e for x, y in product(LEAVES, repeat=2) for e in joined(x, y)]
    one_operator = different(one_operator, value)

    @cache
    def edited(node):
        """The node after at most one edit, the shortest first."""
        found = LEAVES
        if isinstance(node, Operation):
            name, left, right = node
            found = [left, right, Operation(name, right, left)]
            found += [Operation(other, left, right) for other in OPERATORS]
            found += [Operation(name, new, right) for new in edited(left)]
            found += [Operation(name, left, new) for new in edited(right)]
        found = found + [e for leaf in LEAVES for e in joined(node, leaf)]
        return different(sorted(found, key=length), value)

    def matrix(expressions):
        return np.array([value(e)[: len(terms)] for e in expressions])

    def search(node, rebuild, above):
        """The rivals whose edits lie at this node, or one below each of its operands."""
        jobs = [(xs, ys, FORMS) for xs, ys in ((edited(node), LEAVES), ([node], one_operator))]
        alone = LEAVES + edited(node)
        if isinstance(node, Operation):
            name, left, right = node
            forms = [(other, False) for other in OPERATORS] + [(name, True)]
            jobs += [(edited(left), [right], forms), ([left], edited(right), forms)]
            jobs += [(edited(left), edited(right), [(name, False)]), ([left], [right], FORMS)]
            alone += edited(left) + edited(right)
            yield from search(
                left,
                lambda new: rebuild(Operation(name, new, right)),
                lambda new, step: above(calculate(name, new, value(right)[step]), step),
            )
            yield from search(
                right,
                lambda new: rebuild(Operation(name, left, new)),
                lambda new, step: above(calculate(name, value(left)[step], new), step),
            )
        for i, _ in pairs("*", matrix(alone), matrix([1]), terms, above):
            yield rebuild(alone[i])
        for xs, ys, forms in jobs:
            sides = (xs, matrix(xs)), (ys, matrix(ys))
            for other, swap in forms:
                (lefts, x), (rights, y) = sides[::-1] if swap else sides
                for i, j in pairs(other, x, y, terms, above):
                    yield rebuild(Operation(other, lefts[i], rights[j]))

    return search(rule, lambda new: new, lambda new, step: new)


@cache
def length(node):
    return 1 + length(node.left) + length(node.right) if isinstance(node, Operation) else 0


@cache
def short_expressions():
    """Those of 0, 1 and 2 operators, merged only if they agree on a grid of 1,089 points."""
    axis = [*range(-12, 13), -997, -360, -61, -23, 19, 60, 361, 840]
    value = evaluator(*np.array(list(product(axis, repeat=2)), dtype=float).T)
    sizes = [LEAVES]
    for operators in (1, 2):
        new = [e for x, y in product(sizes[-1], LEAVES) for e in joined(x, y)]
        kept = different([e for earlier in sizes for e in earlier] + new, value)
        sizes.append([e for e in kept if length(e) == operators])
    three = [e for x, y in product(sizes[2], LEAVES) for e in joined(x, y)]
    three += [Operation(*parts) for parts in product(OPERATORS, sizes[1], sizes[1])]
    return [*sizes, three]


def up_to_four_operators(a, b, terms):
    """The expressions that give the terms at these few steps."""
    sizes, value = short_expressions(), evaluator(a, b)
    values = [np.array([value(e) for e in size]) for size in sizes[:3]]
    two, leaf = values[2][:, None], values[0][None, :]
    wrapped = [calculate(name, *((leaf, two) if swap else (two, leaf))) for name, swap in FORMS]
    halves = [calculate(name, values[1][:, None], values[1][None, :]) for name in OPERATORS]
    values.append(np.vstack([m.reshape(-1, len(a)) for m in (np.stack(wrapped, 2), *halves)]))
    yield from LEAVES
    for left, right, name in product(range(4), range(4), OPERATORS):
        if left + right < 4 and (left >= right or name in "-/%"):
            for i, j in pairs(name, values[left], values[right], terms):
                yield Operation(name, sizes[left][i], sizes[right][j])


def rivals(rule, examples, hidden):
    """Each rival that makes the examples, and whether it also makes the hidden sequences."""
    steps = np.array([s[i : i + 3] for s in (*examples, *hidden) for i in range(6)], dtype=float)
    shown = 6 * len(examples)
    steps[:shown] = steps[np.random.default_rng(0).permutation(shown)]
    a, b, terms = steps.T.copy()
    value = evaluator(a, b)
    short = up_to_four_operators(a[:10], b[:10], terms[:10])
    for rival in {*short, *within_two_edits(rule, value, terms[:12])}:
        right = value(rival) == terms
        if right[:shown].all():
            yield rival, bool(right.all())
    length.cache_clear()
