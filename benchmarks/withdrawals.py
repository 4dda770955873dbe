"""Measure how well withdrawals are told from remarks: `python -m benchmarks.withdrawals`.

Each line of `withdrawals.jsonl` is an ending for a right answer, labelled `stands` or `withdrawn`.
A model wrote and labelled them without seeing the reader. The reader was not tuned on them: keep
it so, or the figures mean nothing.
"""

import json
from collections import Counter
from functools import partial
from pathlib import Path

from sat_scorers.sat.formula import Formula
from sat_scorers.sat.grade_proof import grade_proof
from sat_scorers.sequences.expression import usable_sequences
from sat_scorers.sequences.grade_expression import grade_expression
from sat_scorers.sequences.parse_expression import parse

RULE = parse("a + b - 1")
RIGHT_ANSWERS = {
    "assignment": (partial(grade_proof, Formula([[1], [2]], 2, True)), "{1: True, 2: True}"),
    "rule": (partial(grade_expression, RULE, [next(usable_sequences(RULE))]), "a + b - 1"),
    "no": (partial(grade_proof, Formula([[1], [-1]], 1, False)), "no\n1 by C1\nconflict C2"),
}


def main() -> None:
    """Print how many endings of each label and kind leave the answer its credit."""
    endings, credited = Counter[str](), Counter[str]()
    for line in Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        grade, answer = RIGHT_ANSWERS[case["kind"]]
        group = f"{case['label']}, {case['kind']}"
        endings[group] += 1
        credited[group] += grade(f"ANSWER: {answer}\n\n{case['ending']}").outcome == "correct"
    for group in sorted(endings):
        print(f"{group}: {credited[group]} of {endings[group]} get credit")


if __name__ == "__main__":
    main()
