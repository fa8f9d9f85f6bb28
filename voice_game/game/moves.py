"""The game's nouns, and everything that can happen in one. All of it is public once it has happened."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Final, Literal

from msgspec import Meta

SIDE = 5
CARDS = SIDE * SIDE
MAX_CARD_LENGTH = 40
UNLIMITED: Final = "unlimited"
# The limits are checked when a saved game is read.
Number = Annotated[int, Meta(ge=0, le=CARDS)] | Literal["unlimited"]
Card = Annotated[int, Meta(ge=0, lt=CARDS)]


class Identity(StrEnum):
    RED = "red"
    BLUE = "blue"
    BYSTANDER = "bystander"
    ASSASSIN = "assassin"


class Team(StrEnum):
    RED = "red"
    BLUE = "blue"

    @property
    def other(self) -> "Team":
        return Team.BLUE if self is Team.RED else Team.RED

    @property
    def agent(self) -> Identity:
        return Identity(self.value)


class Mode(StrEnum):
    TEAMS = "teams"
    COOP = "coop"
    THREE = "three"


@dataclass(frozen=True)
class Clue:
    # No typed line is longer.
    word: Annotated[str, Meta(min_length=1, max_length=1000)]
    number: Number


@dataclass(frozen=True)
class Touch:
    card: Card
    identity: Identity


@dataclass(frozen=True)
class Pass:
    pass


@dataclass(frozen=True)
class TimeUp:
    """An enforced hourglass ends the turn."""


@dataclass(frozen=True)
class Foul:
    # The clue that was ruled out before it could stand.
    clue: Clue | None = None


@dataclass(frozen=True)
class Cover:
    """One agent of the team whose turn it is, covered as a penalty or for the simulated team."""

    card: Card
    at_random: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Decline:
    """The penalty cover is not wanted."""


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Refusal:
    """A cover asked for aloud named a card that is not that team's."""

    card: Card


@dataclass(frozen=True)
class ShowKey:
    pass


Move = Clue | Touch | Pass | TimeUp | Foul | Cover | Decline
# Undo takes back a move; the rest of a game's log cannot be taken back.
Entry = Move | Undo | Refusal | ShowKey


@dataclass(frozen=True)
class TouchRequest:
    """Whoever touches a card cannot know what it is: the key turns this into a `Touch`."""

    card: Card


@dataclass(frozen=True)
class CoverRequest:
    # None for any agent.
    card: int | None = None


Request = Entry | TouchRequest | CoverRequest
