"""An unmarked assignment, or the two lists."""

import re
from collections.abc import Collection

from sat_scorers.answers.assignment import DRAFT, assignment_spans
from sat_scorers.answers.marks import has_words, line_after, line_before, sentence_before
from sat_scorers.answers.spans import Span, Values
from sat_scorers.answers.withdrawal import ASSIGNMENT, withdraws
from sat_scorers.prose.settled import is_cut_off, is_settled, last_confirmation
from sat_scorers.prose.verdict import last_verdict

_RESULT = re.compile(
    r"\b(?:assignments?|solution|satisfiable|sat|output|result|answer|model|lists"
    r"|value(?:s|(?= \|)))\b[^.\n]{0,30}[\s>#•|:-]{0,80}$"
)
_MORE_WORK = re.compile(
    r"\.(?:append|add|extend)\(|^(?:for|while|def|if) .{0,200}:$|\b(?:now|first|next|step)\b|="
    r"|^\d{1,3}\. ",
    re.M,
)


def assignment(
    text: str, size: int, foods: Collection[str], after_yes: bool = False
) -> tuple[int, Values | bool] | None:
    """Find the last assignment or verdict given as a result. A whole one has `size` values."""
    verdict = last_verdict(text)
    verdict = verdict if verdict and is_settled(text, verdict[0]) else None
    says_yes = verdict[1] if verdict else after_yes
    confirmed_at, cut_off = last_confirmation(text), is_cut_off(text)

    def is_result(span: Span) -> bool:
        """Tell whether the values are put forward as the result, and not as a step or a check."""
        lead = line_before(text, span.start)
        opens_line = not has_words(lead)
        above = text[max(0, span.start - 120) : span.start].rstrip("\n |-•") if opens_line else ""
        heading = sentence_before(above, len(above))[-40:] if above.endswith(":") else ""
        complete = len(span.values) >= size
        is_offered = lead.endswith(" or ") or text.startswith((" or ", "?"), span.end)
        if is_offered or (not span.bracketed and re.search(r"check|verif", heading)):
            return False
        if complete and confirmed_at >= span.end:
            return True
        if DRAFT.search(heading or sentence_before(text, span.start)):
            return False

        labelled = bool(_RESULT.search(above or lead))
        ends_reply = span.end + 2 > len(text)
        if cut_off and not (labelled or ends_reply or says_yes):
            return False
        if not span.values:
            return (labelled or opens_line) and not lead.rstrip().endswith("=")
        if span.bracketed:
            return labelled or opens_line or complete or bool(foods)
        closes_line = not has_words(line_after(text, span.end))
        if complete:
            return labelled or says_yes or ends_reply or (opens_line and closes_line)
        return closes_line and (labelled or (span.start < 4 and ends_reply))

    results = filter(is_result, reversed(assignment_spans(text, foods)))
    if not (span := next(results, None)):
        return verdict
    if not span.bracketed and len(span.values) < size:
        whole = next((earlier for earlier in results if len(earlier.values) >= size), span)
        span = whole if set(span.values) < set(whole.values) else span  # Quoted in a check.
    stands = is_settled(text, span.end) and not withdraws(text[span.end :], ASSIGNMENT)
    if not stands or (verdict and not says_yes and verdict[0] > span.end):
        return verdict
    # Empty lists are yet to be filled, and a few values are a step, if the work goes on.
    is_claimed = span.values and (
        span.bracketed or len(span.values) >= size or says_yes or confirmed_at >= span.end
    )
    goes_on = not is_claimed and _MORE_WORK.search(text, span.end)
    return verdict if goes_on else (span.end, span.values or False)
