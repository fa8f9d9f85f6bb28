"""The one loop, for live play and replay alike: it feeds the dialogue and carries out what the dialogue asks."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from voice_game.audio import Samples
from voice_game.dialogue import announcer, awkward
from voice_game.dialogue.floor import Floor
from voice_game.dialogue.game import GameDialogue
from voice_game.dialogue.layout import LayoutDialogue
from voice_game.dialogue.setup import SetupDialogue
from voice_game.dialogue.signals import (
    AskCover,
    AskTouch,
    Chime,
    Effect,
    Event,
    Finished,
    Hush,
    Input,
    NewGame,
    Play,
    SameSpymasters,
    Say,
    Timer,
    Typed,
)
from voice_game.ear import Ear, Fault
from voice_game.errors import UserError
from voice_game.evening import Evening
from voice_game.judge import Judge
from voice_game.language.phrases import Heard
from voice_game.language.script import Script
from voice_game.mouth import Mouth
from voice_game.rules.key import Deal
from voice_game.rules.table import Table
from voice_game.saved import Saved
from voice_game.status import Tap

Emit = Callable[[str, Mapping[str, object]], None]
# Seconds before the same fault is announced again.
FAULT_PATIENCE = 30.0


class Referee:
    def __init__(self, evening: Evening, ear: Ear, mouth: Mouth, emit: Emit, deal_number: int = 0) -> None:
        self.evening, self.ear, self.mouth, self._emit = evening, ear, mouth, emit
        self.script = Script(evening.language.pack)
        self.dialogue: Floor = SetupDialogue(evening.language)
        self.deal_number = deal_number
        self.now = 0.0
        # Cards that will be hard to name, and why.
        self.warnings: list[str] = []
        # Live play sets these two where there are screens.
        self.spymasters_in_doubt: Callable[[], bool] = lambda: False
        self.settle_spymasters: Callable[[bool], None] = lambda same: None
        self.typed: deque[Typed] = deque()
        self._asides: deque[str] = deque()
        self._faults: dict[str, float] = {}

    def new_game(self, words: tuple[str, ...] = ()) -> None:
        evening = self.evening
        if words or evening.settings.cards == "dealt":
            try:
                self.begin(evening.draw(words))
            except UserError as error:
                # The word list has gone since the game was saved.
                self.warnings = [str(error)]
                self.aside("cannot_deal", every_time=True)
            return
        self.lay_out()

    def lay_out(self, cards: Sequence[str] = ()) -> None:
        """Take down real cards. `cards` are those known so far, in order, with "" for a gap."""
        evening = self.evening
        evening.put_away()
        two_words = Judge(evening.language.pack, replace(evening.settings, compounds=True, names=True))
        layout = LayoutDialogue(evening.language, two_words.several_word_clues(), cards)
        self.dialogue, layout.paused, self.warnings = layout, self.dialogue.paused, []
        self._run(layout.open(self.now))

    def begin(self, deal: Deal) -> None:
        self._open(self.evening.begin(deal))

    def resume(self, saved: Saved) -> None:
        self._open(self.evening.resume(saved))

    def save(self) -> None:
        """Before the game is left or the program ends: also a second try, if the last one failed."""
        self._keep_unsettled(always=True)

    def hear(self, block: Samples, ends: float) -> None:
        """Take the microphone's next block."""
        self.now = max(self.now, ends)
        if signal := self.ear.feed(block, ends, self.mouth.speaking, lambda: self.dialogue.moment):
            self.take(signal)
        self.advance(ends)

    def lose_audio(self, announce: bool = True) -> None:
        """What was not heard may have been an objection, so it counts as talk."""
        self.ear.interrupt()
        if announce or self.dialogue.voices is not None:
            self.take(Heard(ends=self.now))
        if announce:
            self.aside("too_slow")

    def tap(self, tap: Tap) -> None:
        table = self.evening.table
        if tap.intent == "say":
            self.typed.append(Typed(tap.text, tap.for_table, self.now))
        elif table is None or tap.saw == (self.deal_number, len(table.log)):
            self.take(tap)

    def aside(self, name: str, every_time: bool = False) -> None:
        """Say something that is no part of the game, once no move is under way."""
        if every_time or self.now - self._faults.get(name, -FAULT_PATIENCE) >= FAULT_PATIENCE:
            self._faults[name] = self.now
            self._asides.append(self.script.line(name))

    def call_out(self, name: str) -> None:
        """Say something while the microphone is dead, and listen on in case it comes to life."""
        text = self.script.line(name)
        self.mouth.call_out(text)
        self._emit("say", {"text": text})

    @property
    def deadline(self) -> float | None:
        """When `advance` next has something to do, if nothing comes in before."""
        return min((t for t in (self.dialogue.deadline, self.mouth.deadline(self.now)) if t is not None), default=None)

    def advance(self, now: float) -> None:
        """Do all that is due."""
        self.now = max(self.now, now)
        for result in self.ear.results(self.now):
            if isinstance(result, Fault):
                self.aside(result.name)
            else:
                self.take(result)
        if self.mouth.advance(self.now):
            self.take(Finished())
        if (due := self.dialogue.deadline) is not None and self.now >= due:
            self.take(Timer())
        while line := self.dialogue.next_line(self.typed):
            self.typed.remove(line)
            self.take(line)
        if self._asides and self.dialogue.interruptible:
            self.dialogue.now = self.now
            self.dialogue.say(*dict.fromkeys(self._asides))
            self._asides.clear()
            self._run(self.dialogue.effects())
        self._keep_unsettled()

    def _open(self, table: Table) -> None:
        evening = self.evening
        self.deal_number += 1
        unknown = self.ear.listener.recogniser.unknown(table.words) if self.ear.listener else []
        self.warnings, aloud = awkward.warnings(evening.language, table.words, unknown)
        game = GameDialogue(evening.language, evening.settings, table, dict(evening.tally))
        self.dialogue, game.paused, game.spymasters_in_doubt = game, self.dialogue.paused, self.spymasters_in_doubt()
        self._emit("deal", {"words": list(table.words)})
        self._run(game.open(self.now, aloud, evening.unsettled))
        self.mouth.prepare(announcer.read_backs(game))

    def take(self, signal: Input) -> None:
        if isinstance(self.dialogue, GameDialogue):
            self.dialogue.spymasters_in_doubt = self.spymasters_in_doubt()
        self._run(self.dialogue.step(signal, self.now))

    def _keep_unsettled(self, always: bool = False) -> None:
        if isinstance(self.dialogue, GameDialogue) and self.evening.table:
            self.dialogue.now = self.now
            self.evening.keep(self.dialogue.to_save, always)

    def _run(self, effects: list[Effect]) -> None:
        for effect in effects:
            match effect:
                case Say(text):
                    self.ear.interrupt()
                    self.mouth.say(effect, self.now)
                    self._emit("say", {"text": text})
                case Chime(name):
                    self.mouth.chime(name)
                case Hush():
                    self.mouth.hush(self.now)
                case Event(name, fields):
                    self._emit(name, fields)
                case NewGame(words):
                    self.new_game(words)
                case SameSpymasters(same):
                    self.settle_spymasters(same)
                case AskTouch() | AskCover() | Play():
                    assert isinstance(self.dialogue, GameDialogue)
                    was_saved, table = not self.evening.unsaved, self.evening.play(effect)
                    self._run(self.dialogue.played(table, isinstance(effect, Play) and effect.silently))
                    if was_saved and self.evening.unsaved:
                        self.aside("not_saved")
