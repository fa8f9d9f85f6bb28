"""The referee on a simulated clock, with no sound card: for replays, the demo, tests and benchmarks."""

import random
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import TypeVar

import numpy as np

from voice_game.app.dealer import Dealer
from voice_game.app.referee import Emit, Referee
from voice_game.audio.echo import Echo
from voice_game.audio.samples import RATE, Samples
from voice_game.audio.simulated_echo import SimulatedEcho, babble
from voice_game.audio.vad import BLOCK, BLOCK_SECONDS
from voice_game.game.seats import MICROPHONE
from voice_game.language.language import Language
from voice_game.recognition.evidence import Recogniser
from voice_game.speech.playback import Playback
from voice_game.storage.settings import Settings
from voice_game.understanding.hearing import Hearing
from voice_game.understanding.listener import Listener

T = TypeVar("T")
# The default voice's pace, so that the referee is as deaf as it would be, on any machine.
SECONDS_A_LETTER = 0.058
SECONDS_A_PAUSE = 0.22


class Simulation:
    def __init__(
        self, language: Language, settings: Settings, recogniser: Recogniser | None, emit: Emit, seed: str = ""
    ) -> None:
        echo = self._echo = Echo()
        self._busy_until = 0.0
        # None until there is a recording for it to be in: the referee's voice is silent until then.
        self._room: SimulatedEcho | None = None
        hearing = Hearing(echo, _at_once)
        hearing.listener = Listener(recogniser, language) if recogniser else None
        dealer = Dealer(language, settings, random.Random(seed))
        self.referee = Referee(dealer, hearing, Playback(self, self, echo, volume=0), emit)

    def type(self, line: str) -> None:
        """Take a line as if it had been heard perfectly."""
        self.referee.type(line, MICROPHONE)
        self.settle()

    def add_echo(self, recording: Samples) -> None:
        """From now on the referee hears itself, a little louder than the speech in `recording`, as at a real table."""
        self._room, self.referee.playback.volume = SimulatedEcho(recording), 1
        self._room.teach(self._echo, self.referee.now)

    def listen(self, audio: Samples) -> None:
        for block in np.pad(audio, (0, -len(audio) % BLOCK)).reshape(-1, BLOCK):
            ends = self.referee.now + BLOCK_SECONDS
            self.referee.hear(self._room.add(block, ends) if self._room else block, ends)

    def settle(self) -> None:
        """Let time pass until the referee has finished and any cancel window has closed. A question stays open."""
        referee = self.referee
        referee.advance(referee.now)
        while referee.dialogue.unsettled and (deadline := referee.deadline) is not None:
            referee.advance(deadline)

    def wait(self, seconds: float) -> None:
        referee = self.referee
        until = referee.now + seconds
        while (deadline := referee.deadline) is not None and deadline < until:
            referee.advance(deadline)
        referee.advance(until)

    def fall_silent(self) -> None:
        """After the audio: silence until all that was said has been dealt with."""
        self.listen(np.zeros(RATE // 2, np.float32))
        self.settle()

    # The simulation is its own voice and loudspeaker.

    def render(self, text: str) -> Future[Samples]:
        pauses = sum(text.count(f"{mark} ") for mark in ".,:?!")
        seconds = SECONDS_A_LETTER * len(text) + SECONDS_A_PAUSE * pauses
        return _at_once(lambda: babble(text, seconds) if self._room else np.zeros(int(seconds * RATE), np.float32))

    def prepare(self, texts: Iterable[str]) -> None:
        """Silence needs no rendering ahead."""

    def play(self, samples: Samples, rate: int) -> float:
        starts = max(self._busy_until, self.referee.now)
        if self._room:
            self._room.play(samples, starts)
        self._busy_until = starts + len(samples) / rate
        return self._busy_until

    def hush(self) -> None:
        self._busy_until = self.referee.now
        if self._room:
            self._room.hush(self.referee.now)


def _at_once(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()
    future.set_result(work())
    return future
