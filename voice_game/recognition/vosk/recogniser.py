"""The recogniser for Vosk: an unrestricted decode says what was said, and one guided by the grammar checks it.

A guided decode turns any speech into the grammar's words, at full confidence. So it never makes a move alone:
the referee acts where the two agree, asks where they are near, and takes the rest for talk.
"""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from rapidfuzz import fuzz, process

from voice_game.audio.samples import Samples
from voice_game.errors import UserError
from voice_game.language.commands import CLUES, TOUCHES, Intent
from voice_game.language.grammar import Grammar, words_of
from voice_game.language.pack import Pack
from voice_game.language.phrases import Expected, Heard, Phrase
from voice_game.language.words.sounds import Sounds
from voice_game.recognition.vosk.library import UNKNOWN, Alternative, Decoder, Model
from voice_game.text import squash

# How alike, out of 100, the two decodes must be spelled for a question. Lower asks about more talk.
LIKENESS = 70
# The same for a clue's number. Lower would take "fine" for "nine".
NUMBER_LIKENESS = 80
# Two cards within this many nats are too close to call.
CLOSE = 1.0
# In doubt, these become a question or change nothing. The rest would be carried out, so they need an exact transcript.
_HARMLESS_IN_DOUBT = frozenset(
    {*TOUCHES, Intent.POINT, Intent.POINT_INSTEAD, Intent.ROW, Intent.YES, Intent.PASS, Intent.FOUL, Intent.COVER}
    | {Intent.COVER_ANY, Intent.NEW_GAME, Intent.SHOW_KEY, Intent.TOUCH_WHAT, Intent.REPEAT, Intent.SCORE, Intent.HELP}
    | {Intent.WHOSE_TURN, Intent.WHAT_CLUE, Intent.OUR_CLUES, Intent.WORDS_LEFT, Intent.HOW_SPELLED, Intent.WAKE}
)


class VoskRecogniser:
    def __init__(self, folder: Path, pack: Pack, grammar: Grammar) -> None:
        self._model, self._grammar, self._sounds = Model(folder), grammar, Sounds(pack)
        for intent in (Intent.YES, Intent.NO):
            if not any(self._model.written(" ".join(pattern)) for pattern in grammar.patterns[intent]):
                raise UserError(
                    f'The Vosk model in {folder} does not know "{grammar.example(intent)}", so it is not for '
                    f"{pack.name}. Name another with --models, or choose its language with --language."
                )
        self._free = self._model.free()
        self._guide = lru_cache(8)(self._guided)
        self.allow(())

    def allow(self, several_words: Sequence[str]) -> None:
        self._several = {squash(name) for name in several_words}

    def unknown(self, cards: Sequence[str]) -> list[str]:
        return [card for card in cards if not self._model.written(self._grammar.spellings(card)[0])]

    def glimpse(self, audio: Samples, expected: Expected, wanted: Callable[[], bool]) -> Heard:
        # The guided decode alone would tick at talk, and both would only hold up the real answer.
        return Heard()

    def understand(self, audio: Samples, expected: Expected) -> Heard:
        free = self._free.decode(audio)
        text = free[0].text
        if not text or any(word in UNKNOWN for word in text.split()):
            return Heard(text and "…")
        said = self._grammar.parse(text, expected)
        if said and said.words:
            return self._open_ended(said, free, expected)
        guide = self._guide(expected.intents, expected.cards)
        guided = guide.decode(audio) if guide else []
        return self._listed(said, free, guided, expected) or self._near_clue(free, expected) or Heard(text)

    def _listed(
        self, said: Phrase | None, free: list[Alternative], guided: list[Alternative], expected: Expected
    ) -> Heard | None:
        """A phrase whose every word is in the grammar."""
        text, leaning = free[0].text, guided[0].text if guided else ""
        meant = self._grammar.parse(leaning, expected)
        if not said and self._sounds.same(text, leaning):
            said = meant
        askable = meant and meant.intent in _HARMLESS_IN_DOUBT & expected.fitting and self._near(leaning, free)
        phrase = said or (meant if askable else None)
        if phrase is None or phrase.words:
            return None
        rivals = [*self._rivals(phrase, [*guided, *free], expected), *self._namesakes(phrase, text + leaning, expected)]
        sure = said == meant and not rivals and not any(self._hedged(other.text, f"{text} {leaning}") for other in free)
        if phrase.intent is Intent.YES and Phrase(Intent.NO) in self._readings([*guided, *free], expected):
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

    def _rivals(self, phrase: Phrase, alternatives: list[Alternative], expected: Expected) -> Iterator[Phrase]:
        for other in self._readings([one for one in alternatives if one.behind < CLOSE], expected):
            if other.intent is phrase.intent and other.cards != phrase.cards:
                yield other

    def _namesakes(self, phrase: Phrase, text: str, expected: Expected) -> Iterator[Phrase]:
        """A card that the model lacks comes out as the nearest word that it has, which may be another card."""
        word = expected.cards[phrase.cards[0]] if expected.cards and len(phrase.cards) == 1 else ""
        # A position is not in doubt.
        if not word or not any(squash(name) in squash(text) for name in self._grammar.spellings(word)):
            return
        unknown = self.unknown(expected.cards)
        for card, other in enumerate(expected.cards):
            if other != word and (self._sounds.alike if other in unknown else self._sounds.same)(word, other):
                yield Phrase(phrase.intent, (card,))

    def _open_ended(self, said: Phrase, free: list[Alternative], expected: Expected) -> Heard:
        """A clue, or a real card read aloud: only the unrestricted decode can know the word."""
        text = free[0].text
        loose = said.intent is not Intent.CARDS and " " in said.word and squash(said.word) not in self._several
        if loose and said.intent in (Intent.CLUE, Intent.CLUE_WORD) and len(said.word.split()) > 2:
            return Heard(text)
        others = [other for other in self._readings(free, expected) if other.words and " " not in other.word]
        small_talk = said.intent is Intent.CLUE and any(self._grammar.stock(other.text) for other in free)
        return Heard(text, tuple(dict.fromkeys([said, *others])), sure=not loose and not small_talk)

    def _near_clue(self, free: list[Alternative], expected: Expected) -> Heard | None:
        """A word and then something like a number, as in "ocean tree"."""
        words = words_of(free[0].text)
        if len(words) != 2:
            return None
        numbers = [names[0] for names in self._grammar.numbers.values()]
        near = process.extractOne(
            words[1], numbers, scorer=fuzz.ratio, processor=_letters, score_cutoff=NUMBER_LIKENESS
        )
        mended = [Alternative(f"{words[0]} {near[0]}", 0.0)] if near else []
        readings = self._readings([*free, *mended], expected)
        clues = tuple(clue for clue in readings if clue.intent in CLUES & expected.fitting and " " not in clue.word)
        return Heard(free[0].text, clues) if clues else None

    def _readings(self, alternatives: list[Alternative], expected: Expected) -> list[Phrase]:
        texts = (one.text for one in alternatives if not any(word in UNKNOWN for word in one.text.split()))
        return list(dict.fromkeys(filter(None, (self._grammar.parse(text, expected) for text in texts))))

    def _guided(self, intents: frozenset[Intent], cards: tuple[str, ...]) -> Decoder | None:
        return self._model.guided(self._sentences(intents, cards))

    def _sentences(self, intents: frozenset[Intent], cards: tuple[str, ...]) -> Iterator[str]:
        """Vosk learns only which word follows which, so each value need stand in each slot just once."""
        grammar = self._grammar

        def known(names: Iterator[str]) -> list[str]:
            return list(filter(None, map(self._model.written, names)))

        places = known(name for names in grammar.places.values() for name in names)
        slots = {
            "{card}": known(name for card in cards for name in grammar.spellings(card)),
            "{number}": known(name for names in grammar.numbers.values() for name in names),
            "{row}": places,
            "{column}": places,
        }
        for pattern in (pattern for intent in intents for pattern in grammar.patterns[intent]):
            choices = [slots.get(item, []) if item[0] == "{" else [item] for item in pattern]
            for n in range(max(map(len, choices)) if all(choices) else 0):
                yield " ".join(values[n % len(values)] for values in choices)
        yield from (*grammar.before, *grammar.after)
        # So that a "don't" has somewhere to go.
        yield from (challenge for card in cards for challenge in grammar.challenges(Intent.TOUCH, card))


def _letters(text: str) -> str:
    """Taken apart, so that two syllables of a script such as Hangul can be nearly alike."""
    return unicodedata.normalize("NFD", squash(text))


def _holds(text: str, phrase: str) -> bool:
    """Whether `text` has the phrase's words, and more."""
    return set(words_of(phrase)) < set(words_of(text))
