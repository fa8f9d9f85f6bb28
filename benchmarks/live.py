"""A referee in a process of its own, on the tests' virtual sound card, with a home folder that is thrown away."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit

from benchmarks import transcribers
from benchmarks.marks import Event
from tests.support.soundcard import Recording, SoundCard
from voice_game.audio.samples import RATE, Samples
from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.storage import paths, settings

PLAY = ("voice_game", "play", "--no-browser")
# A sample above this is the referee's sound.
AUDIBLE = 0.005
# Seconds of silence after which the referee has finished: longer than a pause between its sentences.
FINISHED = 0.6
# A word can be recognised this many seconds before its faint end.
EARLY = 0.25
# Long enough for a first start, which downloads the models.
START_SECONDS = 600


@contextmanager
def sound_card() -> Iterator[SoundCard]:
    transcribers.need("psutil")
    if not shutil.which("pulseaudio"):
        raise UserError("This needs a virtual sound card: apt install pulseaudio pulseaudio-utils libasound2-plugins")
    with SoundCard() as card:
        yield card


def until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.03)
    return True


def began(recording: Recording) -> float:
    """When its first sample sounded. A busy machine only delays a chunk, so the promptest one tells the time."""
    arrivals = np.array(recording.loud_times(level=-1))
    return float((arrivals - np.arange(1, len(arrivals) + 1) * 0.005).min())


def located(speech: Samples, recording: Recording) -> float:
    """When this sound ended in the microphone, however late its player started."""
    heard = recording.samples
    size = 1 << (len(heard) + len(speech)).bit_length()
    likeness = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(speech, size).conj())[: len(heard)]
    return began(recording) + (int(likeness.argmax()) + len(speech)) / RATE


def first_sound(recording: Recording, ended: float) -> float | None:
    """When the referee answered speech that ended then."""
    times = began(recording) + np.flatnonzero(abs(recording.samples) > AUDIBLE) / RATE
    return float(later[0]) if len(later := times[times > ended - EARLY]) else None


def home_variables(home: Path, chosen: Mapping[str, object]) -> dict[str, str]:
    """These settings in place of the user's, and nowhere to spoil a saved game. Downloads are shared."""
    file = home / "config" / paths.APP / "config.toml"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(tomlkit.dumps({"models": settings.load({}).models, **chosen}), encoding="utf-8")
    return {"XDG_CONFIG_HOME": str(home / "config"), "XDG_DATA_HOME": str(home / "data")}


class Hosted:
    def __init__(self, process: "subprocess.Popen[str]", home: Path, events: int) -> None:
        self.home, self._process, self.started = home, process, time.monotonic()
        # Each has "at", the time.monotonic() of its arrival.
        self.events: list[Event] = []
        threading.Thread(target=self._read, args=(events,), daemon=True).start()

    def since(self, start: float, *names: str) -> list[Event]:
        if self._process.poll() is not None:
            raise UserError(f"The referee stopped, with status {self._process.returncode}.")
        return [event for event in self.events if event["at"] >= start and event["event"] in names]

    def type(self, line: str) -> None:
        print(line, file=self._process.stdin, flush=True)

    def speaking(self, loudspeaker: Recording, finished: float = FINISHED) -> bool:
        """A sentence counts from its event, since the voice may take a moment to render it."""
        now, sounds = time.monotonic(), loudspeaker.loud_times(AUDIBLE)
        last = sounds[-1] if sounds else 0
        return now - last < finished or bool(self.since(max(last, now - 2), "say"))

    def cpu_seconds(self) -> float:
        return float(sum(sum(process.cpu_times()[:4]) for process in self._tree()))

    def megabytes(self, peak: bool = False) -> float:
        """Resident memory, summed over the process and its children, as Linux counts it."""
        field = "VmHWM:" if peak else "VmRSS:"
        reports = (Path(f"/proc/{process.pid}/status").read_text().partition(field)[2] for process in self._tree())
        return sum(int(report.split()[0]) for report in reports if report) * 1024 / 1e6

    def _tree(self) -> list[Any]:
        import psutil

        root = psutil.Process(self._process.pid)
        return [root, *root.children(recursive=True)]

    def _read(self, events: int) -> None:
        with os.fdopen(events, encoding="utf-8") as lines:
            for line in lines:
                self.events.append({**json.loads(line), "at": time.monotonic()})


@contextmanager
def hosted(
    card: SoundCard, command: Sequence[str], chosen: Mapping[str, object], deal: Deal | None = None
) -> Iterator[Hosted]:
    """Run `python -m` with this command, and wait until it listens."""
    with tempfile.TemporaryDirectory() as folder:
        home, (events, sink) = Path(folder), os.pipe()
        arguments = [sys.executable, "-m", *command, "--events", f"/dev/fd/{sink}"]
        if deal:
            (home / "deal.json").write_text(json.dumps(deal.to_fields()), encoding="utf-8")
            arguments += ["--deal", str(home / "deal.json")]
        env = {**card.env, **home_variables(home, chosen)}
        with subprocess.Popen(
            arguments, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=env, pass_fds=[sink], encoding="utf-8"
        ) as process:
            os.close(sink)
            try:
                running = Hosted(process, home, events)
                if not until(lambda: running.since(0, "ready"), START_SECONDS):
                    raise UserError("The referee did not start. Run `voice-game doctor`.")
                yield running
            finally:
                process.terminate()
