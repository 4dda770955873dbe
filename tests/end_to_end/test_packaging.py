"""Installing as a user does: in a clean environment, outside the checkout."""

import json
import os
import subprocess
import sys

import pytest

from sat_dataset import baselines
from tests.support.runs import ROOT
from tests.support.server import model_server

pytestmark = pytest.mark.packaging


def run(*arguments, cwd, **env):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        list(map(str, arguments)), cwd=cwd, env=clean | env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that both are tested."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def venv(tmp_path_factory, wheel):
    """An environment with the base dependencies, and without the project."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder, cwd=folder)
    run(folder / "bin/pip", "install", "-c", ROOT / "constraints.txt", wheel, cwd=folder)
    run(folder / "bin/pip", "uninstall", "--yes", "inspect-sat", cwd=folder)
    return folder


def files_of_lm_eval(venv):
    package = next(venv.glob("lib/*/site-packages/lm_eval"))
    return {path for path in package.rglob("*") if "__pycache__" not in path.parts}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_install_run_offline_and_uninstall(origin, wheel, venv, tmp_path):
    before, tools = files_of_lm_eval(venv), venv / "bin"
    assert not any("inspect_sat" in path.parts for path in before)
    run(
        tools / "pip",
        "install",
        wheel if origin == "wheel" else f"git+{ROOT.as_uri()}",
        cwd=tmp_path,
    )
    assert "torch==" not in run(tools / "pip", "freeze", cwd=tmp_path)
    (tmp_path / "scorers.py").write_text("raise RuntimeError('the user has a file of this name')")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hf"), "PYTHONPATH": str(tmp_path)}
    for task in ("3sat_search", "sequence_lineup"):
        arguments = f"eval inspect_sat/{task} --model baseline/solver --limit 4"
        arguments += f" --log-format json --log-dir {task}"
        run(tools / "inspect", *arguments.split(), cwd=tmp_path, **offline)
        log = json.loads(next(tmp_path.glob(f"{task}/2*.json")).read_text())
        assert log["results"]["scores"][0]["metrics"]["accuracy"]["value"] == 1
    with model_server(lambda prompt: baselines.answer("solver", prompt)) as server:
        arguments = (
            "--tasks sat_menu --model local-chat-completions --apply_chat_template --limit 4"
        )
        arguments += f" --model_args model=m,base_url={server.url}/v1/chat/completions"
        run(
            tools / "lm_eval",
            *arguments.split(),
            "--log_samples",
            "--output_path",
            "out",
            cwd=tmp_path,
            **offline,
        )
    run(
        tools / "inspect-sat",
        "report",
        "3sat_search",
        "out",
        "--out",
        "report",
        cwd=tmp_path,
        **offline,
    )
    assert "sat_menu" in (tmp_path / "report/index.html").read_text()
    assert (
        json.loads(next(tmp_path.rglob("results_*.json")).read_text())["results"]["sat_menu"][
            "acc,none"
        ]
        == 1
    )
    run(tools / "pip", "uninstall", "--yes", "inspect-sat", cwd=tmp_path)
    assert files_of_lm_eval(venv) == before
