"""The words that a clue can be, and how likely each is before anything is heard."""

import contextlib
import hashlib
import io
import math
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import regex
from numpy.typing import NDArray

from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack
from voice_game.language.words.deck import deck
from voice_game.recognition.onnx.networks import Network
from voice_game.recognition.onnx.search import Vocabulary
from voice_game.storage import paths
from voice_game.storage.files import write_whole
from voice_game.text import loose_fold

SIZE = 60_000
# In nats for each factor of e in rank. The models already favour common words, so this is slight.
RARITY = 0.25
COMMON = 3000
# Clues are nearly always base forms.
PLURAL, INFLECTED = -4.0, -1.5
# Frequency lists also hold misspellings and foreign words.
UNLISTED = -1.5
# And abbreviations.
STUB = -3.0
# A word outside the list wins only if the transcript is confident of it.
UNKNOWN = -5.5
# Two words that the house rules do not allow are more often one word misheard, or talk.
LOOSE_WORDS = -9.0
ALLOWED_WORDS = -1.0
# Among real cards: the lead of a word from the deck, and the least prior of a word that is searched for.
DECK, LEAST_CARD = 2.0, -0.55
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")


class Lexicon:
    def __init__(self, pack: Pack) -> None:
        self.pack, self._code, self._plurals = pack, pack.code, pack.read("phrases")["plurals"]
        self._recipe = f"{pack.code} {self._plurals} {Path(__file__).read_text(encoding='utf-8')}"
        words, priors = self._kept("words", self._listed)
        self._priors: dict[str, float] = dict(zip(words.tobytes().decode().split(), priors.tolist(), strict=True))

    def prior(self, word: str, allowed: bool) -> float:
        return ALLOWED_WORDS if allowed else LOOSE_WORDS if " " in word else self._priors.get(word, UNKNOWN)

    @cached_property
    def _card_priors(self) -> dict[str, float]:
        """A printed card is a common word in its base form, and often one that our own deck has too."""
        grammar = Grammar(self.pack)
        likely = {
            word: prior for word, prior in self._priors.items() if prior > LEAST_CARD and grammar.may_be_card(word)
        }
        return {word: prior - DECK for word, prior in likely.items()} | dict.fromkeys(deck(self.pack), 0.0)

    def card_prior(self, word: str) -> float:
        return self._card_priors.get(word, self._priors.get(word, UNKNOWN) - 2 * DECK)

    def card_vocabulary(self, network: Network) -> Vocabulary:
        return Vocabulary.of(network, self._card_priors)

    def vocabularies(self, network: Network, several_words: Sequence[str]) -> list[Vocabulary]:
        def spelled() -> list[NDArray[Any]]:
            vocabulary = Vocabulary.of(network, self._priors)
            return [vocabulary.rows, vocabulary.priors]

        listed = [Vocabulary(*self._kept(f"tokens {network.end}", spelled))] if self._priors else []
        return listed + ([Vocabulary.of(network, dict.fromkeys(several_words, ALLOWED_WORDS))] if several_words else [])

    def _listed(self) -> list[NDArray[Any]]:
        import wordfreq

        known = self._code in wordfreq.available_languages()
        bins = wordfreq.read_cBpack(wordfreq.available_languages()[self._code]) if known else []
        common = [word for words in bins for word in words if _WORD.fullmatch(word)][:SIZE]
        ranks = {word: rank for rank, word in enumerate(self._well_spelled(common))}
        priors = [
            -RARITY * math.log(max(rank, COMMON) / COMMON) + self._form(word, ranks) for word, rank in ranks.items()
        ]
        return [np.frombuffer(" ".join(ranks).encode(), np.uint8), np.array(priors, np.float32)]

    def _well_spelled(self, common: list[str]) -> list[str]:
        """Frequency lists also hold accented words as they are typed in a hurry."""
        import simplemma

        bare = {loose_fold(word) for word in common if not word.isascii()}
        with contextlib.suppress(ValueError):
            return [word for word in common if word not in bare or simplemma.is_known(word, self._code)]
        return common

    def _form(self, word: str, ranks: dict[str, int]) -> float:
        import simplemma

        if len(word) < 3 and word.isascii():
            return STUB
        bases = (word.removesuffix(plural) + end for end, plural in self._plurals if word.endswith(plural))
        plural = any(len(base) > 2 and ranks.get(base, math.inf) < 3 * ranks[word] for base in bases)
        try:
            known, lemma = simplemma.is_known(word, self._code), simplemma.lemmatize(word, self._code).lower()
        except ValueError:
            # It has no dictionary for this language.
            return PLURAL if plural else 0.0
        if not known:
            return PLURAL if plural else UNLISTED
        # A name may only look like a plural.
        name = simplemma.lemmatize(word.title(), self._code) == word.title()
        return 0.0 if lemma == word else PLURAL if plural and not name else INFLECTED

    def _kept(self, name: str, make: Callable[[], list[NDArray[Any]]]) -> list[NDArray[Any]]:
        """These take seconds to make and milliseconds to read back."""
        path = paths.cache_folder() / f"lexicon-{hashlib.sha256((name + self._recipe).encode()).hexdigest()[:16]}.npz"
        with contextlib.suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as stored:
            return list(stored.values())
        arrays, content = make(), io.BytesIO()
        np.savez(content, *arrays)
        with contextlib.suppress(OSError):
            write_whole(path, content.getvalue())
        return arrays
