"""Split the English that follows an answer into what it asserts, each part with its context."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SENTENCE = re.compile(r"(?>[^.!?\n]|\.(?=\d)|!=)++[.!?]*+")
_BREAK = re.compile(r"[,;:—()\]}]| -++ | (?=(?:and|but|so|because|since|though|although) )")
_FILLERS = re.compile(
    r"""
    ^(?>[\W_] | no(?=\ wait)
      | (?:and|but|so|oh|ah|well|wait|hmm+|oops|sorry|please|actually|however|unfortunately
          |therefore|thus|hence|then|now|just|honestly|clearly|as\ written
          |i\ (?:now\ |have\ to\ |must\ )?(?:think|see|reali[sz]e|believe|admit|found(?=\ that))
            (?:\ now)?(?:\ that(?=\ (?:th|my|i(?!s))))?
          |(?:that|this|which|the\ check)\ (?:means|shows)(?:\ that)?
          |it\ turns\ out(?:\ that)?)(?=\ )
    )++
    """,
    re.X,
)
_SUPPOSES = re.compile(
    r"\b(?:if|unless|suppos\w+|assuming|otherwise|in case|had (?:i|we)|(?:i|we) (?:\w+ )?thought"
    r"|at first|initially|when(?:ever)?)\b|^ ?should\b"
)
_PROSE = re.compile(r"\b(?:the|i|my|we|is|are|was|it|there|in|at|for|to|clause|line|c\d+)\b")
_DOUBT = re.compile(
    r"\b(?:wait|hmm+|oops|uh-oh|oh no|hold on|actually|unfortunately|never mind"
    r"|on (?:second thought|reflection)|correction|edit|update)\b"
)
_ANOTHER_CANDIDATE = re.compile(
    r"""
      \b(?:flip|switch|swap|chang(?:e|ing)\b|alternativ|opposite|instead|simpler|simplify|shorter
          |suppos|assum(?:e|ing)\b|branch\b|version\b)
    | \b(?:(?:an)?other|earlier|previous|first|second|initial|different)\ (?:\w++\ )?
        (?:case|candidate|attempt|guess|try|idea|choice|option|assignment|solution|menu|rule
          |expression|formula)
    | \b(?:what\ (?:about|if)|how\ about|why|without|tried|considered|could(?!\ not))\b
    | \b(?:with|set|setting|take|taking|try|trying|making)\ (?:x_?\d|[ab]\ ?[-+*/%])
    """,
    re.X,
)


class Assertion(NamedTuple):
    """One part of a sentence, without opening words such as "so" and "actually"."""

    words: str
    rest_of_sentence: str
    follows_prose: bool
    """Other words stand between it and the answer, so "that" may mean those."""
    follows_doubt: bool
    """The text has said "wait", "hmm" or the like."""
    follows_another_candidate: bool
    """The text has turned to another branch, guess or rule, so "this one" may mean that."""


def assertions(text: str) -> Iterator[Assertion]:
    """Yield what lower-case text asserts, in order. Questions and suppositions assert nothing."""
    has_prose = has_doubt = has_another = False
    for sentence in _SENTENCE.findall(text):
        is_asserted = "?" not in sentence
        parts = _BREAK.split(sentence.rstrip(".! "))
        for number, part in enumerate(parts, 1):
            is_asserted = is_asserted and not _SUPPOSES.search(part)
            has_doubt = has_doubt or bool(_DOUBT.search(part))
            words = _FILLERS.sub("", part).strip()
            if is_asserted and words:
                rest = " ".join(parts[number:]).strip()
                yield Assertion(words, rest, has_prose, has_doubt, has_another)
            has_prose = has_prose or bool(_PROSE.search(words))
            has_another = has_another or bool(_ANOTHER_CANDIDATE.search(part))
