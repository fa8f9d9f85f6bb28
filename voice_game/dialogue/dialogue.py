"""One step in the making: the facts as they stand, the state, and the effects so far. Each method gives a new one."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from voice_game.dialogue.signals import Effect, Event, Hush, Say, Tap
from voice_game.dialogue.state import (
    Beat,
    Marked,
    OpenClue,
    Pending,
    Question,
    ReadBack,
    Ruling,
    Speech,
    SpymastersAsked,
    State,
    Timed,
)
from voice_game.game.moves import Cover, Decline, Entry, Pass, Team, Touch
from voice_game.game.seats import KEYBOARD, Source
from voice_game.game.table import Table
from voice_game.language.commands import When
from voice_game.language.language import Language
from voice_game.language.phrases import Expected, Heard, Phrase
from voice_game.language.script import Script
from voice_game.storage.settings import Settings


class Stage(NamedTuple):
    """What differs between the set-up screen, the reading of real cards, and a game."""

    name: Literal["setup", "layout", "play"]
    situation: Callable[["Dialogue"], When]
    read: Callable[["Dialogue", str], Heard]
    understood: Callable[["Dialogue", Heard], "Dialogue"]
    tapped: Callable[["Dialogue", Tap], "Dialogue"]


@dataclass(frozen=True)
class Dialogue:
    stage: Stage
    language: Language
    settings: Settings
    # None before there is a game.
    game: Table | None
    tally: Mapping[Team, int]
    # A key screen that knew an earlier key waits for the table's word.
    spymasters_in_doubt: bool
    now: float
    state: State
    effects: tuple[Effect, ...] = ()

    @property
    def table(self) -> Table:
        assert self.game
        return self.game

    @property
    def pending(self) -> Pending:
        return self.state.pending

    @property
    def timed(self) -> Timed | None:
        return self.pending if isinstance(self.pending, Timed) else None

    @property
    def open_clue(self) -> OpenClue | None:
        return self.pending.behind if isinstance(self.pending, Timed) else self.pending

    @property
    def speech(self) -> Speech:
        return self.state.speech

    @property
    def quiet(self) -> bool:
        return not self.speech.speaking and self.speech.voices is None and self.speech.settling is None

    @property
    def busy(self) -> bool:
        """Whether the referee will go on by itself if nobody says anything."""
        return bool(self.speech.speaking or self.speech.sentences or self.speech.settling)

    @property
    def unsettled(self) -> bool:
        """Whether it is busy, or something could still be called off."""
        return self.busy or isinstance(self.pending, Marked | Beat | ReadBack)

    @property
    def interruptible(self) -> bool:
        return not (self.busy or self.timed)

    @property
    def question(self) -> tuple[str, tuple[str, ...]]:
        """What is open, and the taps that would answer it."""
        if self.timed and self.timed.prompt:
            return self.timed.prompt, ("yes", "no") if isinstance(self.timed, Question) else ("no",)
        if clue := self.open_clue:
            return clue.prompt, ("foul", "allow", "no") if isinstance(clue, Ruling) else ()
        return "", ()

    @property
    def sand(self) -> float | None:
        """Seconds left in the hourglass, if it has been turned."""
        hourglass = self.state.hourglass
        return hourglass.left if hourglass.ends is None else max(hourglass.ends - self.now, 0)

    @property
    def seconds_left(self) -> int | None:
        return None if self.sand is None else math.ceil(self.sand)

    @property
    def situation(self) -> When:
        if self.state.paused:
            return When.BREAK
        facts = {
            When.LONG_ANSWER: self.speech.sentences,
            When.PENDING: self.timed,
            When.YES_OR_NO: isinstance(self.pending, Question),
        }
        return self.stage.situation(self) | When.of(facts)

    @property
    def expected(self) -> Expected:
        return Expected.of(self.game.words if self.game else (), self.situation)

    @property
    def script(self) -> Script:
        return Script(self.language.pack, *((self.game.mode, len(self.game.log)) if self.game else ()))

    def line(self, name: str, **slots: object) -> str:
        team = {"team": self.script.team(self.game.team)} if self.game else {}
        return self.script.line(name, **team | slots)

    def objection(self, kind: type[Entry], card: int | None = None) -> str:
        """Why that cannot be done now, in words. Empty if it can."""
        unruled = isinstance(self.open_clue, Ruling) and kind in (Touch, Pass, Cover, Decline)
        reason = "ruling_first" if unruled else self.table.objection(kind, card)
        return self.line(reason) if reason else ""

    def remember(self, **changes: Any) -> "Dialogue":
        return replace(self, state=replace(self.state, **changes))

    def with_speech(self, **changes: Any) -> "Dialogue":
        return self.remember(speech=replace(self.speech, **changes))

    def do(self, *effects: Effect) -> "Dialogue":
        return replace(self, effects=(*self.effects, *effects))

    def say(self, *sentences: str, chime: str = "") -> "Dialogue":
        text, earlier = " ".join(filter(None, sentences)), self.speech.last_said * (self.speech.said_at == self.now)
        return self.with_speech(last_said=(*earlier, text)).utter(text, chime)

    def say_at_length(self, sentences: Sequence[str]) -> "Dialogue":
        """The referee listens for "stop" between the sentences."""
        return self.with_speech(sentences=tuple(sentences[1:]), last_said=tuple(sentences)).utter(sentences[0])

    def utter(self, text: str, chime: str = "") -> "Dialogue":
        """Nobody can answer while the referee speaks, so whatever is pending has its time afresh afterwards."""
        said = f"{self.speech.said} {text}" if self.speech.said_at == self.now else text
        speaking = self.with_speech(speaking=True, voices=None, settling=None, said=said, said_at=self.now)
        pending = replace(self.timed, ends=None) if self.timed else self.pending
        return speaking.remember(pending=pending).do(Say(text, chime))

    def hush(self) -> "Dialogue":
        return self.do(Hush()) if self.speech.speaking else self

    def wait_for(self, pending: Timed) -> "Dialogue":
        return self.remember(pending=replace(pending, behind=self.open_clue))

    def ask(self, pending: Timed) -> "Dialogue":
        """A prompt is not kept for "repeat": once it has closed it would only mislead."""
        return self.wait_for(pending).remember(spymasters=SpymastersAsked.BEFORE_ANOTHER_QUESTION).utter(pending.prompt)

    def close(self) -> "Dialogue":
        """Drop whatever is timed. A card that was only named keeps its mark."""
        named = isinstance(self.pending, Marked) or (isinstance(self.pending, Question) and self.pending.unprompted)
        return self.remember(pending=self.open_clue, marked=() if self.timed and not named else self.state.marked)

    def mark(self, card: int) -> "Dialogue":
        return self.remember(marked=(card,)).do(Event("point", {"word": self.table.words[card]}))

    def as_if_said(self, phrase: Phrase, source: Source = KEYBOARD) -> "Dialogue":
        return self.stage.understood(self, Heard(readings=(phrase,), sure=True, ends=self.now, source=source))
