"""What the dictionaries say for two words being related in meaning."""

import math
import re
from collections import Counter
from functools import cache

from rapidfuzz.distance import Levenshtein

from scripts.judge_tables.source import LONG, Source

# Points for a word that is named in another's main definition, or anywhere else in its entry.
DEFINES, MENTIONS = 3, 1
# The cosines between two words' definitions that earn one point, and two.
ALIKE = (0.1, 0.25)
# The same for their vectors. Unrelated words that are spelled alike are mostly below APART.
CLOSE = (0.56, 0.68)
APART = 0.46
# A compound is further from its parts than a derivative from its base.
PART_CLOSE = 0.4
# Words in more than about one definition in seven say nothing by being in one.
MIN_RARITY = 2


class Evidence:
    def __init__(self, source: Source) -> None:
        self._source = source
        used = Counter(word for entry in source.senses for word in self.defining(entry))
        self._rarity = {word: math.log(len(source.senses) / count) for word, count in used.items()}
        self._weights = cache(self._weigh)

    def defining(self, word: str) -> frozenset[str]:
        return frozenset().union(*(sense.defined_by | sense.near for sense in self._source.senses.get(word, ())))

    def points(self, word: str, base: str) -> int:
        """For `word` being made from `base`, its spelling aside."""
        listed = self._source.listed[word, base]
        mention, converse = self.mention(word, base), self.mention(base, word)
        alike = sum(self.likeness(word, base) >= level for level in ALIKE)
        close = sum((self.closeness(word, base) or 0) >= level for level in CLOSE)
        # Two sources that agree are worth more than their sum.
        agreed = listed > 0 and mention > 0
        return listed + mention + min(converse, 2) + agreed + max(alike, close)

    def drifted(self, word: str, base: str) -> bool:
        """Whether `word` mostly means something else by now, whatever its origin."""
        closeness = self.closeness(word, base)
        return closeness is not None and closeness < APART and self.mention(word, base) < DEFINES

    def historical(self, word: str, base: str) -> bool:
        """Whether only their origin or a rare sense joins two words. Lists of derivations say no more than that."""
        mention, converse = self.mention(word, base), self.mention(base, word)
        if word not in self._source.senses or DEFINES in (mention, converse) or (word, base) in self._source.attested:
            return False
        if (closeness := self.closeness(word, base)) is not None:
            return closeness < CLOSE[1]
        telling = mention > 0 and len(base) > LONG + 1
        return (mention > 0) + (converse > 0) + (self.likeness(word, base) >= ALIKE[0]) + telling < 2

    def mention(self, word: str, other: str) -> int:
        senses = self._source.senses.get(word, ())
        if self._rarity.get(other, 0) < MIN_RARITY:
            return 0
        if any(sense.main and other in sense.defined_by for sense in senses):
            return DEFINES
        return MENTIONS * any(other in sense.defined_by or other in sense.near for sense in senses)

    def likeness(self, word: str, other: str) -> float:
        ours, theirs = self._weights(word), self._weights(other)
        return math.fsum(ours[term] * theirs[term] for term in ours.keys() & theirs.keys())

    def closeness(self, word: str, other: str) -> float | None:
        vectors = self._source.vectors
        return float(vectors[word] @ vectors[other]) if word in vectors and other in vectors else None

    def said_as(self, word: str, first: str, second: str) -> bool | None:
        """Whether it is said as its two parts, stressed as a compound is. None if the sounds do not tell."""
        whole, heads, tails = (self._source.sounds.get(text) for text in (word, first, second))
        if not (whole and heads and tails):
            return None
        for sound in whole:
            for tail in tails:
                start, end = sound[: -len(tail)], sound[-len(tail) :]
                if _bare(end) == _bare(tail) and any(_nearly(start, head) for head in heads):
                    if not re.search(r"[A-Z]{2}\d", "".join(sound)):
                        return None
                    if "1" in "".join(start) and re.search("[12]", "".join(end)):
                        return True
        return False

    def _weigh(self, word: str) -> dict[str, float]:
        weights: dict[str, float] = {}
        for sense in self._source.senses.get(word, ()):
            # The word's own family would count a mention twice.
            for term in (term for term in sense.defined_by | sense.near if term[:4] != word[:4]):
                weights[term] = max(weights.get(term, 0), self._rarity[term] * (1 if sense.main else 0.4))
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}


def _bare(sound: tuple[str, ...]) -> list[str]:
    return [phoneme[:2] for phoneme in sound]


def _nearly(start: tuple[str, ...], head: tuple[str, ...]) -> bool:
    """A sound may be lost or blurred at the joint, but not the first vowel."""
    return _bare(start)[:2] == _bare(head)[:2] and Levenshtein.distance(_bare(start), _bare(head)) <= 1
