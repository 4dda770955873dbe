import pytest

from sat_dataset.selection import select
from sat_dataset.store.cache import cached
from sat_scorers.errors import InputError


def rows(task="3sat_search", **given):
    selection = select(task, given)
    selection.prompter()
    return selection.table.to_pylist()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"subset": "lineups"}, "paper, twins"),
        ({"split": "train"}, "test, full"),
        ({"subset": "twins", "split": "full"}, "Valid values: test."),
        ({"min_vars": 11}, "3, 4, 5, 6, 7, 8, 9, 10"),
        ({"min_vars": 6, "max_vars": 5}, "leave no problems"),
        ({"dimacs": ["a", "b.cnf"]}, "splits a value at its commas"),
        ({"subset": "twins", "fresh_seed": 1, "max_vars": 4}, "5, 7, 10"),
        ({"fresh_seed": 1, "max_vars": 201}, "at most 200"),
        ({"fresh_seed": "abc"}, "whole number"),
        ({"shots": True}, "whole number"),
        ({"shots": 13}, "from 0 to 12"),
        ({"fresh_seed": 1, "dataset": "."}, "only one"),
        ({"dataset_revision": "main"}, "dataset=OWNER/NAME"),
        ({"dataset": "/no/such/folder"}, "neither a folder"),
        ({"difficulty": 3}, "not an option of 3sat_search"),
        ({"language": "js"}, "not an option of 3sat_search"),
        ({"task": "sequence_program", "language": "c"}, "stack, js"),
        ({"task": "sequence_lineup", "difficulty": 3}, "with fresh_seed"),
        ({"task": "sequence_lineup", "fresh_seed": 1, "difficulty": 14}, "from 1 to 13"),
    ],
)
def test_a_bad_option_names_what_is_valid(given, message):
    with pytest.raises(InputError, match=message):
        rows(**given)


@pytest.mark.parametrize(
    ("given", "warns"),
    [
        ({"max_vars": 11}, True),
        ({"max_vars": 10}, False),
        ({"subset": "twins", "max_vars": 6}, False),
        ({"subset": "twins", "max_vars": 6, "fresh_seed": 1}, False),
    ],
)
def test_a_size_past_the_datasets_warns(caplog, given, warns):
    rows(**given)
    assert ("at most 10 variables. fresh_seed" in caplog.text) == warns


def test_an_id_keeps_its_problem_under_a_filter():
    everything = {row["id"]: row for row in rows()}
    chosen = rows(min_vars=5, max_vars=6)
    assert {row["n_vars"] for row in chosen} == {5, 6}
    assert all(everything[row["id"]] == row for row in chosen)


@pytest.mark.parametrize(
    ("given", "columns"),
    [
        ({}, ["clauses"]),
        ({"subset": "twins", "max_vars": 10}, ["clauses"]),
        ({"task": "sequence_lineup", "difficulty": 4}, ["examples", "choices"]),
    ],
)
def test_a_seed_repeats_and_its_neighbour_shares_nothing(given, columns):
    one, again, other = (rows(fresh_seed=seed, **given) for seed in (7, 7, 8))
    assert one == again
    for names in (columns, ["id"]):
        seen = {str([row[name] for name in names]) for row in one}
        assert seen.isdisjoint(str([row[name] for name in names]) for row in other)


def test_fresh_formulas_go_past_the_shipped_sizes():
    larger = rows(fresh_seed=1, min_vars=11, max_vars=16)
    assert {row["n_vars"] for row in larger} == {14, 16}
    assert {row["region"] for row in larger} == {"under", "hard", "over"}


def test_the_cache_is_used_unless_it_is_damaged(tmp_path, monkeypatch):
    import pyarrow as pa

    monkeypatch.setenv("INSPECT_SAT_CACHE", str(tmp_path))
    first, second = pa.table({"a": [1]}), pa.table({"a": [2]})
    assert cached(lambda: first, "key") == first
    assert cached(lambda: second, "key") == first
    next(tmp_path.iterdir()).write_bytes(b"PAR1 cut off")
    assert cached(lambda: second, "key") == second
