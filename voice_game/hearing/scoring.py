"""The recogniser for Moonshine and Whisper: ask how likely each phrase is, and not only for a transcript."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from voice_game.audio import RATE, Samples
from voice_game.hearing import weighing
from voice_game.hearing.lexicon import Lexicon
from voice_game.hearing.networks import Network
from voice_game.hearing.routes import Routes
from voice_game.hearing.search import Beam, Transcript, search
from voice_game.hearing.weighing import Candidate
from voice_game.language.grammar import Grammar, words_of
from voice_game.language.phrases import OPEN_ENDED, Heard, Moment, Phrase
from voice_game.text import squash

WIDTH = 8
# Clues come from a whole lexicon, and many of its words begin alike.
WIDE = 16
# How many of one model's phrases the other is asked about.
SHORTLIST = 5
TOKENS_A_SECOND = 7
LEVEL = 0.06


@dataclass
class _Opinion:
    """One model's scores for one utterance, by phrase or by the text of talk."""

    routes: Routes
    audio: Samples
    thorough: bool
    scores: dict[Phrase | str, float] = field(default_factory=dict)
    texts: dict[Phrase | str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.network = self.routes.network
        self.listening = self.network.listen(self.audio, self.thorough)
        self.transcript = Transcript(self.network, 4 + TOKENS_A_SECOND * len(self.audio) // RATE)

    def form(self, grammar: Grammar, moment: Moment, hurried: bool) -> None:
        start = self.routes.phrases(moment.intents, moment.cards)
        beam = Beam(self.network, start, WIDE if moment.fitting & OPEN_ENDED and not hurried else WIDTH)
        search(self.listening, [beam], self.transcript)
        found = beam.found | {self.transcript.tokens: self.transcript.score}
        for tokens, score in sorted(found.items(), key=lambda item: -item[1]):
            text = _said_once(self.network.text(tokens))
            meaning = grammar.parse(text, moment) or " ".join(words_of(text))
            self.texts.setdefault(meaning, text)
            self.scores[meaning] = float(np.logaddexp(self.scores.get(meaning, -math.inf), score))

    def shortlist(self) -> dict[Phrase | str, str]:
        ranked = sorted(self.scores, key=self.scores.__getitem__, reverse=True)
        phrases = [meaning for meaning in ranked if isinstance(meaning, Phrase)][:SHORTLIST]
        talk = [meaning for meaning in ranked if isinstance(meaning, str) and meaning][:1]
        return {meaning: self.texts[meaning] for meaning in phrases + talk}

    def consider(self, texts: dict[Phrase | str, str]) -> None:
        new = {meaning: text for meaning, text in texts.items() if meaning not in self.scores}
        beams = [Beam(self.network, self.routes.sentence(words_of(text)), 2, patient=True) for text in new.values()]
        search(self.listening, beams, self.transcript)
        for meaning, beam in zip(new, beams, strict=True):
            self.scores[meaning] = float(np.logaddexp.reduce([weighing.IMPOSSIBLE, *beam.found.values()]))


class ScoringRecogniser:
    """The first network hears everything. The second, if there is one, is asked wherever it could matter."""

    def __init__(self, networks: Sequence[Network], grammar: Grammar, lexicon: Lexicon) -> None:
        self._networks, self._grammar, self._lexicon = networks, grammar, lexicon
        self.allow(())

    def allow(self, several_words: Sequence[str]) -> None:
        self._several = {name.lower() for name in several_words}
        self._routes = [
            Routes(network, self._grammar, self._lexicon.vocabularies(network, several_words))
            for network in self._networks
        ]

    def unknown(self, cards: Sequence[str]) -> list[str]:
        return []

    def understand(self, audio: Samples, moment: Moment, hurried: bool) -> Heard:
        audio = (audio - audio.mean()) * np.float32(LEVEL / (audio.std() + 1e-9))
        first, *others = self._routes
        opinions = [_Opinion(first, audio, thorough=not hurried)]
        opinions[0].form(self._grammar, moment, hurried)
        candidates = self._candidates(opinions)
        if others and not hurried and weighing.needs_second_opinion(candidates, moment):
            opinions.append(_Opinion(others[0], audio, thorough=False))
            opinions[1].form(self._grammar, moment, hurried)
            candidates = self._candidates(opinions)
        transcript = opinions[0].network.text(opinions[0].transcript.tokens)
        return weighing.decide(transcript, candidates, moment)

    def _candidates(self, opinions: Sequence[_Opinion]) -> list[Candidate]:
        texts = {meaning: text for opinion in opinions[::-1] for meaning, text in opinion.shortlist().items()}
        for opinion in opinions:
            opinion.consider(texts)
        return [
            Candidate(
                phrase=meaning if isinstance(meaning, Phrase) else None,
                text=text,
                scores=tuple(opinion.scores[meaning] for opinion in opinions),
                prior=self._prior(meaning) if isinstance(meaning, Phrase) else 0.0,
            )
            for meaning, text in texts.items()
        ]

    def _prior(self, phrase: Phrase) -> float:
        words = () if phrase.spelled else phrase.words
        return sum(self._lexicon.prior(word, word in self._several) for word in words)


def _said_once(text: str) -> str:
    """Both models tend to start over at the end of a short utterance."""
    words = text.split()
    plain = [squash(word) for word in words]
    for size in range(1, len(words) // 2 + 1):
        # The last word of a long loop may be cut off.
        checked = plain[:-1] if len(words) > 2 * size else plain
        if all(word == plain[n % size] for n, word in enumerate(checked)):
            return " ".join(words[:size])
    return text
