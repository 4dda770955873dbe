"""The records of a JSON Lines file, or of JSON saved in its place, one at a time."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

from sat_files.text import has_bad_bytes
from sat_scorers.errors import InputError

MAX_CHARACTERS = 32_000_000
MAX_VALUES = 1_000_000
MAX_NESTING = 1_000

Lines = Iterator[tuple[int, str | InputError]]

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}}]|[^\s,"\[\]{{}}]++')
_TOO_LONG = f"longer than the limit of {MAX_CHARACTERS:,} characters."
_TOO_MANY = f"past the limit of {MAX_VALUES:,} JSON values. Leave out other keys."
_TOO_DEEP = "nested too deeply. Leave out other keys."


def _has_too_many_values(text: str) -> bool:
    """Parsed values take about 30 times the memory of their text, so they are counted first."""
    if sum(map(text.count, ",[{")) <= MAX_VALUES:
        return False
    outside_strings, strings = re.subn(_STRING, "", text, count=MAX_VALUES)
    return strings == MAX_VALUES or sum(map(outside_strings.count, ",[{")) > MAX_VALUES


def _decode(text: str) -> object:
    """The JSON value in the text, or the error to report."""
    if has_bad_bytes(text):
        return InputError("not valid UTF-8. Save the file as UTF-8 or UTF-16.")
    if _has_too_many_values(text):
        return InputError(_TOO_MANY)
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        return InputError(_TOO_DEEP)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        return InputError(f"not valid JSON ({cause}). Each line must be one JSON object.")
    except ValueError:
        return InputError("has a number that is too long. Give it as text.")


def _lines(stream: TextIO) -> Lines:
    """The lines that are not blank, by number."""
    for number, line in enumerate(iter(lambda: stream.readline(MAX_CHARACTERS + 1), ""), 1):
        if len(line.removesuffix("\n")) > MAX_CHARACTERS:
            while line and not line.endswith("\n"):
                line = stream.readline(1 << 20)
            yield number, InputError(f"{_TOO_LONG} Give one reply a line, and cut longer ones.")
        # Files that were joined keep their byte-order marks, and DOS ends a file with Ctrl-Z.
        elif line := line.strip().strip("\ufeff\x1a"):
            yield number, line


def _objects(lines: Lines) -> Lines:
    """Each object of an array or of indented JSON, with the line where it starts.

    After an error outside an object's own text, where the next one starts is not known.
    """
    parts: list[str] = []
    first = array_line = size = tokens = depth = 0
    for number, line in lines:
        if isinstance(line, InputError):
            yield number, line
            return
        start = 0
        for match in _TOKEN.finditer(line):
            token = line[match.start()]
            if depth == 0 and token == ("]" if array_line else "["):
                array_line = 0 if array_line else number
                continue
            if depth == 0 and token != "{":
                yield number, InputError(f"expected a JSON object, not {match[0][:20]!r}.")
                return
            if depth == 0:
                first, start, parts, size, tokens = number, match.start(), [], 0, 0
            depth += (token in "[{") - (token in "]}")
            tokens += 1
            if depth > MAX_NESTING or tokens > MAX_VALUES:
                yield first, InputError(_TOO_DEEP if depth > MAX_NESTING else _TOO_MANY)
                return
            if depth == 0:
                yield first, "".join([*parts, line[start : match.end()]])
        if depth:
            parts.append(f"{line[start:]}\n")
            size += len(parts[-1])
            if size > MAX_CHARACTERS or len(parts) > MAX_VALUES:
                yield first, InputError(f"the object that starts here is {_TOO_LONG}")
                return
    if depth or array_line:
        message = "the JSON that starts here is never closed. Check that the file is whole."
        yield first if depth else array_line, InputError(message)


def _is_json_lines(first: str = "", second: str = "") -> bool:
    """Whether a file that starts with these lines is JSON Lines, perhaps with a bad first one."""
    if second.startswith("{") and second.endswith("}") and not first.endswith(("[", ",")):
        return True
    return not re.match(r'\[\s*(?:\{|\]\s*\Z)|\{\n"', f"{first[:80]}\n{second[:80]}")


def records(stream: TextIO) -> Iterator[tuple[int, object]]:
    """Each record's line number, and its value or its `InputError`."""
    rest = _lines(stream)
    head = list(islice(rest, 2))
    lines: Lines = chain(head, rest)
    if not _is_json_lines(*(str(text) for _, text in head)):
        lines = _objects(lines)
    for number, text in lines:
        yield number, _decode(text) if isinstance(text, str) else text
