"""The state of the talk around one game, and the three ways in which the referee raises a matter."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from voice_game.dialogue.floor import Floor
from voice_game.dialogue.signals import Event
from voice_game.judge import Judge
from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack, find
from voice_game.language.phrases import Phrase
from voice_game.language.script import Script
from voice_game.rules.moves import Entry, Team
from voice_game.rules.table import Table
from voice_game.settings import Settings
from voice_game.words.sounds import Sounds

# Seconds in which to call a move off after its read-back.
BEAT = 1.0
PATIENCE = 8.0


@dataclass(frozen=True)
class Language:
    """Everything that knows about words."""

    pack: Pack
    grammar: Grammar
    sounds: Sounds
    judge: Judge

    @classmethod
    def of(cls, settings: Settings) -> "Language":
        pack = find(settings.language)
        return cls(pack, Grammar(pack), Sounds(pack), Judge(pack, settings))


class Topic(Enum):
    TOUCH = auto()
    PASS = auto()
    FOUL = auto()
    COVER = auto()
    UNDO = auto()
    NEW_GAME = auto()
    SHOW_KEY = auto()
    SPYMASTERS = auto()
    # A borderline clue, which needs a yes.
    CLUE = auto()
    # A clue that has just been read back, and that a plain "no" can still correct.
    READ_BACK = auto()
    HOW_MANY = auto()
    WHICH_CARD = auto()


class Stage(Enum):
    # A card was named alone, and the referee will ask about it if the silence lasts.
    MARKED = auto()
    ASKED = auto()
    # It will happen unless someone objects.
    BEAT = auto()


@dataclass(frozen=True)
class Matter:
    topic: Topic
    stage: Stage
    # How long the stage lasts once the referee listens again.
    seconds: float
    cards: tuple[int, ...] = ()
    prompt: str = ""
    ends: float | None = None
    survives_talk: bool = False
    # The card was named and not touched, so a question about it may be unwelcome.
    bare: bool = False


@dataclass(frozen=True)
class Draft:
    """A clue that is being settled, or could still be corrected."""

    clue: Phrase
    # What else it may have been, likeliest first.
    others: tuple[Phrase, ...] = ()
    # What the referee waits for: "ruling", "spelling", or nothing.
    awaits: str = ""
    prompt: str = ""


class Conversation(Floor):
    def __init__(self, language: Language, settings: Settings, table: Table, tally: Mapping[Team, int]) -> None:
        super().__init__()
        self.language, self.settings, self.table = language, settings, table
        self.earlier_wins = tally
        self.matter: Matter | None = None
        self.draft: Draft | None = None
        # For the key screen alone: why the standing clue is doubtful.
        self.note = ""
        self.marked: tuple[int, ...] = ()
        self.ignored_questions = 0
        # The second of two cards named in one breath.
        self.next_card: int | None = None
        # The referee has just said this card's name, so its announcement need not.
        self.just_named: int | None = None
        self.paused = False

    @property
    def script(self) -> Script:
        return Script(self.language.pack, self.table.mode, len(self.table.log))

    @property
    def tally(self) -> dict[Team, int]:
        return {team: self.earlier_wins.get(team, 0) + (team is self.table.winner) for team in Team}

    def line(self, name: str, **slots: object) -> str:
        return self.script.line(name, **{"team": self.script.team(self.table.team)} | slots)

    def refuses(self, kind: type[Entry], card: int | None = None) -> bool:
        """Say why, if the rules forbid that now."""
        if reason := self.table.objection(kind, card):
            self.say(self.line(reason))
        return bool(reason)

    def mark(self, card: int) -> None:
        self.marked = (card,)
        self.do(Event("point", {"word": self.table.words[card]}))

    def ask(self, topic: Topic, question: str, cards: tuple[int, ...] = (), seconds: float = PATIENCE) -> None:
        self.matter = Matter(topic, Stage.ASKED, seconds, cards, question)
        self.say(question)

    def read_back(self, topic: Topic, text: str, cards: tuple[int, ...] = ()) -> None:
        self.matter = Matter(topic, Stage.BEAT, BEAT, cards, text)
        self.say(text)

    def begin_beat(self, matter: Matter) -> None:
        """After a yes there is nothing to read back."""
        self.matter = replace(matter, stage=Stage.BEAT, seconds=BEAT, ends=self.now + BEAT)
