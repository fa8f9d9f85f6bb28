"""Hosting a game: one queue takes what the microphone, screens and keyboard send, and one thread acts on it."""

import contextlib
import queue
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from voice_game.app.dealer import Dealer
from voice_game.app.live import view
from voice_game.app.live.device_faults import DeviceFaults
from voice_game.app.live.game_starter import GameStarter, new_dealer
from voice_game.app.live.model_loader import ModelLoader
from voice_game.app.live.recording import Recording
from voice_game.app.live.screen_updates import ScreenUpdates
from voice_game.app.live.terminal import Terminal
from voice_game.app.referee import Referee
from voice_game.audio.devices import Devices
from voice_game.audio.echo import Echo
from voice_game.audio.samples import Samples
from voice_game.audio.segmenter import Fragment
from voice_game.dialogue.signals import Tap, Typed
from voice_game.errors import UserError
from voice_game.game.seats import KEYBOARD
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
        self._terminal, self._recording = terminal, recording
        # Any thread may post work for the loop.
        self._inbox: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._post = self._inbox.put
        self._hearing_thread = ThreadPoolExecutor(1, "hearing")
        stack.callback(self._hearing_thread.shutdown, wait=False, cancel_futures=True)
        self._voice = stack.enter_context(contextlib.ExitStack())
        self._echo, self._devices = Echo(), Devices(chosen.microphone, self._on_audio, self._on_fault)
        # The dealer that the microphone, voice and models were chosen for, and its latest deal.
        self._dealer, self._deal_number = new_dealer(chosen, games), 0
        # Answers for the screens whose start has not yet happened.
        self._unanswered: list[Future[str]] = []
        hearing = Hearing(self._echo, self._submit, self._keep if recording else None)
        self.referee = referee = Referee(self._dealer, hearing, self._playback(self._dealer), self._emit)
        self.starter, self._faults = GameStarter(referee, games), DeviceFaults(referee)
        self._loader = ModelLoader(referee, self._post)
        self._loader.load()
        screens = Screens(chosen.port, self._on_message, partial(view.check_clue, referee), self._announce)
        self.screens = stack.enter_context(screens)
        referee.now, referee.settle_spymasters = time.monotonic(), screens.settle_spymasters
        referee.spymasters_in_doubt = lambda: screens.in_doubt(referee.dealer.game_id)
        self._updates = ScreenUpdates(screens, terminal, self._loader, self.starter, self._faults)
        stack.enter_context(self._devices)
        # Ctrl-C does not wait for the end of a sentence.
        stack.callback(self._devices.hush)

    def type(self, line: str) -> None:
        """From any thread."""
        self._post(lambda: self._take(Typed(line)))

    def run(self, stopped: Callable[[], object]) -> None:
        while not stopped():
            deadline = self.referee.deadline
            wait = LONGEST_WAIT if deadline is None else min(max(deadline - time.monotonic(), 0), LONGEST_WAIT)
            with contextlib.suppress(queue.Empty):
                self._inbox.get(timeout=wait)()
            self._apply_settings()
            # Time passes only once all sound has been heard, so no beat ends over an objection still in the queue.
            if self._inbox.empty():
                self._catch_up()

    def _apply_settings(self) -> None:
        """A new dealer may need another microphone, voice and models."""
        last, self._dealer = self._dealer, self.referee.dealer
        if self._dealer is not last:
            self._devices.choose(self._dealer.settings.microphone)
            if self._dealer.language.pack != last.language.pack:
                self.referee.playback = self._playback(self._dealer)
            self._loader.load()

    def _playback(self, dealer: Dealer) -> Playback:
        chosen = dealer.settings
        self._voice.close()
        voice = self._voice.enter_context(Voice(dealer.language.pack, chosen.voice, chosen.rate, chosen.volume))
        return Playback(voice, self._devices, self._echo, chosen.volume)

    def _catch_up(self) -> None:
        referee, loader = self.referee, self._loader
        self.starter.skip_screen_if_asked()
        self._apply_settings()
        now = referee.now = max(referee.now, time.monotonic())
        # A game starts once it can be heard, or is known not to be.
        if referee.starting and (not loader.busy or (self._faults.deaf and not loader.downloading)):
            self.starter.start_waiting_game()
            self._deal_number = referee.deal_number
        self._faults.announce(now)
        referee.advance(now)
        self.starter.track_cards()
        # Each later deal tries again to load models that failed.
        if referee.deal_number != self._deal_number and loader.failure:
            loader.load()
        self._deal_number = referee.deal_number
        self._updates.publish(referee, self._devices.microphones(), self._recording)
        while self._unanswered and not referee.starting:
            self._unanswered.pop().set_result("")

    def _take(self, message: Tap | Typed | Setup) -> None:
        referee = self.referee
        referee.now = max(referee.now, time.monotonic())
        if isinstance(message, Setup):
            self.starter.take(message)
        elif isinstance(message, Tap):
            referee.tap(message)
        # Enter skips the set-up screen, and otherwise says nothing.
        elif message.text or message.source != KEYBOARD or (self.starter.setting_up and not referee.starting):
            referee.type(message.text, message.source)

    def _submit(self, work: Callable[[], T]) -> Future[T]:
        future = self._hearing_thread.submit(work)
        future.add_done_callback(lambda _: self._post(lambda: None))
        return future

    def _emit(self, name: str, fields: Mapping[str, object]) -> None:
        # Real cards are on disk before they are read back.
        self.starter.track_cards()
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
                self.referee.lose_audio(announce=not (self.starter.setting_up or self._loader.busy))
                return
            self._updates.meter(block)
            if self._recording:
                self._recording.feed(block, self.referee.playback.speaking)
            self.referee.hear(block, ends)

        self._post(hear)

    def _on_fault(self, name: str, active: bool) -> None:
        note = self._faults.began if active else self._faults.ended
        self._post(lambda: note(name, time.monotonic()))

    def _announce(self, name: str) -> None:
        self._post(lambda: self.referee.aside(name, every_time=True))

    def _on_message(self, message: Tap | Typed | Setup) -> Future[str]:
        """The answer is a refusal, or "" once the message has been acted on."""
        answer: Future[str] = Future()

        def take() -> None:
            try:
                self._take(message)
                if isinstance(message, Setup):
                    self._unanswered.append(answer)
                else:
                    answer.set_result("")
            except UserError as error:
                answer.set_result(str(error))

        self._post(take)
        return answer
