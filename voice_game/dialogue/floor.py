"""Who has the floor: waiting for people to finish, and pausing in a long speech."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from voice_game.dialogue.signals import (
    Chime,
    Effect,
    Finished,
    Glimpse,
    Hush,
    Input,
    Objection,
    Say,
    Timer,
    Typed,
    Voices,
)
from voice_game.language.phrases import CLUES, TOUCHES, Heard, Intent, Moment, Phrase
from voice_game.status import Tap

# Seconds of silence after which a phrase is the whole of what someone had to say. Longer is safer, and slower.
SETTLE = 0.6
SETTLES = {Intent.NO: 0.45, Intent.YES: 0.5, Intent.TOUCH_WHAT: 1.6, Intent.CLUE_WORD: 2.2, Intent.SPELL: 1.2}
# Between the sentences of a long speech, to hear "stop".
BREATH = 0.7
# Where nothing is heard, a sentence's caption still stays for so many seconds a letter.
READING = 0.06
# How long talk can hold up what the referee is about to do.
LONGEST_HOLD = 3.0
# A second tick so soon after the first would be for the same phrase.
ONE_TICK = 0.6
TICKED = frozenset(
    {*TOUCHES, Intent.YES, Intent.PASS, Intent.FOUL, Intent.ALLOW} | {Intent.CLUE, Intent.NAMED_CLUE, Intent.COVER}
)


class Floor(ABC):
    """The turn-taking that every dialogue shares. Subclasses see only whole, settled utterances."""

    def __init__(self) -> None:
        self.now = 0.0
        self.speaking = False
        # Since when people have held the floor, if they do.
        self.voices: float | None = None
        self.paused = False
        # What was last meant for the referee, and what it last said.
        self.caption = self.said = ""
        self._said_at = -1.0
        self.last_said: Sequence[str] = ()
        # Whether what is said next belongs to the same announcement.
        self._adding = False
        self._effects: list[Effect] = []
        self._settling: Heard | None = None
        self._speech: deque[str] = deque()
        self._breath_ends = self._ticked = -ONE_TICK

    @property
    @abstractmethod
    def moment(self) -> Moment: ...

    @property
    @abstractmethod
    def hints(self) -> tuple[str, ...]:
        """Examples of what can be said now."""

    @abstractmethod
    def read(self, text: str) -> Heard:
        """What a typed line means."""

    def takes(self, text: str) -> bool:
        """Whether a typed line should be taken now, or wait its turn."""
        return not self.speaking and self._settling is None

    def next_line(self, waiting: Sequence[Typed]) -> Typed | None:
        return waiting[0] if waiting and self.takes(waiting[0].text) else None

    @abstractmethod
    def understood(self, heard: Heard) -> None: ...

    @abstractmethod
    def tapped(self, tap: Tap) -> None: ...

    def talk(self, text: str = "") -> None:  # noqa: B027
        """People said something that was not for the referee."""

    def objection(self) -> None:  # noqa: B027
        pass

    def finished(self) -> None:  # noqa: B027
        pass

    def timer(self) -> None:  # noqa: B027
        pass

    def deadlines(self) -> list[float]:
        return []

    @property
    def quiet(self) -> bool:
        return not self.speaking and self.voices is None and self._settling is None

    @property
    def lecturing(self) -> bool:
        return bool(self._speech)

    @property
    def busy(self) -> bool:
        """Whether the referee will go on by itself if nobody says anything."""
        return self.speaking or bool(self._speech) or self._settling is not None

    @property
    def unsettled(self) -> bool:
        """Whether it is busy, or something could still be called off."""
        return self.busy

    @property
    def interruptible(self) -> bool:
        return not self.busy

    @property
    def deadline(self) -> float | None:
        """When to send the next `Timer`."""
        own = [self._settles] if self._settling else [self._goes_on] if self._speech and not self.speaking else []
        return min([*own, *self.deadlines()], default=None)

    def step(self, signal: Input, now: float) -> list[Effect]:
        self.now, self._adding = now, False
        match signal:
            case Voices():
                self.voices = now if self.voices is None else self.voices
            case Glimpse(heard):
                self._tick(heard)
            case Heard():
                self._heard(signal)
            case Objection():
                self.objection()
            case Finished():
                self.speaking, self._breath_ends = False, max(now + BREATH, self._said_at + READING * len(self.said))
                self.finished()
            case Timer():
                self._timer()
            case Typed(text, for_table):
                if not (heard := self.read(text)).noise:
                    self.caption = "" if self.paused else text[:200]
                    self._settled(replace(heard, typed=True, for_table=for_table))
            case Tap():
                self._speech.clear()
                if self._settling:
                    # It may have been an objection.
                    self._settled(Heard())
                self.tapped(signal)
        return self.effects()

    def effects(self) -> list[Effect]:
        effects, self._effects = self._effects, []
        return effects

    def do(self, effect: Effect) -> None:
        self._effects.append(effect)

    def say(self, *sentences: str, chime: str = "") -> None:
        text = " ".join(filter(None, sentences))
        self.last_said = [*(self.last_said if self._adding else ()), text]
        self._utter(text, chime)
        self._adding = True

    def lecture(self, sentences: Sequence[str]) -> None:
        self._speech, self.last_said = deque(sentences[1:]), sentences
        self._utter(sentences[0])

    def hush(self) -> None:
        if self.speaking:
            self.do(Hush())

    def _utter(self, text: str, chime: str = "") -> None:
        self.speaking, self.voices, self._settling = True, None, None
        # The parts of one announcement share a caption.
        self.said, self._said_at = f"{self.said} {text}" if self._said_at == self.now else text, self.now
        self.do(Say(text, chime))

    @property
    def _settles(self) -> float:
        assert self._settling
        silence = SETTLES.get(self._settling.readings[0].intent, SETTLE)
        return self._settling.ends + silence + (0 if self.voices is None else LONGEST_HOLD)

    @property
    def _goes_on(self) -> float:
        return self._breath_ends if self.voices is None else self.voices + LONGEST_HOLD

    def _heard(self, heard: Heard) -> None:
        if not heard.more:
            self.voices = None
        if heard.noise:
            return
        if self._settling and heard.readings:
            heard = _following(self._settling, heard)
        self._settling = heard if heard.readings else None
        if heard.readings:
            self._tick(heard)
        else:
            self.talk(heard.text)

    def _tick(self, heard: Heard) -> None:
        fresh = heard.ends - self._ticked > ONE_TICK
        if fresh and heard.readings and not heard.more and heard.readings[0].intent in TICKED & self.moment.fitting:
            self._ticked = heard.ends
            self.do(Chime("tick"))

    def _timer(self) -> None:
        if self._settling and self.now >= self._settles:
            if self.voices is None:
                self._settled(self._settling)
            else:
                # The talk that followed has not ended: ask about a touch, and forget anything else.
                touch = self._settling.readings[0].intent in TOUCHES
                self._settled(replace(self._settling, sure=False) if touch else Heard())
        elif self._speech and not self.speaking and self._settling is None and self.now >= self._goes_on:
            self._utter(self._speech.popleft())
        else:
            # One thing at a time: the table is out of date until a move that was just asked for has been played.
            self.timer()

    def _settled(self, heard: Heard) -> None:
        self._settling = None
        if not heard.readings:
            self.talk(heard.text)
            return
        lecturing = self.lecturing
        self._speech.clear()
        if not (lecturing and heard.readings[0].intent is Intent.NO):
            answered = len(self._effects)
            self.understood(heard)
            # What the referee lets pass was talk after all.
            if len(self._effects) > answered or heard.readings[0].intent in (Intent.YES, Intent.NO):
                self.caption = heard.text[:200]


def _following(first: Heard, second: Heard) -> Heard:
    """What the second phrase means, when it came before the first had settled."""
    before, after = first.readings[0].intent, second.readings[0].intent
    if before is after is Intent.CARDS:
        return replace(second, readings=(Phrase(after, words=first.readings[0].words + second.readings[0].words),))
    if after is Intent.NO:
        # That no is about the first phrase, and not about whatever the referee last said.
        return second if before in (Intent.YES, Intent.NO) else replace(second, readings=())
    return replace(second, sure=False) if before is Intent.NO and after not in CLUES else second
