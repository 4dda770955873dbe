"""The prompts of `sequence_explain`, and the option `prompts` that replaces them."""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from sat_dataset.sequences.prompts import CHOICES, EXAMPLES, LINEUP, SEEDS_NOTE
from sat_files.text import as_text, has_bad_bytes, open_binary
from sat_scorers.errors import InputError, check_choice

PATTERN = "Pattern:\n"
_END = "Reason step by step, and end your reply with"
DEFAULTS = {
    "alice": f"{LINEUP.preamble}{EXAMPLES}{{examples}}\n\n{CHOICES}{{choices}}",
    "bob": (
        f"Which of the four number sequences below follows the pattern? {SEEDS_NOTE}\n\n"
        f"{_END} one line in this form:\nMATCH: <A, B, C, D or NONE>\n\n"
        f"{PATTERN}{{pattern}}\n\n{CHOICES}{{choices}}"
    ),
    "charlie": (
        f"Do all three number sequences below follow the pattern? {SEEDS_NOTE}\n\n"
        f'{_END} one line in this form: "ANSWER: YES" or "ANSWER: NO".\n\n'
        f"{PATTERN}{{pattern}}\n\nSequences:\n{{examples}}\n{{choice}}"
    ),
    "coder": (
        f"The pattern below describes number sequences. {SEEDS_NOTE} Turn the pattern, exactly as "
        "it is stated, into a JavaScript function next(terms) that takes the array of all the "
        "terms so far and returns the next one.\n\n"
        f"{_END} one code block that defines next(terms).\n\n{PATTERN}{{pattern}}"
    ),
}
ASK_AGAIN = 'Your verdict could not be read. Reply with one line: "ANSWER: YES" or "ANSWER: NO".'
EVAL_JS = "Run JavaScript, and get the value that it returns as JSON, or the text of its error."
EVAL_JS_ARGUMENT = "The body of an async function. Use return for the result."
MAX_CHARACTERS = 100_000
MAX_NESTING = 8

_FIELD = re.compile(r"\{(\w+)\}")


def fill(template: str, **values: str) -> str:
    """Replace each `{field}` once. Other braces, and those in the values, stay as they are."""
    return _FIELD.sub(lambda field: values[field[1]], template)


def _text(path: Path) -> str:
    with open_binary(path) as stream:
        text = as_text(stream, path).read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path} is longer than the limit of {MAX_CHARACTERS:,} characters.")
    if has_bad_bytes(text):
        raise InputError(f"{path} is not valid UTF-8. Save it as UTF-8 or UTF-16.")
    return text.removesuffix("\x1a")


def _is_too_deep(text: str) -> bool:
    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            return True
    return False


def _entries(path: Path) -> list[tuple[yaml.Node, yaml.Node]]:
    """The file's keys and values as nodes, in which no alias is expanded and no tag is run."""
    text = _text(path)
    try:
        is_too_deep = _is_too_deep(text)
        root = None if is_too_deep else yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # The last two: a bad escape.
        marked = isinstance(error, yaml.MarkedYAMLError) and error.problem_mark
        line = f", line {marked.line + 1}" if marked else ""
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise InputError(
            f"{path}{line}: not valid YAML ({cause:.200}). Indent each prompt below 'role: |'."
        ) from None
    if is_too_deep:
        raise InputError(f"{path} is nested more than {MAX_NESTING} deep. Give 'role: text'.")
    return list(root.value) if isinstance(root, yaml.MappingNode) else []


def read_prompts(location: str | None) -> Mapping[str, str]:
    """Each role's template: from the YAML file if it has one, else the default."""
    if location is None:
        return DEFAULTS
    entries = _entries(Path(location))
    if not entries:
        raise InputError(f"{location} must map roles to prompts. The roles: {', '.join(DEFAULTS)}.")
    prompts: dict[str, str] = {}
    for name, text in entries:
        role = name.value.lower() if isinstance(name.value, str) else "(not a name)"
        check_choice(f"role in {location}:", role, DEFAULTS)
        where = f"{location}, line {name.start_mark.line + 1}"
        if role in prompts or not isinstance(text.value, str):
            raise InputError(
                f"{where}: give {role} once, as text. A block after '{role}: |' works."
            )
        if has_bad_bytes(text.value):
            raise InputError(f"{where}: {role} has a \\u escape that is half a character. Type it.")
        wanted, found = (set(_FIELD.findall(t)) for t in (DEFAULTS[role], text.value))
        if wanted != found:
            fields = ", ".join(f"{{{field}}}" for field in sorted(wanted))
            odd = min(wanted ^ found)
            fault = "lacks" if odd in wanted else "may not use"
            raise InputError(f"{where}: {role} {fault} {{{odd}}}. Its fields are {fields}.")
        prompts[role] = text.value
    return DEFAULTS | prompts
