"""Who is acting, and what each role may see."""

from dataclasses import dataclass, field
from enum import Enum, auto

from voice_game.game.moves import Identity
from voice_game.game.table import Table


class Role(Enum):
    # Also anyone who is not known to be a spymaster.
    OPERATIVE = auto()
    SPYMASTER = auto()


class Device(Enum):
    MICROPHONE = auto()
    KEYBOARD = auto()
    SCREEN = auto()


@dataclass(frozen=True)
class Source:
    """Where an input came from."""

    device: Device
    role: Role = Role.OPERATIVE
    # Whether it may say, for the whole table, that the spymasters are the same. A guest's phone may not.
    for_table: bool = True


MICROPHONE, KEYBOARD = Source(Device.MICROPHONE), Source(Device.KEYBOARD)


@dataclass(frozen=True)
class View:
    """All that one role knows of a game."""

    table: Table
    # Empty for an operative.
    key: tuple[Identity, ...] = field(default=(), repr=False)
