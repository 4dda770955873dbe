"""Reading the rule that a reply marks as its answer: all of it, or none."""

import re
import unicodedata

from sat_scorers.answers.marks import ANSWER, last_marked
from sat_scorers.answers.markup import with_math
from sat_scorers.answers.retraction import is_taken_back
from sat_scorers.answers.withdrawal import RULE, withdraws
from sat_scorers.errors import InputError
from sat_scorers.sequences.expression import Expression
from sat_scorers.sequences.parse_expression import MOST_CHARACTERS, parse

_SIGNS = str.maketrans(
    {
        **dict.fromkeys("×·⋅∙∗", "*"),
        **dict.fromkeys("−–‐‑", "-"),
        **dict.fromkeys("÷∕⁄", "/"),
        **dict.fromkeys("→↦≡", "="),
        **dict.fromkeys("$`✓✔✅\u200b\ufe0f", ""),
        **dict.fromkeys("“”", '"'),
        **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF01, 0xFF5F)},
        **{"²": "^2", "³": "^3", "⌊": " floor(", "⌋": ")", "𝑎": "a", "𝑏": "b", "。": "."},
    }
)
_COMMANDS = {
    **dict.fromkeys(["cdot", "times", "ast", "*"], "*"),
    **dict.fromkeys(["bmod", "mod", "%"], " % "),
    **dict.fromkeys(["frac", "dfrac", "tfrac"], " frac"),
    **dict.fromkeys(["left", "right", "displaystyle", "quad", "qquad", *",;:! ()[]"], " "),
    **{size + side: " " for size in ("big", "bigg") for side in ("", "l", "r")},
    "pmod": " pmod ",
    **{"div": "/", "lfloor": " floor(", "rfloor": ")", "{": "(", "}": ")", "_": "_", "\\": "\n"},
}
_WRAPPED = re.compile(r"\\(?:text|math|operator)[a-z]{0,6} ?\{([^{}]*+)\}")
_COMMAND = re.compile(r"\\(?:\\(?=[a-z]{3}))?([a-z]++|.)")
_DECORATION = re.compile(
    r"""
      (?:```|~~~)(?:(?![ab]+\n)[a-z+]{1,12}(?=\n))? | \\boxed\ ?\{
    | </?(?:b|i|em|strong|code|pre|p|br)> | \\(?:begin|end)\{(?:align|equation)[a-z*]{0,3}\}
    | (?<!~)~(?=\\) | (?<=\\%)~
    """,
    re.X,
)


def _arithmetic(reply: str) -> str:
    """Return the reply with its signs and LaTeX in ASCII, and without fences, tags or boxes."""
    text = _DECORATION.sub(" ", with_math(reply))
    text = _WRAPPED.sub(r" \1 ", _WRAPPED.sub(r" \1 ", text))
    text = _COMMAND.sub(lambda command: _COMMANDS.get(command[1], command[0]), text)
    return re.sub(r"[^\S\n]+", " ", text.translate(_SIGNS))


_PLACEHOLDER = re.compile(r"""[\s*"']*+(?:<(?:the|your|expr)|\.\.\.|…)""")
_JSON_VALUE = re.compile(r'"([^"\n]*)"(?=\s*(?:\}|, ?\n? ?"\w+":))')
_ENCLOSED = re.compile(r"""^(\*{1,3}|_{1,2}|["'])(.+?)(?<![ *])\1(?![*\w(])|^<([^<>]+)>""")
_NAME = re.compile(
    r"""
      ^(?: (?:[a-z]\w*(?:\ term|\ value)?)?\ ?(?:[({\[][\w,+\ -]{1,9}[)}\]])?\ ?(?::?=>?|->) )?
       \ ?(?:return\b|lambda\ a,\ ?b:)?
    """,
    re.X,
)
_LEAD_IN = re.compile(
    r"(?:[a-z']{2,},? |[ai] (?=[a-z]{3})){0,12}(?:is|by|be|as|equals|rule|expression|formula|term)"
    r"(?: simply| just)?(?:: ?| )(?!=)"
)
_CHANGES_THE_RULE = re.compile(
    r"\b(?:not|negative|opposite|twice|half|square|more|less|of|first)\b"
)
_FUNCTION = re.compile(
    r"""
    (?:def|function|int|long)\ \w{1,30}\ ?
    \((?:int\ |long\ )?a(?::\ ?int)?,\ ?(?:int\ |long\ )?b(?::\ ?int)?\)
    (?:\ ?->\ ?int)?\ ?[:{]\s*+ (?>(?:\#|//|"{3})[^\n]*+\s*+)*+
    return\b (?P<body>[^\n;]*+) (?:;?\s*+\})?
    """,
    re.X,
)
_WORD = r"\b(?!p?mod|rem\b|frac|floor|trunc\b|int\b)[a-z]{3,}+(?!\()"
_REMARK = re.compile(
    rf"""
      [,;]?\ (?:where|with|using|which)\b | [.;]\ (?={_WORD}|(?:it|i|we|my|so)\b) | (?<=\}})\ is\b
    | (?:[\#—]|/\*)\ ?(?:c\ )?(?={_WORD}) | //\ ?c\ (?={_WORD}) | (?://|\ -)\ ?(?={_WORD}\ \w)
    | \ \((?=[^()]*?{_WORD})(?>[^()]|\([^()]*+\))*+\)[ .}}]*$
    """,
    re.X,
)
_QUALIFIES = re.compile(
    r"""
      \b(?:or|if|else|otherwise|unless|except|when|but|then|either|maybe|perhaps|possibly|also
        |alternativ\w+|actually|instead|wrong|plus|minus|times|add\w*|subtract\w*|multipl\w+
        |divided|doubled|halved|squared|negated|absolute|swapped|reversed|incorrect|even|odd
        |not\ (?:right|correct|the\ rule)|(?:using|with)\ (?:floor|python))\b
    | \bmod(?:ulo)?\ (?:[\dab]|two|three|four|five)\b | [<>≤≥±]
    | \b[ab]\ ?[-+*]\ ?(?:[\d(]|[ab]\b) | [\d)]\ ?[-+*/%]\ ?[ab]\b
    """,
    re.X,
)
_SAME_AS = r",? ?(?:or,? )?(?:equivalent(?:ly| to)|i\.e\.|that is|simplified)[,:]? ?"
_RESTATED = re.compile(rf"\({_SAME_AS}(.*)\)(?=\.?$)|{_SAME_AS}")
_MODULUS = re.compile(r"\( ?(?:mod|%) (\w+) ?\)")
_GOES_ON = re.compile(
    r"""
      \(?(?:or|otherwise|else|alternatively|plus|minus|times|mod\ [\dab]|if\b.{1,40}\belse)\b
    | [-+*/%=]\ ?(?:[\d(]|[ab]\b|frac)(?>[-+*/%^\ \d(){}]|[ab]\b|mod|frac)*+(?:\.?$|(?<=\ )where|\#)
    | [+/%^]\ ?(?:[\d(]|[a-z]\b|\w+\() | [-*]\ ?(?:\w*\(\S|[a-z]$) | [)}]
    """,
    re.X,
)
_REPORTS_A_CHECK = re.compile(
    r"\W*+(?:[a-z]++ ){0,3}(?:check|verif|test|confirm|fit|match|hold|work)[a-z]*+ (?!too|as well)"
    r"(?!.*(?:\b(?:but|except|unless|otherwise|else|only|not|fail\w*|instead)\b|[-+*/%] ?[ab(]))"
)
_BULLET_OF_PROSE = re.compile(
    rf"[-*+] (?!.*\b(?:where|if|when|unless|for)\b).*[\w)] (?:is\b|{_WORD})"
)
_ONE_BRANCH = re.compile(
    r"\(?(?:only |but )?(?:when|if|unless|except|for|provided|as long as|whenever)\b"
    r"(?=.*\b(?:[ab]|even|odd|positive|negative)\b)"
    r"(?:.*\b(?:otherwise|else)\b|(?=.*(?:\b[ab] (?:is|and)\b|[<>≤≥=]|even|odd))[^,:]*$)"
)
_UNFINISHED = re.compile(r"[-+/%=({]$| \*$")
_ANOTHER_RULE = re.compile(r"(?=.*[ab])(?=.*[-+*/%])[-+*/%^ ()\dab]+")


def _statement(stated: str) -> str | None:
    """Return the line that holds the rule, joined to those that carry it on.

    None if it is only words.
    """
    if quoted := _JSON_VALUE.match(stated):
        return quoted[1]
    stated = re.split(r"</(?:final_)?answer>|\[/answer\]", stated)[0]
    if function := _FUNCTION.match(stated):
        stated = function["body"] + stated[function.end() :]
    if withdraws(stated, RULE):
        return None
    lines = filter(None, map(str.strip, stated.split("\n")))
    text = _ENCLOSED.sub(r"\2\3", next(lines, "")[: 2 * MOST_CHARACTERS])
    for line in lines:
        if len(text) > MOST_CHARACTERS:
            break
        is_continued = _GOES_ON.match(line) and not _BULLET_OF_PROSE.match(line)
        is_lead_in = _LEAD_IN.fullmatch(text + " ") or _LEAD_IN.fullmatch(text)
        if is_continued or is_lead_in or _ONE_BRANCH.match(line) or _UNFINISHED.search(text):
            text += " " + line
        elif _ANOTHER_RULE.fullmatch(line):
            text += " = " + line
        else:
            break
    return text if re.search(r"\d|[-+*/%|] ?[ab(]|^[ab]\W*$", text) else None


def read_expression(reply: str) -> list[Expression]:
    """Return the marked rule, in each form that the reply gives it, or nothing if there is no mark.

    Raises `InputError`, with a clause that says why, if what is marked is not one whole rule.
    """
    text = last_marked(_arithmetic(reply), ANSWER, _statement, _PLACEHOLDER)
    if text is None:
        return []
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"it is longer than {MOST_CHARACTERS:,} characters")
    lead_in = _LEAD_IN.match(text)
    if lead_in and not (_QUALIFIES.search(lead_in[0]) or _CHANGES_THE_RULE.search(lead_in[0])):
        text = text[lead_in.end() :]
    text = _RESTATED.sub(r" = \1", text)
    if remark := _REMARK.search(text):
        words = text[remark.start() :]
        if (_QUALIFIES.search(words) and not _REPORTS_A_CHECK.match(words)) or is_taken_back(text):
            raise InputError("the words after it change it or offer another")
        text = text[: remark.start()].removesuffix("**")
    text = _NAME.sub("", text.strip()).strip()
    text = re.sub(r"(?<!\.)[.;,!]$", "", text).strip()
    if text.count("}") > text.count("{"):  # The end of a box.
        text = text.removesuffix("}").strip().removesuffix(".")
    return [parse(form) for form in _MODULUS.sub(r" pmod \1", text).split("=", 3)]
