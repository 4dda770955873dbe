"""Every program up to a length, as formulas for the next term, with equal prefixes merged.

A sequence runs a program on stacks of 2 to 7 terms. With the depth known, the result is a
formula in those terms. Programs with the same six formulas behave alike, so the merging is exact.
"""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sat_scorers.sequences.terms import LENGTH
from sat_scorers.stack import ADD, BGTZ, DROP, DUP, LEN, MOD, MUL, ROT, SWAP, UNROT, calculate

DEPTHS = range(2, LENGTH)
TERM, CONSTANT, IF = -1, -2, -3
_OFFSET = -1

# A path is (stack, words to skip), or (stack, _OFFSET) right after a bgtz. A fork is
# (condition, state if it is positive, state if it is not). A state is either.
State = tuple[Any, ...]


class Numbered(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Hashable) -> int:
        self[key] = len(self)
        return len(self) - 1


class Formulas:
    """Formulas by number: (TERM, i), (CONSTANT, c), (IF, test, then, else) or (word, x, y)."""

    def __init__(self, longest: int) -> None:
        self.nodes: list[tuple[Any, ...]] = []
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._results: dict[tuple[int, int, int], int] = {}
        self._longest = longest
        self._small = [self.node(CONSTANT, value) for value in range(LENGTH + longest)]

    def node(self, *node: Any) -> int:
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]

    def _calculate(self, word: int, x: int, y: int) -> int:
        if (word, x, y) not in self._results:
            left, right = self.nodes[x], self.nodes[y]
            if left[0] == right[0] == CONSTANT:
                result = self.node(CONSTANT, calculate(word, left[1], right[1]))
            else:
                result = self.node(word, *(sorted((x, y)) if word in (ADD, MUL) else (x, y)))
            self._results[word, x, y] = result
        return self._results[word, x, y]

    def _branch(self, stack: tuple[int, ...], offset: int) -> State:
        test, stack = stack[-1] if stack else self._small[0], stack[:-1]
        taken, not_taken = (stack, min(offset, self._longest)), (stack, 0)
        if self.nodes[test][0] == CONSTANT:
            return taken if self.nodes[test][1] > 0 else not_taken
        return (test, taken, not_taken) if offset else not_taken

    def successors(self, state: State) -> list[State]:
        """The state after each of the 16 words."""
        if len(state) == 3:
            test, positive, other = state
            pairs = zip(self.successors(positive), self.successors(other), strict=True)
            return [(test, one, two) for one, two in pairs]
        stack, skip = state
        if skip == _OFFSET:
            return [self._branch(stack, offset) for offset in range(16)]
        if skip:
            return [(stack, skip - 1)] * 16
        zero = self._small[0]
        rest, (x, y) = stack[:-2], (zero, zero, *stack)[-2:]
        stacks = {word: (*stack, self._small[word]) for word in range(ADD)}
        stacks |= {word: (*rest, self._calculate(word, x, y)) for word in range(ADD, MOD + 1)}
        stacks[DUP], stacks[DROP], stacks[SWAP] = (*stack, y), stack[:-1], (*rest, y, x)
        stacks[ROT], stacks[UNROT] = stack[1:] + stack[:1], stack[-1:] + stack[:-1]
        stacks[LEN] = (*stack, self._small[len(stack)])
        return [*((stacks[word], 0) for word in range(BGTZ)), (stack, _OFFSET)]

    def top(self, state: State) -> int:
        """The formula for the next term if the program ends in this state."""
        if len(state) == 2:
            return int(state[0][-1]) if state[0] else self._small[0]
        positive, other = self.top(state[1]), self.top(state[2])
        return positive if positive == other else self.node(IF, state[0], positive, other)

    def of_all_programs(self, depth: int) -> NDArray[np.int32]:
        """Each program's formula at this depth: by length, and then in numerical order."""
        states: list[State] = [(tuple(self.node(TERM, index) for index in range(depth)), 0)]
        programs = np.zeros(1, np.int32)
        found = []
        for _ in range(self._longest - 1):
            numbers = Numbered()
            programs = self._extended(programs, states, numbers.__getitem__)
            states = list(numbers)
            found.append(np.fromiter(map(self.top, states), np.int32)[programs])
        return np.concatenate([*found, self._extended(programs, states, self.top)])

    def _extended(
        self, programs: NDArray[np.int32], states: list[State], number: Callable[[State], int]
    ) -> NDArray[np.int32]:
        def numbers() -> Iterator[int]:
            for state in states:
                yield from map(number, self.successors(state))

        return np.fromiter(numbers(), np.int32).reshape(-1, 16)[programs].ravel()


def program_at(index: int) -> tuple[int, ...]:
    """The program at this place in the order of `of_all_programs`."""
    length = 1
    while index >= 16**length:
        index -= 16**length
        length += 1
    return tuple(index >> 4 * shift & 15 for shift in reversed(range(length)))
