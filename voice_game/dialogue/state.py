"""All that the dialogue remembers from one step to the next. `Pending` is what the referee is waiting for.

    Pending      Raised by             yes            no             talk       time
    Marked       a card's name alone   Question       dropped        dropped    Question
    Question     a doubt, or an undo   Beat, or done  dropped        dropped*   dropped
    Beat         a touch, pass, foul                  called off     called off done
    WhichCard    two likely cards                     dropped        dropped    dropped
    HowMany      a clue's word alone                  dropped        dropped    dropped
    ReadBack     a clue that stands                   next reading              dropped
    ClueDoubted  a no to its read-back                dropped        dropped    dropped
    Ruling       an illegal clue                      next reading
    Spelling     a card's homophone                   next reading
    Misheard     a withdrawn clue

* unless it `survives_talk`. Someone else's remark changes nothing, and their unclear words turn a Beat into a Question.
The last three never lapse: they wait behind whatever else is raised.
"""

from dataclasses import dataclass
from enum import Enum, auto

from voice_game.language.phrases import Heard, Phrase

# Seconds in which to call a move off after its read-back.
BEAT = 1.0
# Seconds for which a question waits for its answer: any question, and "Whale?"
FOR_AN_ANSWER, FOR_A_CARD = 8.0, 5.0
# Seconds in which a plain "no" corrects a clue that was read back.
FOR_A_CORRECTION = 4.0


@dataclass(frozen=True)
class Draft:
    """A clue that is being settled, or could still be corrected."""

    clue: Phrase
    # What else it may have been, likeliest first.
    others: tuple[Phrase, ...] = ()
    # With the capitals that were typed, by which the judge knows a name.
    written: str = ""


@dataclass(frozen=True)
class OpenClue:
    draft: Draft
    prompt: str


class Ruling(OpenClue): ...


class Spelling(OpenClue): ...


class Misheard(OpenClue): ...


@dataclass(frozen=True)
class Timed:
    # What would be done.
    phrase: Phrase
    prompt: str = ""
    # How long it lasts once the referee listens again, and when that will be.
    seconds: float = FOR_AN_ANSWER
    ends: float | None = None
    behind: OpenClue | None = None
    # The clue that is asked about. It is forgotten with the question.
    draft: Draft | None = None


class Marked(Timed): ...


@dataclass(frozen=True)
class Proposal(Timed):
    survives_talk: bool = False
    # As in `Play`.
    then: Phrase | None = None


@dataclass(frozen=True)
class Question(Proposal):
    # The card was only named, so the question may be unwelcome.
    unprompted: bool = False
    # It is being asked again after a likely yes.
    half_answered: bool = False


@dataclass(frozen=True)
class Beat(Proposal):
    began: float = 0.0


class WhichCard(Timed): ...


class HowMany(Timed): ...


class ReadBack(Timed): ...


class ClueDoubted(Timed): ...


Pending = Timed | OpenClue | None


class SpymastersAsked(Enum):
    """How near the question of the same spymasters is, and so whether a plain yes can be about it."""

    BEFORE_ANOTHER_QUESTION = auto()
    BEFORE_TALK = auto()
    JUST_NOW = auto()


@dataclass(frozen=True)
class Speech:
    """Who is speaking, and what was last said."""

    speaking: bool = False
    # Since when people have been talking, if they are.
    voices: float | None = None
    # A phrase that counts once silence has followed it.
    settling: Heard | None = None
    ticked: float = -1.0
    # The rest of a long answer, and when its next sentence is due.
    sentences: tuple[str, ...] = ()
    breath_ends: float = 0.0
    # For "repeat".
    last_said: tuple[str, ...] = ()
    # The captions: what was last meant for the referee, and what it last said.
    heard: str = ""
    said: str = ""
    said_at: float = -1.0


@dataclass(frozen=True)
class Hourglass:
    # When it runs out, or during a break the seconds left.
    ends: float | None = None
    left: float | None = None
    warned: bool = False
    # It ran out before the one required guess, so the turn ends after that.
    overdue: bool = False


@dataclass(frozen=True)
class State:
    pending: Pending = None
    # When something other than a tap last took a question away.
    question_changed: float = -FOR_AN_ANSWER
    speech: Speech = Speech()
    paused: bool = False
    marked: tuple[int, ...] = ()
    # The card whose bare name is the last thing that anyone said, and this turn's ignored questions about such cards.
    last_named: int | None = None
    ignored: int = 0
    # The last thing that was let pass and when, so that it does not meet silence twice.
    let_pass: tuple[str, float] = ("", 0.0)
    # The other team seems to think that it has the turn, so a touch may be theirs.
    turn_in_doubt: bool = False
    # The standing clue as it was heard, until a card is touched.
    standing: Draft | None = None
    # For the key screen alone: why the standing clue is doubtful.
    note: str = ""
    hourglass: Hourglass = Hourglass()
    # The guessers' seconds and whether they are overdue, while their clue is being corrected.
    kept_time: tuple[int | None, bool] | None = None
    spymasters: SpymastersAsked = SpymastersAsked.BEFORE_ANOTHER_QUESTION
    # Real cards by their place, in the order in which they were read.
    cards: tuple[tuple[int, str], ...] = ()
