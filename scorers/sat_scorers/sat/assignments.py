"""Finding the places where text from `plain` gives values to variables or foods."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sat_scorers.reply import after, before

Values = list[tuple[str, bool]]


@dataclass(frozen=True)
class Span:
    """Values by name, as written at text[start:end]. No values at all is a way to say no."""

    start: int
    end: int
    values: Values
    bracketed: bool


_TRUTH = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}
_FREE = ("none", "null", "any", "either", "free", "unassigned", "true/false", "true or false")
_PREFIX = r"(?:(?:variable|var|x|v)[_ ]?)"
_DICT = re.compile(r"\{([^{}]*+)\}")
_ENTRY = re.compile(r"([^:=]{1,60}?) ?(?::=|=>|->|[:=]) ?([a-z01/ ]{1,20})")
_PAIR = re.compile(
    rf"(?<![\w~.-])(?<!clause )(?<!step )((?:{_PREFIX}\d++ ?= ?){{0,50}}){_PREFIX}?(\d++)"
    r" ?(?::=|=>|->|&?=|:|\||is) ?(true|false|[tf01])\b(?!\.\d| ?[/?]| or )"
)
_BETWEEN_PAIRS = re.compile(r"(?: ?\([^()\n]{0,40}\))?(?:[\s,;&|•.-]|and|\d{1,4}[.)] ){0,20}")
_LITERAL = rf"(?:[-+~!]|not )? ?{_PREFIX}?\d++"
_LIST = re.compile(
    rf"(?:[\[({{<] ?|v )?+((?:{_LITERAL}|true\b|false\b|[tf]\b)"
    rf"(?:(?: ?[,&]\s{{0,9}}| )(?:{_LITERAL}|true\b|false\b|[tf]\b))*+)"
    r"(?: ?[\])}>]|(?<![,&]))(?= ?(?:$|\n|\.(?!\.)|<|\())"
)
_TUPLE = re.compile(rf"\(({_PREFIX}\d++(?:, ?{_PREFIX}\d++)*+)\) ?= ?\(([a-z01, ]*+)\)")
_LIST_LABEL = re.compile(
    r"\b(?:assignment|solution|model|witness)(?: is:?| ?[:=])\s{0,4}|^(?=v -?\d)", re.M
)


def _name(written: str) -> str:
    match = re.fullmatch(rf"{_PREFIX}?0*(\d+)", written)
    return match[1] if match else written


def dictionaries(text: str) -> Iterator[Span]:
    """`{1: true, x2 = f}`, on one line or many, and `{}`."""
    for match in _DICT.finditer(text):
        entries = [
            entry.strip() for entry in re.split(r"[,;\n]", re.sub(r"(?:#|//).*", "", match[1]))
        ]
        values = []
        for entry in filter(None, entries):
            pair = _ENTRY.fullmatch(entry)
            if not pair or (pair[2] not in _TRUTH and pair[2] not in _FREE):
                break
            if pair[2] in _TRUTH:
                values.append((_name(pair[1]), _TRUTH[pair[2]]))
        else:
            if values or not any(entries):
                yield Span(match.start(), match.end(), values, True)


def _runs_of_pairs(text: str) -> Iterator[Span]:
    """`x1 = t, x2 = f`, on one line, down a list or in a table."""
    start = end = 0
    values: Values = []
    names: set[str] = set()
    for match in _PAIR.finditer(text):
        chain = [_name(number) for number in re.findall(r"\d+", match[1])] + [_name(match[2])]
        if values and (
            not _BETWEEN_PAIRS.fullmatch(text, end, match.start())
            or (chain[0] in names and "\n\n" in text[end : match.start()])
        ):
            yield Span(start, end, values, False)
            values, names = [], set()
        if not values:
            start = match.start()
        values += [(name, _TRUTH[match[3]]) for name in chain]
        names.update(chain)
        end = match.end()
    if values:
        yield Span(start, end, values, False)


def listed(text: str, position: int = 0) -> Span | None:
    """Signed literals (`[1, -2]`), or values in the variables' order (`[1, 0]`), at `position`."""
    match = _LIST.match(text, position)
    if not match or (match[0][0] in "[({") != (match[0][-1] in "])}"):
        return None
    words = re.findall(rf"{_LITERAL}|[a-z]+", match[1])
    words = [word.strip() for word in words]
    if all(word in _TRUTH for word in words):
        if len(words) == 1 and match[0][0] not in "[({":
            return None
        values = [(str(index), _TRUTH[word]) for index, word in enumerate(words, 1)]
    elif all(word[-1].isdigit() for word in words):
        values = [
            (_name(re.sub(r"^(?:[-+~!]|not) ?", "", word)), word[0] not in "-~!n")
            for word in (words[:-1] if words[-1] == "0" else words)
        ]
    else:
        return None
    return Span(position, match.end(), values, True)


def variable_spans(text: str) -> list[Span]:
    """Every assignment to numbered variables, in order."""
    spans = list(dictionaries(text))
    spans += [
        run
        for run in _runs_of_pairs(text)
        # Pairs inside braces belong to a dictionary, which may be cut off or a placeholder.
        if not text[max(0, run.start - 12) : run.start].rstrip().endswith("{")
        and not re.match(r",? ?(?:\.\.\.|…)|\s*\}", after(text, run.end))
    ]
    for match in _TUPLE.finditer(text):
        names, words = re.findall(r"\d+", match[1]), re.findall(r"\w+", match[2])
        if len(names) == len(words) and all(word in _TRUTH for word in words):
            values = [(name, _TRUTH[word]) for name, word in zip(names, words, strict=True)]
            spans.append(Span(match.start(), match.end(), values, True))
    spans += filter(None, (listed(text, label.end()) for label in _LIST_LABEL.finditer(text)))
    return sorted(spans, key=lambda span: span.start)


_MENU_LIST = re.compile(
    r"(?<![a-z])(not[_ -]?|non[_ -]?|un)?orderable(?:[_ ](?:list|items|foods))? ?(?:[:=]|is|are)"
    r"(?:\s{0,9}(?:\[([^\[\]]*+)\]|\{([^{}]*+)\}|\(([^()]*+)\))"
    r"|((?: ?\n ?(?:[-•]|\d{1,4}\.)? ?(?![a-z_ -]{0,5}orderable)[a-z][a-z -]{0,40}+(?=\n|$))++)"
    r"|(?<=[:=])((?:(?!(?:not[_ -]?|non[_ -]?|un)?orderable)[a-z, -])++)(?=[\n.;>]|$|[a-z]))"
)


def _foods(written: str) -> list[str] | None:
    """The foods in a list, or None if it is a placeholder or code."""
    if re.search(r"\.\.\.|…|<| for \w+ in ", written):
        return None
    written = re.sub(r"#.*", "", written)
    foods = [
        re.sub(r"^(?:[-•]|\d+\.|and ) ?", "", food.strip()) for food in re.split(r"[,;\n]", written)
    ]
    return [food for food in foods if food not in ("", "none", "nothing", "empty")]


def menu_spans(text: str) -> list[Span]:
    """Every statement of the two lists, or of one alone, and every dictionary, in order."""
    spans = list(dictionaries(text))
    lists = [
        (match, _foods(next(group for group in match.groups()[1:] if group is not None)))
        for match in _MENU_LIST.finditer(text)
    ]
    index = 0
    while index < len(lists):
        group = lists[index : index + 2]
        first, last = group[0][0], group[-1][0]
        if bool(first[1]) == bool(last[1]) or last.start() - first.end() > 60:
            group, last = group[:1], first
        index += len(group)
        if any(foods is None for _, foods in group):
            continue
        values = [(food, not match[1]) for match, foods in group for food in foods or ()]
        is_cut_off = re.match(r"[,\s]*(?:not|orderable)", text[last.end() : last.end() + 20])
        if len(group) == 2 or (
            values and not is_cut_off and before(text, first.start()).strip() in ("", "<")
        ):
            spans.append(Span(first.start(), last.end(), values, len(group) == 2))
    return sorted(spans, key=lambda span: span.start)
