"""Decide, from Vosk's two decodes, whether an utterance was a phrase or talk.

A guided decode turns any speech into the grammar's words, at full confidence. So it never makes a move alone:
the referee acts where the two agree, asks where they are near, and takes the rest for talk.
"""

import unicodedata
from collections.abc import Iterator

from rapidfuzz import fuzz, process

from voice_game.language.commands import CLUES, Cost, Intent
from voice_game.language.language import Language
from voice_game.language.phrases import Expected, Heard, Phrase
from voice_game.recognition.evidence import UNKNOWN_WORD, Alternative, Transcripts
from voice_game.text import squash, words_of

# How alike, out of 100, the two decodes must be spelled for a question. Lower asks about more talk.
LIKENESS = 70
# The same for a clue's number. Lower would take "fine" for "nine".
NUMBER_LIKENESS = 80
# Two cards within this many nats are too close to call.
TOO_CLOSE = 1.0


def compare(evidence: Transcripts, language: Language, expected: Expected) -> tuple[Heard, bool]:
    """What was meant, and whether the guided decode would be wasted."""
    free, text, comparison = evidence.free, evidence.free[0].text, _Comparison(evidence, language, expected)
    if not text or any(word in UNKNOWN_WORD for word in text.split()):
        return Heard(text and "…"), True
    said = language.grammar.parse(text, expected)
    if said and said.words:
        return comparison.open_ended(said, free), True
    return comparison.listed(said, free, evidence.guided) or comparison.near_clue(free) or Heard(text), False


class _Comparison:
    def __init__(self, evidence: Transcripts, language: Language, expected: Expected) -> None:
        self._unknown, self._several = evidence.unknown, evidence.several
        self._grammar, self._sounds, self._expected = language.grammar, language.sounds, expected

    def _harmless(self, phrase: Phrase) -> bool:
        """In doubt it becomes a question or changes nothing. The rest need an exact transcript."""
        return phrase.intent in self._expected.fitting and phrase.intent.command.cost in (
            Cost.NOTHING,
            Cost.CARD_OR_TURN,
        )

    def listed(self, said: Phrase | None, free: list[Alternative], guided: list[Alternative]) -> Heard | None:
        """A phrase whose every word is in the grammar."""
        text, leaning = free[0].text, guided[0].text if guided else ""
        meant = self._grammar.parse(leaning, self._expected)
        if not said and self._sounds.same(text, leaning):
            said = meant
        askable = meant and self._harmless(meant) and self._near(leaning, free)
        phrase = said or (meant if askable else None)
        if phrase is None or phrase.words:
            return None
        rivals = [*self._rivals(phrase, [*guided, *free]), *self._namesakes(phrase, text + leaning)]
        sure = said == meant and not rivals and not any(self._hedged(other.text, f"{text} {leaning}") for other in free)
        if phrase.intent is Intent.YES and Phrase(Intent.NO) in self._readings([*guided, *free]):
            sure = False
        # However faint, a refusal is safer heard than taken for a noise.
        distinct = phrase.intent is Intent.NO
        return Heard(leaning if phrase == meant else text, (phrase, *rivals[:1]), sure, bool(rivals), distinct)

    def _near(self, phrase: str, free: list[Alternative]) -> bool:
        """Whether the transcript is this phrase misheard, and not a sentence that holds it."""
        if self._hedged(free[0].text, phrase) or _holds(free[0].text, phrase):
            return False
        likeness = [fuzz.ratio(phrase, other.text, processor=_letters) for other in free]
        return max(likeness) >= LIKENESS and len(_letters(free[0].text)) <= 1.3 * len(_letters(phrase)) + 1

    def _hedged(self, text: str, phrase: str) -> bool:
        """Whether `text` has a "don't" or a "maybe" that is no part of the phrase."""
        words, own = words_of(text), words_of(phrase)
        return any(word not in own and self._grammar.hedged(" ".join(words[: n + 1])) for n, word in enumerate(words))

    def _rivals(self, phrase: Phrase, alternatives: list[Alternative]) -> Iterator[Phrase]:
        for other in self._readings([one for one in alternatives if one.behind < TOO_CLOSE]):
            if other.intent is phrase.intent and other.cards != phrase.cards:
                yield other

    def _namesakes(self, phrase: Phrase, text: str) -> Iterator[Phrase]:
        """A card that the model lacks comes out as the nearest word that it has, which may be another card."""
        word = self._expected.cards[phrase.cards[0]] if self._expected.cards and len(phrase.cards) == 1 else ""
        # A position is not in doubt.
        if not word or not any(squash(name) in squash(text) for name in self._grammar.spellings(word)):
            return
        unknown = self._unknown
        for card, other in enumerate(self._expected.cards):
            if other != word and (self._sounds.alike if other in unknown else self._sounds.same)(word, other):
                yield Phrase(phrase.intent, (card,))

    def open_ended(self, said: Phrase, free: list[Alternative]) -> Heard:
        """A clue, or a real card read aloud: only the unrestricted decode can know the word."""
        text = free[0].text
        loose = said.intent is not Intent.CARDS and " " in said.word and squash(said.word) not in self._several
        if loose and said.intent in (Intent.CLUE, Intent.CLUE_WORD) and len(said.word.split()) > 2:
            return Heard(text)
        others = [other for other in self._readings(free) if other.words and " " not in other.word]
        small_talk = said.intent is Intent.CLUE and any(self._grammar.stock(other.text) for other in free)
        return Heard(text, tuple(dict.fromkeys([said, *others])), sure=not loose and not small_talk)

    def near_clue(self, free: list[Alternative]) -> Heard | None:
        """A word and then something like a number, as in "ocean tree"."""
        words = words_of(free[0].text)
        if len(words) != 2:
            return None
        numbers = [names[0] for names in self._grammar.numbers.values()]
        near = process.extractOne(
            words[1], numbers, scorer=fuzz.ratio, processor=_letters, score_cutoff=NUMBER_LIKENESS
        )
        mended = [Alternative(f"{words[0]} {near[0]}", 0.0)] if near else []
        readings = self._readings([*free, *mended])
        clues = tuple(
            clue for clue in readings if clue.intent in CLUES & self._expected.fitting and " " not in clue.word
        )
        return Heard(free[0].text, clues) if clues else None

    def _readings(self, alternatives: list[Alternative]) -> list[Phrase]:
        texts = (one.text for one in alternatives if not any(word in UNKNOWN_WORD for word in one.text.split()))
        return list(dict.fromkeys(filter(None, (self._grammar.parse(text, self._expected) for text in texts))))


def _letters(text: str) -> str:
    """Taken apart, so that two syllables of a script such as Hangul can be nearly alike."""
    return unicodedata.normalize("NFD", squash(text))


def _holds(text: str, phrase: str) -> bool:
    """Whether `text` has the phrase's words, and more."""
    return set(words_of(phrase)) < set(words_of(text))
