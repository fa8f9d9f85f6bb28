"""Decide, from the models' scores, whether an utterance was a phrase or talk. All figures are in nats."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from voice_game.language.phrases import Heard, Moment, Phrase

IMPOSSIBLE = -60.0


@dataclass(frozen=True)
class Candidate:
    # None for talk.
    phrase: Phrase | None
    text: str
    # The log-probability by each model that was asked.
    scores: tuple[float, ...]
    prior: float

    @property
    def score(self) -> float:
        return fmean(self.scores)


def needs_second_opinion(candidates: Sequence[Candidate], moment: Moment) -> bool:
    return True


def decide(transcript: str, candidates: Sequence[Candidate], moment: Moment) -> Heard:
    return Heard(transcript)
