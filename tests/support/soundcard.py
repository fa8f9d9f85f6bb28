"""A virtual sound card: a private PulseAudio server with one loudspeaker and one microphone.

Import the `soundcard` fixture, and run the program with `env=soundcard.env`.
"""

import os
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from voice_game.audio.samples import RATE

RAW = ["--raw", "--format=float32le", "--channels=1"]


def only(rate, channels):
    """Lines of Python after which every device offers just this format. PulseAudio's own would take any."""
    return f"""
import sounddevice
def narrowed(*given, query=sounddevice.query_devices, **named):
    found = query(*given, **named)
    own = dict(default_samplerate={rate}, max_input_channels={channels}, max_output_channels={channels})
    return found | own if isinstance(found, dict) else found
def fussy(stream):
    def opened(**asked):
        if (asked["samplerate"], asked["channels"]) != ({rate}, {channels}):
            raise sounddevice.PortAudioError("Invalid format")
        return stream(**asked)
    return opened
sounddevice.query_devices = narrowed
sounddevice.InputStream, sounddevice.OutputStream = map(fussy, (sounddevice.InputStream, sounddevice.OutputStream))
"""


def wait_for(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


class Recording:
    """What a source has given so far, at RATE."""

    def __init__(self, pipe):
        self._chunks = []
        self.reader = threading.Thread(target=self._read, args=(pipe,), daemon=True)
        self.reader.start()

    def _read(self, pipe):
        while chunk := pipe.read(4 * RATE // 200):
            self._chunks.append((time.monotonic(), np.frombuffer(chunk, np.float32)))

    @property
    def samples(self):
        return np.concatenate([np.zeros(0, np.float32), *(chunk for _, chunk in list(self._chunks))])

    def loud_times(self, level=0.01):
        """The time.monotonic() at which each 5 ms of sound above `level` arrived."""
        return [at for at, chunk in list(self._chunks) if abs(chunk).max() > level]


class SoundCard:
    def __init__(self, rate=48000, channels=1):
        # A socket's path must be short, which pytest's folders are not.
        self.folder = Path(tempfile.mkdtemp(prefix="card"))
        self.variables = {"XDG_RUNTIME_DIR": str(self.folder), "PULSE_SERVER": f"unix:{self.folder}/sock"}
        self._microphone = f"module-null-sink sink_name=mic rate={rate} channels={channels} norewinds=1"
        self._server = None

    @property
    def env(self):
        return {**os.environ, **self.variables}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        # Without norewinds the first stream stalls for two seconds.
        modules = [
            "module-null-sink sink_name=spk rate=48000 norewinds=1",
            self._microphone,
            f"module-native-protocol-unix socket={self.folder}/sock auth-anonymous=1",
        ]
        script = self.folder / "card.pa"
        lines = [f"load-module {module}" for module in modules]
        lines[2:2] = ["set-default-source mic.monitor", "set-default-sink spk"]
        script.write_text("\n".join(lines) + "\n")
        self._server = subprocess.Popen(
            ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "-F", script],
            env={**self.env, "HOME": str(self.folder), "XDG_CONFIG_HOME": str(self.folder)},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        wait_for(lambda: subprocess.run(["pactl", "info"], env=self.env, capture_output=True).returncode == 0)

    def stop(self):
        self._server.terminate()
        self._server.wait()

    def unplug(self):
        """The server then offers what the loudspeaker plays in place of the microphone."""
        modules = self.pactl("list", "short", "modules").splitlines()
        self.pactl("unload-module", next(line for line in modules if "sink_name=mic" in line).split()[0])

    def plug_in(self):
        self.pactl("load-module", *self._microphone.split())
        self.pactl("set-default-source", "mic.monitor")

    def pactl(self, *arguments):
        done = subprocess.run(["pactl", *arguments], env=self.env, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def speak(self, samples, rate=RATE):
        """A player says this into the microphone. Returns when it has been said."""
        with self.speaking(samples, rate) as player:
            assert player.wait() == 0

    @contextmanager
    def speaking(self, samples, rate=RATE):
        """A player says this into the microphone meanwhile, and stops at the end of the block."""
        command = ["pacat", "-d", "mic", f"--rate={rate}", "--latency-msec=60", *RAW]
        with tempfile.TemporaryFile() as file:
            file.write(np.asarray(samples, np.float32).tobytes())
            file.seek(0)
            with subprocess.Popen(command, env=self.env, stdin=file) as player:
                try:
                    yield player
                finally:
                    player.terminate()

    def loop_back(self, milliseconds=30):
        """Let the microphone hear the loudspeaker, until the server stops."""
        delay = f"latency_msec={milliseconds}"
        self.pactl("load-module", "module-loopback", "source=spk.monitor", "sink=mic", delay, "adjust_time=0")

    @contextmanager
    def record(self, source="spk"):
        """Record the loudspeaker, or with "mic" the microphone."""
        command = ["parec", "-d", f"{source}.monitor", f"--rate={RATE}", "--latency-msec=10", *RAW]
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE) as recorder:
            recording = Recording(recorder.stdout)
            try:
                wait_for(lambda: len(recording.samples))
                yield recording
            finally:
                recorder.terminate()
                recording.reader.join()


def need_pulseaudio():
    if not all(map(shutil.which, ["pulseaudio", "pactl"])):
        reason = "needs a virtual sound card: apt install pulseaudio pulseaudio-utils libasound2-plugins"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture
def soundcard():
    need_pulseaudio()
    with SoundCard() as card:
        yield card
