"""The checker of refutations. All credit for a proved "no" rests on this file alone."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sat_scorers.sat.formula import Clauses


class Step(NamedTuple):
    """`assume L`, `L by C` or `conflict C`. Clauses are numbered from 1."""

    kind: Literal["assume", "by", "conflict"]
    literal: int = 0
    clause: int = 0


class Fault(NamedTuple):
    """What is wrong with step `number`, counted from 1, and the literal that is to blame."""

    why: Literal["no clause", "not in clause", "false", "not false", "unfinished"]
    number: int
    literal: int = 0


def first_fault(clauses: Clauses, steps: Iterable[Step]) -> Fault | None:
    """None if the steps refute the clauses. No step after the complete proof is taken."""
    numbered = dict(enumerate(map(dict.fromkeys, clauses), 1))
    true: dict[int, bool] = {}  # The literals that hold, oldest first: whether each is assumed.
    number = 0
    for number, (kind, literal, clause) in enumerate(steps, 1):
        if kind != "assume":
            if clause not in numbered:
                return Fault("no clause", number)
            if kind == "by" and literal not in numbered[clause]:
                return Fault("not in clause", number, literal)
            for other in numbered[clause]:
                if -other not in true and (kind == "conflict" or other != literal):
                    return Fault("not false", number, other)
        if kind != "conflict":
            if -literal in true:
                return Fault("false", number, literal)
            true.setdefault(literal, kind == "assume")
            continue
        assumed = False
        while true and not assumed:
            literal, assumed = true.popitem()
        if not assumed:
            return None
        true[-literal] = False
    return Fault("unfinished", number)
