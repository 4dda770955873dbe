"""A marked answer to a search task: values by name, False for "no", or True for a bare "yes"."""

import re
from collections.abc import Collection

from sat_scorers.answers.decision import ECHO, head_decision
from sat_scorers.answers.marks import has_words, line_after
from sat_scorers.answers.markup import plain
from sat_scorers.answers.menu_spans import menu_spans
from sat_scorers.answers.spans import Span, Values
from sat_scorers.answers.variable_spans import listed, variable_spans
from sat_scorers.answers.withdrawal import ASSIGNMENT, withdraws

DRAFT = re.compile(
    r"\b(?:try|trying|tried|test\w*|consider|assum\w*|suppose|if|so far|current\w*|partial"
    r"|initial\w*|start\w*|begin|guess|candidate|format|attempt|branch|propagation|about"
    r"|cannot|can't|fails?|(?<!no )(?:conflict|contradiction))\b"
)
VALUES_ECHO = re.compile(rf"{ECHO.pattern}|\{{1: <true or|orderable ?= ?\[(?:\.\.\.|<food|<item)")
_UNFINISHED = re.compile(r" or [{\[o]|[\s,]{0,4}\{[^}]*+\Z")
_SPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"\nv (?<=\d\nv )(?=-?\d)", " "),  # A solver's lines that each start with "v".
        (r"x(?<!\wx)\[(\d{1,9})\]", r"x\1"),
        (r"answer \((?:cont[a-z.]{0,9}|part [2-9][ a-z/0-9]{0,9})\): ?", ""),
        # A remark in a list of literals or truth values.
        (r" \([a-z ]{1,40}\)(?=, (?:-?\d++|true|false)[,\]]|\])", ""),
        (r" (?:#|//)[^\n]{0,120}+(?=\n(?:(?:-?\d++|true|false)(?:[,\n]| #| //)|\]))", ""),
        (r"\] ?\+ ?\[", ", "),
        (r", ,(?= [\w-])", ", ?,"),  # A star for a free variable went with the markup.
    )
]


def plain_values(reply: str) -> str:
    """Return the `plain` text of a reply, with the rarer ways to write values respelled."""
    text = plain(reply)
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    return text


def assignment_spans(text: str, foods: Collection[str]) -> list[Span]:
    """Find every assignment, in order. `foods` holds each food's `name_key`, if it is a menu."""
    return menu_spans(text, foods) if foods else variable_spans(text)


def head_values(stated: str, foods: Collection[str]) -> Values | bool | None:
    """Read the answer with which a marked statement starts, unless it is then withdrawn."""
    answer = _opening_answer(stated, foods)
    return None if isinstance(answer, list) and withdraws(stated, ASSIGNMENT) else answer


def _opening_answer(stated: str, foods: Collection[str]) -> Values | bool | None:
    found = assignment_spans(stated, foods)
    first = found[0] if found else None
    lead = stated[: first.start] if first else ""
    if first and _UNFINISHED.match(stated, first.end):
        return None
    if first and len(lead) < 40 and not has_words(lead):
        return first.values or False
    if not foods and (literals := listed(stated)):
        return literals.values
    decision = False if re.match(r"\[ ?\]|null\b", stated) else head_decision(stated)
    if decision is not False and first and first.values and not DRAFT.search(lead):
        is_sole = len(found) == 1 and not has_words(line_after(stated, first.end))
        follows_yes = decision and is_sole and len(lead) < 80 and not re.search("check|verif", lead)
        if "\n" not in lead or follows_yes or re.fullmatch(r"(?:\|[^\n]*+\n?){2,3}", lead):
            return first.values
    word = re.match(r"[a-z]++[\s,.:;-]{0,4}", stated)
    literals = listed(stated, word.end()) if decision and word and not foods else None
    return literals.values if literals else decision
