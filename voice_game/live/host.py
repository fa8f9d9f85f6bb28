"""Hosting a game: one queue takes what the microphone, screens and keyboard send, and one thread acts on it."""

import contextlib
import queue
import random
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from voice_game import paths, settings
from voice_game.audio import Samples
from voice_game.dialogue.conversation import Language
from voice_game.ear import Ear
from voice_game.errors import UserError
from voice_game.evening import Evening
from voice_game.files import write_whole
from voice_game.hearing import engines
from voice_game.hearing.echo import Echo
from voice_game.hearing.listener import Listener
from voice_game.hearing.segmenter import Fragment
from voice_game.journal import Journal
from voice_game.live import view
from voice_game.live.recording import Recording
from voice_game.live.terminal import Terminal, show
from voice_game.mouth import Mouth
from voice_game.referee import Referee
from voice_game.rules.key import check_cards
from voice_game.rules.moves import CARDS
from voice_game.screens.server import Screens
from voice_game.settings import Settings
from voice_game.sound.devices import Devices
from voice_game.sound.voice import Voice
from voice_game.status import Secrets, Setup, Status, Tap
from voice_game.words import lists

T = TypeVar("T")
# Sound that has waited longer than this many seconds is dropped.
OLDEST_AUDIO = 1.5
# The loop wakes at least this often, since Ctrl-C cannot interrupt a wait on Windows.
LONGEST_WAIT = 0.25
_DEAFENING = {"no_portaudio", "no_microphone"}


class Host:
    def __init__(
        self, stack: contextlib.ExitStack, chosen: Settings, journal: Journal, terminal: Terminal, record: Path | None
    ) -> None:
        self._journal, self._terminal = journal, terminal
        self._inbox: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._recording = Recording(record) if record else None
        self._hearing = ThreadPoolExecutor(1, "hearing")
        stack.callback(self._hearing.shutdown, wait=False, cancel_futures=True)
        self._voices = stack.enter_context(contextlib.ExitStack())
        self._echo = Echo()
        self._faults: dict[str, None] = {}
        self._level = 0.0
        self._resumable = journal.unfinished() is not None
        self._shown: tuple[Status, Secrets | None] | None = None
        self._told: set[str] = set()
        self._devices = Devices(chosen.microphone, self._on_audio, self._on_fault)
        self.referee = self._prepare(self._evening(chosen), None)
        self.screens = stack.enter_context(Screens(chosen.port, self._send, self._check_clue, self._announce))
        stack.enter_context(self._devices)

    def post(self, work: Callable[[], object]) -> None:
        """From any thread: have the loop do this."""
        self._inbox.put(work)

    def when_loaded(self, start: Callable[[], object]) -> None:
        """Start a game only once it can be heard, or is known not to be."""
        self._loading.add_done_callback(lambda _: self.post(start))

    def run(self) -> None:
        while True:
            deadline = self.referee.deadline
            wait = LONGEST_WAIT if deadline is None else min(max(deadline - time.monotonic(), 0), LONGEST_WAIT)
            with contextlib.suppress(queue.Empty):
                self._inbox.get(timeout=wait)()
            # Time passes only once all sound has been heard, so no beat ends over an objection still in the queue.
            if self._inbox.empty():
                self.referee.advance(time.monotonic())
                self._publish()

    def _evening(self, chosen: Settings) -> Evening:
        evening = Evening(Language.of(chosen), chosen, random.SystemRandom(), self._journal.save)
        engines.chosen(evening.language.pack, chosen.engine)
        return evening

    def _prepare(self, evening: Evening, last: Referee | None) -> Referee:
        """A referee for these settings, keeping the models and the tally of the one before."""
        chosen, language = evening.settings, evening.language
        same_language = last is not None and last.evening.language.pack == language.pack
        if last and same_language:
            mouth = last.mouth
        else:
            self._voices.close()
            voice = self._voices.enter_context(Voice(language.pack, chosen.voice, chosen.rate, chosen.volume))
            mouth = Mouth(voice, self._devices, self._echo, chosen.volume)
        ear = Ear(self._echo, self._submit, self._keep if self._recording else None)
        referee = Referee(evening, ear, mouth, self._emit, last.deal_number if last else 0)
        referee.key_screens_paired = lambda: self.screens.key_screens > 0
        referee.settle_spymasters = lambda same: self.screens.settle_spymasters(same)
        if last:
            last.ear.interrupt()
            last.mouth.hush(time.monotonic())
            last.evening.put_away()
            evening.tally, evening.used, referee.now = last.evening.tally, last.evening.used, last.now
        earlier = self._loading if same_language else None
        self._loading: Future[Listener] = Future()
        # A thread that Ctrl-C need not wait for: a first download takes minutes.
        threading.Thread(target=self._load, args=(referee, earlier, self._loading), name="models", daemon=True).start()
        return referee

    def _load(self, referee: Referee, earlier: Future[Listener] | None, loading: Future[Listener]) -> None:
        language, chosen = referee.evening.language, referee.evening.settings
        try:
            kept = earlier.result().recogniser if earlier and not earlier.exception() else None
            recogniser = kept or engines.load(language.pack, language.grammar, chosen)
            recogniser.allow(language.judge.several_word_clues())
            referee.ear.listener = Listener(recogniser, language.grammar)
            loading.set_result(referee.ear.listener)
        except Exception as error:
            loading.set_exception(error)
        language.judge.warm()

    def _submit(self, work: Callable[[], T]) -> Future[T]:
        future = self._hearing.submit(work)
        future.add_done_callback(lambda _: self.post(lambda: None))
        return future

    def _emit(self, name: str, fields: Mapping[str, object]) -> None:
        self._terminal.event(name, fields)
        if name == "deal":
            self._terminal.event("ready", {"url": self.screens.url, **fields})

    def _keep(self, fragment: Fragment) -> None:
        if self._recording:
            self._recording.keep(fragment, self.referee.evening, self.referee.dialogue)

    def _on_audio(self, block: Samples, ends: float) -> None:
        def hear() -> None:
            if time.monotonic() - ends > OLDEST_AUDIO:
                self.referee.lose_audio()
                return
            self._level = max(self._level * 0.9, float(np.abs(block).max()))
            if self._recording:
                self._recording.feed(block, self.referee.mouth.speaking)
            self.referee.hear(block, ends)

        self.post(hear)

    def _on_fault(self, name: str, active: bool) -> None:
        def note() -> None:
            if not active:
                self._faults.pop(name, None)
            elif name not in self._faults:
                self._faults[name] = None
                if name in _DEAFENING:
                    self.referee.lose_audio(announce=False)
                    self.referee.aside(name)

        self.post(note)

    def _announce(self, name: str) -> None:
        self.post(lambda: self.referee.aside(name, every_time=True))

    def _check_clue(self, word: str) -> tuple[str, str]:
        return view.check_clue(self.referee, word)

    def _send(self, message: Tap | Setup) -> Future[str]:
        answer: Future[str] = Future()

        def take() -> None:
            self.referee.now = max(self.referee.now, time.monotonic())
            try:
                self._set_up(message) if isinstance(message, Setup) else self.referee.tap(message)
                refusal = ""
            except UserError as error:
                refusal = str(error)
            if answer.set_running_or_notify_cancel():
                answer.set_result(refusal)

        self.post(take)
        return answer

    def _set_up(self, setup: Setup) -> None:
        current = self.referee.evening.settings
        saved = self._journal.unfinished() if setup.action in ("resume", "open") else None
        self._resumable = saved is not None if setup.action == "open" else self._resumable
        choices = dict(saved.rules if saved and setup.action == "resume" else setup.choices)
        chosen = current.changed(choices, "the set-up screen")
        cards: tuple[str, ...] = ()
        if setup.action == "start" and setup.words.strip():
            cards, choices = self._own_words(setup.words, chosen, choices)
            chosen = chosen.changed(choices, "the set-up screen")
        evening = self._evening(chosen)
        notes = evening.stock.notes if setup.action == "start" and chosen.cards == "dealt" else []
        if chosen.microphone != current.microphone:
            self._devices.choose(chosen.microphone)
        self.referee = referee = self._prepare(evening, self.referee)
        if setup.action == "start":
            with contextlib.suppress(OSError):
                settings.remember(choices)
            self.when_loaded(lambda: self.referee is referee and self.start(cards, notes))
        elif saved and setup.action == "resume":
            self.when_loaded(lambda: self.referee is referee and referee.resume(saved))

    def start(self, cards: tuple[str, ...] = (), notes: list[str] | None = None) -> None:
        self.referee.new_game(cards)
        self.referee.warnings += notes or []

    def _own_words(
        self, text: str, chosen: Settings, choices: dict[str, object]
    ) -> tuple[tuple[str, ...], dict[str, object]]:
        """The 25 real cards, or else the choices with the list kept for next time."""
        mixed = chosen.mix_words and chosen.cards == "dealt"
        own = lists.parse(text, Language.of(chosen).pack, "Your list", at_least=1 if mixed else CARDS)
        if chosen.cards == "real":
            if len(own.words) != CARDS:
                raise UserError(f"That is {len(own.words)} cards. Give exactly the {CARDS} on the table.")
            check_cards(own.words)
            return tuple(own.words), choices
        path = paths.data_folder() / "words.txt"
        try:
            write_whole(path, text.encode(errors="replace"))
        except OSError as error:
            raise UserError(f"Cannot keep your list in {path}: {error.strerror}. Use --words FILE instead.") from None
        return (), {**choices, "words": str(path)}

    def _publish(self) -> None:
        referee, loading = self.referee, self._loading
        status = view.status(referee)
        faults = [*self._faults, *["not_saved"] * referee.evening.unsaved]
        failure = loading.exception() if loading.done() else None
        notices = (
            *map(referee.script.line, faults),
            *filter(None, [str(failure or ""), referee.mouth.failure, self._recording and self._recording.failure]),
            *self._journal.notices,
            *status.notices,
        )
        if not loading.done() or failure or _DEAFENING & self._faults.keys():
            status = replace(status, ear="off" if loading.done() else "loading")
        status = replace(status, notices=notices, recording=self._recording is not None)
        if status.stage == "setup":
            level = round(self._level**0.5 * 20) / 20
            microphones = tuple(self._devices.microphones())
            status = replace(status, resumable=self._resumable, microphones=microphones, level=min(level, 1))
        for notice in notices:
            if notice not in self._told:
                self._told.add(notice)
                show(f"Note: {notice}")
        shown = status, view.secrets(referee)
        if shown != self._shown:
            self._shown = shown
            self.screens.publish(*shown)
