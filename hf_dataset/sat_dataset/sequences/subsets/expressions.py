"""The subset `expressions`: rules of each size, with examples that leave no doubt about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa

from sat_dataset.options import Options
from sat_dataset.problem import Problem, Row
from sat_dataset.progress import track
from sat_dataset.rng import Rng, spread, tag
from sat_dataset.sequences.expressions import arrays
from sat_dataset.sequences.expressions.generator import choose_examples, make_rule
from sat_dataset.store.cache import cached
from sat_dataset.subset import Ladder, Size, Subset
from sat_scorers.errors import InputError, whole_number
from sat_scorers.sequences.expression import SEQUENCES, size, usable_sequences, write
from sat_scorers.sequences.grade_expression import faults
from sat_scorers.sequences.parse_expression import parse
from sat_scorers.sequences.terms import LENGTH

RULES = 50
SIZES = range(3, 41)
SHIPPED = [*range(3, 13), 14, 16, 20]

_COLUMNS = """\
| Expressions | Meaning |
|---|---|
| `rule`, `size` | The next term from the last two, `a` and `b`, and the number of its operators |
| `examples` | The sequences to show. The hidden ones are derived from the rule |"""


@dataclass(frozen=True, kw_only=True)
class HiddenRule(Problem):
    KEYS = "'rule' and 'examples'"

    rule: str
    examples: Sequence[Sequence[int]]

    @classmethod
    def slices(cls, row: Row) -> list[str]:
        return [f"accuracy_size_{row['size']}"]

    def is_coherent(self) -> bool:
        """Whether the rule makes the examples, and leaves something to hide."""
        examples = list(map(tuple, self.examples))
        if {tuple(map(type, terms)) for terms in examples} != {(int,) * LENGTH}:
            return False
        try:
            rule = parse(self.rule)
        except InputError:
            return False
        has_hidden = any(terms not in examples for terms in usable_sequences(rule))
        return has_hidden and not any(any(faults(rule, terms)) for terms in examples)


def _draw(seed: int, operators: int, index: int) -> list[dict[str, Any]]:
    rng = Rng("expressions", seed, operators, index)
    rule = make_rule(operators, rng)
    name, examples = f"expressions-{tag(seed)}-s{operators}-{index}", choose_examples(rule, rng)
    return [{"id": name, "size": operators, "rule": write(rule), "examples": examples}]


def _of_size(seed: int, operators: int) -> pa.Table:
    indexes = track(range(RULES), f"expressions, {operators} operators")
    rows = [row for index in indexes for row in _draw(seed, operators, index)]
    return pa.Table.from_pylist(rows, schema=EXPRESSIONS.schema)


def _in_rounds(sizes: list[pa.Table]) -> pa.Table:
    """Round after round of one rule of each size."""
    rounds = zip(*(table.to_pylist() for table in spread(sizes)), strict=True)
    return pa.Table.from_pylist([row for rows in rounds for row in rows], EXPRESSIONS.schema)


def _fresh(options: Options) -> pa.Table:
    """The shipped sizes, or with `max_size` every size up to it."""
    seed, sizes = options["fresh_seed"], SHIPPED
    if "max_size" in options:
        most = whole_number("max_size", options["max_size"], SIZES[0], SIZES[-1])
        sizes = list(range(SIZES[0], most + 1))
    if not (wanted := [n for n in sizes if n >= options.get("min_size", 0)]):
        raise EXPRESSIONS.size.none_left(sizes)
    return _in_rounds([cached(partial(_of_size, seed, n), "expressions", seed, n) for n in wanted])


def _check(row: Row) -> Iterator[str]:
    """The generator's evaluator made the terms. The grader's, which shares no code, checks them."""
    rule, examples = parse(row["rule"]), list(map(tuple, row["examples"]))
    made = list(islice(usable_sequences(rule), SEQUENCES))
    if row["size"] != size(rule):
        yield f"size is {row['size']}, but the rule has {size(rule)} operators"
    if not set(examples) <= set(made):
        yield "the rule does not make the examples"
    elif len(set(examples)) < size(rule) + 4 or len(made) < SEQUENCES:
        yield "it has too few examples or hidden sequences"
    elif made != list(map(tuple, arrays.sequences(rule)[:SEQUENCES].tolist())):
        yield "the two evaluators differ on its hidden sequences"


EXPRESSIONS = Subset(
    name="expressions",
    about="Sequences whose rule is an arithmetic expression, at each size.",
    problem=HiddenRule,
    schema=pa.schema(
        {
            "id": pa.string(),
            "size": pa.int32(),
            "rule": pa.string(),
            "examples": pa.list_(pa.list_(pa.int32())),
        }
    ),
    columns=_COLUMNS,
    size=Size("size", "operators", "min_size", "max_size"),
    x_axis="size",
    make=_fresh,
    build=lambda seed: {"test": _in_rounds([_of_size(seed, n) for n in SHIPPED])},
    check_row=_check,
    ladder=Ladder(_draw, SIZES),
)
