"""What goes into a step of the dialogue, and what the step asks the referee to do."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from voice_game.game.moves import Request
from voice_game.game.seats import KEYBOARD, Source
from voice_game.game.table import Table
from voice_game.language.commands import Intent
from voice_game.language.phrases import Phrase
from voice_game.understanding.cues import Cue


@dataclass(frozen=True)
class Say:
    text: str
    chime: str = ""


@dataclass(frozen=True)
class Chime:
    name: str


class Hush:
    """Stop speaking."""


@dataclass(frozen=True)
class Event:
    name: str
    fields: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Play:
    """A `Played` follows at once."""

    request: Request
    # A step towards another move, which is announced instead.
    silently: bool = False
    # The referee has just said the card's name, so its announcement need not.
    named: bool = False
    # What comes next if it still can: the second of two cards, or the clue that a pass makes way for.
    then: Phrase | None = None


@dataclass(frozen=True)
class NewGame:
    # Real cards that have been read out. Without them the referee deals, or asks for them.
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class LeaveSetUp:
    resume: bool


@dataclass(frozen=True)
class SameSpymasters:
    same: bool


Effect = Say | Chime | Hush | Event | Play | NewGame | LeaveSetUp | SameSpymasters


class Finished:
    """The referee has stopped speaking, and listens again."""


class Timer:
    """The dialogue's deadline has come."""


@dataclass(frozen=True)
class Typed:
    text: str
    source: Source = KEYBOARD
    # When it arrived. It may then wait its turn.
    at: float = 0.0


@dataclass(frozen=True)
class Tap:
    intent: Intent
    source: Source
    # What the screen showed: the deal's number and len(table.log). A tap on a stale screen is dropped.
    saw: tuple[int, int]
    card: int | None = None
    # A mended card, or the question that a yes answers.
    text: str = ""


@dataclass(frozen=True)
class Played:
    play: Play
    before: Table


Input = Cue | Finished | Timer | Typed | Tap | Played
