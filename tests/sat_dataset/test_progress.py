import pytest

from sat_dataset import progress
from tests.support.runs import command


@pytest.mark.parametrize(("quiet", "lines"), [(0, ["Work: 0 of 2", "Work: 1 of 2"]), (3600, [])])
def test_slow_work_shows_its_progress_without_a_terminal(monkeypatch, capsys, quiet, lines):
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet)
    assert list(progress.track("ab", "Work")) == ["a", "b"]
    assert capsys.readouterr().err.splitlines()[:-1] == lines


def test_a_bar_that_is_still_open_at_exit_closes_without_a_traceback(tmp_path):
    script = "from sat_dataset import progress as p; p.kept = p.track('ab', 'Work'); next(p.kept)"
    (line,) = command("python", "-c", script, cwd=tmp_path).stderr.splitlines()
    assert line.startswith("Work")
