"""The steps of a refutation, from text that went through `plain`.

The text is read from left to right, one phrase at a time. A phrase is a step, a bad attempt at
one, or a remark. Only a step yields anything, so a remark can never prove what was left out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from sat_scorers.answers.markup import plain
from sat_scorers.answers.spans import key
from sat_scorers.sat.refutation import Step


class Unreadable(Exception):
    """A phrase that is meant as a step, but is none. It holds the step's number and its text."""


_JOINS = r"(?:and|so|then|now|next|thus|hence|therefore|otherwise|else|finally|we|get|have)\b"
_EXPLAINS = r"(?:since|because|as|which|note|recall)\b"
_RESTATES = r"(?:the|that|this|conflict|contradiction|assum|backtrack|withdraw|flip|negat|oppos)"
_GOES_ON = rf"{_JOINS}|{_EXPLAINS}|assume|conflict|(?:\S{{1,12}}\ ){{1,2}}by"
_COMMENT = r"(?:\#|//|%|<!--|--\ )[^\n]*+ | \([^()\n]{0,300}\) | \[[^\[\]\n]{0,300}\]"
_STEP_NUMBER = r"(?:step\ ?)? [0-9]{1,9} (?:\.[0-9]{1,9}){0,9} (?: [.):] | \ (?!by|is|and) )"
_NUMBER = r"[0-9]{1,9}(?!\w|\.[0-9])"


@cache
def _grammar(menu: bool) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The next phrase, and what makes one that is no step a bad attempt at one."""
    # In a menu the names have become X3 and C7. No model wrote those: `plain` has no capitals.
    variable, clause = ("X", "C") if menu else (r"(?:x[_ ]?)?", r"(?:clause\ ?)?[c\#]?[_ ]?")
    phrase = rf"""
      (?P<assume>assume:?\ (?:that\ )?)?
        \(? (?P<minus>-(?(assume)\ ?) | (?:[~!]|not?\b)\ ?)? \+?
        (?P<x>(?=x))? {variable} (?P<variable>{_NUMBER}) \)?
        (?> (?:\ ?[=:]\ ?|\ is\ |\ )    # Its value. In "2 = 1 by c3", the = was an arrow.
            (?: (?P<false>false|f|0|not[ _]orderable) | true|t|orderable | 1(?(x)|(?!\ by)) )\b )?+
        (?(assume) (?!\ ?!=) (?!\ (?!{_GOES_ON})[a-z])    # But not "assume 3 fails".
                 | [ ,|]{{1,3}} \(? by:?\ \(? {clause} (?P<reason>{_NUMBER}) )
    | conflict (?:\ (?:at|in|on|with|by))? [ :]{{0,2}} \(? {clause} (?P<conflict>{_NUMBER})
    | {_COMMENT} | {_STEP_NUMBER} | {_JOINS} | (?:proof|steps):\ ?\[ | -[>\ ] | [^\w~!+-]
    | (?P<other>[^\n,;.:=>|(\#]++)
    """
    literal = rf"(?:-|[~!]\ ?|not?\ )?{variable}[0-9]+"
    attempt = rf"""
      assume (?:\ \S++){{0,3}} \ ?$ | assume\ {literal}
    | conflict (?:\ \S++){{1,2}} \ ?$
    | (?!{_EXPLAINS}) (?:\S++\ ){{1,4}} by\ (?:clause\ ?|c|C)[0-9]
    | {literal} \ by\b (?!\ {_RESTATES})
    | (?P<bare>{literal}|conflict)$
    """
    return re.compile(phrase, re.X), re.compile(attempt, re.X)


def _numbered(text: str, foods: Sequence[str], people: Sequence[str]) -> str:
    """The text with X3 for the third food and C7 for the seventh person."""
    first_names = Counter(person.split()[0] for person in people)
    tokens = {key(person): f"C{number}" for number, person in enumerate(people, 1)}
    for person in people:
        if first_names[first := person.split()[0]] == 1:
            tokens[key(first)] = tokens[key(person)]
    tokens |= {key(food): f"X{number}" for number, food in enumerate(foods, 1)}
    surnames = sorted({key(word) for person in people for word in person.split()[1:]})
    names = [r"[^\w\n]{0,3}_?".join(re.findall(r"[^\W_]+", plain(food))) for food in foods]
    names = sorted(filter(None, names), key=len, reverse=True)
    names.append("[a-z]++" + (f"(?:[ _](?:{'|'.join(surnames)}))*" if surnames else ""))
    return re.sub(rf"\b(?:{'|'.join(names)})\b", lambda m: tokens.get(key(m[0]), m[0]), text)


def _named(text: str, foods: Sequence[str], people: Sequence[str]) -> str:
    """The reverse of `_numbered`."""
    names = {"X": foods, "C": people}
    return re.sub(r"([XC])([0-9]+)", lambda token: names[token[1]][int(token[2]) - 1], text)


def read_steps(text: str, foods: Sequence[str] = (), people: Sequence[str] = ()) -> Iterator[Step]:
    """Each step in turn. Raises `Unreadable` on reaching a bad attempt at one."""
    phrases, attempt = _grammar(bool(foods))
    text = _numbered(text, foods, people) if foods else text
    count, may_restate = 0, False
    for phrase in phrases.finditer(text):
        if phrase["conflict"]:
            yield Step("conflict", clause=int(phrase["conflict"]))
        elif phrase["variable"]:
            sign = 1 if bool(phrase["minus"]) == bool(phrase["false"]) else -1
            literal = sign * int(phrase["variable"])
            yield Step("by" if phrase["reason"] else "assume", literal, int(phrase["reason"] or 0))
        else:
            tried = attempt.match(phrase["other"] or "")
            start, end = phrase.span()
            is_line = text[start - 1 : start] == "\n" and text[end : end + 1] in "\n"
            if tried and (not tried["bare"] or (is_line and not may_restate)):
                raise Unreadable(count + 1, _named(phrase[0], foods, people).strip()[:60])
            continue
        count, may_restate = count + 1, bool(phrase["conflict"])
