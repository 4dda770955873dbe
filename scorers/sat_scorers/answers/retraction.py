"""Words of surrender, and marked statements that doubt an answer or only remark on it."""

import re

GIVES_UP = re.compile(
    r"""
    \b(?:
      (?:can't|can\ ?not|could\ not|couldn't|(?:unable|impossible|not\ possible|no\ way)\ to)
        \ (?:determine|tell|say|decide|know)    # the answer, and not "a consistent assignment"
        (?=\ ?(?:$|[^\w\ ])|\ (?:whether|if|that|this|it|the\ answer|satisfiab|for|with|by|from)\b)
        (?!\ \w++\ x_?\d)
    | (?:(?<![\w]\ )|(?<=it\ )|(?<=this\ )|(?<=answer\ )|(?<=ity\ ))
        (?:can(?:'t|\ ?not)\ be\ (?:determined|decided|known)|(?:is\ )?unknown)
    | (?:don't|do\ not)\ know | not\ (?:sure|certain) | no\ idea | unsure | inconclusive
    | g[ai]v(?:e|ing)\ up | out\ of\ (?:time|budget|tokens|steps|space) | timed?[\ -]?out
    | (?:budget|limit)\ (?:is\ |was\ )?(?:exhausted|exceeded|reached|spent|ran\ out)
    | (?:exhausted|exceeded|reached|hit)\ (?:my|the)\ (?:\w++\ )?(?:budget|limit)
    | too\ (?:long|hard|large|big|complex|difficult|much)\b(?=\ (?:for\ me|to)\b|\.?$)
    | i(?:\ can't|\ can\ ?not|\ won't|\ will\ not|(?:'m|\ am)\ (?:unable|not\ able)\ to)
        \ (?:help|do|solve|answer|finish|complete)
    | i\ (?:refuse|decline)
    )
    """,
    re.X,
)
DANGLING = re.compile(
    r"(?:[,:=(&~]|\b(?:the|an|of|and|or|but|that|which|is|are|be|we|i|to|with|if|so|since|because"
    r"|for|by|in|then|every|each|not|x))$"
)
"""An ending that no whole sentence has."""

POINTS_BACK = re.compile(r"[^\n]{0,80}\b(?:above|as (?:stated|shown|given|before))\b")
_DOUBT = re.compile(
    r"\b(?:wait|maybe|perhaps|probabl|might|may\b|wrong|incorrect|invalid|mistake|error|retract"
    r"|withdraw|ignore|disregard|instead|actually|opposite|unclear|uncertain|undetermined|undecid"
    r"|budget|so far|yet\b|needs? (?:more|further))"
)
_ON_THE_WORK = re.compile(
    r"\b(?:complet|done|verif|checked|confirm|given|hope|cnf|clause|assignment|list|person|rule"
    r"|term|sum|sequence|program)"
)
_ANOTHER_ANSWER = re.compile(
    r"[=\[{<|?]|\.\.\.|\(a\)|(?:choice|option|sequence) a\b|(?:\d|\d is|to) (?:true|false)"
    r"|\b(?:[b-d]|me|or|i(?! (?:have )?(?:verif|checked|confirm)))\b"
    r"|\b(?:first|second|third|fourth|last) (?:one|choice|option)"
)
_NO_FAULT = re.compile(
    r"\b(?:no(?:ne|body|thing)?|without) (?:(?:of the )?(?:clauses?|person|one|terms?) )?"
    r"(?:is |are )?(?:fail|conflict|contradict|violat|break|unhappy|unsatisfied|differs)"
)
_AGAINST = re.compile(
    r"n't\b|\b(?:no(?:t|ne|thing|body)?\b|never|neither|cannot|impossible|unsat|infeasible|fail"
    r"|conflict|contradict|inconsistent|violat|break|unhappy|differs)"
)
_IN_FAVOUR = re.compile(
    r"\b(?:satisf|works|holds?\b|happy|follows?\b|fits?\b|exists|possible|true)"
)


_FOUND_NOTHING = re.compile(
    r"""
      \b(?:(?:could|can|did|have|do)(?:\ ?not|n?'t)|(?:not|\w+n't)\ (?:been\ )?able\ to
          |unable\ to|fail(?:ed)?\ to|(?:not|\w+n't)\ managed?\ to)
        \ (?:\w++ly\ |yet\ )?
        (?:f[io]u?nd|solved?|settled?|finish|complete|prove|produce|provide|give|determine|decide
          |identif|work\ out|figure|derive|construct|establish|deduce|infer|pin\ down|get\b|offer)
    | \bi\ (?:have|found)\ (?:neither|no\ (?:answer|rule|proof|solution|assignment|expression))
    | \b(?:beyond\ (?:me|my|what\ i)|i(?:'m|\ am)\ (?:stuck|stumped)|ran\ out\ of|i\ (?:must\ )?stop
          |no\ answer\b|remains?\ (?:open|unsolved|unresolved|undecided)
          |(?:not\ feasible|infeasible|impractical|not\ possible|impossible)
            [\w\ ]{0,30}\ (?:by\ hand|manually)
          |(?:requires?|needs?|use)\ an?\ (?:sat\ )?solver)
    """,
    re.X,
)


def gives_up(text: str) -> bool:
    """Tell whether the text has words of surrender, or says that a search found nothing."""
    return bool(GIVES_UP.search(text) or _FOUND_NOTHING.search(text))


def first_line(stated: str) -> str:
    """Return the first line of a marked statement, cut short if it is very long."""
    return stated[:400].partition("\n")[0].rstrip()


def is_taken_back(stated: str) -> bool:
    """Tell whether the first line of a marked statement withdraws it.

    Doubt in brackets does not.
    """
    line = first_line(stated).partition(" (")[0]
    return bool(GIVES_UP.search(line) or re.search(r"\b(?:wait|or maybe|or perhaps)\b", line))


def points_back(stated: str) -> bool:
    """Tell whether a marked statement says that the answer stands above."""
    line = first_line(stated)
    return bool(POINTS_BACK.match(line)) and not (_DOUBT.search(line) or GIVES_UP.search(line))


def is_remark_on(stated: str, answer: object) -> bool:
    """Tell whether a marked statement is a sentence that leaves an earlier answer standing."""
    line = first_line(stated)
    if any(words.search(line) for words in (GIVES_UP, _DOUBT, _ANOTHER_ANSWER, DANGLING)):
        return False
    line = _NO_FAULT.sub("holds ", line)
    if _AGAINST.search(line) or _IN_FAVOUR.search(line):
        return " " in line and bool(_AGAINST.search(line)) == (answer is False)
    return bool(_ON_THE_WORK.search(line)) and line.endswith((".", "!"))
