"""Very many expressions that share their parts, and the search for those that fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from sat_dataset.rng import words
from sat_dataset.sequences.expressions.arrays import LEAVES, Array, Path, apply, carry
from sat_scorers.sequences.expression import Expression, Operation

Join = tuple[str, Array, Array]
"""An operator, and the rows of its left and of its right operands."""

_PROBES = 128
_BATCH = 3_000


def join(operator: str, xs: Sequence[int], ys: Sequence[int]) -> Join:
    """Each of these rows with each of those."""
    return operator, np.repeat(xs, len(ys)), np.tile(ys, len(xs))


def joins(xs: Sequence[int], ys: Sequence[int]) -> list[Join]:
    """The same with every operator, and the other way round where that differs."""
    return [join(name, xs, ys) for name in "+-*/%"] + [join(name, ys, xs) for name in "-/%"]


@dataclass(frozen=True)
class Table:
    """Its rows are `LEAVES`, then `holes` for parts of a rule, then the rows of each join."""

    holes: int = 0
    blocks: tuple[Join, ...] = ()

    def __len__(self) -> int:
        return len(LEAVES) + self.holes + sum(len(left) for _, left, _ in self.blocks)

    def plus(self, new: Sequence[Join], distinct: bool = True) -> tuple["Table", range]:
        """A longer table and its new rows. If `distinct`, no new row acts like an earlier one."""
        start, blocks = len(self), []
        for operator in "+-*/%":
            if same := [operands for name, *operands in new if name == operator]:
                left, right = np.concatenate(same, axis=1)
                blocks.append((operator, left, right))
        if distinct:
            known = self.values(np.arange(start), self._probes())
            seen = {row.tobytes() for row in known}
            for place, (operator, left, right) in enumerate(blocks):
                kept = []
                for index, row in enumerate(apply(operator, known[left], known[right])):
                    if (behaviour := row.tobytes()) not in seen:
                        seen.add(behaviour)
                        kept.append(index)
                blocks[place] = operator, left[kept], right[kept]
        table = Table(self.holes, (*self.blocks, *blocks))
        return table, range(start, len(table))

    def _probes(self) -> Array:
        """Values of both signs, often small, since that is where `/` and `%` part ways."""
        draws = words((2, len(LEAVES) + self.holes, _PROBES), "probes").astype(np.int64)
        reach = np.array([2, 6, 6, 20, 20, 200])[draws[0] % 6]
        probes: Array = draws[1] % (2 * reach + 1) - reach
        probes[2 : len(LEAVES)] = np.array(LEAVES[2:])[:, None]
        return probes

    def values(self, rows: Array, leaves: Array) -> Array:
        """These rows' values, given those of the leaves and holes. Other rows are not computed."""
        needed, stop, work = np.zeros(len(self), dtype=bool), len(self), []
        needed[: len(leaves)] = needed[rows] = True
        for operator, left, right in reversed(self.blocks):
            start = stop - len(left)
            if len(wanted := needed[start:stop].nonzero()[0]):
                left, right = left[wanted], right[wanted]
                needed[left] = needed[right] = True
                work.append((operator, left, right))
            stop = start
        computed = needed.nonzero()[0]
        place = np.empty(len(needed), dtype=np.int64)
        place[computed] = np.arange(len(computed))
        values, done = np.empty((len(computed), leaves.shape[1]), dtype=np.int64), len(leaves)
        values[:done] = leaves
        for operator, left, right in reversed(work):
            x, y = values.take(place[left], axis=0), values.take(place[right], axis=0)
            values[done : done + len(left)] = apply(operator, x, y)
            done += len(left)
        return values.take(place[rows], axis=0)

    def expression(self, row: int, parts: Sequence[Expression] = ()) -> Expression:
        """A row, with these parts in the holes."""
        if row < len(LEAVES) + self.holes:
            return (*LEAVES, *parts)[row]
        row -= len(LEAVES) + self.holes
        for operator, left, right in self.blocks:
            if row < len(left):
                operands = (self.expression(side[row], parts) for side in (left, right))
                return Operation(operator, *operands)
            row -= len(left)
        raise IndexError(row)


@dataclass(frozen=True)
class Search:
    """A table's rows, tried at some steps: on their own, or in place of one node of a rule."""

    table: Table
    leaves: Array
    path: Path = ()
    parts: Mapping[Expression, Array] = field(default_factory=dict)

    def predict(self, rows: Array, at: slice) -> Array:
        return carry(self.table.values(rows, self.leaves[:, at]), self.path, self.parts, at)

    def fitting(self, terms: Array, rows: Array | None = None) -> Array:
        """The rows that give these first terms. Most fail at once, so it starts with few steps."""
        rows, done = np.arange(len(self.table)) if rows is None else rows, 0
        while done < len(terms) and len(rows):
            at = slice(done, min(len(terms), 2 * done + 1 + _BATCH // len(rows)))
            rows, done = rows[(self.predict(rows, at) == terms[at]).all(axis=1)], at.stop
        return rows
