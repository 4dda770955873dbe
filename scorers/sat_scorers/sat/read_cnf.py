"""Reading a formula in conjunctive normal form over foods."""

import re
from collections.abc import Iterator

from sat_scorers import reply
from sat_scorers.sat.read_decision import ECHO

NamedClauses = list[list[tuple[str, bool]]]

_LITERAL = r"(?:[~!-] ?){0,4}+[a-z][\w' -]{0,80}+"
_DISJUNCTION = rf"{_LITERAL}(?:\|\s{{0,4}}{_LITERAL})*+"
_CLAUSE = re.compile(rf"[(\[] ?({_DISJUNCTION})[)\]]")
_BARE = re.compile(rf"({_DISJUNCTION})(?=&|\.?(?:\n|$|</))")
_COMMENT = r"(?: ?(?:#|//|%)[^\n]*+)?"
_AND = re.compile(rf"{_COMMENT}\s*+&[&\s]*+{_COMMENT}\s*+")
_NEXT_LINE = re.compile(
    rf",?{_COMMENT} ?\n?[ •-]{{0,4}}+(?:\d{{1,5}}[.)] )?(?:[a-z ]{{1,40}}: ?)?(?=[(\[])"
)
_LEAD = re.compile(r"(?:(?:cnf|formula|f|phi|φ) ?[:=]\s*+)?(?:[(\[<]\s*+(?=[(\[]))?")
_UNFINISHED = re.compile(r"\s*+(?:[|&]|\.\.\.|…)| ?\([^)\n]*+$")
_PLACEHOLDER = re.compile(rf"{ECHO.pattern}|\([^()\n]{{0,80}}\) & \(?(?:\.\.\.|…)|\(<")


def _with_symbols(text: str) -> str:
    """Spell the operators with one symbol each."""
    text = re.sub(r"\|\||(?<= )(?:or|v)(?= )", "|", text)
    text = re.sub(r"(?<=\))(\s{1,4})(?:and|\^)(?=\s)", r"\1&", text)
    text = re.sub(r"\bnot[ _](?=[a-z(])|\bnot(?=\()", "~", text)
    return re.sub(r"[~!] ?\(([a-z][\w' -]{0,80})\)", r"~\1", text)


def _clause(written: str) -> list[tuple[str, bool]]:
    literals = []
    for literal in map(str.strip, written.split("|")):
        name = literal.lstrip("~!- ")
        signs = literal[: len(literal) - len(name)].replace(" ", "")
        literals.append((name, len(signs) % 2 == 0))
    return literals


def _conjunction(text: str, position: int, marked: bool) -> tuple[NamedClauses | None, int]:
    """The clauses that start at `position` and where they end. None if they break off.

    A marked formula may also be a list of clauses with no "and" between them.
    """
    clauses: NamedClauses = []
    while match := _CLAUSE.match(text, position) or _BARE.match(text, position):
        clauses.append(_clause(match[1]))
        position = match.end()
        if (joint := _AND.match(text, position)) or (
            marked
            and (joint := _NEXT_LINE.match(text, position))
            and _CLAUSE.match(text, joint.end())
        ):
            position = joint.end()
        else:
            return (None if _UNFINISHED.match(text, position) else clauses), position
    return None, position


def _conjunctions(text: str) -> Iterator[tuple[NamedClauses | None, int]]:
    """Every run of clauses joined by "and"."""
    position = 0
    while match := _CLAUSE.search(text, position):
        clauses, position = _conjunction(text, match.start(), marked=False)
        is_part = text[max(0, match.start() - 9) : match.start()].rstrip().endswith(("~", "|", "&"))
        if is_part:
            yield None, position
        elif clauses is None or len(clauses) > 1 or len(match[0]) == len(text):
            yield clauses, position


def read_cnf(text: str, foods: set[str]) -> NamedClauses | None:
    """The reply's last formula, as clauses of (name, is positive), or None.

    `foods` holds each food's `key`, to tell a formula of one literal from a sentence.
    """

    def head(stated: str) -> NamedClauses | None:
        lead = _LEAD.match(stated)
        clauses, _ = _conjunction(stated, lead.end() if lead else 0, marked=True)
        if clauses and len(clauses) == len(clauses[0]) == 1 and key(clauses[0][0][0]) not in foods:
            return None
        return clauses

    def unmarked(part: str) -> NamedClauses | None:
        clauses, end = None, 0
        for clauses, end in _conjunctions(part):  # noqa: B007
            pass
        return clauses if reply.is_settled(part, end) else None

    text = _with_symbols(reply.plain(text, "answer:"))
    return reply.last_marked(text, reply.ANSWER, head, unmarked, _PLACEHOLDER)


def key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.lower())
