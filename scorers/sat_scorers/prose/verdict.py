"""An unmarked verdict on the whole problem."""

import re

from sat_scorers.answers.decision import EMPTY, FIELD, IS, SUBJECT, THING, WORD, says_yes
from sat_scorers.answers.marks import GIVES_UP, after, before, sentence_before
from sat_scorers.prose.settled import HYPOTHESIS, is_cut_off

_ALL = r"(?:every(?:one|body)|(?:every|all(?: of)?(?: the)?) [a-z0-9]{1,12}|the formula)"
_SATISFIES = rf"(?:can )?(?:satisf(?:y|ies)|pleases?) {_ALL}"
_STOP = r"(?= ?(?:[.!\n]|$))"

_SENTENCE = re.compile(
    r"\b(?:"
    rf"(?:{SUBJECT}|(?:the|my) answer|(?:so|therefore|thus|hence),? it)"
    rf"(?:{IS}| isn't ){WORD}"
    rf"|{SUBJECT} can(?:not|'t)? (?:all )?be satisfied"
    rf"|there(?: is|'s| exists| are) (?:no|an?) {THING}(?:{_STOP}| (?:that|which) {_SATISFIES})"
    rf"|no {THING} (?:exists?|is possible|{_SATISFIES})|a satisfying assignment exists"
    rf"|(?:it|there){IS}(?:impossible|not possible|possible|no way) to {_SATISFIES}"
    r"|(?:not )?everyone can(?:not|'t)? be satisfied"
    r")\b"
)
_IN_PASSING = re.compile(
    rf"{HYPOTHESIS.pattern}|=|n't\b"
    r"|\b(?:when|with|under|branch|case|check|determin|show\b|prove\b|not\b|sure|then\b|here\b"
    r"|likely|probabl|suspect|doubt|hope|seem)"
)
_QUALIFIED = re.compile(
    r" ?(?:[?/]|,? ?(?:or|if|iff|only|when|whenever|with|under|for|in th\w+|here|unless|so far"
    r"|provided|as long as|means|yet|one|longer)\b)"
)

# A line of its own: "UNSAT", "Result: no", "SAT or UNSAT: SAT", or a solver's "s SATISFIABLE".
_HEADING = r"(?:final )?(?:result|output|verdict|conclusion|status|decision)"
_LINE = re.compile(
    rf"^[^a-z\n]{{0,8}}(?:s |(?P<heading>{_HEADING}|{WORD}(?: or |/){WORD}|satisfiable(?=: ?un))"
    rf" ?[:?] ?)?(?P<word>{WORD})\b(?! ?: ?(?:{WORD}|true|false|\d++$))"
    r"(?= ?(?:$|[.!,;:(>}—{-]|x_?\d))",
    re.M,
)
_CONCLUSION = re.compile(
    r"(?:^|\. )(?:(?:so|thus|therefore|hence)[,:]? (?:(?:yes|no), )?(?:it is |it's )?|it is )"
    rf"({WORD})[.!]?\Z",
    re.M,
)
_OWN_QUESTION = re.compile(
    rf"(?:^|\. )(?:so,? )?(?:(?:is|are) {SUBJECT} satisfiable|can everyone be satisfied)\? "
    r"(yes|no)[.!]?\Z",
    re.M,
)


def _is_verdict(text: str, line: re.Match[str]) -> bool:
    """Whether a match of `_LINE` speaks of the whole problem, and not of one step."""
    rest = after(text, line.end())
    if line["word"] not in ("yes", "no"):
        above = before(text, max(0, line.start() - 1))
        return not re.search(r"\b(?:branch|case|try)\b[^.]*:$|= ?\w{1,5}:$", above) and not (
            re.match(r"[^a-z]{0,4}(?:so |then |now )?(?:try|set|go back|if|when|for|under)\b", rest)
        )
    is_whole_line = not rest.strip(" .!>}")
    if line["heading"]:
        return is_whole_line and len(text) - line.end() < 300
    if re.search(r"\d", line[0]) or GIVES_UP.search(rest):
        return False
    if line.start() == 0:
        return is_whole_line or not re.search(r"\b(?:i|sorry|let|here)\b|^, (?:yes|no)\W?$", rest)
    question = before(text, line.start() - 1)
    is_about_a_step = question.endswith("?") and not re.search(r"satisfiable|everyone", question)
    return is_whole_line and line.end() + len(rest) == len(text) and not is_about_a_step


def last_verdict(text: str) -> tuple[int, bool] | None:
    """Where the last verdict on the whole problem ends in unmarked text, and what it says."""
    # In unfinished work, "sat" is a tick on one clause.
    tick = "sat" if is_cut_off(text) else None
    found = [
        (line.end(), says_yes(line["word"]))
        for line in _LINE.finditer(text)
        if line["word"] != tick and _is_verdict(text, line)
    ]
    for pattern in (FIELD, _CONCLUSION, _OWN_QUESTION):
        found += [(match.end(), says_yes(match[1])) for match in pattern.finditer(text)]
    found += [
        (match.end(), says_yes(match[0]))
        for match in _SENTENCE.finditer(text)
        if not _IN_PASSING.search(_clause_before(text, match.start()))
        and not _is_qualified(match[0], after(text, match.end()))
    ]
    return max(found, default=None)


def _is_qualified(sentence: str, rest: str) -> bool:
    """Whether `rest` makes it a question or a special case. "Satisfiable with" is neither."""
    if says_yes(sentence) and re.match(r",? with\b[^?]*$", rest):
        return False
    return bool(_QUALIFIED.match(rest) or re.match(r"[a-z ]{0,60}\?", rest))


def _clause_before(text: str, position: int) -> str:
    """The sentence up to `position`, or nothing of it if it has summed up all the cases."""
    lead = sentence_before(text, position)
    sums_up = re.search(r"\b(?:all|every|both|each) (?:[a-z0-9]+ )?(?:branch|case|assignm)", lead)
    return "" if sums_up and not re.search(rf"{HYPOTHESIS.pattern}|=|\bnot\b", lead) else lead


def decision(text: str) -> tuple[int, bool] | None:
    return (len(text), False) if EMPTY.match(text.rpartition("\n")[2]) else last_verdict(text)
