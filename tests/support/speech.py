"""Synthetic speech for the tests."""

import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from voice_game.audio.samples import RATE

# flite's English voices. Any other name is one of espeak-ng's, such as "fr" or "en-us".
VOICES = ("slt", "rms", "awb")
PEAK = 0.5


@cache
def say(text, voice="slt"):
    """`text` at RATE as float32, with no silence around it. The result is shared, and read-only."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "speech.wav"
        flite = ["flite", "-voice", voice, "-t", text, "-o", file]
        command = flite if voice in VOICES else ["espeak-ng", "-v", voice, "-s", "150", "-w", file, "--", text]
        if not shutil.which(command[0]):
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{command[0]} is not on PATH")
        subprocess.run(command, check=True, capture_output=True)
        frames, rate = soundfile.read(file, dtype="float32")
    samples = soxr.resample(frames, rate, RATE) * np.float32(PEAK / abs(frames).max())
    loud = np.flatnonzero(abs(samples) > PEAK / 100)
    speech = samples[max(0, loud[0] - RATE // 50) : loud[-1] + RATE // 50]
    speech.flags.writeable = False
    return speech


def from_seat(speech, seat):
    """With the echoes of one place in a room. Without any, all voices seem to come from the same chair."""
    time = np.arange(RATE // 4) / RATE
    response = np.random.default_rng(seat).normal(0, 0.03, len(time)) * np.exp(-time / 0.045)
    response[0] = 1
    return np.convolve(speech, response)[: len(speech)].astype(np.float32)


def silence(seconds):
    """A quiet room, since no real microphone gives exact zeros."""
    return np.random.default_rng(0).normal(0, 3e-4, round(seconds * RATE)).astype(np.float32)


def talk(*parts, voice="slt"):
    """Texts and seconds of silence, one after another: talk(1, "touch whale", 3)."""
    return np.concatenate([say(part, voice) if isinstance(part, str) else silence(part) for part in parts])
