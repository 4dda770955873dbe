"""Fuzz every parser: `python -m benchmarks.fuzz [SECONDS] [SEED]`.

Each parser gets random text made of the pieces that it looks for, and then such text repeated to
a great length. It fails if it raises anything but the `InputError` of a file's parser, or if its
time grows much faster than the text.
"""

import io
import logging
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from inspect_sat.commands.records import read_records
from sat_dataset.grading import grade_record
from sat_dataset.sat.dimacs import parse_dimacs
from sat_dataset.sequences.relay_prompts import read_prompts
from sat_dataset.store.folder import on_disk
from sat_scorers import InputError, stack
from sat_scorers.sat import grade
from sat_scorers.sat.formula import Formula
from sat_scorers.sat.grade_proof import grade_proof
from sat_scorers.sequences import parse_expression, read
from sat_scorers.sequences.grade import grade_stack_program
from sat_scorers.sequences.grade_expression import grade_expression
from sat_scorers.sequences.read import read_javascript

COMMON = [*" \n\t,.:;=-*_`~|&#<>()[]{}\"'\\/$01a9é\u0301\ud800\x00٣²", "\n\n", "...", ", ", "**"]
MARKUP = [*COMMON, "ANSWER: ", "final answer", "\\boxed{", "\\text{", "\\\\", "</think>", "```"]
MARKUP += [" or ", " and ", "if ", "wait", "let me check", "all satisfied", "Example 1:\n"]
MARKUP += ["my answer ", "is wrong", " fails", "ignore that", "i could not find a ", "but "]
DECISION = [*MARKUP, "yes", "no", "unsat", "satisfiable", "the formula is ", "Result: ", "s "]
SEARCH = [*DECISION, "x1", "x2=", "1: True", "false", "T", "v ", "v 1", "solution: ", "| 1 ", "x"]
MENU = [*DECISION, "orderable", "not_orderable", "orderable=[", "orderable:", "pie", "\n- pie"]
CNF = [*MARKUP, "(pie | ~ice cream)", "pie", " & ", " | ", "not ", "\\lor ", "Ada: ", "[pie, "]
PROOF = [
    *MARKUP,
    "assume ",
    " by ",
    "conflict ",
    "C1",
    "clause 2",
    "-2",
    "x1",
    "so ",
    "not ",
    "no\n",
]
PROOF += [
    "pie",
    "ice cream",
    "Ada",
    "Ben Abbott",
    " is ",
    "false",
    "1 by C2\n",
    "assume 1\n",
    "1. ",
]
LINEUP = [*MARKUP, "MATCH: ", "PATTERN: ", "A", "(C)", "NONE", "the answer is ", "YES", "only "]
PROGRAM = [*MARKUP, "PROGRAM: ", "dup ", "* ", "bgtz ", "15 ", "program is", "function next(", "=>"]
PROGRAM += ["next = ", "export ", "```js\n"]
EXPRESSION = [*MARKUP, "ANSWER: a", "b", " + ", " % 3", "^", " mod ", "\\frac{", "\\lfloor "]
EXPRESSION += ["next = ", "f(a, b)", " * ", "2000000"]
EXPRESSION += [" where ", " (truncated", "equivalently ", "\\pmod{", "\n+ a", "ANSWER: **", "a + b"]
DIMACS = [*COMMON, "p cnf 3 2\n", "c ", "%", "1 ", "-2 ", "0\n", "999 "]
YAML = [*COMMON, "bob: ", "{pattern}", "{choices}", "&a ", "*a", "!!", "? ", "---\n", "%", "\\U"]
RECORD = '{"task": "sat_menu", "reply": "no", '
JSON = [*COMMON, RECORD, '"id": ', '"clauses": ', '"items": ', "[[1]]", '["pie"]', "null", "}\n"]

NUMBERS = Formula([[1, -2], [2]], 2, True)
FOODS = Formula([[1, -2], [2]], 2, True, ["pie", "ice cream"])
UNSATISFIABLE = Formula([[-1], [1]], 2, False)


def proof(items: list[str], people: list[str]) -> Callable[[str], object]:
    formula = replace(UNSATISFIABLE, items=items)
    return lambda text: grade_proof(formula, f"ANSWER: no\n{text}", people)


def of_a_file(parse: Callable[[str], object]) -> Callable[[str], object]:
    def parse_or_refuse(text: str) -> None:
        with suppress(InputError):
            parse(text)

    return parse_or_refuse


def grade_file(text: str) -> None:
    source = on_disk()
    for _, record in read_records(io.StringIO(text)):
        with suppress(InputError):
            grade_record(record, source)


def prompts_file(text: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "p.yaml").write_bytes(text.encode(errors="surrogatepass"))
        read_prompts(f"{folder}/p.yaml")


PARSERS: dict[str, tuple[Callable[[str], object], list[str]]] = {
    "decision": (lambda text: grade.grade_decision(NUMBERS, text), DECISION),
    "search": (lambda text: grade.grade_search(NUMBERS, text), SEARCH),
    "menu": (lambda text: grade.grade_search(FOODS, text), MENU),
    "translation": (lambda text: grade.grade_translation(FOODS, text), CNF),
    "proof": (proof([], []), PROOF),
    "menu proof": (proof(["pie", "ice cream"], ["Ada Abbott", "Ben Abbott"]), PROOF),
    "pick": (read.read_pick, LINEUP),
    "pattern": (read.read_pattern, LINEUP),
    "verdict": (read.read_yes_no, LINEUP),
    "stack reply": (lambda text: grade_stack_program([range(1, 9)], text), PROGRAM),
    "javascript reply": (read_javascript, PROGRAM),
    "expression reply": (lambda text: grade_expression("b", [[1] * 8], text), EXPRESSION),
    "expression": (of_a_file(parse_expression.parse), EXPRESSION),
    "stack": (of_a_file(lambda text: stack.run(stack.parse(text), "3/2 7")), PROGRAM),
    "stack values": (of_a_file(stack.parse_stack), DIMACS),
    "dimacs": (of_a_file(lambda text: parse_dimacs(io.StringIO(text), "f")), DIMACS),
    "grade file": (of_a_file(grade_file), JSON),
    "prompts file": (of_a_file(prompts_file), YAML),
}


def seconds(parse: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    parse(text)
    return time.process_time() - start


def fault(parse: Callable[[str], object], pieces: list[str], rng: random.Random) -> str | None:
    """Try 20 short texts and one long one, and describe what went wrong, if anything."""

    def some(most: int) -> str:
        return "".join(rng.choices(pieces, k=rng.randint(1, most)))

    start, unit, end = some(3), some(3), some(2)
    small, large = (start + unit * (size // len(unit)) + end for size in (6_000, 48_000))
    for text in [*(some(25) for _ in range(20)), small]:
        try:
            took = seconds(parse, text)
        except Exception as error:
            return f"{error!r:.100} on {text!r:.300}"
    if took > 0.02 and seconds(parse, large) > 24 * seconds(parse, small):
        return f"not linear on {start!r} + {unit!r} * n + {end!r}"
    return None


def main(budget: float, seed: int) -> int:
    logging.disable(logging.WARNING)
    rng, rounds, faults = random.Random(seed), Counter[str](), Counter[str]()
    for name, (parse, pieces) in PARSERS.items():
        stop = time.process_time() + budget / len(PARSERS)
        while time.process_time() < stop and faults[name] < 5:
            rounds[name] += 1
            if found := fault(parse, pieces, rng):
                faults[name] += 1
                print(f"{name}: {found}", flush=True)
        print(f"{name}: {rounds[name] * 21:,} texts, {faults[name]} faults", flush=True)
    return 1 if faults.total() else 0


if __name__ == "__main__":
    given = sys.argv[1:]
    sys.exit(main(float(given[0]) if given else 300, int(given[1]) if given[1:] else 0))
