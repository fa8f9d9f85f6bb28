"""Weighing the evidence that one word is made from another: spelling proposes, and meaning decides."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from os.path import commonprefix

from rapidfuzz.distance import Levenshtein
from wordfreq import get_frequency_dict

from scripts.judge_tables.source import Source
from voice_game.judge.dictionary import Kind, Link, Tie
from voice_game.judge.morphology import MIN_STEM, Morphology, halves, unprefixed
from voice_game.language.pack import Pack
from voice_game.text import fold

# Points of evidence for a derivation that is sure, and for one that is worth a doubt.
SURE = 4
UNSURE = 2
# The cosines between two words' definitions that earn one point, and two.
ALIKE = (0.1, 0.25)
# Rarer words are not what anybody hears inside a longer one.
RAREST_PART = 1e-6
LONG_PART = 4

plain = cache(fold)


class Linker:
    def __init__(self, source: Source, pack: Pack) -> None:
        self.source = source
        self.rules = Morphology.of(pack)
        self.frequencies = {word.replace("œ", "oe"): share for word, share in get_frequency_dict(pack.code).items()}
        self.swaps = [swap.split(":") for swap in pack.read("judge")["compile"]["spellings"].split()]
        self.suffixes = self.rules.plain_suffixes | self.rules.other_suffixes
        self.prefixes = self.rules.plain_prefixes | self.rules.other_prefixes
        self.spelled: dict[str, list[str]] = defaultdict(list)
        for word, kind in source.kinds.items():
            if kind in (Kind.WORD, Kind.NAME):
                self.spelled[plain(word)].append(word)
        self.partners = _partners(source.listed)
        self.twins = _partners(source.twins)
        used = Counter(word for entry in source.senses for word in self._defining(entry))
        self.rarity = {word: math.log(len(source.senses) / count) for word, count in used.items()}
        self.vector = cache(self._vector)

    def links(self, word: str) -> list[Link]:
        found = [Link(Tie.SPELLING, other) for other in self._spellings(word)]
        for lemma, sure in self.source.lemmas.get(word, {}).items():
            found.append(Link(Tie.INFLECTION, lemma, sure or self.points(word, lemma) + 1 >= SURE))
        only_a_form = word not in self.source.senses and any(link.sure for link in found)
        if not only_a_form and self.source.kinds[word] is not Kind.ACRONYM:
            found += [*self._derivations(word), *self._parts(word)]
        best: dict[str, Link] = {}
        for link in sorted(found, key=lambda link: not link.sure):
            best.setdefault(link.base, link)
        return sorted(best.values(), key=str)

    def points(self, word: str, base: str) -> int:
        """What the dictionaries say for `word` being made from `base`, its spelling aside."""
        alike = sum(self._likeness(word, base) >= level for level in ALIKE)
        mentions = self._mention(word, base) + min(self._mention(base, word), 2)
        return self.source.listed[frozenset((word, base))] + mentions + alike

    def _mention(self, word: str, other: str) -> int:
        """Three points if a main sense is defined by `other`, and one for any lesser mention."""
        senses = self.source.senses.get(word, ())
        if any(sense.main and other in sense.defined_by for sense in senses):
            return 3
        return int(any(other in sense.defined_by or other in sense.near for sense in senses))

    def _defining(self, word: str) -> frozenset[str]:
        return frozenset().union(*(sense.defined_by | sense.near for sense in self.source.senses.get(word, ())))

    def _vector(self, word: str) -> dict[str, float]:
        weights: dict[str, float] = {}
        for sense in self.source.senses.get(word, ()):
            for term in sense.defined_by | sense.near:
                weights[term] = max(weights.get(term, 0), self.rarity[term] * (1 if sense.main else 0.4))
        # The word's own family would count a mention twice.
        weights = {term: weight for term, weight in weights.items() if term[:4] != word[:4]}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def _likeness(self, word: str, other: str) -> float:
        ours, theirs = self.vector(word), self.vector(other)
        return sum(ours[term] * theirs[term] for term in ours.keys() & theirs.keys())

    def _words(self, spellings: Iterable[str]) -> set[str]:
        return {word for spelling in spellings for word in self.spelled.get(spelling, ())}

    def _comes_first(self, base: str, word: str) -> bool:
        """The shorter of two words is the base, or else the commoner."""
        return (len(base), -self.frequencies.get(base, 0), base) < (len(word), -self.frequencies.get(word, 0), word)

    def _spellings(self, word: str) -> Iterator[str]:
        swapped = {
            plain(word)[: found.start()] + new + plain(word)[found.end() :]
            for pair in self.swaps
            for old, new in (pair, pair[::-1])
            if old in plain(word)
            for found in re.finditer(old, plain(word))
        }
        for other in self._words(swapped) | self.twins.get(word, set()):
            if len(word) < MIN_STEM or self.frequencies.get(other, 0) <= self.frequencies.get(word, 0):
                continue
            twin, usual = other in self.twins.get(word, ()), plain(other) in swapped
            same_sound = bool({*self.source.sounds.get(word, ())} & {*self.source.sounds.get(other, ())})
            undefined = word not in self.source.senses and word not in self.source.lemmas
            one_meaning = (undefined and self.source.kinds[word] is Kind.WORD) or self._likeness(word, other) > 0.4
            if twin + usual + same_sound >= 2 and (twin or one_meaning) and other in self.source.kinds:
                yield other

    def _derivations(self, word: str) -> Iterator[Link]:
        spelling = plain(word)
        evident = self._words(self.rules.unsuffixed(spelling, self.rules.plain_suffixes))
        evident |= self._words(unprefixed(spelling, self.rules.plain_prefixes))
        suffixed = self._words(self.rules.unsuffixed(spelling, self.suffixes))
        affixed = evident | suffixed | self._words(unprefixed(spelling, self.prefixes))
        # A prefix and a suffix at once, as when a noun is made a verb.
        for rest in unprefixed(spelling, self.prefixes):
            affixed |= self._words(self.rules.unsuffixed(rest, self.rules.endings)) & self._defining(word)
        partners = self.partners.get(word, set())
        kindred = {other for other in self._defining(word) | partners if _same_start(spelling, plain(other))}
        reshaped = {other for other in partners if _same_frame(spelling, plain(other))} - affixed - kindred
        inside = {other for other in partners if plain(other) in spelling}
        for base in affixed | kindred | reshaped | inside:
            if base == word or len(base) < MIN_STEM or self.source.kinds.get(base) not in (Kind.WORD, Kind.NAME):
                continue
            if base not in self.source.senses and base in self.source.lemmas:
                continue
            # Where a vowel changes, neither word is plainly the base: each leads to the other.
            if not (base in reshaped or base in evident or self._comes_first(base, word)):
                continue
            points = self.points(word, base) + (base in affixed) + (base in evident)
            if word not in self.source.senses and self.source.kinds[word] is Kind.WORD:
                points += 1 + (base in evident and len(base) >= LONG_PART)
            if points >= UNSURE:
                yield Link(Tie.DERIVATION, base, points >= SURE)

    def _parts(self, word: str) -> Iterator[Link]:
        for first, second in halves(word):
            if plain(second) in self.suffixes | self.rules.inflections and self._mention(word, second) < 3:
                if not any(sense.main and second in sense.near for sense in self.source.senses.get(word, ())):
                    continue
            if not (self._is_part(first) and self._is_part(second)):
                continue
            meant = [self._meant(word, part) for part in (first, second)]
            long = min(len(first), len(second)) >= LONG_PART
            name = self.source.kinds[word] is not Kind.WORD
            heard = self._sounds_like(word, first, second)
            points = sum(meant) + long + {True: 2, None: 1, False: 0}[heard] - name
            points += word not in self.source.senses and not name
            for part, own in zip((first, second), meant, strict=True):
                if points >= UNSURE and not (part == first and plain(part) in self.prefixes and own < 2):
                    yield Link(
                        Tie.PART, part, points >= 3 and (own > 0 or (heard is not False and not name) or points > 3)
                    )

    def _is_part(self, part: str) -> bool:
        common = self.frequencies.get(part, 0) >= RAREST_PART / (1 if len(part) < LONG_PART else 10)
        defined = part in self.source.senses or part in self.source.lemmas
        return common and defined and self.source.kinds.get(part) is Kind.WORD

    def _meant(self, word: str, part: str) -> int:
        """Up to three points for a part that belongs to the compound's meaning."""
        lemmas = [part, *self.source.lemmas.get(part, ())]
        if any(self.rarity.get(lemma, 9) < 2 for lemma in lemmas):
            return 0
        mention = max(self._mention(word, lemma) for lemma in lemmas)
        return {0: int(self._likeness(word, part) >= ALIKE[0]), 1: 2, 3: 3}[mention]

    def _sounds_like(self, word: str, first: str, second: str) -> bool | None:
        """Whether it is said as its two parts, stressed on the first. None if the sounds do not tell."""
        whole, heads, tails = (self.source.sounds.get(text) for text in (word, first, second))
        if not (whole and heads and tails):
            return None
        said = {_unstressed(head + tail): len(head) for head in heads for tail in tails}
        for sound in whole:
            if (cut := said.get(_unstressed(sound))) is not None:
                stresses = "".join(sound[:cut]), "".join(sound[cut:])
                return ("1" in stresses[0] and bool(re.search("[12]", stresses[1]))) or None
        return False


def _partners(pairs: Iterable[frozenset[str]]) -> dict[str, set[str]]:
    partners: dict[str, set[str]] = defaultdict(set)
    for pair in pairs:
        for word in pair:
            partners[word] |= pair - {word}
    return partners


def _unstressed(sound: tuple[str, ...]) -> str:
    return re.sub(r"(\b\w+ )\1", r"\1", re.sub(r"(?<=[A-Z]{2})\d", "", " ".join(sound)) + " ")


def _same_start(word: str, other: str) -> bool:
    shared = len(commonprefix([word, other]))  # noqa: RUF071
    return shared >= max(LONG_PART, min(len(word), len(other)) - 2) or (shared >= 5 and shared >= len(other) - 3)


def _same_frame(word: str, other: str) -> bool:
    """Whether the consonants agree, as in a word whose vowel changed."""
    short, long = sorted((text[0] + re.sub("[aeiouy]", "", text[1:]) for text in (word, other)), key=len)
    if len(short) < 2 or short[0] != long[0]:
        return False
    return long.startswith(short) or (short[:2] == long[:2] and Levenshtein.distance(short, long[: len(short)]) == 1)
