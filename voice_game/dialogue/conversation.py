"""The state of the talk around one game, and how the referee raises and closes a matter."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from voice_game.dialogue.floor import LONGEST_HOLD, Floor
from voice_game.dialogue.signals import Effect, Event, Input
from voice_game.judge import Judge
from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack, find
from voice_game.language.phrases import Heard, Intent, Phrase
from voice_game.language.script import Script
from voice_game.rules.moves import Cover, Decline, Entry, Pass, Team, Touch
from voice_game.rules.table import Table
from voice_game.settings import Settings
from voice_game.status import Countdown, Tap
from voice_game.words.sounds import Sounds

# Seconds in which to call a move off after its read-back.
BEAT = 1.0
# Seconds for which a question waits for its answer.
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
    # Someone said no to a clue. It stands until another takes its place.
    CLUE_AGAIN = auto()
    HOW_MANY = auto()
    WHICH_CARD = auto()
    # A yes counts as saying the matter's `intent` clearly.
    COMMAND = auto()


# A yes means nothing to these.
NOT_YES_OR_NO = (Topic.READ_BACK, Topic.CLUE_AGAIN, Topic.HOW_MANY, Topic.WHICH_CARD)


class Stage(Enum):
    # A card was named alone, and the referee will ask about it if the silence lasts.
    MARKED = auto()
    ASKED = auto()
    # It will happen unless someone objects.
    BEAT = auto()


class Awaits(Enum):
    RULING = auto()
    SPELLING = auto()
    # The clue was misheard, and is to be said again.
    ANOTHER = auto()


@dataclass(frozen=True)
class Draft:
    """A clue that is being settled, or could still be corrected."""

    clue: Phrase
    # What else it may have been, likeliest first.
    others: tuple[Phrase, ...] = ()
    # With the capitals that were typed, by which the judge knows a name.
    written: str = ""
    awaits: Awaits | None = None
    prompt: str = ""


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
    # The clue that is asked about. It is forgotten with the question.
    draft: Draft | None = None
    intent: Intent | None = None


class Conversation(Floor):
    def __init__(self, language: Language, settings: Settings, table: Table, tally: Mapping[Team, int]) -> None:
        super().__init__()
        self.language, self.settings, self.table = language, settings, table
        self.earlier_wins = tally
        self.matter: Matter | None = None
        # When something other than a tap last took a question away.
        self.question_changed = -PATIENCE
        # The clue last known to be meant as one, until a card is touched.
        self.given: Draft | None = None
        # For the key screen alone: why the standing clue is doubtful.
        self.note = ""
        self.marked: tuple[int, ...] = ()
        self.ignored_questions = 0
        # The card whose bare name is the last thing that anyone said.
        self.last_named: int | None = None
        # The second of two cards named in one breath.
        self.next_card: int | None = None
        # The referee has just said this card's name, so its announcement need not.
        self.just_named: int | None = None
        # A key screen that knew an earlier key waits for the table's word.
        self.spymasters_in_doubt = False
        self.last_topic: Topic | None = None
        self.talked_since_question = False
        self.beat_began = 0.0

    @property
    def script(self) -> Script:
        return Script(self.language.pack, self.table.mode, len(self.table.log))

    @property
    def tally(self) -> dict[Team, int]:
        return {team: self.earlier_wins.get(team, 0) + (team is self.table.winner_over_rivals) for team in Team}

    @property
    def draft(self) -> Draft | None:
        """The clue that a correction would be about."""
        if draft := (self.matter and self.matter.draft) or self.given:
            return draft
        clue = None if self.table.guesses else self.table.clue
        return Draft(Phrase(Intent.CLUE, words=(clue.word,), number=clue.number)) if clue else None

    @property
    def awaits(self) -> Awaits | None:
        return self.given.awaits if self.given else None

    @property
    def random_cover_due(self) -> bool:
        return self.table.penalty and self.settings.random_penalty

    @property
    def in_beat(self) -> bool:
        """Whether a move is being read back, or can still be called off."""
        return self.matter is not None and self.matter.stage is Stage.BEAT

    @property
    def beat(self) -> Countdown | None:
        matter = self.matter
        return Countdown(matter.ends, matter.seconds) if matter and self.in_beat and matter.ends else None

    @property
    def matter_ends(self) -> float | None:
        if self.matter is None or self.matter.ends is None:
            return None
        return self.matter.ends + (0 if self.quiet else LONGEST_HOLD)

    @property
    def question(self) -> tuple[str, tuple[str, ...]]:
        """What is open, and the taps that would answer it."""
        matter, draft = self.matter, self.given
        if matter and matter.prompt:
            takes_yes = matter.stage is Stage.ASKED and matter.topic not in NOT_YES_OR_NO
            return matter.prompt, ("yes", "no") if takes_yes else ("no",)
        if draft and draft.awaits:
            return draft.prompt, ("foul", "allow", "no") if draft.awaits is Awaits.RULING else ()
        return "", ()

    @property
    def unsettled(self) -> bool:
        matter = self.matter
        if matter and (matter.stage is not Stage.ASKED or matter.topic is Topic.READ_BACK):
            return True
        return self.busy

    @property
    def interruptible(self) -> bool:
        return not self.busy and self.matter is None

    def step(self, signal: Input, now: float) -> list[Effect]:
        shown = self.question[0]
        effects = super().step(signal, now)
        if shown and shown != self.question[0]:
            self.said = self.said.replace(shown, "").strip()
            if not isinstance(signal, Tap):
                self.question_changed = now
        return effects

    def as_if_said(self, phrase: Phrase, for_table: bool = True) -> None:
        self.understood(Heard(readings=(phrase,), sure=True, ends=self.now, typed=True, for_table=for_table))

    def line(self, name: str, **slots: object) -> str:
        script = self.script
        return script.line(name, **{"team": script.team(self.table.team)} | slots)

    def refuses(self, kind: type[Entry], card: int | None = None) -> bool:
        """Say why, if that cannot be done now."""
        unruled = self.awaits is Awaits.RULING and kind in (Touch, Pass, Cover, Decline)
        if reason := "ruling_first" if unruled else self.table.objection(kind, card):
            self.say(self.line(reason))
        return bool(reason)

    def mark(self, card: int) -> None:
        self.marked = (card,)
        self.do(Event("point", {"word": self.table.words[card]}))

    def ask(self, topic: Topic, question: str, cards: tuple[int, ...] = (), draft: Draft | None = None) -> None:
        self.raise_matter(Matter(topic, Stage.ASKED, PATIENCE, cards, question, draft=draft))

    def read_back(self, topic: Topic, text: str, cards: tuple[int, ...] = ()) -> None:
        self.raise_matter(Matter(topic, Stage.BEAT, BEAT, cards, text))

    def raise_matter(self, matter: Matter) -> None:
        """A prompt is not kept for "repeat": once its matter has closed it would only mislead."""
        self.matter, self.last_topic, self.beat_began = matter, matter.topic, self.now
        self._utter(matter.prompt)

    def begin_beat(self, matter: Matter) -> None:
        """After a yes there is nothing to read back."""
        self.beat_began = self.now
        self.matter = replace(matter, stage=Stage.BEAT, seconds=BEAT, ends=None if self.speaking else self.now + BEAT)

    def close(self) -> None:
        """Forget the open matter. A card that was only named keeps its mark."""
        if self.matter and (self.in_beat or not self.matter.bare):
            self.marked = ()
        self.matter = self.next_card = None

    def _utter(self, text: str, chime: str = "") -> None:
        # The referee is deaf while it speaks, so the open matter's time starts afresh when it has finished.
        self.matter = self.matter and replace(self.matter, ends=None)
        super()._utter(text, chime)
