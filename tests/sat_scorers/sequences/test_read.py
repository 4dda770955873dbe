"""Replies about lineups, by what they say. The labels are model-labelled."""

import pytest

from sat_scorers.sequences.read import NONE, read_pattern, read_pick, read_yes_no

PICKS = [
    "MATCH: @",
    "match:@.",
    "**MATCH: @**",
    "**MATCH:** (@)",
    "**Match**: `@`",
    "MATCH: <@>",
    "MATCH: < @ >",
    "MATCH: <(@)>",
    "<b>MATCH:</b> <@>",
    "MATCH: <@>\n<b>PATTERN:</b> sums",
    "MATCH: <b>@</b>",
    "MATCH: [@]",
    "MATCH - @",
    "MATCH：@",
    "MATCH:\n\n@",
    "### MATCH\n@",
    "MATCH: Sequence @",
    "MATCH: Option (@)",
    "MATCH: (@) 5 10 -5 15 -20 35 -55 90",
    "MATCH: @ (B is close)",
    "MATCH: @ because the signs alternate",
    "MATCH: @ is the only one",
    "MATCH: @, a Fibonacci variant",
    "MATCH: @\nPATTERN: A term is the sum of the two before it.",
    "MATCH: @ PATTERN: an unknown constant is added",
    "PATTERN: Add the last two.\nMATCH: @",
    "MATCH: @\nPATTERN: $\\boxed{a(n) = a(n-1) + 2}$",
    "MATCH: @\n\nThe others do not match: (B) grows too fast.",
    "MATCH: B\nWait, the fifth term is off.\nMATCH: @",
    "MATCH: <A, B, C, D or NONE>\n\nMATCH: @",
    "MATCH: @\n\nMATCH: <A, B, C, D or NONE>",
    "MATCH: <A, B, C, D or NONE>\n\nAnswer: @",
    "So it fits. MATCH: @",
    r"MATCH: $\boxed{\text{@}}$",
    r"\boxed{\text{MATCH: @}}",
    r"\boxed{@}",
    "```\nMATCH: @\nPATTERN: sums\n```",
    '{"match": "@", "pattern": "sums"}',
    "| MATCH | @ |",
    "ANSWER: @",
    "The correct answer is (@).",
    "Therefore only choice @ follows the rule.",
    "(@)",
    "<think>MATCH: B</think>MATCH: @",
    "MATCH: @ (not sure)",
    "MATCH: @ only",
    "MATCH: @\n\nChecking B:\nMatch: no",
    "Choice @ follows the same rule.",
    "MATCH: @\n\nFormat:\nMATCH: <letter or NONE>",
    "MATCH: @\nMATCH: <the letter>",
    "MATCH: B\nMATCH: choice <@>",
]
NO_PICK = [
    "",
    "MATCH:",
    "MATCH: E",
    "MATCH: 3",
    "MATCH: A or C",
    "MATCH: A, C",
    "MATCH: (A) and (C)",
    "MATCH: C?",
    "MATCH: A/B/C/D",
    "MATCH: <A",
    "MATCH: A sequence that doubles",
    "MATCH: Both",
    "MATCH: Cannot tell",
    "MATCH: A is not it",
    "MATCH: C\nNo, that fails.\nMATCH: unsure",
    "MATCH: C\nNo, that fails.\nMATCH: A or B",
    "If it holds I will write MATCH: C. First",
    "Let me see which ones match: (A) 5 10 17",
    "A rule is hard to find.",
    "If the answer is C, then",
    "The answer is a sum of two terms.",
    "The answer is C. Wait, the last term",
    "<think>MATCH: C",
]
RULE = "Each term is 2 * the last, minus a_1."
PATTERNS = [
    "MATCH: C\nPATTERN: @",
    "PATTERN: @\nMATCH: C",
    "PATTERN: @\n**MATCH:** C",
    "MATCH: C PATTERN: @",
    "**PATTERN:** @",
    "**PATTERN**: @",
    "**PATTERN: @**",
    "Pattern: @",
    "### Pattern\n@",
    "PATTERN:\n\n@",
    "PATTERN: @\r\n\r\nLet me confirm with C.",
    "```\nMATCH: C\nPATTERN: @\n```",
    "PATTERN: Sums.\nNo.\nPATTERN: @",
    "PATTERN: @\n\nChecking the pattern: 5 10 15",
    "PATTERN: @\n\nPattern: holds for C.",
    "PATTERN: @\n\nPATTERN: <the rule in one paragraph>",
    "<think>PATTERN: Sums.</think>PATTERN: @",
]
VERDICTS = [
    "ANSWER: @",
    "**ANSWER:** @.",
    "answer: <@>",
    r"\boxed{\text{@}}",
    "ANSWER: @, as the third sequence shows.",
    "ANSWER: @ because of the fifth term",
    "ANSWER: YES\nWait.\nANSWER: NO\nOnce more.\nANSWER: @",
    "No term is missing. Yes, indeed.\nANSWER: @\nLet me know if that helps.",
    'You want "ANSWER: YES" or "ANSWER: NO".\n\nANSWER: @',
    "So the answer is @.",
    "@.",
]


@pytest.mark.parametrize("shape", PICKS)
def test_a_pick_is_read_in_each_shape(shape):
    assert [read_pick(shape.replace("@", letter)) for letter in "ABbcD"] == [0, 1, 1, 2, 3]


@pytest.mark.parametrize(
    "reply", ["MATCH: NONE", "**MATCH:** None of the above", "MATCH: <NONE>", "MATCH: no match"]
)
def test_none_is_a_pick(reply):
    assert read_pick(reply) == NONE


@pytest.mark.parametrize(
    ("stated", "pick"),
    [
        ("5 10 -5 15", 1),
        ("[5, 10, -5, 15]\nPATTERN: 5 10 15 25 adds instead.", 1),
        ("5 10 -5 1.", 2),
        ("5 10 -5", None),
        ("5 10 -5 15 20", None),
        ("5 10 -5 15 or 5 10 15 25", None),
    ],
)
def test_a_pick_may_be_given_by_all_its_terms(stated, pick):
    choices = [[5, 10, 15, 25], [5, 10, -5, 15], [5, 10, -5, 1], [5, 10, 50, 0]]
    assert read_pick(f"MATCH: {stated}", choices) == pick


@pytest.mark.parametrize("reply", NO_PICK)
def test_no_pick_is_guessed(reply):
    assert read_pick(reply) is None


@pytest.mark.parametrize("shape", PATTERNS)
def test_the_pattern_is_passed_on_as_written(shape):
    assert read_pattern(shape.replace("@", RULE)) == RULE


def test_a_pattern_that_ends_in_a_colon_keeps_its_next_paragraph():
    pattern = "The rule is:\n\n1. Double.\n2. Add 1."
    assert read_pattern(f"PATTERN: {pattern}\n\nSo C fits.") == pattern


@pytest.mark.parametrize(
    "reply",
    [
        "MATCH: C",
        "PATTERN:",
        "PATTERN:\nMATCH: C",
        "PATTERN: ...",
        "PATTERN: <your pattern>",
        "I see a pattern: sums.",
        "<think>PATTERN: Sums.",
    ],
)
def test_no_pattern(reply):
    assert read_pattern(reply) is None


@pytest.mark.parametrize("shape", VERDICTS)
def test_a_verdict_is_read_in_each_shape(shape):
    assert read_yes_no(shape.replace("@", "YES")) is True
    assert read_yes_no(shape.replace("@", "NO")) is False


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "ANSWER: YES or NO",
        "ANSWER: YES/NO",
        "ANSWER: NOT SURE",
        "ANSWER: no idea",
        "ANSWER: PARTLY",
        "ANSWER: YES if we ignore the last term",
        "Yes, I will check. The first sequence",
        "I cannot say whether the answer is yes.",
    ],
)
def test_no_verdict_is_guessed(reply):
    assert read_yes_no(reply) is None
