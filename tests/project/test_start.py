"""start.py in a folder of its own, with stand-ins for pip and apt-get so that nothing is downloaded."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
linux = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are for Debian's tools")


class Machine:
    def __init__(self, folder):
        self.project, self.tools, self.log = folder / "mon jeu d'été", folder / "tools", folder / "log"
        self.project.mkdir()
        for name in ("start.py", "pyproject.toml", "requirements.lock"):
            shutil.copy(ROOT / name, self.project)
        self.tool("apt-get")
        self.tool("dpkg-query", 'case "$*" in *libportaudio2*) exit 1;; esac; echo install ok installed')
        self.tool("sudo", 'exec "$@"')
        (self.tools / "env").symlink_to(shutil.which("env"))
        self.inside("python", "echo chatter")
        self.inside("voice-game", 'read -r line; echo "$# $2 $line"; exit 7')

    def tool(self, name, script="", folder=None):
        path = (folder or self.tools) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "{name} $*" >>"{self.log}"\n{script}\n')
        path.chmod(0o755)

    def inside(self, name, script):
        self.tool(name, script, self.project / ".venv" / "bin")

    def start(self, *arguments):
        self.log.write_text("")
        command = [sys.executable, self.project / "start.py", *arguments]
        environment = {**os.environ, "PATH": str(self.tools)}
        return subprocess.run(command, input="ocean, two\n", capture_output=True, text=True, env=environment)

    def calls(self, pattern=""):
        return [line for line in self.log.read_text().splitlines() if re.search(pattern, line)]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@linux
def test_the_first_start_installs_what_is_missing_and_hands_over_to_the_game(machine):
    result = machine.start("--words", "my words.txt")
    assert (result.returncode, result.stdout) == (7, "2 my words.txt ocean, two\n")
    assert "Installing libportaudio2" in result.stderr
    assert "says `voice-game`, write `python3 start.py`" in result.stderr
    [apt] = machine.calls("^apt-get install")
    assert "libportaudio2" in apt
    assert "espeak-ng" not in apt
    assert bool(machine.calls("^sudo")) == (os.geteuid() != 0)
    assert machine.calls(r"pip install .* \. --constraint requirements.lock")


@linux
def test_a_bare_system_gets_the_library_that_some_wheels_lack(machine):
    machine.tool("dpkg-query", "exit 1")
    machine.start()
    assert machine.calls("^apt-get install.* libatomic1")


@linux
def test_a_later_start_runs_only_the_game(machine):
    machine.start()
    assert machine.start("demo").stderr == ""
    assert machine.calls() == ["voice-game demo"]


@linux
def test_a_new_lock_or_a_moved_folder_is_installed_again(machine):
    machine.start()
    (machine.project / "requirements.lock").write_text("")
    machine.start()
    assert machine.calls("pip install")
    machine.project = machine.project.rename(machine.project.with_name("elsewhere"))
    machine.start()
    assert machine.calls("pip install")


@linux
def test_testing_adds_the_test_tools_and_leaves_the_game_ready(machine):
    machine.start("--test", "-k", "rules")
    assert machine.calls(r"pip install .*\[dev\]")
    assert machine.calls("dpkg-query .*pulseaudio-utils")
    assert machine.calls()[-1] == "python -m pytest -k rules"
    machine.start()
    assert not machine.calls("pip")


@linux
def test_the_game_starts_even_if_system_packages_cannot_be_installed(machine):
    machine.tool("apt-get", "exit 100")
    result = machine.start()
    assert "run: apt-get install libportaudio2" in result.stderr
    assert result.returncode == 7


@linux
def test_a_failed_install_gives_a_cure_and_is_tried_again(machine):
    machine.inside("python", 'case "$*" in *install*) exit 1;; esac')
    result = machine.start()
    assert result.returncode == 1
    assert "Check the internet connection" in result.stderr
    machine.inside("python", 'case "$*" in *constraint*) exit 1;; esac')
    assert machine.start().returncode == 7


@linux
def test_an_old_python_hands_the_work_to_a_newer_one_or_says_what_to_install(machine):
    script = "import runpy, sys; sys.version_info = (3, 9); runpy.run_path(sys.argv.pop(), run_name='__main__')"
    command = [sys.executable, "-c", script, machine.project / "start.py"]
    machine.inside("python", 'case "$*" in *version_info*) exit 1;; esac')
    options = {"env": {"PATH": str(machine.tools)}, "capture_output": True, "text": True, "input": ""}
    assert "needs Python 3.11 or later" in subprocess.run(command, **options).stderr
    machine.tool("python3.12")
    assert subprocess.run(command, **options).returncode == 7
    assert machine.calls("python3.12 -m venv")


def test_the_lock_pins_every_dependency_and_names_no_address():
    lock = (ROOT / "requirements.lock").read_text()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    # PyTorch is too large to lock for the few who refit a language pack.
    extras = [group for name, group in project["optional-dependencies"].items() if name != "train"]
    wanted = [line for group in (project["dependencies"], *extras) for line in group]
    names = {re.match(r"[\w-]+", line)[0].lower().replace("_", "-") for line in wanted}
    assert names - set(re.findall(r"^([\w-]+)==", lock, re.MULTILINE)) == set(), "run scripts/lock.sh"
    assert "://" not in lock
