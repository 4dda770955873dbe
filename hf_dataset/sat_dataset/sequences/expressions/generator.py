"""Growing a rule one operator at a time, so that each of its operators matters."""

from collections.abc import Iterator

import numpy as np

from sat_dataset.rng import Rng
from sat_dataset.sequences.expressions import rivals
from sat_dataset.sequences.expressions.arrays import (
    LEAVES,
    carry,
    places,
    put,
    sequences,
    steps,
    values_of,
)
from sat_dataset.sequences.expressions.enumeration import ENUMERATED, shortest_fit
from sat_scorers.sequences.expression import SEQUENCES, Expression, Operation, size

_NEW_OPERATORS = "++--*/%"
_NEW_LEAVES = ("a", "b") * 2 + LEAVES
_PATIENCE = 60
_SAMPLE = 20


def _operands(node: Expression, operators: str) -> Iterator[Expression]:
    """The addends of a sum, or the factors of a product."""
    if isinstance(node, Operation) and node.operator in operators:
        yield from _operands(node.left, operators)
        yield from _operands(node.right, operators)
    else:
        yield node


def _addends(node: Expression) -> Iterator[Expression]:
    """The addends of a sum once its constant factors are multiplied out and dropped."""
    for addend in _operands(node, "+-"):
        factors = [f for f in _operands(addend, "*") if not isinstance(f, int)]
        yield from _addends(factors[0]) if len(factors) == 1 and factors != [addend] else [addend]


def _simplifies(node: Operation) -> bool:
    """Whether school algebra would shorten this operation."""
    if node.left == node.right and node.operator != "*":
        return True
    if node.operator == "%":
        return isinstance(node.left, int) and isinstance(node.right, int)
    if node.operator in "*/":
        return sum(isinstance(factor, int) for factor in _operands(node, "*/")) > 1
    addends = [0 if isinstance(addend, int) else addend for addend in _addends(node)]
    factors = [factor for addend in _operands(node, "+-") for factor in set(_operands(addend, "*"))]
    return len(set(addends)) < len(addends) or len(set(factors)) < len(factors)


def _is_sound(rule: Expression) -> bool:
    """Whether it has enough varied sequences, and needs each operation at a quarter of steps."""
    operations = [(node, path) for node, path in places(rule) if isinstance(node, Operation)]
    if any(_simplifies(node) for node, _ in operations):
        return False
    if size(rule) >= 3 and not any(node.operator in "/%" for node, _ in operations):
        return False
    if len(made := sequences(rule)) < SEQUENCES:
        return False
    leaves, terms = steps(made[:_SAMPLE])
    if len(set(terms.tolist())) < _SAMPLE:
        return False
    values = values_of(rule, leaves)
    for node, path in reversed(operations):
        simpler = np.vstack([leaves, values[node.left], values[node.right]])
        changed = (carry(simpler, path, values, slice(None)) != terms).sum(axis=1)
        if 4 * changed.min() < len(terms):
            return False
    return True


def _longer(rule: Expression, rng: Rng) -> Expression | None:
    """A sound rule with one more operator, unless the search runs out of patience."""
    nodes = list(places(rule))
    for _ in range(_PATIENCE):
        node, path = rng.choice(nodes)
        operands = rng.shuffled([node, rng.choice(_NEW_LEAVES)])
        if _is_sound(longer := put(Operation(rng.choice(_NEW_OPERATORS), *operands), path)):
            return longer
    return None


def make_rule(operators: int, rng: Rng) -> Expression:
    """A rule of this size for which no shorter form is found."""
    rule: Expression | None = None
    while True:
        rule = rng.choice("ab") if rule is None else _longer(rule, rng)
        if rule is None or size(rule) < operators:
            continue
        examples = sequences(rule)[:4]
        shorter = rivals.shorter(rule, examples)
        if shorter is None and operators <= ENUMERATED + 2:
            shorter = shortest_fit(examples, min(operators - 1, ENUMERATED))
        if shorter is None:
            return rule
        rule = shorter


def choose_examples(rule: Expression, rng: Rng) -> list[list[int]]:
    """Four more sequences than the rule has operators, and then those that settle every doubt."""
    made, shown = sequences(rule)[rng.shuffled(range(SEQUENCES))], size(rule) + 4
    chosen, doubts = list(range(shown)), rivals.doubts(rule, made, shown)
    while doubts.any():
        best = int(doubts.sum(axis=0).argmax())
        chosen.append(shown + best)
        doubts = doubts[~doubts[:, best]]
    return rng.shuffled(made[chosen].tolist())
