"""Synthetic players: what they say, and their voices."""

import hashlib
import io
import json
import random
import shutil
import subprocess
import tempfile
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr

from voice_game.app.replay import read_audio
from voice_game.audio.samples import RATE, Samples
from voice_game.errors import UserError
from voice_game.language.pack import Pack
from voice_game.speech import catalogue
from voice_game.storage import paths
from voice_game.storage.files import write_whole

LINES = Path(__file__).with_name("lines")
LANGUAGES = sorted(file.stem for file in LINES.glob("*.toml"))
# Resampling changes pace and pitch together, which makes several people of one voice.
PACES = (0.94, 1.0, 1.06)
# Sound this far below a clip's loudest 10 ms is not part of the speech.
FLOOR_DB = 35


class Speakers:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self.lines: dict[str, Any] = tomllib.loads((LINES / f"{pack.code}.toml").read_text(encoding="utf-8"))
        # Each clue word, with any other spelling that sounds the same.
        self.clues: list[list[str]] = [entry.split("|") for entry in self.lines["clue-words"].split()]
        offered = self.lines["voices"]
        usable = [name for name in offered if (catalogue.has_piper() if name == "piper" else shutil.which(name))]
        if not usable:
            raise UserError(f"Nothing here can speak {pack.name}. Install one of: {', '.join(offered)}.")
        self.voices = [f"{usable[0]}:{name}" for name in offered[usable[0]]]

    def say(self, text: str, voice: str, pace: float = 1.0) -> Samples:
        """Return speech of unit power, with no silence around it. Each line is made once, and kept on disk."""
        name = hashlib.sha256(f"{voice} {text}".encode()).hexdigest()[:24]
        path = paths.cache_folder() / "benchmark-speech" / f"{name}.flac"
        if not path.exists():
            content, speech = io.BytesIO(), _trimmed(self._synthesise(text, voice))
            soundfile.write(content, 0.9 * speech / abs(speech).max(), RATE, format="FLAC")
            write_whole(path, content.getvalue())
        paced: Samples = soxr.resample(read_audio(path), RATE * pace, RATE)
        return paced / np.float32(paced.std())

    def chatter(self) -> list[Samples]:
        """Sentences to make babble from."""
        plain = [line for line in self.lines["talk-clue"] if "{" not in line]
        longest = sorted(plain, key=len)[-18:]
        return [self.say(line, self.voices[n % len(self.voices)]) for n, line in enumerate(longest)]

    def line(self, kind: str, chance: random.Random, **slots: str) -> str:
        return filled(chance.choice(self.lines[kind]), **slots)

    def _synthesise(self, text: str, voice: str) -> Samples:
        engine, name = voice.split(":")
        if engine == "piper":
            chunks = list(_piper(catalogue.piper_model(self._pack, voice)).synthesize(text))
            joined = np.concatenate([np.pad(chunk.audio_float_array, (0, chunk.sample_rate // 8)) for chunk in chunks])
            speech: Samples = soxr.resample(joined, chunks[0].sample_rate, RATE)
            return speech
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "line.wav")
            flite, espeak = ["-voice", name, "-o", str(file), "-t"], ["-v", name, "-s", "155", "-w", str(file), "--"]
            subprocess.run([engine, *(flite if engine == "flite" else espeak), text], check=True)
            return read_audio(file)


def filled(template: str, **slots: str) -> str:
    text = template.format(**slots)
    return text[0].upper() + text[1:]


@cache
def _piper(model: Path) -> Any:
    import onnxruntime
    import piper

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    config = piper.PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
    return piper.PiperVoice(onnxruntime.InferenceSession(model, options), config)


def _trimmed(speech: Samples) -> Samples:
    frame = RATE // 100
    power = np.square(np.pad(speech, (0, -len(speech) % frame))).reshape(-1, frame).mean(axis=1)
    (sounding,) = np.nonzero(power > power.max() * 10 ** (-FLOOR_DB / 10))
    return speech[sounding[0] * frame : (sounding[-1] + 1) * frame]
