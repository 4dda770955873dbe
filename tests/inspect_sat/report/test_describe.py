import csv

import pytest

from tests.support.runs import inspect_sat


def test_describe_shows_the_statistics_and_the_peak_of_effort(tmp_path):
    result = inspect_sat("describe", "--out", tmp_path)
    assert "paper, full: 60,000 rows" in result.stdout

    def rows(name, **wanted):
        found = csv.DictReader((tmp_path / f"{name}.csv").read_text(encoding="utf-8").splitlines())
        return [row for row in found if wanted.items() <= row.items()]

    (full,) = rows("statistics", subset="paper", split="full")
    assert float(full["mean_n_clauses"]) == pytest.approx(33, abs=0.01)
    for name in ("formulas-by-clauses", "formulas-by-alpha", "formulas-by-variables"):
        assert sum(int(row["y"]) for row in rows(name)) == 60_000
        satisfiable = sum(int(row["y"]) for row in rows(name, series="satisfiable"))
        assert satisfiable / 60_000 == pytest.approx(float(full["mean_satisfiable"]))
    small = rows("phase-transition", panel="Satisfiable")
    assert (float(small[0]["y"]), float(small[-1]["y"])) == pytest.approx((1, 0), abs=0.01)
    effort = rows("phase-transition-n100", panel="Mean decisions")
    assert 4.1 <= float(max(effort, key=lambda row: float(row["y"]))["x"]) <= 4.6
    assert {path.stem for path in tmp_path.glob("*.png")} == {
        p.stem for p in tmp_path.glob("*.svg")
    }
    assert (tmp_path / "phase-transition.png").exists()


def test_describe_needs_a_dataset(tmp_path):
    result = inspect_sat("describe", tmp_path, "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert "has no manifest.json" in result.stderr
