"""The referee's voice: text in, samples out, without ever holding up the game."""

import base64
import io
import re
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Iterable
from concurrent.futures import Future
from typing import Self

import numpy as np
import soundfile
import soxr

from voice_game.audio.samples import RATE, Samples
from voice_game.errors import UserError
from voice_game.language.pack import Pack
from voice_game.speech import catalogue
from voice_game.speech.engine import Engine, EngineError

MAX_ANNOUNCEMENT = 2000
MAX_PREPARED = 500
# About five minutes of speech.
CACHE_BYTES = 20_000_000
# The time limit of a sentence grows with its length, for Piper on a slow machine.
SENTENCE_SECONDS = 3.0
CHARACTER_SECONDS = 0.05
# After a failure, requests fail at once for this long, so that captions do not wait for a broken voice.
REST_SECONDS = 15.0
# At full volume: the RMS level of speech, and the most that a peak may reach.
VOICE_LEVEL = 0.16
PEAK = 0.98
# Silence is what lies 46 dB below the peak. A margin keeps soft consonants whole.
SILENCE = 0.005
TRIM_MARGIN = RATE // 200
# SSML and SAPI tags, espeak's and Piper's [[phonemes]], Apple's [[commands]], and backslash codes.
_MARKUP = re.compile(r"[<>\[\]\\]")


class Voice:
    """Renders on a thread of its own. `name` is one from `voice-game voices`, or empty for the best."""

    def __init__(self, pack: Pack, name: str, rate: float, volume: float) -> None:
        self._pack, self._name, self._rate, self._volume = pack, name.strip(), rate, volume
        self._engine: Engine | None = None
        self._failure, self._rests_until = "", 0.0
        self._cache: OrderedDict[str, Samples] = OrderedDict()
        # Saying nothing starts the engine, so that it is ready for the first sentence.
        self._asked: deque[tuple[str, Future[Samples]]] = deque([("", Future())])
        self._ahead: deque[str] = deque(maxlen=MAX_PREPARED)
        self._closed = False
        self._change = threading.Condition()

    def __enter__(self) -> Self:
        threading.Thread(target=self._serve, name="voice", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._change:
            self._closed = True
            self._change.notify()
        self._stop_engine()

    def render(self, text: str) -> Future[Samples]:
        """Return the speech at RATE, shared with the cache. The future fails with UserError if no voice works."""
        future: Future[Samples] = Future()
        with self._change:
            if text in self._cache:
                self._cache.move_to_end(text)
                future.set_result(self._cache[text])
            elif self._closed:
                future.set_exception(UserError("The voice is closed."))
            else:
                self._asked.append((text, future))
                self._change.notify()
        return future

    def prepare(self, texts: Iterable[str]) -> None:
        """Render these in order when nothing else is asked for, and before those of earlier calls."""
        with self._change:
            self._ahead.extendleft(reversed(list(texts)))
            self._change.notify()

    def _serve(self) -> None:
        while job := self._next_job():
            text, future = job
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._speech(text))
                except Exception as error:
                    future.set_exception(error)
        self._stop_engine()

    def _next_job(self) -> tuple[str, Future[Samples]] | None:
        with self._change:
            self._change.wait_for(lambda: self._asked or self._ahead or self._closed)
            if self._asked:
                return self._asked.popleft()
            return None if self._closed else (self._ahead.popleft(), Future())

    def _speech(self, text: str) -> Samples:
        if len(text) > MAX_ANNOUNCEMENT:
            raise UserError(f"The voice takes at most {MAX_ANNOUNCEMENT} characters at once. Use a shorter text.")
        speech = self._cache.get(text)
        if speech is None:
            speech = self._make(_plain(text))
        with self._change:
            self._cache[text] = speech
            self._cache.move_to_end(text)
            while sum(kept.nbytes for kept in self._cache.values()) > CACHE_BYTES:
                self._cache.popitem(last=False)
        return speech

    def _make(self, text: str) -> Samples:
        if time.monotonic() < self._rests_until:
            raise UserError(self._failure)
        try:
            return self._make_with_a_second_try(text)
        except UserError as error:
            self._stop_engine()
            self._failure, self._rests_until = str(error), time.monotonic() + REST_SECONDS
            raise

    def _make_with_a_second_try(self, text: str) -> Samples:
        for _ in range(2):
            try:
                engine = self._engine or self._start_engine()
                if not text:
                    return np.zeros(0, np.float32)
                file = engine.ask("say", text, seconds=SENTENCE_SECONDS + CHARACTER_SECONDS * len(text))
                return _tidied(base64.b64decode(file), self._volume)
            except (EngineError, soundfile.SoundFileError) as error:
                self._stop_engine()
                cause = error
        if self._name.startswith(catalogue.PIPER):
            cure = 'Delete its .onnx and .onnx.json files and fetch them again, or set voice = "".'
        else:
            cure = catalogue.GET_A_VOICE
        raise UserError(f"The voice does not work ({cause}). {cure}")

    def _start_engine(self) -> Engine:
        model = catalogue.piper_model(self._pack, self._name) if self._name.startswith(catalogue.PIPER) else None
        with self._change:
            if self._closed:
                raise UserError("The voice is closed.")
            self._engine = engine = Engine("piper" if model else "system")
        voice = model or catalogue.system_voice(catalogue.installed(engine), self._pack, self._name).id
        engine.ask("choose", str(voice), self._rate)
        return engine

    def _stop_engine(self) -> None:
        with self._change:
            engine, self._engine = self._engine, None
        if engine:
            engine.close()


def _plain(text: str) -> str:
    """Leave nothing that an engine would obey. Control characters are commands to espeak."""
    return " ".join("".join(sign if sign.isprintable() else " " for sign in _MARKUP.sub(" ", text)).split())


def _tidied(file: bytes, volume: float) -> Samples:
    """Read a WAV or AIFF file, trim its silence and set its level."""
    frames, rate = soundfile.read(io.BytesIO(file), dtype="float32", always_2d=True)
    if not frames.any():
        return np.zeros(0, np.float32)
    sound = soxr.resample(frames.mean(axis=1), rate, RATE)
    peak = abs(sound).max()
    loud = np.flatnonzero(abs(sound) > peak * SILENCE)
    gain = volume * min(VOICE_LEVEL / np.sqrt(np.mean(sound[loud] ** 2)), PEAK / peak)
    speech: Samples = (sound[max(0, loud[0] - TRIM_MARGIN) : loud[-1] + TRIM_MARGIN] * gain).astype(np.float32)
    return speech
