"""The option `dimacs`: rows from the user's own file, archive or folder."""

import bz2
import gzip
import io
import logging
import lzma
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import IO, Any

import pyarrow as pa

from sat_dataset.progress import track
from sat_dataset.rng import Rng, tag
from sat_dataset.sat.dimacs import parse_dimacs
from sat_dataset.sat.labels import labelled
from sat_dataset.sat.menus import foods
from sat_dataset.store.schemas import FORMULAS
from sat_files.text import as_text, open_binary
from sat_scorers.errors import InputError

logger = logging.getLogger(__name__)

MAX_BYTES = 16 << 20
MAX_FILES = 10_000
MAX_TOTAL_BYTES = 64 << 20
MAX_TOTAL_LITERALS = 2_000_000

_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x5d\x00\x00": lzma.open,
}
_DAMAGED = (
    *(zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, struct.error),
    *(OSError, EOFError, ValueError, RuntimeError, MemoryError),
)
_NAME = re.compile(r"\.(?:cnf|dimacs)(?:\.txt)?(?:\.(?:gz|bz2|xz|lzma|zst|zip))?$", re.I)


def _is_formula(name: PurePath) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in name.parts)
    return not hidden and bool(_NAME.search(name.name))


def _limited(stream: IO[bytes], name: str) -> bytes:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is past the limit of {MAX_BYTES >> 20} MB, once unpacked.")
    return data


def _unpacked(stream: IO[bytes], name: str) -> bytes:
    data = _limited(stream, name)
    if data.startswith(b"\x28\xb5\x2f\xfd"):
        raise InputError(f"{name} is compressed with zstd. Unpack it, or use gzip, bzip2 or xz.")
    opener = next((opener for magic, opener in _COMPRESSED.items() if data.startswith(magic)), None)
    return _limited(opener(io.BytesIO(data)), name) if opener else data


def _zip_members(data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            # zipfile unpacks the other methods whole, however little is asked for.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("it uses another method than deflate")
            yield member.filename, archive.open(member)


def _tar_members(data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for member in sorted(archive, key=lambda member: member.name):
            if member.isfile() and (stream := archive.extractfile(member)):
                yield member.name, stream


def _contents(path: Path) -> Iterator[tuple[str, bytes]]:
    """The name and bytes of the formula in a file, or of each one in an archive."""
    try:
        with open_binary(path) as stream:
            data = _unpacked(stream, str(path))
        is_zip, is_tar = data.startswith(b"PK\x03\x04"), data[257:263] in (b"ustar\0", b"ustar ")
        if not (is_zip or is_tar):
            yield str(path), data
            return
        for name, member in _zip_members(data) if is_zip else _tar_members(data):
            if _is_formula(PurePath(name)):
                yield f"{path}/{name}", _unpacked(member, f"{path}/{name}")
    except InputError:
        raise
    except _DAMAGED as error:
        cause = str(error) or "it needs too much memory"
        raise InputError(f"{path} cannot be unpacked: {cause}. Give the plain file.") from None


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in sorted(path.rglob("*")) if file.is_file()]
    others = [file.name for file in files if not _is_formula(file.relative_to(path))]
    if others:
        logger.warning(
            "%s: passing over %d files not named *.cnf, such as %s.", path, len(others), others[0]
        )
    return [file for file in files if _is_formula(file.relative_to(path))]


def _formulas(location: str) -> Iterator[tuple[str, list[list[int]], int]]:
    """Each formula's name, clauses and number of variables."""
    found = (one for file in _files(Path(location).expanduser()) for one in _contents(file))
    size = literals = 0
    for count, (name, data) in enumerate(found, 1):
        size += len(data)
        if count > MAX_FILES or size > MAX_TOTAL_BYTES or literals > MAX_TOTAL_LITERALS:
            raise InputError(
                f"{location} is past the limit of {MAX_FILES:,} formulas, {MAX_TOTAL_BYTES >> 20} "
                f"MB or {MAX_TOTAL_LITERALS:,} literals in all. Give a part of it."
            )
        clauses, n_vars = parse_dimacs(as_text(io.BytesIO(data), name), name)
        literals += sum(map(len, clauses))
        yield name, clauses, n_vars


def read_formulas(location: str) -> pa.Table:
    """One row for each formula. All are parsed before any is solved, so that errors come early."""
    formulas: dict[str, tuple[str, list[list[int]], int]] = {}
    for name, clauses, n_vars in _formulas(location):
        stem = re.sub(r"[^\w-]+", "_", PurePath(name).name.partition(".")[0])
        row_id = f"dimacs-{stem}-{tag(clauses, n_vars)}"
        if row_id in formulas:
            logger.warning("%s repeats %s and is left out.", name, formulas[row_id][0])
        formulas.setdefault(row_id, (name, clauses, n_vars))
    if not formulas:
        raise InputError(f"{location} has no formulas. Name them *.cnf or *.dimacs.")
    rows = [
        labelled(clauses, n_vars, name)
        | {"id": row_id, "items": foods(n_vars, Rng("dimacs", clauses))}
        for row_id, (name, clauses, n_vars) in track(formulas.items(), "Labelling formulas")
    ]
    return pa.Table.from_pylist(rows, schema=FORMULAS)
