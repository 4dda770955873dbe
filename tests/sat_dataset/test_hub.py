"""Publishing and loading, with the real client against a Hub on loopback."""

import json
import re
import shlex

import pyarrow.parquet as pq
import pytest

import sat_dataset
from sat_dataset.store.folder import MANIFEST, on_disk
from sat_dataset.store.write import write_subsets
from sat_scorers.errors import InputError
from tests.support.hub import READ_TOKEN, Repo, hub_server, point_client_at
from tests.support.runs import inspect_sat, run_inspect, run_lm_eval, scripted
from tests.support.server import model_server

REPO = "ada/sat"


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    with hub_server() as server:
        point_client_at(server, monkeypatch, tmp_path / "client")
        yield server


def build(folder, start=0):
    """Write two pairs of twins, and return their ids."""
    table = on_disk().read("twins", "fewshot").slice(start, 4)
    write_subsets(folder, 1, {"twins": {"test": table}})
    return table["id"].to_pylist()


@pytest.fixture
def folder(tmp_path):
    build(tmp_path / "built")
    return tmp_path / "built"


def publish(folder, *flags, repo=REPO):
    return inspect_sat("publish", repo, "--from", folder, *flags)


def published(folder, *flags):
    result = publish(folder, *flags)
    assert result.exit_code == 0, result.output
    return re.search(r"revision (\w{40})", result.stdout)[1]


def refusal(result):
    assert result.exit_code == 1
    return result.stderr


def ids(dataset=REPO, revision=None):
    return list(sat_dataset.load("twins", dataset=dataset, dataset_revision=revision)["id"])


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_one_commit_holds_the_dataset_and_nothing_else_of_the_folder(hub, folder):
    expected = contents(folder)
    (folder / ".env").write_text("KEY=secret")
    (folder / "data" / "twins" / "draft.parquet").write_text("draft")
    revision = published(folder)
    repo = hub.repos[REPO]
    created, commit = repo.commits
    assert (commit, repo.private) == (revision, False)
    assert repo.files == repo.commits[created] | expected


def test_the_printed_options_pin_the_rows_in_both_frameworks(hub, folder):
    first = build(folder)
    lines = dict(line.strip().split(": ", 1) for line in publish(folder).stdout.splitlines()[1:])
    pinned = hub.repos[REPO].head
    digest = on_disk(folder).entry("twins", "test").sha256
    build(folder, start=4)
    published(folder)

    options = dict(word.split("=") for word in shlex.split(lines["Inspect"])[1::2])
    log = run_inspect("3sat_decision", scripted(lambda _: "no"), options | {"subset": "twins"})
    options = json.loads(shlex.split(lines["lm-eval"])[1])
    with model_server(lambda _: "no") as server:
        results = run_lm_eval("3sat_decision_twins", server, options)

    assert log.eval.dataset.sample_ids == first
    assert [sample["doc"]["id"] for sample in results["samples"]["3sat_decision_twins"]] == first
    for metadata in (log.eval.metadata, results["configs"]["3sat_decision_twins"]["metadata"]):
        record = metadata["inspect_sat"]
        assert (record["dataset_commit"], record["content_hash"]) == (pinned, digest)


def test_a_rebuild_replaces_the_data_and_is_never_served_stale(hub, folder):
    first, revision = build(folder), published(folder)
    assert ids() == ids(folder) == first
    repo = hub.repos[REPO]
    repo.commit(repo.files | {"LICENSE": b"MIT"})
    second = build(folder, start=4)
    published(folder)
    assert ids() == ids(folder) == second != first
    assert ids(revision=revision) == first
    assert set(repo.files) == {".gitattributes", "LICENSE", *contents(folder)}


def test_publishing_the_same_folder_again_keeps_the_revision(folder):
    assert published(folder) == published(folder)


@pytest.mark.parametrize("digits", [40, 64])
def test_without_the_hub_only_a_commit_comes_from_the_cache(hub, folder, digits):
    published(folder)
    repo, revision = hub.repos[REPO], "a" * digits
    repo.commits[revision], repo.head = repo.files, revision
    rows = ids()
    hub.faults[""] = None
    assert ids(revision=revision) == rows
    with pytest.raises(InputError, match=r"cannot be read from the Hub.*full commit hash"):
        ids()


def test_a_dry_run_needs_no_token_and_no_hub(hub, folder, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    result = publish(folder, "--dry-run")
    assert result.exit_code == 0
    assert all(file in result.stdout for file in contents(folder))
    assert hub.requests == []


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_a_wrong_label_stops_the_upload(hub, folder, flags):
    table = on_disk(folder).read("twins", "test")
    rows = table.to_pylist()
    rows[0]["satisfiable"] ^= True
    write_subsets(folder, 1, {"twins": {"test": table.from_pylist(rows, table.schema)}})
    assert rows[0]["id"] in refusal(publish(folder, *flags))
    assert hub.requests == []


def test_a_private_repo_needs_a_token_to_read(hub, folder, monkeypatch):
    published(folder, "--private")
    published(folder)
    assert hub.repos[REPO].private
    assert ids() == ids(folder)
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(InputError, match=r"private or gated.*HF_TOKEN"):
        ids()


def test_private_rows_never_go_to_a_public_repo(hub, folder):
    revision, blobs = published(folder), dict(hub.blobs)
    build(folder, start=4)
    assert "exists and is public" in refusal(publish(folder, "--private"))
    assert (hub.repos[REPO].head, hub.blobs) == (revision, blobs)


def test_another_dataset_is_not_overwritten(hub, folder):
    hub.repos[REPO] = Repo()
    revision = hub.repos[REPO].commit({"data/train.parquet": b"theirs"})
    assert "holds another dataset" in refusal(publish(folder))
    assert hub.repos[REPO].head == revision


@pytest.mark.parametrize(
    ("token", "message"),
    [("", "needs a Hub token"), ("hf_expired", "HTTP 401"), (READ_TOKEN, "HTTP 403, You don't")],
)
def test_a_token_that_cannot_write_is_explained(hub, folder, monkeypatch, token, message):
    monkeypatch.setenv("HF_TOKEN", token)
    error = refusal(publish(folder))
    assert message in error
    assert "HF_TOKEN" in error
    assert hub.repos == {}


@pytest.mark.parametrize(
    ("request_", "status"),
    [("/repos/create", None), ("PUT /lfs", 413), ("/commit/", None), ("/commit/", 500)],
)
def test_a_second_run_completes_a_broken_upload(hub, folder, request_, status):
    hub.faults[request_] = status
    assert "run the same command again" in refusal(publish(folder))
    assert all(MANIFEST not in repo.files for repo in hub.repos.values())
    hub.faults.clear()
    assert ids(revision=published(folder)) == ids(folder)


@pytest.mark.parametrize("repo", ["sat", "a/b/c", "ada/my sat"])
def test_a_malformed_repo_id_is_refused(folder, repo):
    assert "OWNER/NAME" in refusal(publish(folder, repo=repo))


@pytest.mark.parametrize(
    ("dataset", "revision", "message"),
    [
        ("data/foo", None, "data/foo is not a folder here, and the Hub has no such dataset"),
        ("data/a--b", None, "not a folder here, and not a valid Hub id"),
        (REPO, "v9", "has no revision v9"),
        (REPO, "0" * 40, "has no revision 0000"),
    ],
)
def test_what_is_not_on_the_hub_is_named(folder, dataset, revision, message):
    published(folder)
    with pytest.raises(InputError, match=message):
        ids(dataset, revision)


def _no_manifest(folder):
    (folder / MANIFEST).unlink()


def _newer_format(folder):
    manifest = json.loads((folder / MANIFEST).read_text())
    (folder / MANIFEST).write_text(json.dumps(manifest | {"format_version": 99}))


def _rewritten(change):
    def damage(folder):
        (path,) = folder.rglob("*.parquet")
        pq.write_table(change(pq.read_table(path)), path)

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (_no_manifest, "has no manifest.json"),
        (_newer_format, "has format version 99"),
        (_rewritten(lambda table: table.drop_columns("witness")), "lacks the columns witness"),
        (_rewritten(lambda table: table.slice(2)), "does not match the hash"),
    ],
)
def test_a_damaged_repo_is_refused_by_name(hub, folder, damage, message):
    damage(folder)
    hub.repos[REPO] = Repo()
    hub.repos[REPO].commit(contents(folder))
    with pytest.raises(InputError, match=f"{REPO}@.*{message}"):
        ids()


def test_plain_datasets_reads_what_was_uploaded(hub, folder, tmp_path, monkeypatch):
    import datasets
    from huggingface_hub import DatasetCard

    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    published(folder)
    clone = tmp_path / "clone"
    for file, content in hub.repos[REPO].files.items():
        (clone / file).parent.mkdir(parents=True, exist_ok=True)
        (clone / file).write_bytes(content)
    rows = datasets.load_dataset(str(clone), "twins", split="test", cache_dir=tmp_path / "datasets")
    assert rows.to_list() == on_disk(folder).read("twins", "test").to_pylist()
    assert DatasetCard.load(clone / "README.md").data.license == "mit"
