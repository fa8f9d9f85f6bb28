"""What passes between the referee and the screens."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from voice_game.game.moves import Identity, Team
from voice_game.game.table import Table
from voice_game.language.pack import Pack
from voice_game.storage.settings import Settings

Action = Literal["open", "try", "give", "mend", "clear", "restore", "start", "resume"]


@dataclass(frozen=True)
class Countdown:
    # On the referee's clock, which is time.monotonic() in live play.
    ends: float
    seconds: float


@dataclass(frozen=True)
class Resumable:
    """A saved game, as the host may pick it."""

    id: str
    # When it was last played, in seconds since 1970.
    time: float
    table: Table


@dataclass(frozen=True)
class Preview:
    """The host's own words or real cards, as they were given and as they were read."""

    # A deal is from the host's list, and not from the deck.
    wanted: bool = False
    # The path of the list that serves unless another is given.
    kept: str = ""
    # What was pasted, or the name of what was uploaded.
    text: str = ""
    file: str = ""
    cards: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # Why it cannot be read.
    problem: str = ""
    # Real cards that were entered on the grid before.
    entered: tuple[str, ...] = ()


@dataclass(frozen=True)
class Status:
    """Everything that any screen may show. It has no place for the key."""

    pack: Pack
    settings: Settings
    # "layout" is the reading aloud of real cards, before there is a key.
    stage: Literal["setup", "layout", "play"]
    # Goes up with every deal, including a resumed one.
    deal_number: int = 0
    table: Table | None = None
    # The cards read so far, 25 of them, with "" for those still missing.
    layout: tuple[str, ...] = ()
    marked: tuple[int, ...] = ()
    # The open question or the move under way, in words.
    prompt: str = ""
    # What would answer it: "yes", "no", "foul", "allow". A move in its read-back or beat takes only "no".
    answers: tuple[str, ...] = ()
    beat: Countdown | None = None
    hourglass: Countdown | None = None
    ear: Literal["listening", "hearing", "speaking", "paused", "loading", "off"] = "off"
    # The table is taking a break, whether or not there is a microphone.
    paused: bool = False
    heard: str = ""
    said: str = ""
    # Examples of what can be said now.
    hints: tuple[str, ...] = ()
    tally: Mapping[Team, int] = field(default_factory=dict)
    # Plain messages about faults and cards that are hard to hear, for as long as they hold.
    notices: tuple[str, ...] = ()
    recording: bool = False
    # The rest is filled at the "setup" stage only.
    games: tuple[Resumable, ...] = ()
    preview: Preview = Preview()
    microphones: tuple[str, ...] = ()
    # The microphone's level, from 0 to 1.
    level: float = 0.0


@dataclass(frozen=True)
class Secrets:
    """For key screens alone, until `Table.key_shown`."""

    key: tuple[Identity, ...] = field(repr=False)
    # New with every deal, and the same after a resume.
    game_id: str
    # Why the standing clue is doubtful.
    note: str = ""


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass(frozen=True)
class Setup:
    """The host's choices on the set-up screen."""

    # "open" goes back to set-up, and "try" only applies the choices (a language, a microphone).
    # "give" replaces the host's words, "mend" one card of them, and "clear" drops the real cards entered before.
    # "restore" is a reconnected page's copy of the host's words, for a program that has been restarted.
    action: Action
    # Settings, except that `words` is "own" for the host's list and "" for the deck.
    choices: Mapping[str, object] = field(default_factory=dict)
    # Pasted text: a list of the host's own words, or with real cards those on the table.
    words: str = ""
    upload: Upload | None = None
    # The card to mend, or the id of the game to resume if it is not the newest.
    which: str = ""
