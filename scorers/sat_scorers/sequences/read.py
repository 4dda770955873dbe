"""Reading a pick, a pattern or a check's verdict from a reply."""

import re
from collections.abc import Sequence

from sat_scorers import reply
from sat_scorers.markup import plain, without_reasoning

LETTERS = "ABCD"
NONE = -1
"""The pick of a reply that says that no choice matches."""

_MATCH = re.compile(r"\bmatch ?[:=]|^[#| ]{0,7}match(?:$| ?[—|]| - |(?= [a-d]$))|<match>", re.M)
_MATCH_IN_PROSE = re.compile(r"(?<=[A-Za-z)] )(?<![Ff]inal )(?<![Bb]est )(?<![Tt]he )match ?:")
_CHOICE = r"(?:(?:sequence|option|choice|letter) )?(?:[<(\[{]{1,2} ?)?"
_PICK = re.compile(
    rf"{_CHOICE}(none|no match|[a-d])\b(?<!<[a-d](?!>))"
    # Not "c?", the formula "a(n) = ...", or the article in "a sequence that ...".
    r"(?! ?[?'=_]|[(\[]"
    r"| (?!is\b(?! not)|match|follows|fits|only|because|since|of the|pattern:)[a-z])"
)
_SEVERAL = (
    rf"{_CHOICE}[a-d][)\]>]? ?(?:,|/|\||&|or|and|-|to) ?(?:or |and )?"
    rf"{_CHOICE}(?:none|[a-d])\b(?! [a-z]{{3}})"
)
_ECHO = re.compile(
    rf"{_CHOICE}a[)\]]?(?:[,/| ]{{1,3}}\(?b\)?[,/| ]{{1,3}}\(?c|-d\b)"
    r"|\.\.\.|<[a-z ]{0,20}(?:letter|choice|option|answer)(?: [a-z]{2}[^<>\n]{0,40})?>"
    r"|(?:yes|no)\b(?! match)"  # "Match: no" is a note on one choice.
)
_SAID = re.compile(
    r"\b(?:the|my) (?:correct |right |final |matching |best )?"
    r"(?:answer|match|choice|option|sequence)"
    rf" is:?\s{{1,2}}(?={_CHOICE}(?:none|[a-d])\b)"
    r"|(?:^|(?<=[.,] )|(?<=\n))(?=(?:choice|option|sequence) \(?[a-d]\)? (?:matches|follows|fits)"
    r" the (?:same )?(?:rule|pattern)\.\Z)"
    rf"|\bonly (?={_CHOICE}[a-d]\)? (?:matches|follows|fits))"
)


def _pick(stated: str) -> int | None:
    match = _PICK.match(stated)
    if not match or re.match(_SEVERAL, stated) or reply.is_taken_back(stated.split("pattern:")[0]):
        return None
    return NONE if len(match[1]) > 1 else LETTERS.index(match[1].upper())


def _unmarked_pick(text: str) -> int | None:
    if re.fullmatch(rf"{_CHOICE}(?:none|[a-d])[)\].]{{0,2}}", text):
        return _pick(text)
    for match in reply.last_first(_SAID, text):
        if not reply.HYPOTHESIS.search(reply.sentence_before(text, match.start())):
            is_settled = reply.is_settled(text, match.end())
            return _pick(reply.after(text, match.end())) if is_settled else None
    return None


def _with_letters(text: str, choices: Sequence[Sequence[int]]) -> str:
    """The text with a choice's letter where a mark is followed by all its terms."""
    for letter, terms in zip(LETTERS.lower(), choices, strict=False):
        written = ",? ".join(map(str, terms))
        text = re.sub(
            rf"\b(match|answer): ?[(\[]?{written}[)\]]?(?!,? ?-?\d)", rf"\1: {letter}", text
        )
    return text


def read_pick(text: str, choices: Sequence[Sequence[int]] = ()) -> int | None:
    """The index of the choice that the reply picks, `NONE`, or None if it picks nothing."""
    text = _with_letters(plain(_MATCH_IN_PROSE.sub("match", text)), choices)
    text = re.sub(r"(?<=match:)\s{1,4}answer:", "", text)  # The pick is in a box.
    has_match = any(not _ECHO.match(stated) for stated, _ in reply.marked(text, _MATCH))
    mark = _MATCH if has_match else reply.ANSWER
    return reply.last_marked(text, mark, _pick, _unmarked_pick, _ECHO)


_YES_OR_NO = re.compile(
    r"[<(\[]?(yes|no|true|false)\b(?! ?[?/]|,? if\b| (?!because|since|they|all|the)[a-z])"
)
_YES_NO_ECHO = re.compile(r"[<(\[]?(?:yes|no) ?(?:or\b|[/|] ?(?:yes|no)\b)|\.\.\.")


def _yes_or_no(stated: str) -> bool | None:
    match = _YES_OR_NO.match(stated)
    return match[1] in ("yes", "true") if match and not reply.is_taken_back(stated) else None


def _unmarked_yes_or_no(text: str) -> bool | None:
    """A reply of one word, or one that ends in "the answer is yes"."""
    last = re.search(r"(?:\A|\bthe answer is:?\s{1,2})(yes|no)[.!]?\Z", text)
    if not last or reply.HYPOTHESIS.search(reply.sentence_before(text, last.start())):
        return None
    return last[1] == "yes"


def read_yes_no(text: str) -> bool | None:
    """A checker's `ANSWER: YES` or `ANSWER: NO`."""
    return reply.last_marked(
        plain(text), reply.ANSWER, _yes_or_no, _unmarked_yes_or_no, _YES_NO_ECHO
    )


# The pattern goes to another model as it was written, so these read the reply's own text.
_PATTERN = re.compile(
    r"""
      (?:\bPATTERN | (?<![a-zA-Z]\ )\b[Pp]attern) [*_" ]{0,3}[:：] (?:[*_]{1,3}(?=\s))?
    | ^\#{1,6}\ (?:PATTERN|Pattern)\ ?$
    """,
    re.X | re.M,
)
_NEXT_MARK = re.compile(r"[*_]{0,3}\bMATCH[*_ ]{0,3}:|^[*_#> \"]{0,6}[Mm]atch[*_ \"]{0,3}:", re.M)
_PLACEHOLDER = re.compile(
    r"""[\s`"'*]*+ (?: <(?:the\ rule\ in\b | [a-z ]{0,30}(?:>|\Z)) | \.\.\. | … | \Z )""", re.X
)


def read_pattern(text: str) -> str | None:
    """The paragraph after the last `PATTERN:`, with the next if it ends in a colon."""
    text = without_reasoning(text)
    marks = list(_PATTERN.finditer(text))
    if asked := [mark for mark in marks if "PATTERN" in mark[0]]:
        marks = asked
    end = len(text)
    for mark in reversed(marks):
        if not _PLACEHOLDER.match(text, mark.end(), end):
            stated = _NEXT_MARK.split(text[mark.end() : end], maxsplit=1)[0]
            pattern = _paragraphs(stated.strip())
            closes_bold = pattern.count("**") % 2 and "**" in reply.before(text, mark.start())
            return (pattern.removesuffix("**") if closes_bold else pattern) or None
        end = mark.start()
    return None


def _paragraphs(stated: str) -> str:
    kept = []
    for paragraph in re.split(r"\n[ \t]*+\n", stated):
        kept.append(paragraph)
        if not paragraph.rstrip("* ").endswith(":"):
            break
    pattern = "\n\n".join(kept).strip()
    return pattern.removesuffix("```").rstrip() if pattern.count("```") % 2 else pattern
