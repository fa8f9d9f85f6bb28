"""The recogniser for Moonshine and Whisper: ask how likely each phrase is, and not only for a transcript."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from voice_game.audio import RATE, Samples
from voice_game.hearing import weighing
from voice_game.hearing.lexicon import Lexicon
from voice_game.hearing.networks import Network
from voice_game.hearing.routes import Routes
from voice_game.hearing.search import Beam, Transcript, search
from voice_game.hearing.vad import BLOCK
from voice_game.hearing.weighing import Candidate
from voice_game.language.grammar import Grammar, words_of
from voice_game.language.phrases import OPEN_ENDED, TOUCHES, Heard, Intent, Moment, Phrase
from voice_game.text import fold, squash
from voice_game.words.sounds import Sounds

NARROW, WIDTH = 4, 8
# Clues come from a whole lexicon, and many of its words begin alike.
WIDE = 16
# Seconds. Anything this short may be one card's name, which has no context to help it and needs the widest search.
LONE_WORD = 1.8
# And anything this short can be little else.
ONE_WORD = 1.5
# dB between the speech and the room around it: at the first it is clear, at the second nearly lost.
CLEAR, MURKY = 21.0, 15.0
# How many of one model's phrases the other is asked about.
SHORTLIST = 5
TALK_SHORTLIST = 2
HOPEFUL = 16.0
# For a card named with an article or in the plural.
EMBELLISHED = -1.0
TOKENS_A_SECOND = 7
LEVEL = 0.06
# A phrase, or the words of talk.
Meaning = Phrase | str


@dataclass
class _Opinion:
    """One model's scores for one utterance, by phrase or by the text of talk."""

    routes: Routes
    audio: Samples
    thorough: bool
    scores: dict[Meaning, float] = field(default_factory=dict)
    texts: dict[Meaning, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.network = self.routes.network
        self.listening = self.network.listen(self.audio, self.thorough)
        self.transcript = Transcript(self.network, 4 + TOKENS_A_SECOND * len(self.audio) // RATE)

    def form(self, moment: Moment, hurried: bool, meaning_of: Callable[[str], Meaning]) -> None:
        # Each usual move has a beam of its own, or the many commands would crowd it out in noise.
        lone = len(self.audio) < LONE_WORD * RATE
        usual = [group & moment.fitting for group in (TOUCHES, {Intent.POINT}, OPEN_ENDED)]
        widths = dict(
            zip(
                map(frozenset, usual),
                (WIDTH, NARROW, WIDTH) if hurried else (WIDTH, WIDE if lone else NARROW, WIDE),
                strict=True,
            )
        )
        widths[moment.intents.difference(*usual)] = NARROW
        beams = [Beam(self.network, self.routes.phrases(k, moment.cards), width) for k, width in widths.items() if k]
        search(self.listening, beams, self.transcript)
        found = {tokens: score for beam in beams for tokens, score in beam.found.items()}
        found[self.transcript.tokens] = self.transcript.score
        for tokens, score in sorted(found.items(), key=lambda item: -item[1]):
            text = _said_once(self.network.text(tokens))
            meaning = meaning_of(" ".join(words_of(text)))
            self.texts.setdefault(meaning, text)
            self.scores[meaning] = float(np.logaddexp(self.scores.get(meaning, -math.inf), score))

    def shortlist(self, prior: Callable[[Phrase], float]) -> dict[Meaning, str]:
        phrases = sorted((m for m in self.scores if isinstance(m, Phrase)), key=lambda m: -self.scores[m] - prior(m))
        talk = sorted((m for m in self.scores if isinstance(m, str) and m), key=lambda m: -self.scores[m])
        best = max(self.scores.values())
        hopeful = [m for m in phrases[:SHORTLIST] if self.scores[m] > best - HOPEFUL]
        return {meaning: self.texts[meaning] for meaning in [*hopeful, *talk[:TALK_SHORTLIST]]}

    def consider(self, texts: dict[Meaning, str]) -> None:
        new = {meaning: text for meaning, text in texts.items() if meaning not in self.scores}
        beams = [Beam(self.network, self.routes.sentence(words_of(text)), 2, patient=True) for text in new.values()]
        search(self.listening, beams, self.transcript)
        self.texts |= new
        for meaning, beam in zip(new, beams, strict=True):
            self.scores[meaning] = float(np.logaddexp.reduce([weighing.IMPOSSIBLE, *beam.found.values()]))


class ScoringRecogniser:
    """The first network hears everything. The second, if there is one, is asked wherever it could matter."""

    def __init__(self, networks: Sequence[Network], grammar: Grammar, lexicon: Lexicon) -> None:
        self._networks, self._grammar, self._lexicon = networks, grammar, lexicon
        self._sounds = Sounds(lexicon.pack)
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
        transcript, candidates = self._evidence(audio, moment, hurried)
        heard = weighing.decide(transcript, candidates, moment, _murk(audio) if len(audio) < ONE_WORD * RATE else 0.0)
        best = max(candidates, key=lambda candidate: candidate.score, default=None)
        texts = [transcript, *([best.text] if best else [])]
        if not heard.sure and any(map(self._grammar.invented, texts)):
            return Heard(noise=True)
        return heard

    def _evidence(self, audio: Samples, moment: Moment, hurried: bool) -> tuple[str, list[Candidate]]:
        meaning_of = cache(partial(self._meaning, moment=moment))
        opinions: list[_Opinion] = []
        for routes in self._routes:
            opinions.append(_Opinion(routes, audio, thorough=not hurried))
            opinions[-1].form(moment, hurried, meaning_of)
            candidates = self._candidates(opinions, moment, hurried)
            transcript = _said_once(opinions[0].network.text(opinions[0].transcript.tokens))
            lone = len(audio) < ONE_WORD * RATE and Intent.POINT in moment.fitting
            if hurried or not weighing.needs_second_opinion(
                candidates, moment, lone and not self._grammar.invented(transcript)
            ):
                break
        return transcript, candidates

    def _meaning(self, text: str, moment: Moment) -> Meaning:
        if phrase := self._grammar.parse(text, moment):
            return phrase
        # "Touch night" is the card KNIGHT.
        start, _, last = text.rpartition(" ")
        twins = (
            self._grammar.parse(f"{start} {card}", moment) for card in moment.cards if self._sounds.same(last, card)
        )
        return next((phrase for phrase in twins if phrase and phrase.cards), text)

    def _candidates(self, opinions: Sequence[_Opinion], moment: Moment, hurried: bool) -> list[Candidate]:
        texts: dict[Meaning, str] = {}
        for opinion in opinions[::-1]:
            texts |= opinion.shortlist(lambda phrase: self._prior(phrase) + weighing.prior(phrase.intent, moment))
        touch = next((m for m in texts if isinstance(m, Phrase) and m.intent is Intent.TOUCH), None)
        if touch and not hurried:
            # A transcript may have dropped the one word that matters, so ask outright.
            texts |= {text: text for text in self._grammar.challenges(moment.cards[touch.cards[0]])}
        for opinion in opinions:
            opinion.consider(texts)
        candidates = []
        for meaning, text in texts.items():
            scores = tuple(opinion.scores[meaning] for opinion in opinions)
            if isinstance(meaning, Phrase):
                names = [moment.cards[card] for card in meaning.cards if moment.cards]
                plain = all(f" {fold(name)} " in f" {fold(text)} " for name in names)
                candidates.append(Candidate(meaning, text, scores, self._prior(meaning) + EMBELLISHED * (not plain)))
            else:
                candidates.append(
                    Candidate(None, text, scores, hedged=self._grammar.doubts(text), stock=self._grammar.stock(text))
                )
        return candidates

    def _prior(self, phrase: Phrase) -> float:
        words = () if phrase.spelled else phrase.words
        return sum(self._lexicon.prior(word, word in self._several) for word in words)


def _murk(audio: Samples) -> float:
    """From 0 for clear speech to 1 for speech that is nearly lost in noise."""
    power = (audio[: len(audio) // BLOCK * BLOCK].reshape(-1, BLOCK) ** 2).mean(axis=1) + 1e-10
    return float(np.interp(10 * np.log10(power.max() / np.quantile(power, 0.2)), [MURKY, CLEAR], [1, 0]))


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
