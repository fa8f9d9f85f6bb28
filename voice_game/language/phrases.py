"""What somebody said, and what they could have said."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from voice_game.game.moves import Number
from voice_game.game.seats import MICROPHONE, Source
from voice_game.language.commands import Intent, When


@dataclass(frozen=True)
class Phrase:
    intent: Intent
    cards: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    number: Number | None = None
    # The word came letter by letter, or from a keyboard.
    spelled: bool = False

    @property
    def word(self) -> str:
        return " ".join(self.words)


@dataclass(frozen=True)
class Expected:
    """What could be said now."""

    cards: tuple[str, ...]
    fitting: frozenset[Intent]
    # Moves that are not allowed now. Said clearly enough, they get a reason.
    misplaced: frozenset[Intent] = frozenset()
    # The referee has asked, so a short answer is likelier than talk.
    asked: frozenset[Intent] = frozenset()
    # Too rare to be listened for, and understood if a transcript says so.
    unlikely: frozenset[Intent] = frozenset()

    @staticmethod
    @lru_cache(64)
    def of(cards: tuple[str, ...], situation: When) -> "Expected":
        asked = frozenset(intent for intent in Intent if intent.command.asked & situation)
        fitting = asked | {intent for intent in Intent if intent.command.fits & situation}
        explained = frozenset(intent for intent in Intent if intent.command.explained and When.GAME in situation)
        unlikely = frozenset(intent for intent in Intent if intent.command.unlikely & situation)
        return Expected(cards, fitting, explained - fitting, asked, unlikely - fitting)

    @property
    def intents(self) -> frozenset[Intent]:
        return self.fitting | self.misplaced


class Talk(Enum):
    """How words that are no phrase bear on a move under way."""

    # The mover's own, or anyone's while no move is under way.
    MAY_OBJECT = auto()
    # The rest are someone else's.
    OBJECTION = auto()
    REMARK = auto()
    UNCLEAR = auto()


@dataclass(frozen=True)
class Heard:
    text: str = ""
    # The phrases that it may have been, likeliest first. Empty for talk.
    readings: tuple[Phrase, ...] = ()
    # Sure enough of the first reading to act on it. Otherwise the referee asks.
    sure: bool = False
    # The first two readings name different cards, and are too close to call.
    close: bool = False
    # So plainly said that it cannot have been a noise.
    distinct: bool = False
    # A yes that is not sure, but in which nobody heard a refusal. Two in a row will do.
    likely: bool = False
    # No words fit it well: a murmur, or speech that was lost in one.
    garbled: bool = False
    # When the speech ended.
    ends: float = 0.0
    # A clatter or a murmur, which changes nothing.
    noise: bool = False
    # More speech has begun since.
    more: bool = False
    source: Source = MICROPHONE
    talk: Talk = Talk.MAY_OBJECT
    # Each opinion's own words.
    transcripts: tuple[str, ...] = ()

    @property
    def phrase(self) -> Phrase:
        return self.readings[0]

    @property
    def intent(self) -> Intent | None:
        return self.readings[0].intent if self.readings else None
