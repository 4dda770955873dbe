"""From an expression's text, in ASCII, to the expression. All of the text must be one."""

import re

from sat_scorers.errors import InputError
from sat_scorers.sequences.expression import Expression, Operation

MOST_OPERATORS = 200
MOST_DEPTH = 50
LARGEST_NUMBER = 1_000_000

_TOKEN = re.compile(r"\*\*|//|[0-9]+|modulo|p?mod|rem|frac|floor|trunc|int|\S")
_SYNONYMS = {"**": "^", "//": "/", "modulo": "%", "mod": "%", "rem": "%", "int": "trunc"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_STARTS_A_FACTOR = ("a", "b", "frac", "floor", "trunc", *_CLOSERS)


class _Parser:
    def __init__(self, text: str) -> None:
        self.ahead = ["", *(_SYNONYMS.get(token, token) for token in _TOKEN.findall(text)[::-1])]
        self.operators = 0

    def take(self, *tokens: str) -> str:
        return self.ahead.pop() if self.ahead[-1] in tokens else ""

    def unexpected(self) -> InputError:
        token = self.ahead[-1]
        return InputError(f"{token!r:.20} is out of place" if token else "it is unfinished")

    def join(self, operator: str, left: Expression, right: Expression) -> Operation:
        self.operators += 1
        if self.operators > MOST_OPERATORS:
            raise InputError(f"it has more than {MOST_OPERATORS} operators")
        return Operation(operator, left, right)

    def sum(self, depth: int) -> Expression:
        node = self.product(depth)
        while operator := self.take("+", "-"):
            node = self.join(operator, node, self.product(depth))
        return self.join("%", node, self.atom(depth)) if self.take("pmod") else node

    def product(self, depth: int) -> Expression:
        node = self.factors(depth)
        while operator := self.take("*", "/", "%"):
            node = self.join(operator, node, self.factors(depth))
        return node

    def factors(self, depth: int) -> Expression:
        """Factors side by side bind before `/` and `%`, so `b % 2a` is `b % (2 * a)`."""
        node = self.power(depth)
        while self.ahead[-1] in _STARTS_A_FACTOR:
            node = self.join("*", node, self.power(depth))
        return node

    def power(self, depth: int) -> Expression:
        if sign := self.take("+", "-"):
            node = self.power(self.deeper(depth))
            return self.join("-", 0, node) if sign == "-" else node
        node = self.atom(depth)
        return self.join("^", node, self.power(self.deeper(depth))) if self.take("^") else node

    def deeper(self, depth: int) -> int:
        if depth == MOST_DEPTH:
            raise InputError(f"it is nested more than {MOST_DEPTH} deep")
        return depth + 1

    def group(self, depth: int) -> Expression:
        if opener := self.take(*_CLOSERS):
            node = self.sum(self.deeper(depth))
            if self.take(_CLOSERS[opener]):
                return node
        raise self.unexpected()

    def atom(self, depth: int) -> Expression:
        if variable := self.take("a", "b"):
            return variable
        if self.take("frac"):
            return self.join("/", self.atom(self.deeper(depth)), self.atom(self.deeper(depth)))
        if rounding := self.take("floor", "trunc"):
            node = self.group(depth)
            if not isinstance(node, Operation) or node.operator != "/":
                raise InputError(f"{rounding} does not hold one quotient")
            return node._replace(operator="floor") if rounding == "floor" else node
        if not re.match("[0-9]", self.ahead[-1]):
            return self.group(depth)
        if len(digits := self.ahead.pop()) > 20 or int(digits) > LARGEST_NUMBER:
            raise InputError(f"it has a number above {LARGEST_NUMBER:,}")
        return int(digits)


def parse(text: str) -> Expression:
    """Raises `InputError` with a clause that says what is wrong with the text."""
    parser = _Parser(text)
    expression = parser.sum(0)
    if parser.ahead != [""]:
        raise parser.unexpected()
    return expression
