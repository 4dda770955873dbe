"""Reading users' text files in the encodings that editors save."""

import codecs
import io
from pathlib import Path
from typing import BinaryIO, TextIO

from sat_scorers.errors import InputError


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(start) >= 4 and start[:4].count(0) == 2:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def as_text(stream: BinaryIO) -> TextIO:
    """The stream as text with plain line ends. `has_bad_bytes` finds what did not decode."""
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    encoding = _encoding(buffered.peek(4))
    errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
    return io.TextIOWrapper(buffered, encoding=encoding, errors=errors)


def has_bad_bytes(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False


def open_binary(path: Path) -> BinaryIO:
    try:
        return path.expanduser().open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
