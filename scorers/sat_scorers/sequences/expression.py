"""A rule that makes a term from the two before it, `a` and then `b`, and its sequences."""

import operator
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from sat_scorers.sequences.terms import LENGTH, Seed, Terms


class Operation(NamedTuple):
    operator: str
    left: "Expression"
    right: "Expression"


Expression: TypeAlias = int | str | Operation
"""A number, a variable's name, or an operation."""

SEEDS: list[Seed] = [(1 + i * 247 % 400 // 20, 1 + i * 247 % 20) for i in range(400)]
"""Every pair from 1 to 20, in an order that spreads each prefix over the square."""

SEQUENCES = 128
"""How many of its usable sequences a rule is tested on, the examples among them."""

TERM_BOUND = 1_000
PRODUCT_BOUND = 10_000
LEAST_DISTINCT = 5
ANSWER_BOUND = 10**18


def _divide(x: int, y: int) -> int:
    return x // y if (x < 0) == (y < 0) else -(-x // y)


def _power(x: int, y: int) -> int:
    if abs(x) == 1:
        return x if y % 2 else 1
    if not 0 <= y < 64:
        raise OverflowError
    return int(x**y)


# Only an answer may hold the last two.
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda x, y: x - y * _divide(x, y),
    "^": _power,
    "floor": operator.floordiv,
}
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2, "^": 3, "floor": 4}


def evaluate(expression: Expression, a: int, b: int, bound: int = ANSWER_BOUND) -> int:
    """The next term. Raises `ArithmeticError` on a zero divisor, or a product past `bound`."""
    if not isinstance(expression, Operation):
        return expression if isinstance(expression, int) else a if expression == "a" else b
    name, left, right = expression
    value = _OPERATORS[name](evaluate(left, a, b, bound), evaluate(right, a, b, bound))
    if name in ("*", "^") and abs(value) >= bound:
        raise OverflowError
    return value


def size(expression: Expression) -> int:
    """The number of operators."""
    if isinstance(expression, Operation):
        return 1 + size(expression.left) + size(expression.right)
    return 0


def write(expression: Expression, least: int = 0) -> str:
    """The text of an answer, in brackets if it binds less tightly than `least`."""
    if not isinstance(expression, Operation):
        return str(expression)
    name, left, right = expression
    if name == "floor":
        return f"floor({write(Operation('/', left, right))})"
    level = _PRECEDENCE[name]
    text = f"{write(left, level + (name == '^'))} {name} {write(right, level + 1)}"
    return f"({text})" if level < least else text


def usable_sequences(rule: Expression) -> Iterator[Terms]:
    """The rule's sequences that stay small and vary, in the order of `SEEDS`."""
    for seed in SEEDS:
        terms = list(seed)
        try:
            while len(terms) < LENGTH and abs(terms[-1]) < TERM_BOUND:
                terms.append(evaluate(rule, terms[-2], terms[-1], PRODUCT_BOUND))
        except ArithmeticError:
            continue
        if abs(terms[-1]) < TERM_BOUND and len(set(terms[2:])) >= LEAST_DISTINCT:
            yield tuple(terms)
