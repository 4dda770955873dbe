import pytest

from sat_dataset import progress


@pytest.mark.parametrize(("quiet", "lines"), [(0, ["Work: 0 of 2", "Work: 1 of 2"]), (3600, [])])
def test_slow_work_shows_its_progress_without_a_terminal(monkeypatch, capsys, quiet, lines):
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet)
    assert list(progress.track("ab", "Work")) == ["a", "b"]
    assert capsys.readouterr().err.splitlines()[:-1] == lines
