"""The recogniser for Moonshine and Whisper: ask how likely each phrase is, and not only for a transcript."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from voice_game.audio.samples import RATE, Samples
from voice_game.audio.vad import BLOCK
from voice_game.language.commands import Intent
from voice_game.language.grammar import Grammar, words_of
from voice_game.language.phrases import Expected, Heard, Phrase
from voice_game.language.words.sounds import Sounds
from voice_game.recognition.onnx import free_memory
from voice_game.recognition.onnx.lexicon import Lexicon
from voice_game.recognition.onnx.networks import Hurry, Network, Unwanted
from voice_game.recognition.onnx.opinion import Meaning, Opinion
from voice_game.recognition.onnx.phrase_graphs import PhraseGraphs
from voice_game.recognition.onnx.whisper_window import LEVEL
from voice_game.text import fold
from voice_game.understanding import weighing
from voice_game.understanding.weighing import Candidate

# In nats, for a card named with an article or in the plural.
EMBELLISHED = -1.0
# For a filler before a clue, which is as often the start of the clue's word.
PADDED = -2.5
# Seconds of audio that can hold little but one word, or one with its article.
ONE_WORD, WITH_ARTICLE = 1.5, 2.1
# The seconds of audio that hold a usual move, and the score of a transcript that is little more than a guess.
A_PHRASE, LOST = 2.8, -3.0
# One model may take a faint word for noise where the other gives it this score.
MADE_OUT = -2.0
WHISPER_ALONE = 0.6
# dB between the speech and the room around it: at the first it is clear, at the second nearly lost.
CLEAR, MURKY = 21.0, 15.0


class ScoringRecogniser:
    """The first network hears everything. The second, if there is one, is asked wherever it could matter."""

    def __init__(self, networks: Sequence[Network], grammar: Grammar, lexicon: Lexicon) -> None:
        self._networks, self._grammar, self._lexicon = networks, grammar, lexicon
        self._sounds = Sounds(lexicon.pack)
        self.allow(())
        free_memory.give_back()

    def allow(self, several_words: Sequence[str]) -> None:
        self._several = {name.lower() for name in several_words}
        self._graphs = [
            PhraseGraphs(network, self._grammar, self._lexicon, several_words) for network in self._networks
        ]

    def unknown(self, cards: Sequence[str]) -> list[str]:
        return []

    def understand(self, audio: Samples, expected: Expected) -> Heard:
        heard = self._heard(audio, expected, hurry=None)
        free_memory.give_back()
        return heard

    def glimpse(self, audio: Samples, expected: Expected, wanted: Callable[[], bool]) -> Heard:
        try:
            return self._heard(audio, expected, hurry=wanted)
        except Unwanted:
            return Heard()

    def _heard(self, audio: Samples, expected: Expected, hurry: Hurry) -> Heard:
        audio = (audio - audio.mean()) * np.float32(LEVEL / (audio.std() + 1e-9))
        transcript, candidates = self._evidence(audio, expected, hurry)
        heard = weighing.decide(transcript, candidates, expected, self._handicap(audio))
        best = max(candidates, key=lambda candidate: candidate.score, default=None)
        texts = [transcript, *([best.text] if best else [])]
        made_out = heard.sure or (heard.readings and best and not best.costly and max(best.scores) > MADE_OUT)
        if not made_out and any(map(self._grammar.invented, texts)):
            return Heard(noise=True, garbled=True)
        return replace(heard, garbled=not heard.readings and (best is None or best.score < weighing.GARBLED))

    def _handicap(self, audio: Samples) -> float:
        """From 0 to 1: how far noise, or having only Whisper to ask, lowers the scores of a card named alone."""
        if self._networks[0].whisper and len(audio) < WITH_ARTICLE * RATE:
            return max(WHISPER_ALONE, _murk(audio))
        return _murk(audio) if len(audio) < ONE_WORD * RATE else 0.0

    def _evidence(self, audio: Samples, expected: Expected, hurry: Hurry) -> tuple[str, list[Candidate]]:
        hurried, meaning_of = hurry is not None, cache(partial(self._meaning, expected=expected))
        context = self._grammar.context(expected)
        asked = [(graphs, context) for graphs in self._graphs]
        if context and len(asked) == 1 and asked[0][0].network.whisper:
            # Told the cards, Whisper hears them better, and also in a cough. Untold, it is its own second opinion.
            asked.append((self._graphs[0], ""))
        encoded = cache(lambda network: network.encode(audio))
        opinions: list[Opinion] = []
        for graphs, told in asked:
            listening = graphs.network.listen(encoded(graphs.network), told, hurry)
            opinions.append(Opinion(graphs, listening, len(audio) / RATE))
            opinions[-1].form(expected, hurried, meaning_of)
            candidates, transcript = self._candidates(opinions, expected, hurried), opinions[0].text
            if hurried or not weighing.needs_second_opinion(
                candidates, expected, self._hard(opinions[0], audio, expected)
            ):
                break
        return transcript, candidates

    def _hard(self, first: Opinion, audio: Samples, expected: Expected) -> bool:
        """Whether the first opinion may have lost a move altogether: a lone word, or a phrase heard poorly."""
        if len(audio) > A_PHRASE * RATE:
            return False
        invented, lone = self._grammar.invented(first.text), len(audio) < ONE_WORD * RATE or " " not in first.text
        if invented and first.network.whisper:
            return False
        return (lone and Intent.POINT in expected.fitting) or (first.transcript.score < LOST and not invented)

    def _meaning(self, text: str, expected: Expected) -> Meaning:
        if phrase := self._grammar.parse(text, expected):
            return phrase
        # "Touch night" is the card KNIGHT.
        start, _, last = text.rpartition(" ")
        twins = (
            self._grammar.parse(f"{start} {card}", expected) for card in expected.cards if self._sounds.same(last, card)
        )
        return next((phrase for phrase in twins if phrase and phrase.cards), text)

    def _candidates(self, opinions: Sequence[Opinion], expected: Expected, hurried: bool) -> list[Candidate]:
        texts: dict[Meaning, str] = {}
        for opinion in opinions[::-1]:
            texts |= opinion.shortlist(lambda phrase: self._prior(phrase) + weighing.prior(phrase.intent, expected))
        move = next((m for m in texts if isinstance(m, Phrase) and m.intent in (Intent.TOUCH, Intent.POINT)), None)
        if move and not hurried:
            # A transcript may have dropped the one word that matters, so ask outright.
            texts |= {text: text for text in self._grammar.challenges(move.intent, expected.cards[move.cards[0]])}
        if Phrase(Intent.YES) in texts and not hurried:
            texts.setdefault(Phrase(Intent.NO), self._grammar.example(Intent.NO))
        for opinion in opinions:
            opinion.consider(texts)
        candidates, alone = [], self._networks[0].whisper
        for meaning, text in texts.items():
            scores = tuple(opinion.scores[meaning] for opinion in opinions)
            candidate = partial(Candidate, text=text, scores=scores, alone=alone)
            if isinstance(meaning, Phrase):
                names = [expected.cards[card] for card in meaning.cards if expected.cards]
                padded = (
                    meaning.words and self._grammar.filler(words_of(text)[0]) and words_of(text)[0] not in meaning.words
                )
                plain = all(f" {fold(name)} " in f" {fold(text)} " for name in names)
                prior = self._prior(meaning) + EMBELLISHED * (not plain) + PADDED * bool(padded)
                candidates.append(candidate(meaning, prior=prior))
            else:
                candidates.append(candidate(None, hedged=self._grammar.doubts(text), stock=self._grammar.stock(text)))
        return candidates

    def _prior(self, phrase: Phrase) -> float:
        words = () if phrase.spelled else phrase.words
        if phrase.intent in (Intent.CARDS, Intent.MEND):
            return sum(map(self._lexicon.card_prior, words))
        return sum(self._lexicon.prior(word, word in self._several) for word in words)


def _murk(audio: Samples) -> float:
    """From 0 for clear speech to 1 for speech that is nearly lost in noise."""
    power = (audio[: len(audio) // BLOCK * BLOCK].reshape(-1, BLOCK) ** 2).mean(axis=1) + 1e-10
    return float(np.interp(10 * np.log10(power.max() / np.quantile(power, 0.2)), [MURKY, CLEAR], [1, 0]))
