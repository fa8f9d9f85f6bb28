"""Finding what each word is made from: spelling proposes, and meaning decides."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from os.path import commonprefix

from rapidfuzz.distance import Levenshtein
from wordfreq import get_frequency_dict

from scripts.judge_tables.evidence import CLOSE, DEFINES, PART_CLOSE, Evidence
from scripts.judge_tables.source import LONG, Source, plain
from scripts.judge_tables.splitter import Splitter
from voice_game.language.judge.dictionary import Kind, Link, Relation
from voice_game.language.judge.morphology import MIN_STEM, Morphology, halves, unprefixed
from voice_game.language.pack import Pack

# Points for a derivation that is sure, and for one that is worth a doubt.
SURE, UNSURE = 4, 2
# Points for any affix, for a plain one, and for a plain one too long to be there by chance.
AFFIX, PLAIN_AFFIX, LONG_AFFIX = 1, 2, 3
MARGIN = 3
# No word is made from one that is this many times rarer, unless its definition says so.
MAX_RARER = 30
# The cosine between the definitions of two spellings of one word.
SAME_MEANING = 0.4


class Linker:
    def __init__(self, source: Source, pack: Pack) -> None:
        options = pack.read("judge")["compile"]
        self.frequencies = {word.replace("œ", "oe"): share for word, share in get_frequency_dict(pack.code).items()}
        self._source = source
        self._evidence = Evidence(source)
        self._rules = Morphology.of(pack)
        self._splitter = Splitter(source, self._evidence, self._rules, self.frequencies)
        self._swaps = _pairs(options["spellings"])
        self._irregular = dict(_pairs(options["irregular"]))
        self._stem_changes = _pairs(options.get("stem_changes", ""))
        self._makes = dict(_pairs(options["makes"]))
        self._suffixes = self._rules.plain_suffixes | self._rules.other_suffixes
        self._prefixes = self._rules.plain_prefixes | self._rules.other_prefixes
        self._listed_with = _by_word(source.listed)
        self._synonyms = _by_word(source.synonyms)
        self._spelled: dict[str, list[str]] = defaultdict(list)
        for word, kind in source.kinds.items():
            if kind in (Kind.WORD, Kind.NAME):
                self._spelled[plain(word)].append(word)

    def links(self, word: str) -> list[Link]:
        found = [Link(Relation.SPELLING, other) for other in self._spellings(word)]
        if word in self._irregular:
            found.append(Link.read(Relation.DERIVATION + self._irregular[word]))
        for lemma, sure in self._source.lemmas.get(word, {}).items():
            found.append(Link(Relation.INFLECTION, lemma, self._inflects(word, lemma, usually=sure)))
        only_a_form = word not in self._source.senses and any(link.sure for link in found)
        if not only_a_form and self._source.kinds[word] is not Kind.ACRONYM:
            found += self._derivations(word)
            # A word that is plainly a form of another has that one's parts, and no more.
            if not any(link.sure and link.relation is Relation.INFLECTION for link in found):
                found = [*self._splitter.parts(word, [link.base for link in found if link.sure]), *found]
            found += [*self._places(word), *self._same_stem(word)]
        best: dict[str, Link] = {}
        for link in sorted(found, key=lambda link: not link.sure):
            best.setdefault(link.base, link)
        for lemma, link in best.items():
            if (word, lemma) in self._source.homographs and link.relation is Relation.INFLECTION:
                best[lemma] = replace(link, relation=Relation.HOMOGRAPH)
        return sorted(best.values(), key=str)

    def _words(self, spellings: Iterable[str]) -> set[str]:
        return {word for spelling in spellings for word in self._spelled.get(spelling, ())}

    def _frequency(self, word: str) -> float:
        return self.frequencies.get(word, 0)

    def _spellings(self, word: str) -> Iterator[str]:
        """Yield the commoner spellings of the word."""
        source, spelling = self._source, plain(word)
        swapped = self._words(
            spelling[: found.start()] + new + spelling[found.end() :]
            for pair in self._swaps
            for old, new in (pair, pair[::-1])
            if old in spelling
            for found in re.finditer(old, spelling)
        )
        synonyms = self._synonyms.get(word, set())
        for other in swapped | synonyms:
            if other not in source.kinds or (self._frequency(other), other) < (self._frequency(word), word):
                continue
            sounds = {*source.sounds.get(word, ())}, {*source.sounds.get(other, ())}
            long = len(word) > LONG + 1 and word[0] == other[0]
            respelled = other in synonyms and len(word) == len(other)
            said_alike = bool(sounds[0] & sounds[1]) or (other in swapped and (long or respelled or not all(sounds)))
            shortest = min(len(word), len(other))
            usual = other in swapped and (shortest >= LONG or word[0] == other[0])
            written_alike = usual or (shortest >= LONG and Levenshtein.distance(word, other) <= shortest // 2)
            undefined = word not in source.senses and word not in source.lemmas and source.kinds[word] is not Kind.NAME
            unexplained = undefined and (long or bool(sounds[0] & sounds[1])) and source.kinds[other] is Kind.WORD
            one_meaning = other in synonyms or unexplained or self._evidence.likeness(word, other) > SAME_MEANING
            if said_alike and written_alike and one_meaning and other not in source.lemmas.get(word, ()):
                yield other

    def _inflects(self, word: str, lemma: str, *, usually: bool) -> bool:
        """Whether a word is surely a form of `lemma`, when it may have become a word of its own."""
        source, evidence = self._source, self._evidence
        regular = word.startswith(lemma[:-1]) and len(word) > len(lemma) + 1
        if regular and word in source.senses and evidence.drifted(word, lemma):
            return (word, lemma) in source.attested
        return usually or (evidence.points(word, lemma) + AFFIX >= SURE and not evidence.historical(word, lemma))

    def _derivations(self, word: str) -> Iterator[Link]:
        candidates = self._candidates(word)
        scores = {base: self._score(word, base, candidates[base]) for base in candidates if self._may_be(word, base)}
        for base, points in scores.items():
            # Of two bases that are spelled alike, the one with far less to say for it is the wrong one.
            outscored = any(other[:LONG] == base[:LONG] and more >= points + MARGIN for other, more in scores.items())
            if points >= UNSURE:
                sure = points >= SURE and (not outscored or self._evidence.mention(word, base) == DEFINES)
                yield Link(Relation.DERIVATION, base, sure)

    def _places(self, word: str) -> Iterator[Link]:
        """The place that a people or an adjective is named after, if the two begin alike."""
        for place, main in self._source.places.get(word, {}).items():
            if place != word and _begin_alike(word, place):
                yield Link(Relation.DERIVATION, place, main)

    def _same_stem(self, word: str) -> Iterator[Link]:
        """Words with the same stem, though the stem changes or each has its own suffix: vendre and vente."""
        source, evidence = self._source, self._evidence
        for other in evidence.defining(word) | self._listed_with.get(word, set()):
            defined, listed = evidence.mention(word, other) == DEFINES, source.listed[word, other] > 0
            if not (defined or listed) or not self._may_share_stem(word, other):
                continue
            stem = max(map(len, self._stems(word) & self._stems(other)), default=0)
            points = evidence.points(word, other)
            if stem >= MIN_STEM:
                points += (defined and stem >= LONG) - (stem < LONG)
            elif not (defined and points > SURE and plain(word)[:MIN_STEM] == plain(other)[:MIN_STEM]):
                continue
            # A definition may have meant another word that is spelled the same.
            ambiguous = word in source.lemmas or other in source.lemmas
            # Where the language has vectors, they must agree.
            close = not source.vectors or (evidence.closeness(word, other) or 0) >= CLOSE[1]
            sure = points >= SURE and close and (listed or (stem >= MIN_STEM and not ambiguous))
            if points + (stem >= LONG) >= UNSURE + listed:
                yield Link(Relation.DERIVATION, other, sure)

    def _may_share_stem(self, word: str, other: str) -> bool:
        source = self._source
        if not _begin_alike(word, other) or {source.kinds[word], source.kinds.get(other)} != {Kind.WORD}:
            return False
        lemmas = source.lemmas.get(word, {}) | source.lemmas.get(other, {})
        forms = any(lemmas.values()) or word in lemmas or other in lemmas
        # A link to what may be made from the word would give it that one's other roots.
        starts = {plain(word).removesuffix("e"), *(stem for stem in self._unsuffixed(word) if len(stem) >= LONG)}
        made_from_it = len(other) >= len(word) and plain(other).startswith(tuple(starts))
        return not (forms or made_from_it) and self._may_be(word, other) and not self._evidence.drifted(word, other)

    def _unsuffixed(self, word: str) -> set[str]:
        endings = self._suffixes | self._rules.endings
        return {stem for stem, ending in halves(plain(word), shortest=1) if ending in endings}

    def _stems(self, word: str) -> set[str]:
        stems = {plain(word), *self._unsuffixed(word)}
        for old, new in self._stem_changes:
            stems |= {re.sub(old, new, stem) for stem in stems}
        return stems

    def _may_be(self, word: str, base: str) -> bool:
        source = self._source
        kind = source.kinds.get(base)
        only_a_form = base not in source.senses and base in source.lemmas
        if kind not in (Kind.WORD, Kind.NAME) or only_a_form or base in source.grammatical:
            return False
        obscure = self._frequency(base) * MAX_RARER < self._frequency(word)
        word_from_name = kind is Kind.NAME and source.kinds[word] is not Kind.NAME
        return not (obscure or word_from_name) or self._evidence.mention(word, base) > 0

    def _score(self, word: str, base: str, spelling: int) -> int:
        source, evidence = self._source, self._evidence
        listed = source.listed[word, base] > 0
        points = evidence.points(word, base) + spelling
        closeness = evidence.closeness(word, base)
        if word not in source.senses and source.kinds[word] is not Kind.NAME:
            points += (source.kinds[word] is Kind.WORD) + (listed or (spelling >= PLAIN_AFFIX and len(base) >= LONG))
        if spelling == LONG_AFFIX and listed and (closeness is None or closeness >= PART_CLOSE):
            return points
        if evidence.drifted(word, base):
            return min(points - 2, SURE - 1)
        # A definition alone cannot tell a root from a short word that happens to begin the same.
        by_chance = not spelling and not listed and len(base) <= LONG
        name_from_word = source.kinds[word] is Kind.NAME and source.kinds[base] is Kind.WORD and not listed
        # With no vectors to ask, a plain affix is trusted.
        trusted = spelling >= PLAIN_AFFIX and closeness is None
        doubted = by_chance or name_from_word or (not trusted and evidence.historical(word, base))
        return min(points, SURE - 1) if doubted else points

    def _candidates(self, word: str) -> dict[str, int]:
        """The words that its spelling could come from, with the points that the spelling earns."""
        rules, evidence, spelling = self._rules, self._evidence, plain(word)
        listed = self._listed_with.get(word, set())
        named = evidence.defining(word) | listed
        found = {other: 0 for other in named if _same_start(spelling, plain(other))}
        found |= {other: 0 for other in listed if plain(other) in spelling}
        stems = [spelling[:cut] for cut in range(MIN_STEM, len(spelling)) if spelling[cut:] in self._suffixes]
        for other in named:
            loosely = other in listed
            if evidence.mention(word, other) == DEFINES and any(_respelled(s, plain(other), loosely) for s in stems):
                found[other] = AFFIX
        # A prefix and a suffix at once, as when a noun is made a verb.
        for rest in unprefixed(spelling, self._prefixes):
            found |= dict.fromkeys(
                self._words([rest]) | self._words(rules.unsuffixed(rest, rules.endings)) & named, AFFIX
            )
        found |= dict.fromkeys(self._words(rules.unsuffixed(spelling, self._suffixes)), AFFIX)
        order = (len(word), -self._frequency(word), word)
        found = {base: n for base, n in found.items() if (len(base), -self._frequency(base), base) < order}
        for points, shortest in ((PLAIN_AFFIX, 1), (LONG_AFFIX, MIN_STEM)):
            suffixes, prefixes = _at_least(rules.plain_suffixes, shortest), _at_least(rules.plain_prefixes, shortest)
            bases = self._words(unprefixed(spelling, prefixes))
            for suffix in suffixes:
                if spelling.endswith(suffix) and self._fits(word, suffix):
                    bases |= self._words(rules.unsuffixed(spelling, frozenset([suffix])))
            found |= dict.fromkeys(bases, points)
        # Where a vowel changes, neither word is plainly the base: each may lead to the other.
        for other in listed - found.keys():
            if _same_consonants(spelling, plain(other)) and not plain(other).startswith(spelling[:-1]):
                found[other] = 0
        return {base: points for base, points in found.items() if base != word and len(base) >= MIN_STEM}

    def _fits(self, word: str, suffix: str) -> bool:
        """Whether the word is the part of speech that this suffix makes."""
        classes = self._source.classes.get(word)
        return not classes or suffix not in self._makes or bool(classes & set(self._makes[suffix]))


@cache
def _at_least(affixes: frozenset[str], letters: int) -> frozenset[str]:
    return frozenset(affix for affix in affixes if len(affix) >= letters)


def _pairs(text: str) -> list[tuple[str, str]]:
    return [pair.partition(":")[::2] for pair in text.split()]


def _by_word(pairs: Iterable[Iterable[str]]) -> dict[str, set[str]]:
    others: dict[str, set[str]] = defaultdict(set)
    for pair in pairs:
        for word in pair:
            others[word] |= set(pair) - {word}
    return others


def _same_start(word: str, other: str) -> bool:
    shared = len(commonprefix([word, other]))  # noqa: RUF071
    return shared >= max(LONG, min(len(word), len(other)) - 2) or shared >= max(LONG + 1, len(other) - 3)


def _begin_alike(word: str, other: str) -> bool:
    word, other = plain(word), plain(other)
    return word[:2] == other[:2] or _consonants(word)[:2] == _consonants(other)[:2]


def _respelled(stem: str, base: str, loosely: bool) -> bool:
    """Whether a suffix could have been added to `base` with a change of vowel, or loosely of any letter."""
    base = base.removesuffix("e")
    near = stem[:1] == base[:1] and Levenshtein.distance(stem, base) <= 1 + (len(base) > LONG)
    return near and (loosely or _consonants(stem) == _consonants(base))


def _consonants(word: str) -> str:
    return word[:1] + re.sub("[aeiouy]", "", word[1:])


def _same_consonants(word: str, other: str) -> bool:
    """Whether the consonants agree, as in a word whose vowel changed."""
    short, long = sorted((_consonants(word), _consonants(other)), key=len)
    return len(short) >= 2 and len(long) <= len(short) + 2 and long.startswith(short)
