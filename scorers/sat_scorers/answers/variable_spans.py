"""Finding assignments to numbered variables in text from `plain`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sat_scorers.answers.marks import after
from sat_scorers.answers.spans import (
    FREE,
    TRUTH,
    Span,
    Values,
    dictionaries,
    outermost,
    runs,
    tables,
)

_PREFIX = r"(?:(?:variables?|var|x)[_ ]?|v_?)"
_NAME = rf"{_PREFIX}?\d++"
_NAMES = rf"{_NAME}(?:(?:, ?(?:and )?| and | ?= ?(?=[xv])){_NAME})*+"
_VALUE = r"(?:true|false|[tf01])\b"

# The value is optional so that a long list of names without one is passed over in one step.
_PAIR = re.compile(
    rf"(?<![\w~.-])(?<!clause )(?<!step )({_NAMES})"
    r"(?: ?(?::=|=>|->|& ?=|==?|:|\||&|- |(?:is|are)(?: set to)?|to"
    r"|(?<= )(?=true|false)) ?&? ?"
    rf"({FREE}\b|{_VALUE})(?!\.\d| ?[/?]| or ))?"
)
_PYTHON_PAIR = re.compile(rf"\(({_NAME}), ?(true|false)\)")
_GROUP = re.compile(rf"\b(true|false)(?: variables)? ?[:=] ?[\[{{]?({_NAMES}|none)[\]}}]?")
_TUPLE = re.compile(
    rf"\(?({_PREFIX}\d++(?:, ?{_PREFIX}\d++)++)(?:\)? ?= ?\(?({_VALUE}(?:, ?{_VALUE})++)\)?)?"
)
_ITEM = rf"(?:(?:[-+~!]|not )? ?{_NAME}|true\b|false\b|[tf]\b)"
_LIST = re.compile(
    rf"(?:[\[({{<]\s{{0,2}}|v )?+({_ITEM}(?:(?: ?[,&]\s{{0,2}}| ){_ITEM})*+)"
    r"(?:\s{0,2}[\])}>](?![,\s]{0,3}[\[&|?]| or )"
    r"|(?= ?(?:$|\n|\.(?!\.)|[<(}])))"
)
_BEFORE_LIST = re.compile(
    r"\b(?:assignment|solution|model|witness)(?: is:?| ?[:=])\s{0,4}"
    r"|^(?=v -?\d)|\A(?=\[[^\]]*+\]\Z)",  # A solver's output, or a list that is the whole reply.
    re.M,
)
_GOES_ON = re.compile(r",? ?\.\.\.(?!.{0,3}[a-z]{3})")
_CUT_OFF = re.compile(rf"(?:,|[,\s]++[-|• ]{{0,2}}(?:x|{_NAME} ?(?:[:=|] ?[a-z]{{0,4}})?))\Z")


def _number(written: str) -> str:
    match = re.fullmatch(rf"{_PREFIX}?(\d+)", written)
    return (match[1].lstrip("0") or "0") if match else written


def _values(names: Iterable[str], words: Iterable[str]) -> Values:
    return [(_number(name), TRUTH[word]) for name, word in zip(names, words, strict=False)]


def _statements(text: str, pattern: re.Pattern[str], names: int, value: int) -> Iterator[Span]:
    """Each match that gives one value, in group `value`, to the variables in group `names`."""
    for match in pattern.finditer(text):
        if word := match[value]:
            numbers = re.findall(r"\d+", match[names]) if word in TRUTH else []
            yield Span(*match.span(), _values(numbers, [word] * len(numbers)), False)


def _loose_pairs(text: str) -> Iterator[Span]:
    """`x1 = t, x2 = f`, `x1 and x2 are true`, `(1, true), (2, false)`, `true: 1, 2; false: 3`."""
    for pattern, names, value in ((_PAIR, 1, 2), (_PYTHON_PAIR, 1, 2), (_GROUP, 2, 1)):
        for run in runs(text, _statements(text, pattern, names, value)):
            # In braces they belong to a dictionary that is cut off or is a placeholder.
            in_braces = text[max(0, run.start - 3) : run.start].rstrip().endswith("{")
            closed = re.match(r"\s?\}", text[run.end : run.end + 2])
            unfinished = _GOES_ON.match(after(text, run.end)) or _CUT_OFF.match(text, run.end)
            if not unfinished and bool(closed) == in_braces:
                yield run


def _side_by_side(text: str) -> Iterator[Span]:
    """The names first and then their values: `(x1, x2) = (t, f)`, or a table of two rows."""
    for match in _TUPLE.finditer(text):
        names, words = re.findall(r"\d+", match[1]), re.findall(r"\w+", match[2] or "")
        if len(names) == len(words):
            yield Span(*match.span(), _values(names, words), True)
    for start, end, rows in tables(text):
        skip = not re.fullmatch(_NAME, rows[0][0])
        names, words = rows[0][skip:], rows[1][skip:]
        if (
            len(rows) == 2
            and len(names) == len(words) > 1
            and all(re.fullmatch(_NAME, name) for name in names)
            and all(word in TRUTH for word in words)
        ):
            yield Span(start, end, _values(names, words), True)


def listed(text: str, position: int = 0) -> Span | None:
    """Signed literals (`[1, -2]`), or values in the variables' order (`[1, 0]`), at `position`."""
    match = _LIST.match(text, position)
    if not match:
        return None
    bracketed = match[0][0] in "[({<"
    words = [word.strip() for word in re.findall(_ITEM, match[1])]
    if bracketed != (match[0][-1] in "])}>") or not (bracketed or len(words) > 1):
        return None
    if all(word in TRUTH for word in words):
        values = [(str(index), TRUTH[word]) for index, word in enumerate(words, 1)]
    elif all(word[-1].isdigit() for word in words):
        values = [
            (_number(re.sub(r"^(?:[-+~!]|not) ?", "", word)), word[0] not in "-~!n")
            for word in (words[:-1] if words[-1] == "0" else words)
        ]
    else:
        return None
    return Span(position, match.end(), values, True)


def variable_spans(text: str) -> list[Span]:
    """Every assignment, in order."""
    spans = [
        replace(span, values=[(_number(name), value) for name, value in span.values])
        for span in dictionaries(text)
    ]
    spans += filter(None, (listed(text, label.end()) for label in _BEFORE_LIST.finditer(text)))
    return outermost([*spans, *_side_by_side(text), *_loose_pairs(text)])
