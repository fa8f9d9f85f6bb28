#!/usr/bin/env python3
"""Set up whatever is missing, then start the game.

    python3 start.py [voice-game's arguments]
    python3 start.py --test [pytest's arguments]

Only the standard library is used, and an old Python gets far enough to say that it is too old.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
START = "py start.py" if os.name == "nt" else "python3 start.py"
OLDEST_PYTHON = (3, 11)
# The newest that onnxruntime has wheels for.
NEWEST_PYTHON = (3, 13) if sys.platform == "darwin" and os.uname().machine == "x86_64" else (3, 14)
# The wheels of Vosk for Arm, and of Playwright, link to libatomic without bringing it.
FOR_PLAY = ["libportaudio2", "espeak-ng", "ca-certificates", "libatomic1"]
FOR_TESTS = ["chromium", "pulseaudio", "pulseaudio-utils", "libasound2-plugins", "flite"]


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["--test"]
    stamp = VENV / ("ready-to-test" if testing else "ready-to-play")
    if not (PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint()):
        python = best_python()
        install_system_packages(python, testing)
        make_environment(python)
        install_project(testing)
        for name in {stamp.name, "ready-to-play"}:
            (VENV / name).write_text(fingerprint())
        say(f"Set up. Where a message or the manual says `voice-game`, write `{START}`.")
    if testing:
        os.chdir(ROOT)
        return hand_over([str(PYTHON), "-m", "pytest", *arguments[1:]])
    return hand_over([str(SCRIPTS / "voice-game"), *arguments])


def fingerprint() -> str:
    """Changes with the requirements, and when the folder moves, since the environment holds its path."""
    parts = [os.fsencode(ROOT), *((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock"))]
    return hashlib.sha256(b"".join(parts)).hexdigest()


def best_python() -> list[str]:
    """This Python, unless it is too old or too new and a better one is installed."""
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        for minor in range(NEWEST_PYTHON[1], OLDEST_PYTHON[1] - 1, -1):
            other = ["py", f"-3.{minor}"] if os.name == "nt" else [f"python3.{minor}"]
            if succeeds([*other, "--version"]):
                return other
        advice = f"Install Python 3.{NEWEST_PYTHON[1]} from python.org"
        if sys.version_info < OLDEST_PYTHON:
            sys.exit(f"Voice Game needs Python 3.11 or later, and this is {sys.version.split()[0]}. {advice}.")
        say(f"This Python is newer than the speech libraries. {advice} if they do not install.")
    return [sys.executable]


def install_system_packages(python: list[str], testing: bool) -> None:
    """A failure here is not the end: the game can go on with typed lines and captions."""
    if not sys.platform.startswith("linux"):
        return
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        say("For sound, install PortAudio and espeak-ng with your system's package manager, if they are missing.")
        return
    wanted = FOR_PLAY + (FOR_TESTS if testing else [])
    if not succeeds([*python, "-c", "import ensurepip"]):
        wanted.append(f"python3.{sys.version_info.minor}-venv" if python == [sys.executable] else f"{python[0]}-venv")
    missing = [name for name in wanted if not shutil.which(name) and not installed(name)]
    # Ubuntu has Chromium only as a snap, and one unknown name would stop the rest.
    if "chromium" in missing and "ubuntu" in system_names():
        missing.remove("chromium")
        say("For the tests of the screens, run: sudo snap install chromium")
    if not missing:
        return
    apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    say(f"Installing {', '.join(missing)} with apt-get{', through sudo' if os.geteuid() else ''}.")
    run([*apt, "update", "-qq"])
    if not run([*apt, "install", "-y", "-qq", "--no-install-recommends", *missing]):
        say(f"That failed. As an administrator, run: apt-get install {' '.join(missing)}")


def system_names() -> list[str]:
    import platform

    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return []
    return [release["ID"], *release.get("ID_LIKE", "").split()]


def installed(package: str) -> bool:
    query = subprocess.run(["dpkg-query", "-W", "-f=${Status}", package], capture_output=True, text=True)
    return "ok installed" in query.stdout


def make_environment(python: list[str]) -> None:
    usable = succeeds([str(PYTHON), "-c", f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"])
    # An environment made by uv, or cut short, has no pip.
    if usable and (succeeds([str(PYTHON), "-m", "pip", "--version"]) or succeeds([str(PYTHON), "-m", "ensurepip"])):
        return
    say(f"Making a Python environment in {VENV}.")
    if not run([*python, "-m", "venv", "--clear", str(VENV)]):
        sys.exit(f"Cannot make {VENV}. Check that the folder is writable, and that Python's venv module is installed.")


def install_project(testing: bool) -> None:
    say("Installing Voice Game's libraries. This needs the internet, once, and takes a minute or two.")

    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary"]
    pip += ["--editable", ".[dev]" if testing else "."]
    if run([*pip, "--constraint", "requirements.lock"]):
        return
    say("The locked versions did not install. Trying the versions that this system has.")
    if not run(pip):
        sys.exit(
            "The libraries did not install; pip says why above. Check the internet connection and start again. "
            f"If no version fits this Python, delete {VENV} and start with an earlier one, such as 3.13."
        )


def hand_over(command: list[str]) -> int:
    environment = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"}
    if os.name != "nt":
        os.execve(command[0], command, environment)
    # Windows cannot replace a process. Ctrl-C reaches both, and is the game's to handle.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command, env=environment)


def run(command: list[str], output: int = 2) -> bool:
    """Set-up writes to standard error and reads nothing: events and typed lines belong to the game."""
    try:
        return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=output, stderr=output) == 0
    except OSError:
        return False


def succeeds(command: list[str]) -> bool:
    return run(command, subprocess.DEVNULL)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Set-up was stopped. Start again to finish it.")
