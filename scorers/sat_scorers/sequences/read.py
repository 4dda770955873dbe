"""What a reply about a sequence states: its marked answer, or else what its prose concludes."""

from collections.abc import Sequence

from sat_scorers import prose
from sat_scorers.answers import lineup
from sat_scorers.answers.lineup import LETTERS, NONE, read_pattern
from sat_scorers.answers.marks import ANSWER, last_marked
from sat_scorers.answers.markup import plain, without_reasoning
from sat_scorers.answers.program import marked_program

__all__ = ["LETTERS", "NONE", "read_pattern", "read_pick", "read_stack_program", "read_yes_no"]


def read_pick(text: str, choices: Sequence[Sequence[int]] = ()) -> int | None:
    """The index of the choice that the reply picks, `NONE`, or None if it picks nothing."""
    text, mark = lineup.pick_text(text, choices)
    return last_marked(text, mark, lineup.head_pick, lineup.PICK_ECHO, prose.reader(prose.pick))


def read_yes_no(text: str) -> bool | None:
    """A checker's `ANSWER: YES` or `ANSWER: NO`."""
    unmarked = prose.reader(prose.yes_or_no)
    return last_marked(plain(text), ANSWER, lineup.head_yes_no, lineup.YES_NO_ECHO, unmarked)


def read_stack_program(text: str) -> str | None:
    text = without_reasoning(text)
    words = marked_program(text) or prose.reader(prose.program)(text)
    return None if not words or words.lower() in ("none", "n/a") else words
