"""Where simulated players meet the referee: on its simulated clock, or live through the virtual sound card."""

import time
from collections.abc import Callable
from typing import Protocol

import numpy as np

from benchmarks import live
from benchmarks.marks import Event
from tests.support.soundcard import SoundCard
from voice_game.app.simulation import Simulation
from voice_game.audio.samples import RATE, Samples
from voice_game.audio.vad import BLOCK
from voice_game.game.key import Deal
from voice_game.game.table import Table
from voice_game.storage import paths
from voice_game.storage import save_format as saved

# Seconds that a player waits for an answer to a move, and after a line of talk.
PATIENCE, BREATH = 3.0, 0.3
# Seconds from the referee's last sound to a player's reply.
REACTION = 0.3
# The referee never goes on for longer than this by itself.
LONGEST_SPEECH = 120
# A line and the number of the try give the sound at the microphone, and how many samples of it come before the echo.
Voice = Callable[[str, int], tuple[Samples, int]]


class Stage(Protocol):
    events: list[Event]
    # One figure in seconds for each move that was answered.
    answers: list[float]

    @property
    def now(self) -> float: ...

    def game(self) -> tuple[Deal, Table]: ...

    def say(self, text: str, attempt: int, move: bool) -> None:
        """Return once the referee has replied, or has not."""

    def type(self, text: str) -> None: ...

    def wait(self, seconds: float) -> None:
        """That long, and then until the referee is silent."""


class Microphone:
    """A room's unbroken noise, for a simulation to hear."""

    def __init__(self, simulation: Simulation, noise: Samples) -> None:
        self._simulation, self._noise, self._at = simulation, noise, 0

    def hear(self, sound: Samples, has_noise: bool = False) -> None:
        length = len(sound) + -len(sound) % BLOCK
        audio = self._noise.take(np.arange(self._at, self._at + length) % len(self._noise))
        self._at += length
        audio[: len(sound)] = sound if has_noise else audio[: len(sound)] + sound
        self._simulation.listen(np.clip(audio, -1, 1))

    def wait(self, seconds: float) -> None:
        self.hear(np.zeros(int(seconds * RATE), np.float32))

    def until(self, condition: Callable[[], object], seconds: float) -> None:
        referee = self._simulation.referee
        deadline = referee.now + seconds
        while not condition() and referee.now < deadline:
            self.wait(0.064)


class Simulated:
    """The clock stands still while the referee thinks, so an answer's figure is the processor time that it took."""

    def __init__(self, simulation: Simulation, events: list[Event], noise: Samples, voice: Voice) -> None:
        self.events, self.answers = events, list[float]()
        self._simulation, self._referee, self._voice = simulation, simulation.referee, voice
        self._microphone = Microphone(simulation, noise)

    @property
    def now(self) -> float:
        return self._referee.now

    def game(self) -> tuple[Deal, Table]:
        dealer = self._referee.dealer
        assert dealer.deal and dealer.table
        return dealer.deal, dealer.table

    def say(self, text: str, attempt: int, move: bool) -> None:
        (sound, _), playback = self._voice(text, attempt), self._referee.playback
        if not playback.volume:
            self._simulation.add_echo(sound)
        began = time.process_time()
        self._microphone.hear(sound)
        self._microphone.until(lambda: playback.speaking, PATIENCE if move else BREATH)
        if move and playback.speaking:
            self.answers.append(time.process_time() - began)
        self._microphone.until(lambda: not playback.speaking, LONGEST_SPEECH)
        self._microphone.wait(REACTION)

    def type(self, text: str) -> None:
        self._simulation.type(text)

    def wait(self, seconds: float) -> None:
        self._microphone.wait(seconds)
        self._microphone.until(lambda: not self._referee.playback.speaking, LONGEST_SPEECH)


class Live:
    """An answer's figure is the time from the player's last sound to the referee's first."""

    def __init__(self, card: SoundCard, referee: live.Hosted, voice: Voice) -> None:
        self.events, self.answers = referee.events, list[float]()
        self._card, self._referee, self._voice = card, referee, voice

    @property
    def now(self) -> float:
        return time.monotonic()

    def game(self) -> tuple[Deal, Table]:
        """The saved game is the spymasters' key screen here."""
        while True:
            files = (self._referee.home / "data" / paths.APP / "games").glob("game-*.json")
            try:
                game = saved.decode(max(files, key=lambda file: file.stat().st_mtime_ns).read_bytes())
            except FileNotFoundError:
                # The first move has just replaced the deal's file.
                continue
            return game.deal, game.table()

    def say(self, text: str, attempt: int, move: bool) -> None:
        (sound, spoken), card, referee, began = self._voice(text, attempt), self._card, self._referee, self.now
        with card.record("mic") as microphone, card.record() as loudspeaker:
            card.speak(sound)
            answered = live.until(lambda: referee.since(began, "say"), PATIENCE if move else BREATH)
            live.until(lambda: not referee.speaking(loudspeaker, REACTION), LONGEST_SPEECH)
        if move and answered:
            ended = live.located(sound[:spoken], microphone)
            if first := live.first_sound(loudspeaker, ended):
                self.answers.append(first - ended)

    def type(self, text: str) -> None:
        self._referee.type(text)
        self.wait(PATIENCE)

    def wait(self, seconds: float) -> None:
        time.sleep(max(0, seconds - live.FINISHED))
        with self._card.record() as loudspeaker:
            time.sleep(live.FINISHED)
            live.until(lambda: not self._referee.speaking(loudspeaker), LONGEST_SPEECH)
