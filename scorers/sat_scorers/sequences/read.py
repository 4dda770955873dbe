"""Reading a pick, a pattern, a check's verdict or a program from a reply."""

import re

from sat_scorers import reply

LETTERS = "ABCD"
NONE = -1
"""The pick of a reply that says that no choice matches."""

_MATCH = re.compile(r"\bmatch ?[:=]")
_CHOICE = r"(?:(?:sequence|option|choice|letter) )?[<(\[]?"
_PICK = re.compile(
    rf"{_CHOICE}(none|[a-d])\b(?! ?[?']| (?!is\b|matches|follows|because|of the|pattern:)[a-z])"
)
_SEVERAL = re.compile(
    rf"{_CHOICE}[a-d][)\]>]? ?(?:,|/|\||&|or|and|-|to) ?(?:or )?{_CHOICE}(?:none|[a-d])\b(?! [a-z]{{3}})"
    r"|<[a-z ,]{5,60}>(?<!<none>)|\.\.\.|…"
)
_SAID = re.compile(rf"\bthe (?:correct |right |final )?(?:answer|match) is:? ({_CHOICE}.{{1,40}})")
_PATTERN = re.compile(
    r"(?<![a-zA-Z] )\bpattern[*_ ]{0,3}:[*_]{0,3}|(?-i:\bPATTERN\b[*_ ]{0,3}:[*_]{0,3})", re.I
)
_PROGRAM = re.compile(r"\bprogram[*_ ]{0,3}:(?:\*\*|__)?", re.I)
_NEXT_MARK = re.compile(
    r"[*_]{0,3}\b(?-i:MATCH)[*_ ]{0,3}:|^[*_#> ]{0,6}match[*_ ]{0,3}:", re.I | re.M
)
_PLACEHOLDER = re.compile(r"[\s`\"']*+(?:<[^<>\n]{0,120}>|\.\.\.|…|$)")
_DEFINES_NEXT = re.compile(r"\bfunction\s{1,9}next\b|\bnext\s{0,9}=(?!=)")


def _pick(stated: str) -> int | None:
    match = _PICK.match(stated)
    if not match or _SEVERAL.match(stated):
        return None
    return NONE if match[1] == "none" else LETTERS.index(match[1].upper())


def _unmarked_pick(text: str) -> int | None:
    if len(text) < 20:
        return _pick(text) if re.fullmatch(rf"{_CHOICE}\w+[)\].]*", text) else None
    for match in reversed(list(_SAID.finditer(text))):
        if not re.search(
            r"\b(?:if|whether|suppose|maybe)\b", reply.sentence_before(text, match.start())
        ):
            return _pick(match[1]) if reply.is_settled(text, match.end()) else None
    return None


def read_pick(text: str) -> int | None:
    """The index of the choice that the reply picks, `NONE`, or None if it picks nothing."""
    text = reply.plain(text, "answer:")
    mark = _MATCH if _MATCH.search(text) else reply.ANSWER
    text = text.replace("match: answer:", "match:")
    return reply.last_marked(text, mark, _pick, _unmarked_pick, _SEVERAL)


def read_yes_no(text: str) -> bool | None:
    """A checker's `ANSWER: YES` or `ANSWER: NO`."""

    def head(stated: str) -> bool | None:
        match = re.match(r"[<(\[]?(yes|no)\b(?! ?\?| (?!because|since)[a-z])", stated)
        return match[1] == "yes" if match else None

    def alone(part: str) -> bool | None:
        return head(part) if len(part) < 6 else None

    echo = re.compile(r"[<(\[]?(?:yes|no) ?(?:or|/|\|) ?(?:yes|no)\b")
    return reply.last_marked(reply.plain(text, "answer:"), reply.ANSWER, head, alone, echo)


def _last_statement(text: str, mark: re.Pattern[str]) -> str | None:
    """What follows the last mark that has more than a placeholder after it."""
    end = len(text)
    for match in reversed(list(mark.finditer(text))):
        stated = text[match.end() : end]
        if not _PLACEHOLDER.match(stated):
            return stated.strip()
        end = match.start()
    return None


def read_pattern(text: str) -> str | None:
    """The paragraph after the last `PATTERN:`, with the next if it ends in a colon."""
    stated = _last_statement(reply.without_reasoning(text), _PATTERN) or ""
    kept = []
    for paragraph in re.split(r"\n[ \t]*+\n", _NEXT_MARK.split(stated, maxsplit=1)[0]):
        kept.append(paragraph)
        if not paragraph.rstrip("* ").endswith(":"):
            break
    return "\n\n".join(kept).strip() or None


def read_stack_program(text: str) -> str | None:
    """The words after the last `PROGRAM:`, without the markup around them."""
    stated = _last_statement(reply.without_reasoning(text), _PROGRAM)
    if stated is None:
        return None
    if stated.startswith("```") and "\n" in stated:
        first, _, rest = stated[3:].partition("\n")
        is_language = re.fullmatch(r"\w*", first.strip())
        stated = (rest if is_language else first).partition("```")[0]
    elif stated.startswith("`"):
        stated = stated.lstrip("`").partition("`")[0]
    else:
        stated = stated.partition("\n")[0]
    stated = re.sub(r"\\(?:boxed|text[a-z]{0,2}|math[a-z]{2})\b|\\[,;()\[\]]", " ", stated)
    stated = re.sub(r"(?:#|//| \([a-z]).*", "", stated.replace("\\times", "*"))
    # Bold marks go in pairs. One star at the end is a multiplication, and so is the odd third.
    stated = re.sub(r"[`$\"'{}\\,.]|\*\*", " ", stated.translate(str.maketrans("×÷−–", "*/--")))
    return " ".join(stated.split()) or None


def read_javascript(text: str) -> str | None:
    """The last code block that defines `next`, or the whole reply if it is just that code."""
    parts = reply.without_reasoning(text).split("```")
    blocks = [re.sub(r"\A(?:javascript|js|node)\b", "", part, flags=re.I) for part in parts[1:-1:2]]
    if len(parts) == 1 and re.match(r"\s*+(?:function|const|let|var)\b", parts[0]):
        blocks = parts
    return next((code.strip() for code in reversed(blocks) if _DEFINES_NEXT.search(code)), None)
