"""Reading "yes" or "no". All functions but `read_decision` take text from `plain`."""

import re

from sat_scorers import reply
from sat_scorers.reply import after, before, is_settled, sentence_before

_WORD = r"(?:(?:not |non-? ?|un-?)?(?:satisfiable|sat|solvable)|yes|no)"
_SUBJECT = (
    r"(?:the|this) (?:(?:given|entire|whole|overall|original|3-cnf|3-sat|cnf|boolean|sat) ){0,3}"
    r"(?:formula|problem|instance|puzzle|cnf|expression|set of clauses)"
)
_THING = (
    r"(?:(?:valid|satisfying|possible|such|feasible|truth) ){0,2}"
    r"(?:solution|assignment|menu|combination|order)"
)
_EVERYONE = r"(?:satisfy|please) (?:every(?:one|body)|all (?:the |of the )?[a-z]{1,12})"
_SENTENCE = re.compile(
    rf"\b(?:(?:{_SUBJECT}|the answer) is(?: therefore| indeed| thus)?:? {_WORD}"
    rf"|(?:there is |there's |there exists )no {_THING}(?= ?(?:[.!\n]|$)| that satisfies (?:all|every))"
    rf"|no {_THING} (?:exists|is possible|(?:satisfies|can satisfy|pleases) (?:all|every[a-z]*+))"
    rf"|(?:it is|it's|there is|there's) (?:impossible|not possible|possible|no way) to {_EVERYONE})\b"
)
_NEGATIVE = re.compile(r"\b(?:no\b|not\b|non|un-?s|impossible|false|infeasible)|^0")
_HEAD = re.compile(
    rf"[<(\[ ]{{0,3}}(?:{_SUBJECT} is |it is |it's )?"
    rf"(no {_THING}|{_WORD}|(?:not |im)?possible|(?:in)?feasible|true|false|[01](?=\.? ?(?:\n|$)))\b"
    r"(?= ?(?:$|[^a-z0-9 ?/|])| (?:because|since|as|with|exists|the|there|it)\b)"
)
_LINE = re.compile(
    rf"^[^a-z\n]{{0,8}}(?:(?:result|output|verdict|conclusion|status|decision|{_WORD}"
    rf"(?: or {_WORD})?) ?[:?] ?)?({_WORD})\b(?! ?: ?{_WORD}\b)(?= ?(?:$|[.!,;:(>—{{-]|x_?\d))",
    re.M,
)
_HYPOTHESIS = re.compile(
    r"\b(?:if|whether|when|with|under|unless|assum|suppos|branch|case|check|determin|show|prove"
    r"|may|might|perhaps|guess|not\b|n't|until|sure|then\b|here\b)|="
)
ECHO = re.compile(
    rf"[<(\[ ]{{0,3}}{_WORD} ?(?:or|/|\|) ?{_WORD}\b(?! ?:)|<[a-z ]{{1,40}}>(?<!no>)(?<!yes>)|\.\.\.|…"
)
"""The prompt's placeholder, where an answer should start."""


def head_decision(stated: str) -> bool | None:
    """The yes or no with which a marked answer starts."""
    match = _HEAD.match(stated)
    return not _NEGATIVE.search(match[1]) if match else None


def last_decision(text: str) -> tuple[int, bool] | None:
    """Where the last verdict on the whole problem ends in unmarked text, and what it says."""
    found = [
        (match.end(), not _NEGATIVE.search(match[1]))
        for match in _LINE.finditer(text)
        if match[1] not in ("yes", "no") or _stands_alone(text, match)
    ]
    found += [
        (match.end(), not _NEGATIVE.search(match[0]))
        for match in _SENTENCE.finditer(text)
        if not _HYPOTHESIS.search(sentence_before(text, match.start()))
        and not re.match(
            r" ?(?:\?|/|or\b|if|when|with\b|under|for|in th|here|unless)", after(text, match.end())
        )
    ]
    return max(found) if found and is_settled(text, max(found)[0]) else None


def _stands_alone(text: str, match: re.Match[str]) -> bool:
    """A bare yes or no is a verdict only as the whole of the reply's first or last line."""
    rest = after(text, match.end())
    at_an_end = match.start() == 0 or match.end() + len(rest) == len(text)
    return at_an_end and not rest.strip(" .!>") and not re.search(r"\d", before(text, match.end()))


def _unmarked(text: str) -> bool | None:
    found = last_decision(text)
    return found[1] if found else None


def says_no_by_emptiness(stated: str) -> bool:
    """The paper's way to say no: an empty dictionary, or both lists empty."""
    return bool(
        re.match(
            r"<? ?(?:output: ?)?(?:\{ ?\}|orderable ?= ?\[ ?\],?\s{0,4}not.orderable ?= ?\[ ?\])",
            stated,
        )
    )


def read_decision(text: str) -> bool | None:
    """The reply's last word on whether the problem can be solved, or None."""

    def head(stated: str) -> bool | None:
        return False if says_no_by_emptiness(stated) else head_decision(stated)

    def unmarked(part: str) -> bool | None:
        return False if says_no_by_emptiness(part.rpartition("\n")[2]) else _unmarked(part)

    return reply.last_marked(reply.plain(text, "answer:"), reply.ANSWER, head, unmarked, ECHO)
