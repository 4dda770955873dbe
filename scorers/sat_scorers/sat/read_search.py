"""Reading the answer to a search task: an assignment, a "no", or a bare "yes"."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sat_scorers import reply
from sat_scorers.markup import plain
from sat_scorers.reply import after, before, has_words, is_settled, sentence_before
from sat_scorers.sat.menu_spans import menu_spans
from sat_scorers.sat.read_decision import ECHO, head_decision, last_decision
from sat_scorers.sat.spans import Span, Values
from sat_scorers.sat.variable_spans import listed, variable_spans

Stated = Values | bool | None

_RESULT = re.compile(
    r"\b(?:assignments?|solution|satisfiable|sat|output|result|answer|model|values?|lists)\b"
    r"[^.\n]{0,30}[\s>#•|:-]{0,80}$"
)
_DRAFT = re.compile(
    r"\b(?:try|trying|tried|test\w*|consider|assum\w*|suppose|if|so far|current\w*|partial"
    r"|initial\w*|start\w*|begin|guess|candidate|format|attempt|branch|propagation|about"
    r"|cannot|can't|fails?|(?<!no )(?:conflict|contradiction))\b"
)
_MORE_WORK = re.compile(
    r"\.(?:append|add|extend)\(|^(?:for|while|def|if) .{0,200}:$|\b(?:now|first|next|step)\b|=",
    re.M,
)
_PLACEHOLDER = re.compile(rf"{ECHO.pattern}|\{{1: <true or|orderable ?= ?\[(?:\.\.\.|<food|<item)")
_NOTHING = re.compile(r"\[ ?\]|null\b")


@dataclass(frozen=True)
class _Context:
    """What is known of an unmarked text as a whole."""

    says_yes: bool
    confirmed_at: int
    is_cut_off: bool


@dataclass(frozen=True)
class _Reader:
    """A complete answer has `size` values. `foods` holds each food's `key`, if it is a menu."""

    size: int
    foods: Collection[str]

    def spans(self, text: str) -> list[Span]:
        return menu_spans(text, self.foods) if self.foods else variable_spans(text)

    def head(self, stated: str) -> Stated:
        """The answer with which a marked statement starts."""
        first = next(iter(self.spans(stated)), None)
        lead = stated[: first.start] if first else ""
        if first and re.match(r" or [{\[o]", after(stated, first.end)):
            return None
        if first and len(lead) < 40 and not has_words(lead):
            return first.values or False
        if not self.foods and (literals := listed(stated)):
            return literals.values or False
        decision = False if _NOTHING.match(stated) else head_decision(stated)
        if decision is False:
            return False
        if first and first.values and "\n" not in lead and not _DRAFT.search(lead):
            return first.values
        if decision and not self.foods:
            position = re.match(r"[a-z]++[\s,.:;-]{0,4}", stated)
            if position and (literals := listed(stated, position.end())):
                return literals.values or True
        return (self.unmarked(stated, says_yes=True) or True) if decision else None

    def unmarked(self, text: str, says_yes: bool = False) -> Stated:
        """The last assignment or verdict that is put forward as a result."""
        position, decision = last_decision(text) or (-1, True if says_yes else None)
        whole_reply = _Context(
            bool(decision), reply.last_confirmation(text), reply.is_cut_off(text)
        )
        results = [span for span in self.spans(text) if self._is_result(text, span, whole_reply)]
        if not results:
            return decision
        span = results[-1]
        whole = next((s for s in reversed(results) if len(s.values) >= self.size), span)
        if not span.bracketed and set(span.values) < set(whole.values):
            span = whole  # The later values only quote it, in a check.
        if not is_settled(text, span.end) or (decision is False and position > span.end):
            return decision
        if not span.values and _MORE_WORK.search(text, span.end):
            return decision  # Empty lists that are yet to be filled.
        return span.values or False

    def _is_result(self, text: str, span: Span, context: _Context) -> bool:
        """Whether unmarked values are put forward as the result, and not as a step or a check."""
        lead = before(text, span.start)
        opens_line = not has_words(lead)
        above = text[max(0, span.start - 120) : span.start].rstrip("\n |-•") if opens_line else ""
        heading = sentence_before(above, len(above))[-40:] if above.endswith(":") else ""
        complete = len(span.values) >= self.size
        is_offered = lead.endswith(" or ") or text.startswith((" or ", "?"), span.end)
        if is_offered or (not span.bracketed and re.search(r"check|verif", heading)):
            return False
        if complete and context.confirmed_at >= span.end:
            return True
        if _DRAFT.search(heading or sentence_before(text, span.start)):
            return False

        labelled = bool(_RESULT.search(above or lead))
        ends_reply = span.end + 2 > len(text)
        if context.is_cut_off and not (labelled or ends_reply or context.says_yes):
            return False
        if not span.values:
            return (labelled or opens_line) and not lead.rstrip().endswith("=")
        if span.bracketed:
            return labelled or opens_line or complete or bool(self.foods)
        closes_line = not has_words(after(text, span.end))
        if complete:
            return labelled or context.says_yes or ends_reply or (opens_line and closes_line)
        return closes_line and (labelled or (span.start < 4 and ends_reply))


def read_search(text: str, size: int, foods: Collection[str] = ()) -> Stated:
    """The reply's values by name; or False for "no", True for a bare "yes", None if neither.

    `size` is the number of variables that occur in the problem. For a menu, `foods` holds each
    food's `key`.
    """
    reader, text = _Reader(size, foods), plain(text)
    # A solver prints its model over several lines that each start with "v".
    text = re.sub(r"(?<=\d)\nv (?=-?\d)", " ", text)
    text = re.sub(r"\bx\[(\d{1,9})\]", r"x\1", text)
    answer = reply.last_marked(text, reply.ANSWER, reader.head, reader.unmarked, _PLACEHOLDER)
    if answer is True:
        # "Final answer: yes" after a marked assignment only repeats it.
        marks = reply.marked(text, reply.ANSWER)
        earlier = (reader.head(stated) for stated, _ in marks if stated)
        return next((found for found in earlier if found is not True), None) or True
    return answer
