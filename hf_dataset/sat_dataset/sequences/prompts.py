"""The prompts about sequences that both frameworks send."""

from collections.abc import Sequence
from dataclasses import dataclass

from sat_dataset.row import Row
from sat_scorers import stack
from sat_scorers.sequences import grade
from sat_scorers.sequences.read import LETTERS
from sat_scorers.sequences.terms import usable_sequences, write_terms
from sat_scorers.verdict import Verdict

EXAMPLES, CHOICES = "Examples:\n", "Choices:\n"
SEEDS_NOTE = (
    "In each sequence the first two terms are arbitrary, and each later term is computed from "
    "the terms before it."
)
_LINEUP = (
    f"The two example sequences below follow one rule. {SEEDS_NOTE} Which of the four choices "
    "follows the same rule?"
)
_PROGRAM = (
    f"The example sequences below follow one rule. {SEEDS_NOTE} Write the rule as a program. It "
    "will be tested on other first terms."
)
_STACK = """\
Write it in this stack language. To compute a term, the stack is filled with all the terms so \
far, the latest on top. The program runs once, from left to right, and the top of the stack is \
then the next term. Values are exact fractions, and popping an empty stack gives 0.

0 1 2 3   push that number (there are no other constants)
+ - * /   pop y, pop x, and push x+y, x-y, x*y or x/y (0 if y is 0)
%         pop y, pop x, and push the remainder of x/y, with the sign of x (0 if y is 0)
dup       push a copy of the top value
drop      pop the top value
swap      exchange the top two values
rot       move the bottom value of the whole stack to the top
unrot     move the top value to the bottom of the whole stack
len       push the number of values on the stack
bgtz n    pop x, and if x > 0 skip the n words after n (n is from 0 to 15)

Put spaces between the words. For instance, "3 * 1 -" triples the latest term and subtracts one.

Reason step by step, and end your reply with one line in this form:
PROGRAM: <the words>"""
_JS = """\
Write it in JavaScript, as a function next(terms) that takes the array of all the terms so far \
and returns the next one.

Reason step by step, and end your reply with one code block that defines next(terms)."""


def write_sequences(sequences: Sequence[Sequence[int]]) -> str:
    return "\n".join(map(write_terms, sequences))


def write_choices(choices: Sequence[Sequence[int]]) -> str:
    return "\n".join(
        f"({a}) {write_terms(terms)}" for a, terms in zip(LETTERS, choices, strict=True)
    )


@dataclass(frozen=True)
class LineupForm:
    preamble: str = (
        f"{_LINEUP}\n\nReason step by step, and end your reply with two lines in this form:\n"
        "MATCH: <A, B, C, D or NONE>\n"
        "PATTERN: <the rule in one paragraph, clear enough for someone without the examples>\n\n"
    )

    def problem(self, row: Row) -> str:
        examples, choices = write_sequences(row["examples"]), write_choices(row["choices"])
        return f"{EXAMPLES}{examples}\n\n{CHOICES}{choices}"

    def target(self, row: Row) -> str:
        return str(LETTERS[row["answer"]])

    def choice_prompt(self, row: Row, shots: Sequence[Row]) -> str:
        """The form for log-likelihoods, which the answer follows at once."""
        return f"{_LINEUP}\n\n{self.problem(row)}\nMATCH:"

    def grade(self, row: Row, reply: str) -> Verdict:
        return grade.grade_pick(row["choices"], row["answer"], reply)


@dataclass(frozen=True)
class ProgramForm:
    language: str

    @property
    def preamble(self) -> str:
        return f"{_PROGRAM}\n\n{_JS if self.language == 'js' else _STACK}\n\n"

    def problem(self, row: Row) -> str:
        return EXAMPLES + write_sequences(row["program_examples"])

    def target(self, row: Row) -> str:
        return stack.to_text(stack.from_hex(row["program"]))

    def grade(self, row: Row, reply: str) -> Verdict:
        shown = set(map(tuple, row["program_examples"]))
        unseen = [
            terms
            for terms in usable_sequences(stack.from_hex(row["program"]))
            if terms not in shown
        ]
        grader = grade.grade_javascript if self.language == "js" else grade.grade_stack_program
        return grader(unseen, reply)


LINEUP = LineupForm()
PROGRAM = {language: ProgramForm(language) for language in ("stack", "js")}
