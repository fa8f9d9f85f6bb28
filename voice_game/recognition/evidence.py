"""What a recogniser hands over. It decides nothing."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from voice_game.audio.samples import Samples
from voice_game.language.commands import Intent
from voice_game.language.phrases import Expected, Phrase
from voice_game.language.templates import Pattern

# For a glimpse: whether its answer is still wanted.
Hurry = Callable[[], bool] | None
# In nats, as are all scores.
IMPOSSIBLE = -60.0
# How Vosk's models write a word outside their vocabulary. Some have no such word.
UNKNOWN_WORD = ("[unk]", "<unk>", "<UNK>")
# How much likelier or rarer each kind of phrase is than the usual move, when it fits.
_PRIORS = {
    **dict.fromkeys([Intent.TOUCH, Intent.POINT, Intent.CLUE, Intent.PASS, Intent.CARDS], 0.0),
    **dict.fromkeys([Intent.NAMED_CLUE, Intent.TOUCH_TWO, Intent.TOUCH_INSTEAD], 0.0),
    Intent.TOUCH_WHAT: -4.0,
}
RARE, ASKED = -2.0, 1.0


def prior(intent: Intent, expected: Expected) -> float:
    return ASKED if intent in expected.asked else _PRIORS.get(intent, RARE) if intent in expected.fitting else RARE


@dataclass(frozen=True)
class Scored:
    # None for talk.
    phrase: Phrase | None
    text: str
    # The log-probability by each opinion so far.
    scores: tuple[float, ...]
    # From its words, and from any article or plural on a card.
    prior: float = 0.0


class Scores(NamedTuple):
    """From Moonshine and Whisper, which can be asked how likely any phrase is."""

    # Each opinion's own words, and the score of the first's.
    transcripts: list[str]
    fit: float
    scored: list[Scored]
    seconds: float
    # dB between the speech and the room around it.
    clarity: float
    # Whisper gave every opinion.
    alone: bool
    # Scores the ways to fill a pattern's slots, beside the transcripts.
    fill: Callable[[Pattern, Intent], list[Scored]]


class Alternative(NamedTuple):
    text: str
    # How much less likely than the best. Vosk's own confidences compare only within one result.
    behind: float


class Transcripts(NamedTuple):
    """From Vosk, likeliest first: an unrestricted decode, and then one that the grammar guides."""

    free: list[Alternative]
    guided: list[Alternative]
    # The cards that the model has no word for, and the clues of several words that the house rules allow.
    unknown: Collection[str]
    several: Collection[str]


class Recogniser(Protocol):
    def evidence(self, audio: Samples, expected: Expected, hurry: Hurry) -> Iterator[Scores | Transcripts]:
        """Each adds an opinion to the last, and costs time: stop when you have enough. A glimpse may get none."""

    def same_speaker(self, first: Samples, second: Samples) -> float:
        """The chance that one person said both. Without the means to tell, 1."""

    def remark_score(self, text: str) -> float:
        """About 1 for a harmless remark and -1 for an objection. Without the means to tell, 0."""

    def unknown(self, cards: Sequence[str]) -> list[str]:
        """The cards that this engine cannot hear by name."""

    def allow(self, several_words: Sequence[str]) -> None:
        """Hear these as clues too, in place of any allowed before."""
