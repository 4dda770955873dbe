"""Telling a model that gives up from one whose answer cannot be read."""

import re

from sat_scorers.answers.marks import ANSWER, marked_statements
from sat_scorers.answers.markup import plain
from sat_scorers.answers.retraction import DANGLING, first_line, gives_up
from sat_scorers.answers.turns import own_part
from sat_scorers.answers.withdrawal import ASSIGNMENT, RULE, YES_OR_NO, withdraws
from sat_scorers.verdict import Verdict, unanswered

_ENDING_CHARACTERS = 700
_ANY_MARK = re.compile(rf"{ANSWER.pattern} | \b(?:match|program)\ ?:", re.X | re.M)
_UNKNOWN = re.compile(r"[<(\[{ ]*+(?:unknown|undetermined|undecided|unsolved|n/a|idk)\b")
_ATTEMPT = re.compile(r"[{\[(\d-]|orderable|[ab] ?[-+/%]")
_WORK_GOES_ON = re.compile(
    r"\b(?:let(?: me|'s| us)(?! know)|(?:i|we)(?:'ll| will)(?: now)? (?:try|check|start|go|look)"
    r"|(?:so|now|next|then),? (?:try|assume|set|take))\b"
)


def is_surrender(reply: str) -> bool:
    """Tell whether a reply that has no answer ends in `ANSWER: unknown`, or gives up in words."""
    text = own_part(plain(reply), lambda part: any(marked_statements(part, _ANY_MARK)))
    statement, _ = next(marked_statements(text, _ANY_MARK), ("", False))
    if _UNKNOWN.match(statement) or gives_up(first_line(statement)):
        return True
    ending = text[-_ENDING_CHARACTERS:]
    if _ATTEMPT.match(statement) and "\n" not in statement:
        return False  # It ends in an attempt at an answer, whatever it said before.
    last_words = _WORK_GOES_ON.split(ending)[-1]
    return gives_up(last_words) and not DANGLING.search(ending)


def ends_in_unknown(reply: str) -> bool:
    """Tell whether the reply's last line is `ANSWER: unknown`.

    That withdraws an earlier answer even where the task asks for another mark, or for code.
    """
    if "unknown" not in reply.lower():
        return False
    text = own_part(
        plain(reply), lambda part: any(marked_statements(part, _ANY_MARK)) or "next" in part
    )
    statement, _ = next(marked_statements(text, ANSWER), ("", False))
    return bool(_UNKNOWN.match(statement)) and "\n" not in statement


def verdict_without_answer(reply: str, wanted: str, **checks: float) -> Verdict:
    """Return the verdict on a reply that does not state `wanted`: `gave_up` or `unreadable`."""
    if is_surrender(reply):
        return Verdict("no_answer", None, "The reply gives up.", checks, "gave_up")
    statement, _ = next(marked_statements(plain(reply), ANSWER), ("", False))
    if any(withdraws(statement, kind) for kind in (ASSIGNMENT, RULE, YES_OR_NO)):
        return Verdict("no_answer", None, "The reply withdraws its answer.", checks)
    return unanswered(wanted, **checks)
