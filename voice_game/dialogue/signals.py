"""What goes into a dialogue, and what it asks the referee to do."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from voice_game.language.phrases import Heard
from voice_game.rules.moves import Entry
from voice_game.status import Tap


@dataclass(frozen=True)
class Voices:
    """Someone has started to speak. A `Heard` follows, unless the referee speaks first."""


@dataclass(frozen=True)
class Glimpse:
    """A first impression of speech that may not be over. It can earn the tick and nothing else."""

    heard: Heard


@dataclass(frozen=True)
class Objection:
    """Someone talked over the referee."""


@dataclass(frozen=True)
class Finished:
    """The referee has stopped speaking, and listens again."""


@dataclass(frozen=True)
class Timer:
    pass


@dataclass(frozen=True)
class Typed:
    text: str
    # Whether it may say, for the whole table, that the spymasters are the same.
    for_table: bool = True
    # When it arrived. It may then wait its turn.
    at: float = 0.0


Input = Voices | Heard | Glimpse | Objection | Finished | Timer | Typed | Tap


@dataclass(frozen=True)
class Say:
    text: str
    chime: str = ""


@dataclass(frozen=True)
class Chime:
    name: str


@dataclass(frozen=True)
class Hush:
    pass


@dataclass(frozen=True)
class Event:
    name: str
    fields: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class AskTouch:
    """The dialogue cannot know what a card is: it asks, and learns from the table afterwards."""

    card: int


@dataclass(frozen=True)
class AskCover:
    # None for any agent.
    card: int | None


@dataclass(frozen=True)
class Play:
    entry: Entry
    # A step towards another move, which is announced instead.
    silently: bool = False


@dataclass(frozen=True)
class NewGame:
    # Real cards that have been read out. Without them the referee deals, or asks for them.
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class SameSpymasters:
    same: bool


Effect = Say | Chime | Hush | Event | AskTouch | AskCover | Play | NewGame | SameSpymasters
