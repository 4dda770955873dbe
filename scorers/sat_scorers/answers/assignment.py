"""A marked answer to a search task: values by name, False for "no", or True for a bare "yes"."""

import re
from collections.abc import Collection

from sat_scorers.answers.decision import ECHO, head_decision
from sat_scorers.answers.marks import after, has_words
from sat_scorers.answers.markup import plain
from sat_scorers.answers.menu_spans import menu_spans
from sat_scorers.answers.spans import Span, Values
from sat_scorers.answers.variable_spans import listed, variable_spans

DRAFT = re.compile(
    r"\b(?:try|trying|tried|test\w*|consider|assum\w*|suppose|if|so far|current\w*|partial"
    r"|initial\w*|start\w*|begin|guess|candidate|format|attempt|branch|propagation|about"
    r"|cannot|can't|fails?|(?<!no )(?:conflict|contradiction))\b"
)
VALUES_ECHO = re.compile(rf"{ECHO.pattern}|\{{1: <true or|orderable ?= ?\[(?:\.\.\.|<food|<item)")


def plain_values(reply: str) -> str:
    """`plain`, with a solver's lines that each start with "v" joined, and `x[1]` as `x1`."""
    return re.sub(r"\bx\[(\d{1,9})\]", r"x\1", re.sub(r"(?<=\d)\nv (?=-?\d)", " ", plain(reply)))


def spans(text: str, foods: Collection[str]) -> list[Span]:
    """Every assignment, in order. `foods` holds each food's `key`, if it is a menu."""
    return menu_spans(text, foods) if foods else variable_spans(text)


def head_values(stated: str, foods: Collection[str]) -> Values | bool | None:
    """The answer with which a marked statement starts."""
    first = next(iter(spans(stated, foods)), None)
    lead = stated[: first.start] if first else ""
    if first and re.match(r" or [{\[o]", after(stated, first.end)):
        return None
    if first and len(lead) < 40 and not has_words(lead):
        return first.values or False
    if not foods and (literals := listed(stated)):
        return literals.values
    decision = False if re.match(r"\[ ?\]|null\b", stated) else head_decision(stated)
    if (
        decision is not False
        and first
        and first.values
        and not ("\n" in lead or DRAFT.search(lead))
    ):
        return first.values
    word = re.match(r"[a-z]++[\s,.:;-]{0,4}", stated)
    literals = listed(stated, word.end()) if decision and word and not foods else None
    return literals.values if literals else decision
