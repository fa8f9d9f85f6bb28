"""The words that a clue can be, and how likely each is before anything is heard."""

import math
import re
from collections.abc import Sequence
from functools import cached_property

from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack

SIZE = 60_000
# In nats for each factor of e in frequency. The models already favour common words, so this is slight.
RARITY = 0.25
# Clues are nearly always base forms.
PLURAL = -1.0
# What a word outside the list gets.
UNKNOWN = -4.0
_WORD = re.compile(r"[^\W\d_]+")


class Lexicon:
    def __init__(self, pack: Pack, grammar: Grammar, several_words: Sequence[str]) -> None:
        self.pack, self.several_words = pack, several_words
        self._plurals = pack.read("phrases")["plurals"]
        self._grammar = grammar

    @cached_property
    def priors(self) -> dict[str, float]:
        import wordfreq

        known = self.pack.code in wordfreq.available_languages()
        common = wordfreq.top_n_list(self.pack.code, SIZE + 10_000) if known else []
        ranks = {word: rank for rank, word in enumerate(w for w in common if _WORD.fullmatch(w)) if rank < SIZE}
        priors = {}
        for word, rank in ranks.items():
            bases = (word.removesuffix(plural) + end for end, plural in self._plurals if word.endswith(plural))
            inflected = any(len(base) > 2 and ranks.get(base, SIZE) < 3 * rank for base in bases)
            priors[word] = -RARITY * math.log(max(rank, 3000) / 3000) + PLURAL * inflected
        return priors | dict.fromkeys(self.several_words, -1.0)
