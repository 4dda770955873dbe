"""Telling a reply's result from its work in progress."""

import re

from sat_scorers.answers.marks import before, last_first, sentence_before

_LET_US = r"let(?: me|'s| us)"
_SECOND_THOUGHTS = re.compile(
    r"\b(?:wait|hmm+|oops|backtrack|retry|start over|scratch that"
    r"|do(?:esn't|es not) work"
    r"|(?:that|this|which)(?: fails| violates|(?: is|'s) (?:wrong|not right))"
    rf"|(?:{_LET_US}|i'll|now|so|next|then),? try|{_LET_US} (?:re(?!cap)[a-z]{{2,9}}|continue|set)"
    r"|(?:i'm|i am) not (?:sure|certain))\b"
    r"|(?:^|[.!?] )try(?:ing)?\b",
    re.M,
)
_CHECKING = re.compile(rf"\b{_LET_US} (?:double[- ])?(?:check|verify|test|see)\b")
_CONFIRMATION = re.compile(
    r"\b(?:(?:all|every)[a-z0-9 ]{0,24}? (?:satisfied|happy|holds?|checks? out)\b"
    r"(?! ?(?:\?|exc|but))"
    r"|satisfies (?:all|every)|(?:it|this|that) works|confirm(?:s|ed)\b)"
)
HYPOTHESIS = re.compile(
    r"\b(?:if|whether|unless|until|assum\w*|suppos\w*|maybe|perhaps|may|might|guess\w*)\b"
)
"""Words that make the rest of a sentence less than a claim."""


def is_supposed(text: str, position: int) -> bool:
    return bool(HYPOTHESIS.search(sentence_before(text, position).lower()))


def last_confirmation(text: str) -> int:
    """Where the text last reports that a check passed, or -1."""
    for match in last_first(_CONFIRMATION, text):
        lead = sentence_before(text, match.start())
        if not HYPOTHESIS.search(lead) and not re.search(r"\b(?:no|not|need|must|check)\b", lead):
            return match.start()
    return -1


def is_settled(text: str, position: int) -> bool:
    """Whether the reply stands by what it said up to `position`, and ends any check of it."""
    if _SECOND_THOUGHTS.search(text, position):
        return False
    check = _CHECKING.search(text, position)
    return not check or last_confirmation(text) > check.end()


def is_cut_off(text: str) -> bool:
    """Whether the text seems to stop in the middle of a sentence."""
    line = before(text, len(text))
    if line.count("[") > line.count("]"):
        return True
    is_whole = re.search(
        r"^[-•|]|\b(?:hope|thanks|enjoy|let me know)\b|\b(?:true|false|[tf]|ok|satisfied)$", line
    )
    return not is_whole and bool(re.search(r"[a-z,=(]$", line))
