"""Playing announcements in order, and knowing when the room has fallen quiet again."""

import re
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from typing import Protocol

from voice_game.audio.echo import Echo
from voice_game.audio.samples import RATE, Samples
from voice_game.dialogue.signals import Say
from voice_game.speech.chimes import chime
from voice_game.storage import error_log

# Voices spell out a word in capitals.
_CAPITALS = re.compile(r"\w{2,}")


class Renderer(Protocol):
    def render(self, text: str) -> Future[Samples]: ...

    def prepare(self, texts: Iterable[str]) -> None: ...


class Loudspeaker(Protocol):
    def play(self, samples: Samples, rate: int) -> float:
        """Return when it will have been heard."""

    def hush(self) -> None: ...


class Playback:
    def __init__(self, voice: Renderer, loudspeaker: Loudspeaker, echo: Echo, volume: float) -> None:
        self._voice, self._loudspeaker, self._echo, self.volume = voice, loudspeaker, echo, volume
        # Each announcement's chime, or "" once that has been played, and its speech.
        self._waiting: deque[tuple[str, Future[Samples]]] = deque()
        # What is being called out, and whether it has begun to play.
        self._call: Future[Samples] | None = None
        self._calling = False
        self._ends = 0.0
        # From the moment that there is something to say until its echo has died.
        self.speaking = False
        # Why there is no voice, if there is none.
        self.failure = ""

    def prepare(self, texts: Iterable[str]) -> None:
        self._voice.prepare(map(_speakable, texts))

    def say(self, say: Say, now: float) -> None:
        self.stop_calling(now)
        self.speaking = True
        self._waiting.append((say.chime, self._voice.render(_speakable(say.text))))

    def call_out(self, text: str) -> None:
        """Speak without going deaf, for as long as the microphone hears nothing at all, not even an echo."""
        self._call = self._voice.render(_speakable(text))

    def stop_calling(self, now: float) -> None:
        calling, self._call, self._calling = self._calling, None, False
        if calling:
            self.hush(now)

    def chime(self, name: str) -> None:
        self._play(chime(name) * self.volume)

    def hush(self, now: float) -> None:
        self._waiting.clear()
        self._call = None
        self._loudspeaker.hush()
        self._echo.hushed(now)
        self._ends = min(self._ends, now)

    def deadline(self, now: float) -> float | None:
        if not self.speaking:
            return None
        # A voice that is still rendering is looked at again shortly.
        return now + 0.01 if self._waiting else self._ends + self._echo.tail

    def advance(self, now: float) -> bool:
        """Play what is ready. Return whether the referee has just finished."""
        if (call := self._call) and call.done():
            self._call, self._calling = None, call.exception() is None
            if self._calling:
                self._loudspeaker.play(call.result(), RATE)
        while self._waiting:
            name, speech = self._waiting[0]
            if name:
                self.chime(name)
                self._waiting[0] = "", speech
            if not speech.done():
                return False
            self._waiting.popleft()
            failed_before, self.failure = self.failure, str(speech.exception() or "")
            if self.failure and not failed_before:
                error_log.record("speaking", speech.exception())
            if not self.failure:
                self._play(speech.result())
        finished = self.speaking and now >= self._ends + self._echo.tail
        self.speaking = self.speaking and not finished
        return finished

    def _play(self, samples: Samples) -> None:
        self._ends = self._loudspeaker.play(samples, RATE)
        if samples.any():
            self._echo.played(samples, self._ends - len(samples) / RATE)


def _speakable(text: str) -> str:
    return _CAPITALS.sub(lambda word: word[0].lower() if word[0].isupper() else word[0], text)
