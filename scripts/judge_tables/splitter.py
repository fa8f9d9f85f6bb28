"""Telling a compound from a word that merely spells two others."""

from scripts.judge_tables.evidence import ALIKE, CLOSE, DEFINES, PART_CLOSE, Evidence
from scripts.judge_tables.source import LONG, Source, plain
from voice_game.language.judge.dictionary import Kind, Link, Relation
from voice_game.language.judge.morphology import MIN_STEM, Morphology, halves

# Points for a compound that is sure, and for one that is worth a doubt.
SURE, UNSURE = 3, 2
# Points for a part that plainly belongs to the compound's meaning.
MEANT = 2
# Nobody hears a rare word inside a longer one, least of all a short rare word.
RAREST_SHORT_PART, RAREST_PART = 2e-6, 2e-7
FAMILIAR, EVERYDAY = 5e-6, 2e-5


class Splitter:
    def __init__(self, source: Source, evidence: Evidence, rules: Morphology, frequencies: dict[str, float]) -> None:
        self._source = source
        self._evidence = evidence
        self._frequencies = frequencies
        self._suffixes = rules.plain_suffixes | rules.other_suffixes | rules.inflections
        self._prefixes = rules.plain_prefixes | rules.other_prefixes
        self._bound = rules.other_prefixes

    def parts(self, word: str, bases: list[str]) -> list[Link]:
        """Return the best way to split a word, given the words that it is surely derived from."""
        splits = [
            (*self._weigh(word, first, second, bases), first)
            for first, second in halves(word)
            if self._is_part(first) and self._is_part(second)
        ]
        best = max(splits, key=lambda split: (split[0], split[2] not in self._source.lemmas), default=None)
        if best and best[1]:
            return best[1]
        # The first half of a thing's name may be a word no longer, and its second still say what it is.
        tails = [second for _, second in halves(word) if word in self._source.things and self._is_part(second)]
        return [Link(Relation.PART, tail, sure=False) for tail in tails if self._meant(word, tail) >= MEANT]

    def _weigh(self, word: str, first: str, second: str, bases: list[str]) -> tuple[int, list[Link]]:
        source = self._source
        familiar = min(self._frequencies[first], self._frequencies[second]) >= FAMILIAR
        name = source.kinds[word] is Kind.NAME or (source.kinds[word] is Kind.SEEN and not familiar)
        heard = self._evidence.said_as(word, first, second)
        meant = {part: self._meant(word, part) for part in (first, second)}
        if meant[second] < MEANT:
            # A suffix may begin a letter either side of the cut.
            beside = [ending for ending in (first[-1] + second, second[1:]) if len(ending) >= MIN_STEM]
            endings = [second] if heard or meant[second] or word in source.things else [second, *beside]
            suffix = any(plain(ending) in self._suffixes for ending in endings)
            suffix = suffix and not (heard and word in source.things)
            explained = any(base != first and base[: len(first) - 2] == first[:-2] for base in bases)
            if suffix or (explained and (not heard or first in source.lemmas)):
                return 0, []
        long = min(len(first), len(second)) >= LONG or (len(word) >= 2 * LONG and heard is not False)
        undefined = word not in source.senses
        points = sum(meant.values()) + {True: 2, None: 1, False: 0}[heard] + long + (undefined and not name) - name
        points += long and heard is None and word in source.things
        if plain(first) in self._bound and max(meant.values()) < MEANT:
            points = min(points - 1, UNSURE)
        everyday = {part for part in meant if self._frequencies[part] >= EVERYDAY}
        if points < UNSURE and not (undefined and heard is not False and len(everyday) == 2):
            return 0, []
        links = []
        unsaid = long and heard is None and (undefined or word in source.things)
        for part, own in meant.items():
            # A part that adds nothing to the meaning needs the sound or the other part to support it.
            backed = max(meant.values()) == DEFINES and (part in everyday or heard is None)
            supported = own >= MEANT or (not name and (heard or backed or unsaid or points > SURE + (heard is False)))
            prefix = own < MEANT and part == first and plain(part) in self._prefixes
            if not prefix or (len(part) >= LONG and points >= SURE):
                links.append(Link(Relation.PART, part, points >= SURE and bool(supported) and not prefix))
        return points, links

    def _is_part(self, part: str) -> bool:
        source = self._source
        common = self._frequencies.get(part, 0) >= (RAREST_SHORT_PART if len(part) < LONG else RAREST_PART)
        defined = part in source.senses or part in source.lemmas
        return common and defined and source.kinds.get(part) is Kind.WORD and part not in source.grammatical

    def _meant(self, word: str, part: str) -> int:
        """Up to three points for a part that belongs to the compound's meaning."""
        evidence = self._evidence
        lemmas = {part, *self._source.lemmas.get(part, ())} - self._source.grammatical
        if mention := max(evidence.mention(word, lemma) for lemma in lemmas):
            return max(mention, MEANT)
        closeness = evidence.closeness(word, part) or 0
        return int(evidence.likeness(word, part) >= ALIKE[0] or closeness >= PART_CLOSE) + (closeness >= CLOSE[1])
