"""The recogniser for Moonshine and Whisper: ask how likely each phrase is, and not only for a transcript."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np

from voice_game.audio.samples import RATE, Samples
from voice_game.audio.vad import BLOCK
from voice_game.language.commands import Intent
from voice_game.language.grammar import Grammar
from voice_game.language.phrases import Expected, Phrase
from voice_game.language.templates import Pattern
from voice_game.language.words.sounds import Sounds
from voice_game.recognition.evidence import Hurry, Scored, Scores, prior
from voice_game.recognition.onnx import free_memory
from voice_game.recognition.onnx.lexicon import Lexicon
from voice_game.recognition.onnx.networks import Network, Unwanted
from voice_game.recognition.onnx.opinion import Meaning, Opinion
from voice_game.recognition.onnx.phrase_graphs import PhraseGraphs
from voice_game.recognition.onnx.whisper_window import LEVEL
from voice_game.recognition.remarks import Remarks
from voice_game.recognition.speakers import Speakers, same_speaker
from voice_game.text import fold, words_of

# In nats, for a card named with an article or in the plural.
INFLECTED_CARD = -1.0
# For a filler before a clue, which is as often the start of the clue's word.
PADDED = -2.5


class ScoringRecogniser:
    """The first network hears everything. The second, if there is one, gives the next opinion."""

    def __init__(
        self, networks: Sequence[Network], grammar: Grammar, lexicon: Lexicon, remarks: Remarks | None
    ) -> None:
        self._networks, self._grammar, self._lexicon = networks, grammar, lexicon
        self._sounds = Sounds(lexicon.pack)
        self._speakers, self._remarks = Speakers(), remarks
        self.allow(())
        free_memory.give_back()

    def allow(self, several_words: Sequence[str]) -> None:
        self._several = {name.lower() for name in several_words}
        self._graphs = [
            PhraseGraphs(network, self._grammar, self._lexicon, several_words) for network in self._networks
        ]

    def unknown(self, cards: Sequence[str]) -> list[str]:
        return []

    def same_speaker(self, first: Samples, second: Samples) -> float:
        return same_speaker(self._speakers.voiceprint(first), self._speakers.voiceprint(second))

    def remark_score(self, text: str) -> float:
        return self._remarks.score(text) if self._remarks else 0.0

    def evidence(self, audio: Samples, expected: Expected, hurry: Hurry) -> Iterator[Scores]:
        try:
            yield from self._opinions(
                (audio - audio.mean()) * np.float32(LEVEL / (audio.std() + 1e-9)), expected, hurry
            )
        except Unwanted:
            return
        finally:
            if not hurry:
                free_memory.give_back()

    def _opinions(self, audio: Samples, expected: Expected, hurry: Hurry) -> Iterator[Scores]:
        hurried, meaning_of = hurry is not None, cache(partial(self._meaning, expected=expected))
        context, alone, seconds = self._grammar.context(expected), self._networks[0].whisper, len(audio) / RATE
        asked = [(graphs, context) for graphs in self._graphs]
        if context and alone:
            # Told the cards, Whisper hears them better, and also in a cough. Untold, it is its own second opinion.
            asked.append((self._graphs[0], ""))
        encoded = cache(lambda network: network.encode(audio))
        opinions: list[Opinion] = []
        for graphs, told in asked:
            opinions.append(Opinion(graphs, graphs.network.listen(encoded(graphs.network), told, hurry), seconds))
            opinions[-1].form(expected, hurried, meaning_of)
            texts, scored = [opinion.text for opinion in opinions], self._scored(opinions, expected, hurried)
            fill = partial(self._filled, tuple(opinions), expected)
            yield Scores(texts, opinions[0].transcript.score, scored, seconds, _clarity(audio), alone, fill)

    def _filled(
        self, opinions: Sequence[Opinion], expected: Expected, pattern: Pattern, intent: Intent
    ) -> list[Scored]:
        def meaning_of(text: str) -> Meaning:
            return self._grammar.fill(pattern, intent, text, expected.cards) or text

        return self._scored(
            [each.on_pattern(pattern, expected.cards, meaning_of) for each in opinions], expected, False
        )

    def _meaning(self, text: str, expected: Expected) -> Meaning:
        if phrase := self._grammar.parse(text, expected):
            return phrase
        # "Touch night" is the card KNIGHT.
        start, _, last = text.rpartition(" ")
        twins = (
            self._grammar.parse(f"{start} {card}", expected) for card in expected.cards if self._sounds.same(last, card)
        )
        return next((phrase for phrase in twins if phrase and phrase.cards), text)

    def _scored(self, opinions: Sequence[Opinion], expected: Expected, hurried: bool) -> list[Scored]:
        texts: dict[Meaning, str] = {}
        for opinion in opinions[::-1]:
            texts |= opinion.shortlist(lambda phrase: self._prior(phrase) + prior(phrase.intent, expected))
        move = next((m for m in texts if isinstance(m, Phrase) and m.intent in (Intent.TOUCH, Intent.POINT)), None)
        if move and not hurried:
            # A transcript may have dropped the one word that matters, so ask outright.
            texts |= {text: text for text in self._grammar.challenges(move.intent, expected.cards[move.cards[0]])}
        if Phrase(Intent.YES) in texts and not hurried:
            texts.setdefault(Phrase(Intent.NO), self._grammar.example(Intent.NO))
        for opinion in opinions:
            opinion.consider(texts)
        scored = []
        for meaning, text in texts.items():
            phrase = meaning if isinstance(meaning, Phrase) else None
            likelihood = self._prior(phrase) + self._wording(phrase, text, expected) if phrase else 0.0
            scored.append(Scored(phrase, text, tuple(opinion.scores[meaning] for opinion in opinions), likelihood))
        return scored

    def _wording(self, phrase: Phrase, text: str, expected: Expected) -> float:
        first = words_of(text)[0]
        padded = phrase.words and self._grammar.filler(first) and first not in phrase.words
        plain = all(f" {fold(expected.cards[card])} " in f" {fold(text)} " for card in phrase.cards if expected.cards)
        return INFLECTED_CARD * (not plain) + PADDED * bool(padded)

    def _prior(self, phrase: Phrase) -> float:
        words = () if phrase.spelled else phrase.words
        if phrase.intent in (Intent.CARDS, Intent.MEND):
            return sum(map(self._lexicon.card_prior, words))
        return sum(self._lexicon.prior(word, word in self._several) for word in words)


def _clarity(audio: Samples) -> float:
    power = (audio[: len(audio) // BLOCK * BLOCK].reshape(-1, BLOCK) ** 2).mean(axis=1) + 1e-10
    return float(10 * np.log10(power.max() / np.quantile(power, 0.2)))
