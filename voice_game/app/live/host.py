"""Hosting a game: one queue takes what the microphone, screens and keyboard send, and one thread acts on it."""

import contextlib
import queue
import random
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from voice_game.app.dealer import Dealer
from voice_game.app.live import view
from voice_game.app.live.faults import Faults
from voice_game.app.live.loading import Loader
from voice_game.app.live.lobby import Lobby
from voice_game.app.live.publisher import Publisher
from voice_game.app.live.recording import Recording
from voice_game.app.live.terminal import Terminal
from voice_game.app.referee import Referee
from voice_game.audio.devices import Devices
from voice_game.audio.echo import Echo
from voice_game.audio.samples import Samples
from voice_game.audio.segmenter import Fragment
from voice_game.dialogue.signals import Tap, Typed
from voice_game.errors import UserError
from voice_game.language.language import Language
from voice_game.recognition import engines
from voice_game.screens.server import Screens
from voice_game.screens.status import Setup
from voice_game.speech.playback import Playback
from voice_game.speech.voice import Voice
from voice_game.storage.saved_games import SavedGames
from voice_game.storage.settings import Settings
from voice_game.understanding.hearing import Hearing

T = TypeVar("T")
# Sound that has waited longer than this many seconds is dropped.
OLDEST_AUDIO = 1.5
# The loop wakes at least this often, to see whether it should stop.
LONGEST_WAIT = 0.1


class Host:
    def __init__(
        self,
        stack: contextlib.ExitStack,
        chosen: Settings,
        games: SavedGames,
        terminal: Terminal,
        recording: Recording | None,
    ) -> None:
        self._games, self._terminal, self._recording = games, terminal, recording
        self._inbox: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._hearing = ThreadPoolExecutor(1, "hearing")
        stack.callback(self._hearing.shutdown, wait=False, cancel_futures=True)
        self._voice = stack.enter_context(contextlib.ExitStack())
        self._echo, self._loader, self._faults = Echo(), Loader(self.post), Faults()
        self._devices = Devices(chosen.microphone, self._on_audio, self._on_fault)
        # The screens whose start has not yet happened.
        self._starting: list[Future[str]] = []
        # Each later deal tries again to load models that failed.
        self._deal_number = 0
        self.lobby = Lobby(self, games)
        dealer = self.dealer(chosen)
        self.referee = self._referee(dealer, self._playback(dealer))
        self.screens = stack.enter_context(Screens(chosen.port, self._send, self._check_clue, self._announce))
        self._publisher = Publisher(self.screens, terminal, self._loader, self.lobby, self._faults, bool(recording))
        stack.enter_context(self._devices)
        # Ctrl-C does not wait for the end of a sentence.
        stack.callback(self._devices.hush)

    def post(self, work: Callable[[], object]) -> None:
        """From any thread: have the loop do this."""
        self._inbox.put(work)

    def type(self, line: str) -> None:
        """From any thread. An empty line skips the set-up screen, and otherwise says nothing."""

        def take() -> None:
            if line or (self.lobby.open and not self.lobby.pending):
                self.referee.now = max(self.referee.now, time.monotonic())
                self.referee.type(line)

        self.post(take)

    def run(self, stopped: Callable[[], object]) -> None:
        while not stopped():
            deadline = self.referee.deadline
            wait = LONGEST_WAIT if deadline is None else min(max(deadline - time.monotonic(), 0), LONGEST_WAIT)
            with contextlib.suppress(queue.Empty):
                self._inbox.get(timeout=wait)()
            # Time passes only once all sound has been heard, so no beat ends over an objection still in the queue.
            if self._inbox.empty():
                self._catch_up()

    def dealer(self, chosen: Settings) -> Dealer:
        dealer = Dealer(Language(chosen), chosen, random.SystemRandom(), self._games.save)
        engines.chosen(dealer.language.pack, chosen.engine)
        return dealer

    def seat(self, dealer: Dealer) -> None:
        """Replace the referee, keeping the evening's tally and the lines that wait."""
        last = self.referee
        last.hearing.interrupt()
        last.playback.hush(time.monotonic())
        last.dealer.put_away()
        dealer.tally, dealer.used = last.dealer.tally, last.dealer.used
        self._devices.choose(dealer.settings.microphone)
        same_language = last.dealer.language.pack == dealer.language.pack
        self.referee = self._referee(dealer, last.playback if same_language else self._playback(dealer))
        self.referee.deal_number, self.referee.typed = last.deal_number, last.typed
        if last.state.paused:
            # The set-up screen listens, for its microphone check.
            self.referee.aside("awake")

    def _playback(self, dealer: Dealer) -> Playback:
        chosen = dealer.settings
        self._voice.close()
        voice = self._voice.enter_context(Voice(dealer.language.pack, chosen.voice, chosen.rate, chosen.volume))
        return Playback(voice, self._devices, self._echo, chosen.volume)

    def _referee(self, dealer: Dealer, playback: Playback) -> Referee:
        ear = Hearing(self._echo, self._submit, self._keep if self._recording else None)
        referee = Referee(dealer, ear, playback, self._emit)
        referee.now = time.monotonic()
        referee.spymasters_in_doubt = lambda: self.screens.in_doubt(dealer.game_id)
        referee.settle_spymasters = lambda same: self.screens.settle_spymasters(same)
        self._loader.load_for(referee)
        return referee

    def _catch_up(self) -> None:
        self.lobby.attend()
        referee, loader, now = self.referee, self._loader, time.monotonic()
        # A game starts once it can be heard, or is known not to be.
        if self.lobby.pending and (not loader.busy or (self._faults.deaf and not loader.downloading)):
            referee.now = max(referee.now, now)
            self.lobby.admit()
            self._deal_number = referee.deal_number
        self._faults.announce(referee, now)
        referee.advance(now)
        self.lobby.follow()
        if referee.deal_number != self._deal_number:
            self._deal_number = referee.deal_number
            if loader.failure:
                loader.load_for(referee)
        others = {
            "saved_game_failed": " ".join(self._games.notices),
            "recording_failed": self._recording.failure if self._recording else "",
        }
        self._publisher.publish(referee, self._devices.microphones(), others)
        while self._starting and not self.lobby.pending:
            self._starting.pop().set_result("")

    def _submit(self, work: Callable[[], T]) -> Future[T]:
        future = self._hearing.submit(work)
        future.add_done_callback(lambda _: self.post(lambda: None))
        return future

    def _emit(self, name: str, fields: Mapping[str, object]) -> None:
        # Real cards are on disk before they are read back.
        self.lobby.follow()
        if name == "deal":
            self._terminal.event("ready", {"url": self.screens.url, **fields})
        self._terminal.event(name, fields)

    def _keep(self, fragment: Fragment) -> None:
        if self._recording:
            self._recording.keep(fragment, self.referee.dealer, self.referee.dialogue)

    def _on_audio(self, block: Samples, ends: float) -> None:
        def hear() -> None:
            if time.monotonic() - ends > OLDEST_AUDIO:
                # Loading the models holds everything up, and nobody is being listened to yet.
                self.referee.lose_audio(announce=not (self.lobby.open or self._loader.busy))
                return
            self._publisher.meter(block)
            if self._recording:
                self._recording.feed(block, self.referee.playback.speaking)
            self.referee.hear(block, ends)

        self.post(hear)

    def _on_fault(self, name: str, active: bool) -> None:
        note = self._faults.began if active else self._faults.ended
        self.post(lambda: note(name, self.referee, time.monotonic()))

    def _announce(self, name: str) -> None:
        self.post(lambda: self.referee.aside(name, every_time=True))

    def _check_clue(self, word: str) -> tuple[str, str]:
        return view.check_clue(self.referee, word)

    def _send(self, message: Tap | Typed | Setup) -> Future[str]:
        answer: Future[str] = Future()

        def take() -> None:
            self.referee.now = max(self.referee.now, time.monotonic())
            try:
                if isinstance(message, Setup):
                    self.lobby.take(message)
                    self._starting.append(answer)
                    return
                if isinstance(message, Typed):
                    self.referee.type(message.text, message.source)
                else:
                    self.referee.tap(message)
                answer.set_result("")
            except UserError as error:
                answer.set_result(str(error))

        self.post(take)
        return answer
