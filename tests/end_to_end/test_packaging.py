"""Installing as a user does: in a clean environment, outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

import pytest

from sat_dataset import baselines
from tests.support.runs import ROOT
from tests.support.server import model_server

pytestmark = pytest.mark.packaging

UV = Path(sys.executable).with_name("uv")
PINS = ROOT / "constraints.txt"
OFFLINE = {"HF_HUB_OFFLINE": "1"}


def run(*arguments, cwd, **env):
    unset = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
    clean = {name: value for name, value in os.environ.items() if name not in unset}
    done = subprocess.run(
        list(map(str, arguments)), cwd=cwd, env=clean | env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def pip(venv, *arguments):
    """The real pip, for the steps under test."""
    run(sys.executable, "-m", "pip", "--python", venv / "bin/python", *arguments, cwd=venv)


def files_in(venv):
    """Folders too, since Python imports an empty one."""
    return {
        os.path.join(folder, name)  # noqa: PTH118
        for folder, folders, files in os.walk(venv)
        for name in files + folders
        if "__pycache__" not in folder + name
    }


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that both are tested."""
    folder = tmp_path_factory.mktemp("dist")
    run(UV, "build", "--python", sys.executable, "-b", PINS, "--out-dir", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def shared_venv(tmp_path_factory, wheel):
    folder = tmp_path_factory.mktemp("venv")
    run(UV, "venv", "--python", sys.executable, folder, cwd=ROOT)
    return folder


@pytest.fixture
def venv(shared_venv, wheel):
    """An environment with the base dependencies, and without the project."""
    run(UV, "pip", "install", "--python", shared_venv, "-c", PINS, wheel, cwd=ROOT)
    run(UV, "pip", "uninstall", "--python", shared_venv, "inspect-sat", cwd=ROOT)
    return shared_venv


def clone_lm_eval(venv, folder):
    """Its source distribution, installed as its README installs a clone."""
    wanted = f"lm-eval=={version('lm-eval')}"
    pip(venv, "download", "--no-deps", "--no-binary", "lm-eval", "--dest", folder, wanted)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
        archive.extractall(folder, **{"filter": "data"} if hasattr(tarfile, "data_filter") else {})
    clone = next(folder.glob("*/pyproject.toml")).parent
    # Indexing all its own tasks would take most of the time.
    for task in (clone / "lm_eval/tasks").iterdir():
        if task.is_dir() and task.name != "gsm8k":
            shutil.rmtree(task)
    pip(venv, "install", "--no-deps", "-e", clone)
    return clone


def bare_lm_eval_scores_in_full(venv, folder):
    with model_server(lambda prompt: baselines.answer("solver", prompt)) as server:
        arguments = (
            "--tasks sat_menu --model local-chat-completions --apply_chat_template --limit 4 "
            f"--model_args model=m,base_url={server.url}/v1/chat/completions "
            "--log_samples --output_path out"
        )
        run(venv / "bin/lm_eval", *arguments.split(), cwd=folder, **OFFLINE)
    written = json.loads(max(folder.rglob("out/*/results_*.json")).read_text())
    return written["results"]["sat_menu"]["acc,none"] == 1


def modules_at_start(venv):
    done = run(venv / "bin/python", "-c", "import sys; print(*sys.modules)", cwd=venv)
    assert not done.stderr
    return set(done.stdout.split())


def test_the_wheel_runs_offline_and_leaves_nothing_behind(wheel, venv, tmp_path):
    files, modules, tools = files_in(venv), modules_at_start(venv), venv / "bin"
    pip(venv, "install", "--no-deps", wheel)
    assert not list(venv.glob("lib/*/site-packages/torch"))
    assert modules_at_start(venv) - modules == {"sat_lm_eval_hook"}
    (tmp_path / "scorers.py").write_text("raise RuntimeError('the user has a file of this name')")
    env = OFFLINE | {"HF_HOME": str(tmp_path / "hf"), "PYTHONPATH": str(tmp_path)}
    for task in ("3sat_search", "sequence_lineup"):
        arguments = f"eval inspect_sat/{task} --model baseline/solver --limit 4"
        arguments += f" --log-format json --log-dir {task}"
        run(tools / "inspect", *arguments.split(), cwd=tmp_path, **env)
        log = json.loads(next(tmp_path.glob(f"{task}/2*.json")).read_text())
        assert log["results"]["scores"][0]["metrics"]["accuracy"]["value"] == 1
    assert bare_lm_eval_scores_in_full(venv, tmp_path)
    arguments = "report 3sat_search out --out report"
    run(tools / "inspect-sat", *arguments.split(), cwd=tmp_path, **env)
    assert "sat_menu" in (tmp_path / "report/index.html").read_text()
    pip(venv, "uninstall", "--yes", "inspect-sat")
    assert files_in(venv) == files


def test_a_cloned_lm_eval_installed_after_us_and_before_us(wheel, venv, tmp_path):
    pip(venv, "install", "--no-deps", wheel)
    clone = clone_lm_eval(venv, tmp_path / "clone")
    where = run(venv / "bin/python", "-c", "import lm_eval; print(lm_eval.__file__)", cwd=venv)
    assert Path(where.stdout.strip()).is_relative_to(clone)
    assert bare_lm_eval_scores_in_full(venv, tmp_path)
    pip(venv, "uninstall", "--yes", "inspect-sat")

    files = files_in(venv) | files_in(clone)
    for origin in ([f"git+{ROOT.as_uri()}"], ["-e", ROOT]):
        pip(venv, "install", "--no-deps", *origin)
        assert bare_lm_eval_scores_in_full(venv, tmp_path)
        pip(venv, "uninstall", "--yes", "inspect-sat")
        assert files_in(venv) | files_in(clone) == files
    listed = run(venv / "bin/lm_eval", "ls", "tasks", cwd=tmp_path).stdout
    assert "gsm8k" in listed and "sat_menu" not in listed
