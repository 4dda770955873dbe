"""Where text from `plain` gives values to names, in the forms that foods and variables share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sat_scorers.answers.markup import fold

Values = list[tuple[str, bool]]

TRUTH = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}
FREE = r"(?:none|null|any|either|free|arbitrary|unassigned|don't care|true(?:/| or )false|t/f)"
"""What a reply writes for a variable that it leaves out."""


@dataclass(frozen=True)
class Span:
    """Values by name, as written at text[start:end]. No values at all is a way to say no."""

    start: int
    end: int
    values: Values
    bracketed: bool


def key(name: str) -> str:
    """A name without its case, accents, spaces and punctuation. A "not" sign stays."""
    return re.sub(r"[^\w~]+|_", "", (name if name.isascii() else fold(name)).lower())


VALUE_WORDS = TRUTH | {"yes": True, "no": False, "orderable": True, "not_orderable": False}
_DICT = re.compile(r"\{([^{}]*+)\}")
_COMMENT = re.compile(r"(?:#|//).*|\([^()\n]{0,40}\)")
_ENTRY = re.compile(
    rf"&? ?([^:=&]{{1,60}}?)[ &]{{0,3}}(?::=|=>|->|[:=])[ &]{{0,3}}<?({FREE}|\w+)>?"
)


def dictionaries(text: str) -> Iterator[Span]:
    """`{1: true, x2 = f}`, on one line or many, and `{}`."""
    for match in _DICT.finditer(text):
        entries = list(
            filter(None, map(str.strip, re.split(r"[,;\n]", _COMMENT.sub("", match[1]))))
        )
        values = []
        for entry in entries:
            pair = _ENTRY.fullmatch(entry)
            if not pair or not (pair[2] in VALUE_WORDS or re.fullmatch(FREE, pair[2])):
                break
            if pair[2] in VALUE_WORDS and not re.search(
                r"satisfiable|^sat$|answer|result", pair[1]
            ):
                values.append((pair[1], VALUE_WORDS[pair[2]]))
        else:
            if values or not match[1].strip():
                yield Span(match.start(), match.end(), values, True)


_BETWEEN = re.compile(
    r"""
    (?: \ ?\([^()\n]{0,60}\) | \ ?(?:\#|//|\|)[^\n]{0,80}+(?=\n) )?   # a remark on the last value
    (?: [\s,;&|•.()-] | and | while | \d{1,4}[.)]\  ){0,20}+
    """,
    re.X,
)


def runs(text: str, statements: Iterable[Span]) -> Iterator[Span]:
    """Join statements that follow one another: on one line, down a list or in a table."""
    start = end = 0
    values: Values = []
    names: set[str] = set()
    for this in statements:
        stated = {name for name, _ in this.values}
        if values and (
            not _BETWEEN.fullmatch(text, end, this.start)
            or (not stated.isdisjoint(names) and "\n\n" in text[end : this.start])
        ):
            yield Span(start, end, values, False)
            values, names = [], set()
        if not values:
            start = this.start
        values += this.values
        names |= stated
        end = this.end
    if values:
        yield Span(start, end, values, False)


_TABLE = re.compile(r"^\|[^\n]*+(?:\n\|[^\n]*+)++", re.M)


def tables(text: str) -> Iterator[tuple[int, int, list[list[str]]]]:
    """Where each Markdown table starts and ends, and its rows of cells."""
    for match in _TABLE.finditer(text):
        lines = [line for line in match[0].split("\n") if line.strip("|:- ")]
        rows = [[cell.strip() for cell in line[1:].removesuffix("|").split("|")] for line in lines]
        if len(rows) > 1:
            yield match.start(), match.end(), rows


def outermost(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, without those that start inside another."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept
