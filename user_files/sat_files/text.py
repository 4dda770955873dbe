"""Reading users' text files in the encodings that editors save."""

import codecs
import io
from pathlib import Path
from typing import BinaryIO, TextIO

from sat_scorers.errors import InputError

# gzip, bzip2, xz, zstd, zip (which .xlsx and Inspect's .eval are too), Parquet and PDF.
_BINARY = (b"\x1f\x8b", b"BZh9", b"\xfd7zX", b"\x28\xb5\x2f\xfd", b"PK\x03\x04", b"PAR1", b"%PDF")


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(start) >= 4 and start[:4].count(0) == 2:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def as_text(stream: BinaryIO, name: object = "The file") -> TextIO:
    """The stream as text with plain line ends. `has_bad_bytes` finds what did not decode."""
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    start = buffered.peek(4)
    if start.startswith(_BINARY):
        raise InputError(f"{name} is compressed or binary. Unpack it, or save it as plain text.")
    encoding = _encoding(start)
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
    except (OSError, ValueError, RuntimeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"Cannot read {path}: {cause}. Check the path.") from None
