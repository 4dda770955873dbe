"""What every reader of a reply shares: dropping reasoning and markup, and finding marks.

Replies can be huge or degenerate, so each pattern in the readers either is bounded or cannot
backtrack, and context is looked at only through the short windows of `before` and `after`.
"""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

T = TypeVar("T")

_THINK = re.compile(r"<(/?)think(?:ing)?>", re.I)
_WINDOW = 160


def without_reasoning(reply: str) -> str:
    """The text after the last `</think>`, or nothing if a `<think>` is still open."""
    tags = list(_THINK.finditer(reply))
    if tags:
        reply = reply[tags[-1].end() :] if tags[-1][1] else ""
    return reply.replace("\r\n", "\n").replace("\r", "\n")


_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys('*`$"“”\u200b\ufeff✅✔✓❌\ufe0f', ""),
        **dict.fromkeys("\t\u00a0\u2009\u202f\u3000", " "),
        **dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True)),
        **dict(zip("：，＝（）−–’‘", ":,=()--''", strict=True)),
        **dict(zip("∨∧¬∼⊤⊥", "|&~~TF", strict=True)),
        **dict.fromkeys("→↦←", "="),
    }
)
_COMMANDS = {
    **dict.fromkeys(["lor", "vee", "mid"], " | "),
    **dict.fromkeys(["land", "wedge"], " & "),
    **dict.fromkeys(["neg", "lnot", "sim", "overline", "bar"], "~"),
    **dict.fromkeys(["to", "mapsto", "rightarrow", "leftarrow", "gets"], "="),
    **dict.fromkeys(["ldots", "dots", "cdots"], "..."),
    **dict.fromkeys(["quad", "qquad", ",", ";", ":", " "], " "),
    **dict.fromkeys(["emptyset", "varnothing"], "{}"),
    **{"top": "T", "bot": "F", "\\": "\n", "lbrace": "{", "rbrace": "}"},
    **{character: character for character in "{}_&|~"},
}
_LATEX = re.compile(
    r"\\(?:begin|end)\{[a-z]{1,20}\}|\\([a-zA-Z]{1,20}|[^a-zA-Z\n])(\{?)|_\{|[{}\n]"
)
_WRAPPER = re.compile(r"(?:text|math|operator)[a-z]*|boxed|fbox|mbox|overline|bar")
_NOISE = re.compile(r"(?<![a-z])'|'(?![a-z])|</?(?:b|i|strong|em|code)>|(?<!\w)_++|(?<!_)_++(?!\w)")
_FENCE = re.compile(r"```[a-zA-Z]{1,12}(?= *+\n)")


def _without_latex(text: str, box: str) -> str:
    """Spell LaTeX's operators in ASCII and drop its wrappers. A line's first box becomes `box`."""
    closers: list[str] = []
    boxed = False

    def replace(match: re.Match[str]) -> str:
        nonlocal boxed
        token, command, brace = match[0], match[1], match[2]
        if token == "}":
            return closers.pop() if closers else token
        if token == "\n":
            boxed = False
            return token
        if token in ("{", "_{"):
            closers.append("}" if token == "{" else "")
            return token if token == "{" else ""
        wrapper = bool(command and _WRAPPER.fullmatch(command))
        if brace:
            closers.append("" if wrapper else "}")
        if command in ("boxed", "fbox") and not boxed:
            boxed = True
            is_value = text[max(0, match.start() - 3) : match.start()].rstrip().endswith("=")
            return "" if is_value else box
        return _COMMANDS.get(command, "") + ("{" if brace and not wrapper else "")

    return _LATEX.sub(replace, text)


def plain(reply: str, box: str) -> str:
    """The reply without reasoning, Markdown, LaTeX and quotes, in lower case.

    `box` is the mark that `\\boxed` stands for.
    """
    text = _FENCE.sub("", without_reasoning(reply)).translate(_CHARACTERS)
    if "\\" in text or "_{" in text:
        text = _without_latex(text, f" {box} ")
    return re.sub(r" {2,}", " ", _NOISE.sub("", text.lower())).strip()


def before(text: str, position: int) -> str:
    """The part of the line before `position`."""
    return text[max(0, position - _WINDOW) : position].rpartition("\n")[2]


def after(text: str, position: int) -> str:
    """The rest of the line from `position`."""
    return text[position : position + _WINDOW].partition("\n")[0]


def sentence_before(text: str, position: int) -> str:
    """The part of the sentence before `position`."""
    return re.split(r"[.!?] ", before(text, position))[-1]


_SECOND_THOUGHTS = re.compile(
    r"\b(?:wait|hmm+|backtrack|try|trying|instead|retry|start over|doesn't work|does not work"
    r"|(?:that|this|which) (?:fails|violates|is wrong)|let(?: me|'s) (?:re|continue|set|check))"
    r"(?:check|consider|visit|do)?\b"
)


def is_settled(text: str, position: int) -> bool:
    """Whether the reply stands by what it said up to `position`, and does not search on."""
    return not _SECOND_THOUGHTS.search(text, position)


_ALTERNATIVE = re.compile(r"\b(?:or|otherwise|else|versus)\b")
_INSTRUCTION = re.compile(
    r"\b(?:if|unless|format|form|should|must|asked|either)\b.*"
    r"\b(?:write|say|output|print|put|reply|respond|return|with|be|is|use|like|line):? ?$"
)
_LEAD = re.compile(r"[\s>#:=]*+(?:[-•] )?")


def marked(text: str, mark: re.Pattern[str]) -> Iterator[tuple[str, bool]]:
    """What follows each mark up to the next one, last first, and whether the mark is emphatic.

    An emphatic mark opens its line. Marks that only quote the format are passed over: those
    offered as alternatives on one line, and those in a sentence on what to write.
    """
    marks = list(mark.finditer(text))
    end, quoted = len(text), False
    for index in reversed(range(len(marks))):
        this = marks[index]
        gap = text[marks[index - 1].end() : this.start()] if index else "\n"
        follows_alternative = bool(
            "\n" not in gap.strip(" ") and _ALTERNATIVE.search(gap[-30:].rpartition(". ")[2])
        ) or gap.rstrip().endswith("\nor")
        lead = sentence_before(text, this.start())
        if not (quoted or follows_alternative or _INSTRUCTION.search(lead)):
            stated = text[this.end() : end]
            start = _LEAD.match(stated)
            emphatic = not re.search(r"[a-z]", before(text, this.start()))
            yield stated[start.end() if start else 0 :], emphatic
        end, quoted = this.start(), follows_alternative


def last_marked(
    text: str,
    mark: re.Pattern[str],
    read: Callable[[str], T | None],
    unmarked: Callable[[str], T | None],
    echo: re.Pattern[str],
) -> T | None:
    """The last marked answer that `read` understands, or else the last `unmarked` one.

    An emphatic mark with nothing readable after it withdraws what came before, unless it only
    repeats the prompt's placeholder, which `echo` matches.
    """
    for stated, emphatic in marked(text, mark):
        if echo.match(stated):
            continue
        answer = read(stated)
        if answer is None:
            answer = unmarked(stated)
        if answer is not None or (emphatic and stated):
            return answer
    return unmarked(text)


ANSWER = re.compile(
    r"\b(?:final )?answer ?(?:\(final\) ?)?[:=]|\bfinal answer(?: is\b|(?= ?\n))|<answer>"
    r"|^#{1,6} ?answer ?$",
    re.M,
)
"""The mark of an answer, in text from `plain`."""
