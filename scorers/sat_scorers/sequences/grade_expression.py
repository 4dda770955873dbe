"""The verdict on an expression: it must give every term, shown or hidden."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from sat_scorers.errors import InputError
from sat_scorers.sequences.expression import (
    SEQUENCES,
    Expression,
    evaluate,
    usable_sequences,
    write,
)
from sat_scorers.sequences.read_expression import read_expression
from sat_scorers.sequences.terms import write_terms
from sat_scorers.verdict import Verdict, judged, unanswered


def faults(answer: Expression, terms: Sequence[int]) -> Iterator[str]:
    """Each step of the sequence that the expression does not give."""
    for a, b, term in zip(terms, terms[1:], terms[2:], strict=False):
        try:
            if (value := evaluate(answer, a, b)) != term:
                yield f"with a = {a} and b = {b} it gives {value}, not {term}"
        except ZeroDivisionError:
            yield f"with a = {a} and b = {b} it divides by zero"
        except OverflowError:
            yield f"with a = {a} and b = {b} a product or power is out of range"


def grade_expression(rule: Expression, examples: Sequence[Sequence[int]], reply: str) -> Verdict:
    """The hidden sequences are made only for an answer that gives all the examples."""
    try:
        forms = read_expression(reply)
    except InputError as error:
        return Verdict("no_answer", None, f"The marked answer is not one expression: {error}.")
    if not forms:
        return unanswered("an expression after ANSWER:")
    answer, shown = " = ".join(map(write, forms)), list(map(tuple, examples))
    hidden = (terms for terms in islice(usable_sequences(rule), SEQUENCES) if terms not in shown)
    for terms in chain(shown, hidden):
        for fault in (fault for form in forms for fault in faults(form, terms)):
            kind = "example" if terms in shown else "hidden sequence"
            return judged(False, answer, f"In the {kind} {write_terms(terms)}, {fault}.")
    return judged(True, answer, "It gives every term of the examples and the hidden sequences.")
