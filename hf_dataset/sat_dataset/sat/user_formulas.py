"""The option `dimacs`: rows from the user's own file, archive or folder."""

import bz2
import gzip
import io
import logging
import lzma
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
from sat_dataset.textfiles import as_text, open_binary
from sat_scorers.errors import InputError

logger = logging.getLogger(__name__)

MAX_BYTES = 16 << 20
MAX_FILES = 10_000

_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x5d\x00\x00": lzma.open,
}
_DAMAGED = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


def _is_formula(name: PurePath) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in name.parts)
    return not hidden and bool({".cnf", ".dimacs"} & {suffix.lower() for suffix in name.suffixes})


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


def _contents(path: Path) -> Iterator[tuple[str, bytes]]:
    """The name and bytes of the formula in a file, or of each one in an archive."""
    try:
        with open_binary(path) as stream:
            data = _unpacked(stream, str(path))
        if data.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                for name in sorted(archive.namelist()):
                    if _is_formula(PurePath(name)):
                        yield f"{path}/{name}", _unpacked(archive.open(name), f"{path}/{name}")
        elif data[257:262] == b"ustar":
            with tarfile.open(fileobj=io.BytesIO(data)) as tar:
                for member in sorted(filter(tarfile.TarInfo.isfile, tar), key=lambda m: m.name):
                    if _is_formula(PurePath(member.name)) and (inner := tar.extractfile(member)):
                        yield f"{path}/{member.name}", _unpacked(inner, f"{path}/{member.name}")
        else:
            yield str(path), data
    except (*_DAMAGED, RuntimeError) as error:
        raise InputError(f"{path} cannot be unpacked: {error}.") from None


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


def read_formulas(location: str) -> pa.Table:
    """One row for each formula. All are parsed before any is solved, so that errors come early."""
    formulas: dict[str, tuple[str, list[list[int]], int]] = {}
    for name, data in (
        found for file in _files(Path(location).expanduser()) for found in _contents(file)
    ):
        clauses, n_vars = parse_dimacs(as_text(io.BytesIO(data)), name)
        row_id = f"dimacs-{PurePath(name).name.partition('.')[0]}-{tag(clauses, n_vars)}"
        if row_id in formulas:
            logger.warning("%s repeats %s and is left out.", name, formulas[row_id][0])
        formulas.setdefault(row_id, (name, clauses, n_vars))
        if len(formulas) > MAX_FILES:
            raise InputError(f"{location} has more than {MAX_FILES:,} formulas. Give a part of it.")
    if not formulas:
        raise InputError(f"{location} has no formulas. Name them *.cnf or *.dimacs.")
    rows = [
        labelled(clauses, n_vars, name)
        | {"id": row_id, "items": foods(n_vars, Rng("dimacs", clauses))}
        for row_id, (name, clauses, n_vars) in track(formulas.items(), "Labelling formulas")
    ]
    return pa.Table.from_pylist(rows, schema=FORMULAS)
