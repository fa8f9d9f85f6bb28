"""The real program in a process of its own. Import the `host` fixture to start it."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from tests.support.games import KEY, WORDS
from tests.support.screens_referee import GUEST_ADDRESS
from tests.support.soundcard import wait_for

PROGRAM = str(Path(sys.executable).with_name("voice-game"))
# The program under test is this one, even if another checkout is installed.
CHECKOUT = str(Path(__file__).parents[2])
PATIENCE = 60
# Lines of Python that change the program's surroundings before it starts.
WIFI = f"from voice_game.screens import network; network.home_addresses = lambda: ['{GUEST_ADDRESS}']"
# With no microphone, loading the models would only cost time.
NO_MODELS = """
from types import SimpleNamespace
from voice_game.recognition import engines
engines.model_names = lambda *_: []
engines.load = lambda *_: SimpleNamespace(allow=lambda _: None, unknown=lambda _: [])
"""


def deal_file(folder, **fields):
    path = folder / "deal é.json"
    path.write_text(json.dumps({"language": "en", "words": WORDS, "key": KEY, **fields}))
    return path


def run(*arguments, **options):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, input="", **options)


class Hosted:
    def __init__(self, arguments, events, env, before, stdin, cwd):
        self._events, self._lines = events, []
        start = f"{before}\nimport voice_game.__main__"
        command = [*([sys.executable, "-c", start] if before else [PROGRAM]), "--events", events, *arguments]
        self.process = subprocess.Popen(
            list(map(str, command)),
            env=env,
            cwd=cwd,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self._lines.append(line)

    @property
    def terminal(self):
        return "".join(self._lines)

    @property
    def url(self):
        self.prints("Table screen: ")
        return self.terminal.split("Table screen: ")[1].split()[0]

    def events(self, *names):
        lines = self._events.read_text().split("\n")[:-1] if self._events.exists() else []
        return [event for event in map(json.loads, lines) if not names or event["event"] in names]

    def until(self, condition):
        wait_for(lambda: condition() or self.process.poll() is not None, PATIENCE)
        assert condition(), self.terminal

    def event(self, name, nth=1):
        self.until(lambda: len(self.events(name)) >= nth)
        return self.events(name)[nth - 1]

    def prints(self, text, times=1):
        self.until(lambda: self.terminal.count(text) >= times)

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines))
        self.process.stdin.flush()

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        status = self.process.wait(PATIENCE)
        self._reader.join()
        self.process.stdout.close()
        with suppress(OSError):
            if self.process.stdin:
                self.process.stdin.close()
        return status


@pytest.fixture
def host(tmp_path):
    """Starts the program: on the virtual sound card if given one, and otherwise as if PortAudio were missing."""
    started, numbers = [], count()
    (tmp_path / "mute").mkdir()
    (tmp_path / "mute" / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")

    def start(*arguments, card=None, env=None, before="", stdin=subprocess.PIPE, browser=False, models=False):
        before = before if card or models else NO_MODELS + before
        sound = card.variables if card else {"PYTHONPATH": os.pathsep.join([str(tmp_path / "mute"), CHECKOUT])}
        arguments = ["--port", 0, *["--no-browser"] * (not browser), *arguments]
        events = tmp_path / f"events {next(numbers)}.jsonl"
        started.append(Hosted(arguments, events, {**os.environ, **sound, **(env or {})}, before, stdin, tmp_path))
        return started[-1]

    yield start
    for game in started:
        game.stop()
    for game in started:
        print(game.terminal)
        assert "Traceback" not in game.terminal


def host_wire(game, wires):
    """The first page on this computer to ask becomes the host."""
    page = wires.page(game.url)
    page.ask("claim")
    return page


def host_page(game, devices, *size):
    page = devices.open(f"{game.url}host", *size)
    page.locator(".offer button").click()
    return page


def sees(page, part, condition):
    """That part of what a wire was sent, once it meets the condition."""
    wait_for(lambda: page.ask("nothing") and part in page.state and condition(page.state[part]), PATIENCE)
    return page.state[part]
