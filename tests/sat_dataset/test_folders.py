"""Building, verifying and loading dataset folders."""

import json
import shutil

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sat_dataset
from sat_dataset.catalogue import SUBSETS
from sat_dataset.sat import counting
from sat_dataset.store import write
from sat_dataset.store.folder import BUNDLED, on_disk
from sat_scorers.errors import InputError
from tests.support.runs import command, inspect_sat


def small(folder, subset, rows=8, change=lambda rows: None):
    """A folder with the first rows of a bundled subset, changed before they are hashed."""
    kept = on_disk().read(subset, "test").slice(0, rows).to_pylist()
    change(kept)
    table = pa.Table.from_pylist(kept, schema=SUBSETS[subset].schema)
    write.write_subsets(folder, 1, {subset: {"test": table}})
    return kept


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_bundled_dataset_verifies():
    result = inspect_sat("verify")
    assert result.exit_code == 0, result.output


def test_a_flipped_label_is_named(tmp_path):
    file = on_disk().entry("paper", "test").file
    shutil.copytree(BUNDLED, tmp_path, dirs_exist_ok=True)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    manifest["subsets"] = {"paper": manifest["subsets"]["paper"]}
    del manifest["subsets"]["paper"]["splits"]["full"]
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    rows = pq.read_table(tmp_path / file).to_pylist()
    rows[17]["satisfiable"] ^= True
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / file)
    result = inspect_sat("verify", tmp_path)
    assert result.exit_code == 1
    assert f"row {rows[17]['id']}: satisfiable is" in result.stderr
    assert "do not match the hash" in result.stderr
    with pytest.raises(InputError, match="does not match the hash"):
        sat_dataset.load("paper", dataset=tmp_path)


@pytest.mark.parametrize(
    ("subset", "column", "change", "message"),
    [
        ("twins", "satisfiable", lambda label: not label, "CaDiCaL finds otherwise"),
        ("twins", "model_count", lambda count: count + 1, "model_count is"),
        ("twins", "witness", lambda witness: [-x for x in witness] or [1], "witness is wrong"),
        ("twins", "items", lambda items: items[::-1], "not twins"),
        ("twins", "clauses", lambda _: None, "malformed"),
        ("lineups", "answer", lambda answer: (answer + 1) % 4, "not the one"),
        ("lineups", "difficulty", lambda difficulty: difficulty + 1, "difficulty is"),
        ("lineups", "program", lambda _: "0", "does not make the examples"),
        ("lineups", "control_answer", lambda answer: (answer + 1) % 4, "in the control"),
        ("quartets", "quartet", lambda _: "other", "not a quartet"),
    ],
)
def test_verify_finds_a_fault_that_the_hash_covers(tmp_path, subset, column, change, message):
    rows = small(
        tmp_path, subset, change=lambda rows: rows[0].update({column: change(rows[0][column])})
    )
    result = inspect_sat("verify", tmp_path)
    assert result.exit_code == 1
    assert f"row {rows[0]['id']}" in result.stderr
    assert message in result.stderr


def test_a_build_does_not_depend_on_the_hash_seed(tmp_path):
    arguments = ["build", "--out", tmp_path, "--subset", "lineups"]
    done = command("inspect-sat", *arguments, cwd=tmp_path, env={"PYTHONHASHSEED": "123"})
    assert "100%" in done.stderr
    assert on_disk(tmp_path).manifest() == {"lineups": on_disk().manifest()["lineups"]}


def test_an_interrupted_build_leaves_the_earlier_folder_whole(tmp_path, monkeypatch):
    small(tmp_path, "paper")
    before, write_whole = contents(tmp_path), write.write_whole

    def interrupt(path, content):
        if "fewshot" in path.name:
            raise KeyboardInterrupt
        write_whole(path, content)

    monkeypatch.setattr(write, "write_whole", interrupt)
    assert inspect_sat("build", "--out", tmp_path, "--subset", "paper", "--seed", 2).exit_code == 1
    assert contents(tmp_path) == before


def test_a_rebuilt_folder_is_not_stale_and_keeps_the_rest(tmp_path):
    small(tmp_path, "lineups")
    small(tmp_path, "twins", rows=4)
    (tmp_path / "notes.txt").write_text("mine")
    assert len(sat_dataset.load("twins", dataset=tmp_path)) == 4
    rows = small(tmp_path, "twins", rows=6)
    assert sat_dataset.load("twins", dataset=tmp_path).to_list() == rows
    assert len(sat_dataset.load("lineups", dataset=tmp_path)) == 8
    assert len(list(tmp_path.rglob("*.parquet"))) == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_build_refuses_a_folder_of_other_things(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    result = inspect_sat("build", "--out", tmp_path)
    assert (result.exit_code, (tmp_path / "README.md").read_text()) == (1, "mine")
    assert "is not a dataset" in result.stderr


def test_twins_need_pyganak(tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "find_spec", lambda name: None)
    assert "'.[build]'" in inspect_sat("build", "--out", tmp_path, "--subset", "twins").stderr


def test_unusable_folders_are_refused_by_name(tmp_path):
    def refused(message):
        with pytest.raises(InputError, match=message) as error:
            sat_dataset.load("twins", dataset=tmp_path)
        assert str(tmp_path) in str(error.value)

    refused("has no manifest.json")
    small(tmp_path, "lineups")
    refused("no subset twins, only lineups. Add it with .* --subset twins")
    small(tmp_path, "twins")
    file, manifest = (
        tmp_path / on_disk(tmp_path).entry("twins", "test").file,
        tmp_path / "manifest.json",
    )
    pq.write_table(pq.read_table(file).drop_columns("witness"), file)
    refused("lacks the columns witness")
    file.write_text("not Parquet")
    refused("Cannot read")
    manifest.write_text(manifest.read_text().replace('"format_version": 1', '"format_version": 2'))
    refused("format version 2")
    manifest.write_text("{")
    refused("is damaged")


@pytest.mark.parametrize("subset", SUBSETS)
def test_plain_datasets_reads_the_folder(subset, tmp_path):
    plain = datasets.load_dataset(str(BUNDLED), subset, split="test", cache_dir=tmp_path)
    assert plain.to_list() == sat_dataset.load(subset).to_list()
