"""Tell whether the text after an answer takes that answer back.

A *withdrawal* speaks of the answer itself: "my rule is wrong", "ignore the above", "I could not
find a solution". Only words for the whole answer undo it: "it is right after all".

An *alarm* is less definite: "wait, C2 fails", "let me try again". It costs the answer only if no
word of relief follows. What is said of another candidate is neither.
"""

import re
from typing import NamedTuple

from sat_scorers.answers.assertions import Assertion, assertions
from sat_scorers.answers.markup import fold_characters

_ENDING_CHARACTERS = 2_000

_NOT = r"(?:\ ?not|n'?t)"
_IS = r"(?:\ is|\ was|\ are|'s)"
_ADVERB = r"(?:(?:\w+ly|still|also|just|therefore|quite|even|yet|indeed)\ )?"
_VALID = r"(?:(?:correct|right|valid|real|satisfying|working|consistent)\ )?"
_IS_WRONG = rf"""
    (?: (?:{_IS}|\ (?:must|should|has\ to)\ be|\ has\ been)\ {_ADVERB}
          (?:wrong|incorrect|invalid|mistaken|flawed|void|premature|withdrawn|retracted|refuted
            |rejected|discarded|thrown\ out|an?\ (?:mistake|error)|no\ good)
      | (?:{_IS}{_NOT}|\ ca(?:n'?t|n\ ?not)\ be)\ {_ADVERB}(?:right|correct|valid|it) )\b
    (?!\ to\b)
"""
_FAILS = rf"""
    \ {_ADVERB}(?:does\ )?
    (?: fails?|violates|falsifies|breaks|falls\ apart|collapses
      | only\ (?:works|fits|matches)\ (?:\w++\ )?(?:the\ first|lines?|some|one|two)
      | (?:is|are)\ {_ADVERB}(?:violated|unsatisfied)
      | (?:is|are){_NOT}\ satisfied
      | (?:do(?:es)?{_NOT}|no\ longer)\ {_ADVERB}
          (?:work|fit|match|hold|satisf|reproduce|generate)\w*+ )\b
    (?!\ (?:no|none|nowhere|nothing|neither)\b)
"""
_TAKE_BACK = rf"""
    (?:i(?:'ll|\ will|\ must|'m|\ am|\ (?:have|need|want)\ to|'d\ like\ to)?\ |let\ me\ )?
    (?:(?:retract|withdraw|scratch|scrap|strike|ignore|disregard|forget|discard|abandon)(?:ing)?
      |take(?=\ .*back)(?:\ back)?|throw\ out|do{_NOT}\ use
      |(?:no\ longer|can'?t|cannot|do{_NOT})\ (?:stand\ (?:by|behind)|offer|submit))
"""
_I_CANNOT = rf"""
    i(?:\ (?:could|can|did|do|have|was|am)|'m)?
    (?:{_NOT}|'t|\ unable\ to|\ failed\ to)\ (?:(?:been\ )?able\ to\ |managed?\ to\ )?{_ADVERB}
"""

_TAKES_IT_BACK = re.compile(rf"{_TAKE_BACK}\ (?:all\ )?(?:that|this|it)(?:\ back|\ one)?$", re.X)
_CALLS_IT_WRONG = re.compile(rf"(?:this|that|it){_IS_WRONG}", re.X)
_SAYS_IT_FAILS = re.compile(rf"(?:this|that|it){_FAILS}", re.X)
_A_CHECK_FAILS = re.compile(
    rf"""
    (?!.*\b(?:no|none|nobody|neither|any|whether)\b)
    (?: .{{0,40}}\b(?:c\d++|clauses?|lines?|examples?|terms?|sequences?|check)(?:\ \w++){{0,3}}?
          (?<!\ to)(?<!not)(?<!n't)(?<!never){_FAILS}
      | \w++\ is\ (?:unhappy|not\ happy|not\ satisfied) )
    """,
    re.X,
)
_STARTS_AGAIN = re.compile(
    r"""
    (?: (?:let(?:\ me|'s|\ us)|i(?:'ll|\ will)?(?:\ (?:need|have)\ to|\ must)?)
          \ (?:try\ again|start\ (?:over|again)|(?:redo|rethink)(?:\ (?:this|that|it))?)
      | starting\ (?:over|again) | back\ to\ (?:the\ drawing\ board|square\ one) )
    (?:\ from\ (?:scratch|the\ \w++))?$
    """,
    re.X,
)
_REGRETS = re.compile(
    r"i (?:was (?:wrong|too hasty)$|spoke too soon|made (?:a mistake|an error)$"
    r"|no longer (?:think|believe) (?:this|that|it|my|the)\b)"
)
_TO_CHECK = re.compile(r"check|verif|confirm|\b(?:safe|sure)\b")
_RELIEF = re.compile(
    r"""
      (?:no|oh|ah)$ | (?:no|none|nothing|nobody)\b.*\b(?:fail|violat|wrong|problem)
    | (?!.*(?:n't|\b(?:not|cannot|no|only|needs?|let)\b))
      .*\b(?:fine|ok(?:ay)?|good|great|phew|yes|(?<!the\ )(?<!\ a\ )(?:right|correct|valid)
            |satisfie[sd]|happy|holds?|works?|fits?|match(?:es)?|cover(?:s|ed)|same|misread
            |false\ alarm|never\ mind)\b
    """,
    re.X,
)
_BUT_NOT_ANOTHER = re.compile(r"(?:but|though) (?:\w++ ){1,2}(?:is|does)(?: not|n't)\b")


class AnswerKind(NamedTuple):
    """The ways to speak against one kind of answer, and for it."""

    takes_back: re.Pattern[str]
    """Withdraws the answer, whatever was said before."""
    faults_this_one: re.Pattern[str]
    """Withdraws it unless the text has turned to another candidate."""
    stands_by: re.Pattern[str]
    must_pass_checks: bool
    """False for a "no", whose very reasons are that this fails and that nothing was found."""


def _answer_kind(nouns: str, *, must_pass_checks: bool) -> AnswerKind:
    """Return the patterns for a kind of answer that goes by these nouns."""
    noun = rf"(?:answer(?:\ line)?|{nouns})(?:\ of\ (?:no|yes|unsatisfiability)|\ as\ written)?"
    ours = r"(?:above|proposed|final|given|stated|whole)"
    i_gave = r"i\ (?:just\ )?(?:gave|provided|wrote|stated|listed|suggested)(?:\ you|\ above)?"
    this_one = rf"(?:the|this|that|these|those)\ {noun}"
    the_answer = rf"""
        (?: (?:my|the|this|that)\ {ours}\ {noun} | my\ {noun}(?:\ above)?
          | {this_one}\ (?:(?:stated\ |given\ )?above|(?:that\ )?{i_gave})
          | (?:the\ |this\ |that\ )?answer(?:\ line)? | the\ above | (?:what|everything)\ {i_gave} )
    """
    is_none = rf"{_IS}{_NOT}\ {_ADVERB}(?:an?|the)\ {_VALID}{noun}(?:\ (?:after|at)\ all)?$"
    is_bad = rf"(?:{_IS_WRONG}|{_FAILS}|{is_none}|\ withdrawn)"
    takes_back = rf"""
          {the_answer}{is_bad} | {_TAKE_BACK}\ {the_answer}(?:\ back|\ \w+ly|\ for\ now)?$
        | (?:treat|consider)\ (?:{the_answer}|this|the\ question)\ (?:as\ )?
            (?:void|withdrawn|retracted|unsolved|unanswered|unresolved)
        | i\ (?:retract|withdraw)\ (?:this|that|it)$ | i\ give\ up$ | i(?:'m|\ am)\ stumped$
        | {_I_CANNOT}
            (?:solved?\ (?:this(?:\ one)?|it|the\ problem)|(?:determine|know)\ the\ answer)$
    """
    faults_this_one = rf"{this_one}{is_bad} | {_TAKE_BACK}\ {this_one}(?:\ back)?$"
    if must_pass_checks:
        faults_this_one += rf"| (?:this|that|it|they){is_none}"
        takes_back += rf"""
            | (?:{_I_CANNOT}(?:find|found|have|determine|identify|work\ out)\ (?:the|an?|any)
                |i\ have\ no)\ {_VALID}{noun}
              (?:\ yet|\ to\ (?:give|offer)(?:\ you)?
                |\ that\ (?:works|fits|matches|satisfies)(?:\ (?:all|every|the).*)?)?$
        """
    stands_by = rf"""
          (?:{the_answer}|{this_one}|it|this|that|every(?:thing|one)|(?:all|every)(?:\ \w++){{0,3}})
            {_IS}?\ (?:does\ |{_ADVERB})
            (?:right|correct|fine|valid|satisfied|happy|stands|works?|fits?|holds?|match(?:es)?
              |checks?\ out)\b(?!.*\b(?:only|except)\b)
        | .*\b(?:best\ (?:guess|attempt|answer)|i(?:'ll|\ will)?\ (?:stand\ by|keep|stick\ with))\b
    """
    return AnswerKind(
        re.compile(takes_back, re.X),
        re.compile(faults_this_one, re.X),
        re.compile(stands_by, re.X),
        must_pass_checks,
    )


ASSIGNMENT = _answer_kind("assignment|solution|menu|values|candidate", must_pass_checks=True)
RULE = _answer_kind("rule|expression|formula|solution|guess|hypothesis", must_pass_checks=True)
YES_OR_NO = _answer_kind(
    "no|proof|refutation|argument|conclusion|claim|verdict", must_pass_checks=False
)


def _is_withdrawal(said: Assertion, kind: AnswerKind) -> bool:
    """Tell whether the assertion rejects the answer, by name or as a "that" next to it."""
    return bool(
        kind.takes_back.match(said.words)
        or (not said.follows_another_candidate and kind.faults_this_one.match(said.words))
        or (not said.follows_prose and _TAKES_IT_BACK.match(said.words))
    )


def _is_alarm(said: Assertion, kind: AnswerKind) -> bool:
    """Tell whether the assertion finds a fault that may be the answer's, or starts anew."""
    words = said.words
    is_next_to_answer = not said.follows_prose
    if said.follows_another_candidate:
        return False
    if _TAKES_IT_BACK.match(words) or _REGRETS.match(words):
        # With more in its sentence it mends a remark, as in "eight clauses; scratch that, nine".
        return is_next_to_answer or (said.follows_doubt and not said.rest_of_sentence)
    if not kind.must_pass_checks:
        return said.follows_doubt and is_next_to_answer and bool(_CALLS_IT_WRONG.match(words))
    if _STARTS_AGAIN.match(words):
        return not _TO_CHECK.search(said.rest_of_sentence)
    if _CALLS_IT_WRONG.match(words) or _SAYS_IT_FAILS.match(words):
        return said.follows_doubt or is_next_to_answer
    return said.follows_doubt and bool(_A_CHECK_FAILS.match(words))


def withdraws(text: str, kind: AnswerKind) -> bool:
    """Tell whether lower-case text ends with the answer that it opens or follows taken back."""
    is_withdrawn = is_alarmed = False
    for said in assertions(fold_characters(text[-_ENDING_CHARACTERS:])):
        if _is_withdrawal(said, kind):
            is_withdrawn = True
        elif _is_alarm(said, kind):
            is_alarmed = True
        elif kind.stands_by.match(said.words):
            is_withdrawn = is_alarmed = False
        elif _RELIEF.match(said.words) and not _BUT_NOT_ANOTHER.match(said.rest_of_sentence):
            is_alarmed = False
    return is_withdrawn or is_alarmed
