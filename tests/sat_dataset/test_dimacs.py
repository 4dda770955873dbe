import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sat_dataset
from sat_dataset.sat import user_formulas
from sat_dataset.sat.dimacs import parse_dimacs
from sat_dataset.sat.user_formulas import read_formulas
from sat_scorers import InputError
from sat_scorers.sat import solver
from tests.support.memory import under_a_memory_cap
from tests.support.tasks import FORMS

CLAUSES = [[1, -2, 3], [-1, 2], [3]]
TEXT = "c Grüße: satisfiable\np cnf 3 3\n1 -2 3 0\n-1 2 0\n3 0\n"
DATA = TEXT.encode()
UNSATISFIABLE = b"p cnf 1 2\n1 0\n-1 0\n"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def rows_of(tmp_path, data, name="f.cnf"):
    (tmp_path / name).write_bytes(data)
    return read_formulas(str(tmp_path / name)).to_pylist()


SAVED = {
    **{name: TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")},
    "cp1252": TEXT.encode("cp1252"),
    "crlf": DATA.replace(b"\n", b"\r\n") + b"\x1a",
    "cr": DATA.replace(b"\n", b"\r"),
    "upper case": DATA.upper(),
    "tabs and blank lines": DATA.replace(b" ", b" \t").replace(b"\n", b" \n\n  "),
    "typographic minus": TEXT.replace("-", "−").encode(),
    "satlib trailer": DATA + b"%\n0\n\n",
    "trailer without %": DATA + b"0\n",
    "no last 0": DATA.removesuffix(b" 0\n"),
    "no header": b"1 -2 +3 0 -1\n2\n0 3 0",
    "other comments": b"% 1 0\n# 2 0\np cnf 3 3\n1 -2 3 0 c 4\ncomment\n-1 2 0 // 5\n3 0 # 6",
    "gzip": gzip.compress(DATA),
    "bzip2": bz2.compress(DATA),
    "xz": lzma.compress(DATA),
    "lzma": lzma.compress(DATA, lzma.FORMAT_ALONE),
    "zstd": pa.compress(DATA, "zstd", asbytes=True),
    "zip": zipped({"a/f.CNF": DATA, "__MACOSX/a/._f.cnf": b"\0", "README": b"x"}),
    "tar.gz": tarred({"./f.cnf.gz": gzip.compress(DATA), "f.cnf.out": b"s SATISFIABLE"}),
}


@pytest.mark.parametrize("how", SAVED)
def test_files_as_people_save_them_give_the_clean_files_row(tmp_path, caplog, how):
    (clean,) = rows_of(tmp_path, DATA)
    assert (clean["clauses"], clean["satisfiable"], clean["model_count"]) == (CLAUSES, True, 3)
    assert rows_of(tmp_path, SAVED[how]) == [clean]
    assert not caplog.records


def test_a_folder_gives_its_formulas_in_order_and_says_what_it_left(tmp_path, caplog):
    (tmp_path / "more").mkdir()
    files = {"b.dimacs": DATA, "a.cnf": UNSATISFIABLE, "more/b.cnf.xz": SAVED["xz"], "x.md": b""}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert read_formulas(str(tmp_path))["satisfiable"].to_pylist() == [False, True]
    assert "such as x.md" in caplog.text
    assert "b.cnf.xz repeats" in caplog.text


@pytest.mark.parametrize("task", FORMS)
def test_comments_and_names_never_reach_the_prompt(tmp_path, task):
    (telling,) = rows_of(tmp_path, DATA, "answer is yes.cnf")
    (bare,) = rows_of(tmp_path, SAVED["no header"])
    assert sat_dataset.prompt(task, telling) == sat_dataset.prompt(task, bare)


@pytest.mark.parametrize(("header", "n_vars"), [("3 7", 3), ("2 3", 3), ("5 3", 5)])
def test_a_header_that_disagrees_is_a_warning(caplog, header, n_vars):
    lines = TEXT.replace("3 3", header).splitlines()
    assert parse_dimacs(lines, "f.cnf") == (CLAUSES, n_vars)
    assert "f.cnf: the header says" in caplog.text


@pytest.mark.parametrize("text", ["1 2 0", "1 2", "1 2\n0", "p cnf 2 1\n1\n2 0"])
def test_one_clause_that_is_not_in_doubt(text):
    assert parse_dimacs(text.splitlines(), "f.cnf") == ([[1, 2]], 2)


BROKEN = {
    "word": (b"p cnf 2 1\n\n1 x2 0\n", "f.cnf, line 3: 'x2' is not a literal"),
    "weighted": (b"p wcnf 2 1 9\n", "f.cnf, line 1: the header must read"),
    "joined": (DATA + b"%\n0\n" + DATA, "f.cnf, line 9: a header after the start"),
    "empty clause": (b"1 0\n0\n2 0\n", "f.cnf, line 2: an empty clause"),
    "last empty clause": (b"p cnf 1 2\n1 0\n0\n", "f.cnf, line 3: an empty clause"),
    "no zeros": (b"p cnf 2 2\n1 2\n-1 2\n", "f.cnf is ambiguous"),
    "one zero": (b"1 2\n-1 2\n-2 0\n", "f.cnf is ambiguous: no 0 parts its 3 lines"),
    "one zero below": (b"1 2\n-1 2\n0\n", "no 0 parts its 2 lines"),
    "one zero and a header": (b"p cnf 2 2\n1 2\n-1 2 0\n", "f.cnf is ambiguous"),
    "only an empty clause": (b"p cnf 0 1\n0\n", "line 2: an empty .* leave this formula out"),
    "empty clause before %": (b"p cnf 1 2\n1 0\n0\n%\n", "line 3: an empty clause"),
    "empty": (b"", "f.cnf has no clauses"),
    "variables": (b"1 1001 0", "line 1: past the limit of 1,000 variables"),
    "clauses": (b"1 0\n" * 10_001, "line 10001: past the limit"),
    "literals": (b"1 " * 100_001, "line 1: past the limit"),
    "digits": (b"9" * 5000, "is not a literal"),
    "cut gzip": (SAVED["gzip"][:-12], "f.cnf cannot be unpacked"),
    "cut zip": (SAVED["zip"][:-30], "f.cnf cannot be unpacked"),
    "zip with bzip2": (zipped({"f.cnf": DATA}, zipfile.ZIP_BZIP2), "another method"),
    "cut zstd": (SAVED["zstd"][:-5], "f.cnf cannot be unpacked"),
    "packed twice": (gzip.compress(SAVED["gzip"]), "compressed or binary"),
    "other archive": (zipped({"f.txt": DATA}), "has no formulas"),
}


@pytest.mark.parametrize("how", BROKEN)
def test_a_broken_file_is_an_error_with_its_name_and_cause(tmp_path, how):
    data, message = BROKEN[how]
    with pytest.raises(InputError, match=message):
        rows_of(tmp_path, data)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*nowhere"):
        read_formulas(str(tmp_path / "nowhere"))


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_TOTAL_BYTES", "MAX_TOTAL_LITERALS"])
def test_the_limits_on_all_the_files_together(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(user_formulas, limit, 1)
    with pytest.raises(InputError, match="in all"):
        rows_of(tmp_path, zipped({"a.cnf": DATA, "b.cnf": UNSATISFIABLE}))


def test_a_formula_that_is_too_hard_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(solver, "SECONDS", 0.2)
    pigeons = [[14 * pigeon + hole for hole in range(1, 15)] for pigeon in range(15)]
    clashes = [[-a, -b] for a in range(1, 211) for b in range(a + 14, 211, 14)]
    text = "".join(" ".join(map(str, [*clause, 0, ""])) for clause in pigeons + clashes)
    with pytest.raises(InputError, match=r"did not solve .*f.cnf"):
        rows_of(tmp_path, text.encode())


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS and /proc")
def test_huge_input_is_refused_under_a_memory_cap(tmp_path):
    files = {
        "bomb.cnf.gz": gzip.compress(b" " * (1 << 20)) * 4096,
        "bomb.cnf.bz2": bz2.compress(b" " * (1 << 20)) * 4096,
        "bomb.cnf.zst": pa.compress(b" " * (1 << 20), "zstd", asbytes=True) * 4096,
        "wide.cnf": b"1 " * 8_000_000,
        "tall.cnf": b"\n" * 16_000_000,
        "many.zip": zipped({f"{n}.cnf": b"1 0\nc" + b" " * 15_000_000 for n in range(5)}),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    paths = [tmp_path / name for name in files]
    errors = under_a_memory_cap("sat_dataset.sat.user_formulas:read_formulas", paths)
    assert ["past the limit" in error for error in errors] == [True] * len(files)


@given(
    st.lists(st.lists(st.integers(-99, 99).filter(bool), min_size=1, max_size=5), min_size=1),
    st.randoms(use_true_random=False),
)
def test_any_layout_of_the_literals_gives_the_same_clauses(clauses, rng):
    gaps = [" ", "\t", "\n", "  \n\n", "\nc 1 2 0\n"]
    text = "".join(f"{lit}{rng.choice(gaps)}" for clause in clauses for lit in [*clause, 0])
    header = "p cnf 99 1\n" if len(clauses) == 1 else ""
    assert parse_dimacs(io.StringIO(header + text), "f")[0] == clauses


@given(st.lists(st.sampled_from([*"0 1-\n%cp٣", "p cnf 1 1\n", " 0\n", "12 "])).map("".join))
def test_any_text_gives_a_formula_or_an_error_with_the_name(text):
    try:
        clauses, n_vars = parse_dimacs(io.StringIO(text), "f.cnf")
    except InputError as error:
        assert str(error).startswith("f.cnf")
    else:
        assert all(clause and all(0 < abs(lit) <= n_vars for lit in clause) for clause in clauses)
