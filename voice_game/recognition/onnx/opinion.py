"""What one model makes of one utterance."""

import math
from collections.abc import Callable
from copy import copy

import numpy as np

from voice_game.language.commands import OPEN_ENDED, TOUCHES, Intent
from voice_game.language.phrases import Expected, Phrase
from voice_game.language.templates import Pattern
from voice_game.recognition.evidence import IMPOSSIBLE
from voice_game.recognition.onnx.networks import Listening
from voice_game.recognition.onnx.phrase_graphs import PhraseGraphs
from voice_game.recognition.onnx.search import Beam, Transcript, search
from voice_game.text import squash, words_of

# A phrase, or the words of talk.
Meaning = Phrase | str
# Beam widths. Clues come from a whole lexicon, and a lone word has no context to help it, so those get the widest.
NARROW, WIDTH, WIDE = 4, 8, 16
# Seconds of audio that may hold no more than one card's name.
ONE_NAME = 1.8
# How many of its phrases and transcripts another model is asked about, if they are within so many nats of its best.
SHORTLIST, TALK_SHORTLIST, HOPEFUL = 5, 2, 16.0
TOKENS_A_SECOND = 7


class Opinion:
    """One model's scores for one utterance, by phrase or by the words of talk."""

    def __init__(self, graphs: PhraseGraphs, listening: Listening, seconds: float) -> None:
        self.graphs, self.network, self.listening = graphs, graphs.network, listening
        self.scores: dict[Meaning, float] = {}
        self.texts: dict[Meaning, str] = {}
        self.transcript = Transcript(self.network, 4 + int(TOKENS_A_SECOND * seconds))
        self._lone = seconds < ONE_NAME

    @property
    def text(self) -> str:
        return _said_once(self.network.text(self.transcript.tokens))

    def form(self, expected: Expected, hurried: bool, meaning_of: Callable[[str], Meaning]) -> None:
        # Each usual move has a beam of its own, or the many commands would crowd it out in noise.
        widths = {
            TOUCHES: WIDTH,
            frozenset({Intent.POINT}): WIDE if self._lone and not hurried else NARROW,
            OPEN_ENDED: WIDTH if hurried else WIDE,
        }
        groups = [(intents & expected.fitting, width) for intents, width in widths.items()]
        groups.append((expected.asked & {Intent.SPELL}, WIDTH))
        groups.append((expected.intents.difference(*(intents for intents, _ in groups)), NARROW))
        # Each row of Whisper's takes twice as long as Moonshine's, and a glimpse has no time for that.
        share = 2 if hurried and self.network.whisper else 1
        graphs = ((self.graphs.phrases(group, expected.cards), width // share) for group, width in groups if group)
        beams = [Beam(self.network, start, width) for start, width in graphs]
        if Intent.CLUE in expected.fitting and not hurried:
            beams.append(Beam(self.network, self.graphs.small_talk(), NARROW))
        self._find(beams, meaning_of)

    def on_pattern(self, pattern: Pattern, cards: tuple[str, ...], meaning_of: Callable[[str], Meaning]) -> "Opinion":
        """The same model's opinion, if this were the only phrase."""
        other = copy(self)
        other.scores, other.texts = {}, {}
        other._find([Beam(self.network, self.graphs.pattern(pattern, cards), WIDTH)], meaning_of)
        return other

    def _find(self, beams: list[Beam], meaning_of: Callable[[str], Meaning]) -> None:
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
        listed: list[Meaning] = [*hopeful, *talk[:TALK_SHORTLIST]]
        return {meaning: self.texts[meaning] for meaning in listed}

    def consider(self, texts: dict[Meaning, str]) -> None:
        new = {meaning: text for meaning, text in texts.items() if meaning not in self.scores}
        beams = [Beam(self.network, self.graphs.pattern(words_of(text)), 2) for text in new.values()]
        search(self.listening, beams, self.transcript)
        self.texts |= new
        for meaning, beam in zip(new, beams, strict=True):
            self.scores[meaning] = float(np.logaddexp.reduce([IMPOSSIBLE, *beam.found.values()]))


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
