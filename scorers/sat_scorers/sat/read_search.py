"""Reading the answer to a search task: an assignment, a "no", or a bare "yes"."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from sat_scorers import reply
from sat_scorers.reply import after, before, is_settled
from sat_scorers.sat.assignments import Span, Values, listed, menu_spans, variable_spans
from sat_scorers.sat.read_decision import ECHO, head_decision, last_decision

_LABEL = re.compile(
    r"\b(?:assignments?|solution|satisfiable|sat|output|result|answer|model|values)\b"
    r"[^.\n]{0,30}[\s>#•|:-]{0,80}$"
)
_DRAFT = re.compile(
    r"\b(?:try|trying|assum\w*|suppose|if|so far|current|partial|initial\w*|start\w*|guess"
    r"|candidate|example|format|attempt|branch|propagation)\b"
)
_CODE = re.compile(r"\.(?:append|add|extend)\(|^ ?(?:for|while|def) .{0,200}:$", re.M)
_PLACEHOLDER = re.compile(rf"{ECHO.pattern}|[^\n]{{0,80}}?(?:\.\.\.|…|<true or false>) ?[\]}},]")


@dataclass(frozen=True)
class _Reader:
    """`spans` finds assignments of one form, and a complete one has `size` values."""

    spans: Callable[[str], list[Span]]
    size: int

    def head(self, stated: str) -> Values | bool | None:
        """The answer with which a marked statement starts."""
        spans = self.spans(stated)
        if spans and spans[0].start < 40 and not re.search(r"[a-z]", stated[: spans[0].start]):
            return spans[0].values or False
        if self.spans is variable_spans and (literals := listed(stated)):
            return literals.values or False
        if re.match(r"\[ ?\]|none\b(?= ?(?:$|[.\n]))", stated):
            return False
        decision = head_decision(stated)
        if decision is not False and spans and "\n" not in stated[: spans[0].start]:
            return spans[0].values or False
        if decision:
            return self.unmarked(stated, says_yes=True) or True
        return decision

    def unmarked(self, text: str, says_yes: bool = False) -> Values | bool | None:
        """The last assignment or verdict that is put forward as a result."""
        position, decision = last_decision(text) or (-1, True if says_yes else None)
        spans = self.spans(text)
        span = next((s for s in reversed(spans) if self._is_result(text, s, decision)), None)
        if span is None or not is_settled(text, span.end):
            return decision
        if decision is False and position > span.end:
            return False
        if not span.values and _CODE.search(text, span.end):
            return decision
        return span.values or False

    def _is_result(self, text: str, span: Span, decision: bool | None) -> bool:
        lead = before(text, span.start)
        if _DRAFT.search(re.split(r"[.!?] ", lead)[-1]):
            return False
        opens_line = not re.search(r"[a-z]", lead)
        context = text[max(0, span.start - 120) : span.start].rstrip()
        if (
            opens_line
            and context.endswith(":")
            and _DRAFT.search(before(context, len(context))[-30:])
        ):
            return False
        labelled = bool(_LABEL.search(context if opens_line else lead))
        complete = len(span.values) >= self.size
        if not span.values:
            return labelled or opens_line
        if span.bracketed:
            return labelled or opens_line or complete or self.spans is menu_spans
        closes_line = not re.search(r"[a-z]", after(text, span.end))
        if complete:
            return labelled or bool(decision) or (opens_line and closes_line)
        return closes_line and (labelled or (opens_line and span.start < 4))


def read_search(text: str, size: int, menu: bool) -> Values | bool | None:
    """The reply's values by name; or False for "no", True for a bare "yes", None if neither.

    `size` is the number of variables that occur in the problem.
    """
    reader = _Reader(menu_spans if menu else variable_spans, size)
    text = reply.plain(text, "answer:")
    answer = reply.last_marked(text, reply.ANSWER, reader.head, reader.unmarked, _PLACEHOLDER)
    if answer is True:
        # "Final answer: yes" after a marked assignment only repeats it.
        earlier = (reader.head(stated) for stated, _ in reply.marked(text, reply.ANSWER))
        return next((found for found in earlier if found is not True), None) or True
    return answer
