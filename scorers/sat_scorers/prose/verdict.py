"""An unmarked verdict on the whole problem."""

import re

from sat_scorers.answers.decision import EMPTY, FIELD, IS, SUBJECT, THING, WORD, says_yes
from sat_scorers.answers.marks import line_after, line_before, sentence_before
from sat_scorers.answers.retraction import GIVES_UP
from sat_scorers.answers.withdrawal import YES_OR_NO, withdraws
from sat_scorers.prose.settled import HYPOTHESIS, is_cut_off, last_confirmation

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
    r" ?(?:[?/]|,? ?(?:or|if|iff|only|when|whenever|with|within|under|for|in th\w+|here|unless"
    r"|so far|provided|as long as|means|yet|one|longer)\b)"
)

# A line of its own: "UNSAT", "Result: no", "SAT or UNSAT: SAT", or a solver's "s SATISFIABLE".
HEADING = r"(?:(?:final|overall|my) )?(?:result|output|verdict|conclusion|status|decision|outcome)"
_LINE = re.compile(
    r"^[^a-z\n]{0,8}(?:s |(?P<label>[a-z](?:[a-z '/()-]|3-){0,60}?) ?(?:[:?—|=]|-[ >]) ?)??"
    rf"(?P<word>{WORD})\b(?! ?: ?(?:{WORD}|true|false|\d++$))(?= ?(?:$|[.!,;:(>}}—{{|-]|x_?\d))",
    re.M,
)
_KNOWN_LABEL = re.compile(rf"{HEADING}|{WORD}(?: or |/){WORD}|satisfiab(?:le|ility)(?: {HEADING})?")
_ASKS_IF_SOLVABLE = re.compile(r"\b(?:satisfiab|solvab|(?:solution|assignment) exists)")
_ABOUT_A_STEP = re.compile(
    rf"{HYPOTHESIS.pattern}|\b(?:branch|case|clause\b|step|sub|left|right|remain|reduced|current"
    r"|first|second|other|with|under|when|then|so far|try|attempt|goal|task|type|kind|method|topic"
    r"|problem$|hypothesis|claim|conjecture|expect|predict|likely|hunch|option|example|format"
    r"|initial|possible)"
)
# What may follow an opening "yes" or "no": a reason that speaks of the problem, and no preamble.
_REASON = re.compile(
    r"\b(?:because|since|satisf(?:y|i(?!ability))|unsat|works\b|conflict|contradict|forc|x_?\d"
    r"|(?:im)?possible\b(?! (?:to|for))|be done|assignment|solution|everyone|orderable|true|false"
    r"|(?:decide|exclude)s?\b)|\d\]"
    r"|^\W*(?:it|there|they) (?:is|are|can|does)(?:n't|'t| ?not)?(?: be done)?\W*$"
)
_PREAMBLE = re.compile(
    r"\b(?:begin|start|solve|solver|help|will|going to|step by step|this is an?|too|for me|whether"
    r"|sorry|(?:i|we)\b(?! (?:have )?(?:tried|checked|found))|let(?:'s| me| us))|'ll\b|\?"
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


def _opens_with_a_verdict(text: str, end: int) -> bool:
    """Tell whether the "yes" or "no" that ends at `end` answers the problem, not the request."""
    rest = text[end : end + 400]
    sentence = re.split(r"[.!\n]", rest.lstrip(" .!\n"))[0]
    if not re.search(r"[a-z]{2} [a-z]|i [a-z]", rest):
        return not re.match(r"[^\n\w]*+(?!x_?\d|(?:un)?sat)[a-z]|\W*(?:sorry|thank)", rest)
    if GIVES_UP.search(rest) or (_PREAMBLE.search(sentence) and last_confirmation(text) < 0):
        return False
    return bool(_REASON.search(rest if rest[0] in ".!\n" else sentence))


def _is_verdict(text: str, line: re.Match[str]) -> bool:
    """Tell whether a match of `_LINE` speaks of the whole problem, and not of one step."""
    rest, label = line_after(text, line.end()), line["label"]
    is_whole_line = not re.sub(r"\(.*\)", "", rest).strip(" .!>}|")
    is_near_the_end = len(text) - line.end() < 300
    is_yes_or_no = line["word"] in ("yes", "no")
    if label and not _KNOWN_LABEL.fullmatch(label):
        asks = _ASKS_IF_SOLVABLE.search(label) and says_yes(label)
        is_placed = asks or (not is_yes_or_no and (is_near_the_end or line.start() == 0))
        is_whole_line = is_whole_line or bool(re.match(rf"[,.] (?!or |{WORD}\b)", rest))
        if not (is_placed and is_whole_line) or _ABOUT_A_STEP.search(label):
            return False
    above = line_before(text, max(0, line.start() - 1))
    if re.search(r"\b(?:branch|case|try)\b[^.]*:$|= ?\w{1,5}:$", above):
        return False
    if not is_yes_or_no:
        goes_on = r"[^a-z]{0,4}(?:so |then |now )?(?:try|set|go back|if|when|for|under)\b"
        return not re.match(goes_on, rest)
    if label:
        return is_whole_line and (is_near_the_end or bool(_ASKS_IF_SOLVABLE.search(label)))
    if re.search(r"\d", line[0]) or GIVES_UP.search(rest):
        return False
    if line.start() == 0:
        return _opens_with_a_verdict(text, line.end())
    is_about_a_step = above.endswith("?") and not re.search(r"satisfiable|everyone", above)
    ends_reply = not rest.strip(" .!>}") and line.end() + len(rest) == len(text)
    return ends_reply and not is_about_a_step


def last_verdict(text: str) -> tuple[int, bool] | None:
    """Return where the last verdict on the whole problem ends in prose, and what it says.

    Return None if there is none, or the text then withdraws it.
    """
    cut_off, found = is_cut_off(text), []
    for line in _LINE.finditer(text):
        # In unfinished work, "sat" right under a clause is a tick on it.
        is_tick = cut_off and line["word"] == "sat" and not line["label"]
        if not (is_tick and line_before(text, max(0, line.start() - 1))) and _is_verdict(
            text, line
        ):
            found.append((line.end(), says_yes(line["word"])))
    for pattern in (FIELD, _CONCLUSION, _OWN_QUESTION):
        found += [(match.end(), says_yes(match[1])) for match in pattern.finditer(text)]
    found += [
        (match.end(), says_yes(match[0]))
        for match in _SENTENCE.finditer(text)
        if not _IN_PASSING.search(_clause_before(text, match.start()))
        and not _is_qualified(match[0], line_after(text, match.end()))
    ]
    last = max(found, default=None)
    return None if last and withdraws(text[last[0] :], YES_OR_NO) else last


def _is_qualified(sentence: str, rest: str) -> bool:
    """Tell whether `rest` makes it a question or a special case. "Satisfiable with" is neither."""
    if says_yes(sentence) and re.match(r",? with\b[^?]*$", rest):
        return False
    return bool(_QUALIFIED.match(rest) or re.match(r"[a-z ]{0,60}\?", rest))


def _clause_before(text: str, position: int) -> str:
    """Return the sentence up to `position`, or nothing of it if it has summed up all the cases."""
    lead = sentence_before(text, position)
    sums_up = re.search(r"\b(?:all|every|both|each) (?:[a-z0-9]+ )?(?:branch|case|assignm)", lead)
    return "" if sums_up and not re.search(rf"{HYPOTHESIS.pattern}|=|\bnot\b", lead) else lead


def decision(text: str) -> tuple[int, bool] | None:
    """Find the yes or no that unmarked text ends on, and where it says so."""
    return (len(text), False) if EMPTY.match(text.rpartition("\n")[2]) else last_verdict(text)
