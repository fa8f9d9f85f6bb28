"""The package installs outside the checkout, and runs with its grammars, defaults and pages."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support import hosted
from tests.support.hosted import deal_file

CHECKOUT = Path(__file__).parents[2]
PACKAGED = ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "config.toml", "voice_game", "grammars")
host = hosted.host


def call(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_hosts_a_game(host, tmp_path, origin):
    source, installed = tmp_path / "source", tmp_path / "mes jeux é"
    (source / "models").mkdir(parents=True)
    for name in (*PACKAGED, "models/models.toml", "models/speakers"):
        (shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy)(CHECKOUT / name, source / name)
    with_pip = find_spec("pip") is not None
    pip = [sys.executable, "-m", "pip"] if with_pip else ["uv", "pip"]
    if origin == "wheel":
        call(*([*pip, "wheel", "--no-deps", "-w", "dist", "."] if with_pip else ["uv", "build", "--wheel"]), cwd=source)
        (package,) = source.glob("dist/*.whl")
    else:
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
        for step in (["init"], ["add", "."], ["commit", "-m", "Package"]):
            call(*git, *step, cwd=source)
        package = f"git+{source.as_uri()}"
    python = [] if with_pip else ["--python", sys.executable]
    call(*pip, "install", *python, "--no-deps", "--target", installed, package, cwd=tmp_path)
    shutil.rmtree(source)

    # The installed copy comes first, and borrows the libraries of this environment.
    path = os.pathsep.join(map(str, [installed, tmp_path / "mute"]))
    where = "import voice_game.storage.paths; print('From', voice_game.storage.paths.BUNDLED, flush=True)"
    game = host("--deal", deal_file(tmp_path, language="fr"), env={"PYTHONPATH": path}, before=where, models=True)
    game.type("océan, deux")
    assert game.event("judged")["verdict"] == "legal"
    assert f"From {installed}" in game.terminal
    assert b"import" in build_opener(ProxyHandler({})).open(f"{game.url}main.js").read()
    assert (installed / "bin" / "voice-game").exists()
