"""The referee's mouth: it plays announcements in order, and knows when the room has fallen quiet again."""

import re
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from typing import Protocol

from voice_game.audio import RATE, Samples
from voice_game.dialogue.signals import Say
from voice_game.hearing.echo import Echo
from voice_game.sound.chimes import chime

# Voices spell out a word in capitals.
_CAPITALS = re.compile(r"\w{2,}")


class Renderer(Protocol):
    def render(self, text: str) -> Future[Samples]: ...

    def prepare(self, texts: Iterable[str]) -> None: ...


class Loudspeaker(Protocol):
    def play(self, samples: Samples, rate: int) -> float:
        """Return when it will have been heard."""

    def hush(self) -> None: ...


class Mouth:
    def __init__(self, voice: Renderer, loudspeaker: Loudspeaker, echo: Echo, volume: float) -> None:
        self._voice, self._loudspeaker, self._echo, self._volume = voice, loudspeaker, echo, volume
        self._waiting: deque[Future[Samples]] = deque()
        self._chimes: deque[str] = deque()
        self._ends = 0.0
        # From the moment that there is something to say until its echo has died.
        self.speaking = False
        # Why there is no voice, if there is none.
        self.failure = ""

    def prepare(self, texts: Iterable[str]) -> None:
        self._voice.prepare(map(_speakable, texts))

    def say(self, say: Say) -> None:
        self.speaking = True
        self._chimes.append(say.chime)
        self._waiting.append(self._voice.render(_speakable(say.text)))

    def chime(self, name: str) -> None:
        self._play(chime(name) * self._volume)

    def hush(self, now: float) -> None:
        self._waiting.clear()
        self._chimes.clear()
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
        while self._waiting:
            if name := self._chimes[0]:
                self.chime(name)
                self._chimes[0] = ""
            if not self._waiting[0].done():
                return False
            self._chimes.popleft()
            speech = self._waiting.popleft()
            self.failure = str(speech.exception() or "")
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
