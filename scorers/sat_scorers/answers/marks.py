"""Finding the marks of answers, and telling a statement from a mention."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice, tee
from typing import TypeVar

T = TypeVar("T")

_WINDOW = 160


def before(text: str, position: int) -> str:
    """The part of the line before `position`."""
    return text[max(0, position - _WINDOW) : position].rpartition("\n")[2]


def after(text: str, position: int) -> str:
    """The rest of the line from `position`."""
    return text[position : position + _WINDOW].partition("\n")[0]


def sentence_before(text: str, position: int) -> str:
    """The part of the sentence before `position`."""
    return re.split(r"[.!?] ", before(text, position))[-1]


def last_first(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches from the end. Only positions are kept: a long list of matches slows the GC."""
    for start in reversed([match.start() for match in pattern.finditer(text)]):
        if match := pattern.match(text, start):
            yield match


def has_words(text: str) -> bool:
    return bool(re.search(r"[a-z]", text))


GIVES_UP = re.compile(
    r"\b(?:(?:can't|cannot|can not|could not|couldn't|unable to"
    r"|(?:impossible|not possible|no way) to)"
    r" (?:be )?(?:determine|tell|say|decide|know)|(?:don't|do not) know|not (?:sure|certain)"
    r"|no idea|unknown|unsure)"
)


ANSWER = re.compile(
    r"""
      (?<![a-z])(?:final[ _])?answer\ ?(?:\([a-z ]{1,20}\)\ ?)?[:=] | ^answer\ is\b
    | \bfinal\ answer(?:\ is\b|$)
    | ^[#|>\ ]{0,8}(?:final\ )?answer(?:$|\ ?[—|]|\ -\ |(?=\ (?:yes|no)\.?$))
    | <(?:final_)?answer> | \[answer\]
    """,
    re.X | re.M,
)
"""The mark of an answer, in text from `plain` or `with_math`."""

_ALTERNATIVE = re.compile(r"(?:\b(?:or|otherwise|else|versus)\b[a-z ,]{0,20}|/ ?)$|\nor\s{0,2}$")
_NOT_A_STATEMENT = re.compile(
    r"""
      \b(?:if|unless|format|form|should|must|asked|either(?!\ way)|supposed|need\ to)\b
        [^:]*\b(?:write|say|output|print|put|reply|respond|return|with|be|is|use|like|line)
        :?\ ?(?:then\ )?$                                       # what is to be written
    | \b(?:end|finish)\ [a-z ]{0,20}with\ $ | \b(?:this\ form|one\ line):?\ $ | \bor\ $
    | (?:^|\b(?:but|and|so)\ )(?:if|unless|otherwise)\b(?!.*\b(?:so|therefore|thus|hence)\b)
    | \b(?:print|printf|println|console\.log)\(f?$                # code that has not been run
    | \b(?:maybe|perhaps|whether)\b[a-z ]{0,20}$ | \b(?:wrong|incorrect|another)\ $
    | \b(?:check|verif|test|confirm|explain|explan|justif)[a-z]*\ (?:(?:of|for|the|my|this|our)\ )*$
    """,
    re.X,
)
_QUESTION_ON_A_STEP = re.compile(r"(?<!every )(?<!each )\bclause\b[^?]*\? $")
_LEAD = re.compile(r"(?:[\s>#:=]|[-•] )*+")
_POINTS_BACK = re.compile(r"[^\n]{0,80}\b(?:above|as (?:stated|shown|given|before))\b")


def is_only_mentioned(text: str, position: int) -> bool:
    """Whether the mark at `position` is spoken of, or answers something else than the problem."""
    return bool(
        _NOT_A_STATEMENT.search(sentence_before(text, position).lower())
        or _QUESTION_ON_A_STEP.search(before(text, position))
    )


def marked(text: str, mark: re.Pattern[str]) -> Iterator[tuple[str, bool]]:
    """What follows each mark up to the next one, last first, and whether the mark opens its line.

    Marks that only quote the format are passed over: those offered as alternatives, and those in
    a sentence on what to write or to check.
    """
    end, has_alternative = len(text), False
    marks, earlier = tee(last_first(mark, text))
    for this, previous in zip(marks, chain(islice(earlier, 1, None), [None]), strict=False):
        gap = text[previous.end() : this.start()] if previous else ""
        is_alternative = bool(
            _ALTERNATIVE.search(gap[-30:]) and "\n" not in re.sub(r"\n\n?or\s{0,2}$", "", gap)
        )
        if not (has_alternative or is_alternative or is_only_mentioned(text, this.start())):
            lead = _LEAD.match(text, this.end(), end)
            stated = text[lead.end() if lead else this.end() : end]
            yield stated, not has_words(before(text, this.start()))
        end, has_alternative = this.start(), is_alternative


def marked_answers(
    text: str, mark: re.Pattern[str], head: Callable[[str], T | None], echo: re.Pattern[str]
) -> Iterator[tuple[T | None, str]]:
    """Each marked answer, last first, and the statement from whose start `head` read it.

    A mark that opens its line and has nothing readable after it gives None: it withdraws what came
    before, unless it points back to that or repeats the prompt's placeholder, which `echo` matches.
    """
    tried = set()  # A model that is stuck repeats itself thousands of times.
    for stated, opens_line in marked(text, mark):
        if stated and (stated, opens_line) not in tried and not echo.match(stated):
            tried.add((stated, opens_line))
            answer = head(stated)
            if answer is not None or (opens_line and not _POINTS_BACK.match(stated)):
                yield answer, stated


def last_marked(
    text: str,
    mark: re.Pattern[str],
    head: Callable[[str], T | None],
    echo: re.Pattern[str],
    unmarked: Callable[[str], T | None] = lambda text: None,
) -> T | None:
    """The last marked answer. `unmarked` reads what `head` cannot, and a text with no answer."""

    def read(stated: str) -> T | None:
        return unmarked(stated) if (answer := head(stated)) is None else answer

    last = next(marked_answers(text, mark, read, echo), None)
    return last[0] if last else unmarked(text)


def is_taken_back(stated: str) -> bool:
    """Whether the first line of a marked statement withdraws it. Doubt in brackets does not."""
    line = after(stated, 0).partition(" (")[0]
    return bool(GIVES_UP.search(line) or re.search(r"\b(?:wait|or maybe|or perhaps)\b", line))
