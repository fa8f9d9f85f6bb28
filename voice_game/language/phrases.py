"""What people can mean."""

from dataclasses import dataclass
from enum import StrEnum, auto

from voice_game.rules.moves import Number


class Intent(StrEnum):
    """Where a text could mean two things, the earlier one here wins."""

    YES = auto()
    NO = auto()
    PASS = auto()
    FOUL = auto()
    ALLOW = auto()
    COVER_ANY = auto()
    NO_COVER = auto()
    UNDO = auto()
    NEW_GAME = auto()
    SHOW_KEY = auto()
    WRONG_CLUE = auto()
    NOT_A_CLUE = auto()
    HOW_SPELLED = auto()
    REPEAT = auto()
    SCORE = auto()
    WHOSE_TURN = auto()
    WHAT_CLUE = auto()
    OUR_CLUES = auto()
    WORDS_LEFT = auto()
    HELP = auto()
    RULES = auto()
    HOURGLASS = auto()
    STOP_HOURGLASS = auto()
    PAUSE = auto()
    WAKE = auto()
    SAME_SPYMASTERS = auto()
    NEW_SPYMASTERS = auto()
    BEGIN = auto()
    REDO_ROW = auto()
    TOUCH = auto()
    # "Touch whale and wave": the second is asked about if the first was right.
    TOUCH_TWO = auto()
    # "Touch whale... no, wave": the last card named is the one meant.
    TOUCH_INSTEAD = auto()
    TOUCH_WHAT = auto()
    COVER = auto()
    POINT = auto()
    # "No, wave", as an answer to a read-back.
    POINT_INSTEAD = auto()
    # "Row two", as an answer to a choice between two cards.
    ROW = auto()
    MEND = auto()
    NUMBER = auto()
    SPELL = auto()
    # Marked as a clue in so many words: "clue ocean, two".
    NAMED_CLUE = auto()
    CLUE_WORD = auto()
    CLUE = auto()
    # Real cards, read aloud.
    CARDS = auto()


TOUCHES = frozenset({Intent.TOUCH, Intent.TOUCH_TWO, Intent.TOUCH_INSTEAD})
CLUES = frozenset({Intent.CLUE, Intent.NAMED_CLUE})
# Phrases with a word from outside the table.
OPEN_ENDED = frozenset({Intent.CLUE, Intent.CARDS})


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
class Moment:
    """What could be said now."""

    cards: tuple[str, ...]
    fitting: frozenset[Intent]
    # Moves that are not allowed now. Said clearly enough, they get a reason.
    misplaced: frozenset[Intent] = frozenset()
    # The referee has asked, so a short answer is likelier than talk.
    asked: frozenset[Intent] = frozenset()

    @property
    def intents(self) -> frozenset[Intent]:
        return self.fitting | self.misplaced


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
    # No words fit it well: a murmur, or speech that was lost in one.
    garbled: bool = False
    # When the speech ended.
    ends: float = 0.0
    # A clatter or a murmur, which changes nothing.
    noise: bool = False
    # More speech has begun since.
    more: bool = False
    # It came from a keyboard or a button, so it was meant for the referee.
    typed: bool = False
    # Whether it may say, for the whole table, that the spymasters are the same.
    for_table: bool = True
