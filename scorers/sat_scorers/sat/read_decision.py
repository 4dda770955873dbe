"""Reading "yes" or "no". All functions but `read_decision` take text from `plain`."""

import re

from sat_scorers import reply
from sat_scorers.markup import plain
from sat_scorers.reply import after, before, is_settled, sentence_before

_LABEL = r"(?:not |non-? ?|un-?)?(?:satisfiable|sat|solvable)"
_WORD = rf"(?:{_LABEL}|yes|no)"
_SUBJECT = (
    r"(?:(?:the|this) (?:(?:given|entire|whole|overall|original|3-?cnf|3-?sat|cnf|boolean|sat) )"
    r"{0,3}(?:formula|problem|instance|puzzle|cnf|expression|set of (?:clauses|constraints))"
    r"|the (?:clauses|constraints|preferences))"
)
_IS = r"(?:(?: is| are|'s| must be)(?: therefore| indeed| thus| actually| definitely)?:? ?\n{0,2})"
_THING = (
    r"(?:(?:valid|satisfying|possible|such|feasible|truth) ){0,2}"
    r"(?:solution|assignment|menu|combination|arrangement|order)s?"
)
_ALL = r"(?:every(?:one|body)|(?:every|all(?: of)?(?: the)?) [a-z0-9]{1,12}|the formula)"
_SATISFIES = rf"(?:can )?(?:satisf(?:y|ies)|pleases?) {_ALL}"
_STOP = r"(?= ?(?:[.!\n]|$))"

_SENTENCE = re.compile(
    r"\b(?:"
    rf"(?:{_SUBJECT}|(?:the|my) answer|(?:so|therefore|thus|hence),? it)"
    rf"(?:{_IS}| isn't ){_WORD}"
    rf"|{_SUBJECT} can(?:not|'t)? (?:all )?be satisfied"
    rf"|there(?: is|'s| exists| are) (?:no|an?) {_THING}(?:{_STOP}| (?:that|which) {_SATISFIES})"
    rf"|no {_THING} (?:exists?|is possible|{_SATISFIES})|a satisfying assignment exists"
    rf"|(?:it|there){_IS}(?:impossible|not possible|possible|no way) to {_SATISFIES}"
    r"|(?:not )?everyone can(?:not|'t)? be satisfied"
    r")\b"
)
_NEGATIVE = re.compile(r"\b(?:no|not|cannot|none|impossible|false|infeasible|0)\b|n't|\b(?:un|non)")
_IN_PASSING = re.compile(
    rf"{reply.HYPOTHESIS.pattern}|=|n't\b"
    r"|\b(?:when|with|under|branch|case|check|determin|show\b|prove\b|not\b|sure|then\b|here\b"
    r"|likely|probabl|suspect|doubt|hope|seem)"
)
_QUALIFIED = re.compile(
    r" ?(?:[?/]|,? ?(?:or|if|iff|only|when|whenever|with|under|for|in th\w+|here|unless|so far"
    r"|provided|as long as|means|yet|one|longer)\b)"
)

# A marked answer: its first word, if the sentence ends there or goes on to give a reason.
_HEAD = re.compile(
    rf"[<(\[{{ ]{{0,3}}(?:(?:{_SUBJECT}|it){_IS}|there{_IS})?"
    rf"(no {_THING}|no way|{_WORD}|(?:not |im)?possible|(?:in)?feasible|none|true|false"
    rf"|it isn't {_LABEL}|(?:it |this )?can(?:not|'t)? be done|[01](?=\.? ?(?:\n|$)))\b"
    r"(?= ?(?:$|[^a-z0-9 ?/|=]|\|$)| (?:because|since|as|with|exists?|found|the|there|it)\b"
    # Unlike "no", these words cannot start a phrase that means something else.
    r"|(?:(?<=yes)|(?<=satisfiable)) (?!or\b|and\b|if\b|only|when|unless|so far)[a-z])"
    r"(?!, (?:yes|no)\.?$)",
    re.M,
)

# A line of its own: "UNSAT", "Result: no", "SAT or UNSAT: SAT", or a solver's "s SATISFIABLE".
_HEADING = r"(?:final )?(?:result|output|verdict|conclusion|status|decision)"
_LINE = re.compile(
    rf"^[^a-z\n]{{0,8}}(?:s |(?P<heading>{_HEADING}|{_WORD}(?: or |/){_WORD}|satisfiable(?=: ?un))"
    rf" ?[:?] ?)?(?P<word>{_WORD})\b(?! ?: ?(?:{_WORD}|true|false|\d++$))"
    r"(?= ?(?:$|[.!,;:(>}—{-]|x_?\d))",
    re.M,
)
_CONCLUSION = re.compile(
    r"(?:^|\. )(?:(?:so|thus|therefore|hence)[,:]? (?:(?:yes|no), )?(?:it is |it's )?|it is )"
    rf"({_WORD})[.!]?\Z",
    re.M,
)
_OWN_QUESTION = re.compile(
    rf"(?:^|\. )(?:so,? )?(?:(?:is|are) {_SUBJECT} satisfiable|can everyone be satisfied)\? "
    r"(yes|no)[.!]?\Z",
    re.M,
)
_FIELD = re.compile(
    r"(?:^[^a-z\n]{0,8}|[{,] ?)(?:is_)?(?:satisfiable|sat|solvable) ?[:?] ?(true|false|yes|no)\b",
    re.M,
)
_EMPTY = re.compile(
    r"<? ?(?:output: ?)?"
    r"(?:\{ ?\}|orderable ?[:=] ?\[ ?\],?\s{0,4}not.orderable ?[:=] ?\[ ?\])"
)

ECHO = re.compile(
    rf"[<(\[ ]{{0,3}}{_WORD}>? ?(?:or\b(?! (?!<?{_WORD}\b|answer))|[/|] ?<?{_WORD}\b)"
    r"(?![a-z ]{0,15}:)"  # "SAT or UNSAT: SAT" is an answer under a heading.
    rf"|{_WORD},? if\b"
    rf"|<(?!{_WORD}>)[a-z ]{{1,40}}>|\.\.\."
)
"""The prompt's placeholder or its instruction, where an answer should start."""


def _says_yes(words: str) -> bool:
    return not _NEGATIVE.search(words)


def head_decision(stated: str) -> bool | None:
    """The yes or no with which a marked answer starts."""
    if field := _FIELD.match(stated):
        return _says_yes(field[1])
    match = _HEAD.match(stated)
    return _says_yes(match[1]) if match and not reply.is_taken_back(stated) else None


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
    if re.search(r"\d", line[0]) or reply.GIVES_UP.search(rest):
        return False
    if line.start() == 0:
        return is_whole_line or not re.search(r"\b(?:i|sorry|let|here)\b|^, (?:yes|no)\W?$", rest)
    question = before(text, line.start() - 1)
    is_about_a_step = question.endswith("?") and not re.search(r"satisfiable|everyone", question)
    return is_whole_line and line.end() + len(rest) == len(text) and not is_about_a_step


def last_decision(text: str) -> tuple[int, bool] | None:
    """Where the last verdict on the whole problem ends in unmarked text, and what it says."""
    # In unfinished work, "sat" is a tick on one clause.
    tick = "sat" if reply.is_cut_off(text) else None
    found = [
        (line.end(), _says_yes(line["word"]))
        for line in _LINE.finditer(text)
        if line["word"] != tick and _is_verdict(text, line)
    ]
    for pattern in (_FIELD, _CONCLUSION, _OWN_QUESTION):
        found += [(match.end(), _says_yes(match[1])) for match in pattern.finditer(text)]
    found += [
        (match.end(), _says_yes(match[0]))
        for match in _SENTENCE.finditer(text)
        if not _IN_PASSING.search(_clause_before(text, match.start()))
        and not _is_qualified(match[0], after(text, match.end()))
    ]
    return max(found) if found and is_settled(text, max(found)[0]) else None


def _is_qualified(sentence: str, rest: str) -> bool:
    """Whether `rest` makes it a question or a special case. "Satisfiable with" is neither."""
    if _says_yes(sentence) and re.match(r",? with\b[^?]*$", rest):
        return False
    return bool(_QUALIFIED.match(rest) or re.match(r"[a-z ]{0,60}\?", rest))


def _clause_before(text: str, position: int) -> str:
    """The sentence up to `position`, or nothing of it if it has summed up all the cases."""
    lead = sentence_before(text, position)
    sums_up = re.search(r"\b(?:all|every|both|each) (?:[a-z0-9]+ )?(?:branch|case|assignm)", lead)
    return "" if sums_up and not re.search(rf"{reply.HYPOTHESIS.pattern}|=|\bnot\b", lead) else lead


def _head(stated: str) -> bool | None:
    return False if _EMPTY.match(stated) else head_decision(stated)


def _unmarked(text: str) -> bool | None:
    if _EMPTY.match(text.rpartition("\n")[2]):
        return False
    found = last_decision(text)
    return found[1] if found else None


def read_decision(text: str) -> bool | None:
    """The reply's last word on whether the problem can be solved, or None."""
    return reply.last_marked(plain(text), reply.ANSWER, _head, _unmarked, ECHO)
