"""Finding every word that a clue or a card is made from."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from voice_game.language.judge import dictionary
from voice_game.language.judge.dictionary import Entry, Kind, Link, Relation
from voice_game.language.judge.morphology import MIN_STEM, Morphology, halves, unprefixed
from voice_game.language.pack import Pack
from voice_game.text import loose_fold, loose_squash, pieces_of

# Meaning drifts a little with each derivation: a longer chain is no longer plainly one family.
MAX_DERIVATIONS = 3
# A word in no dictionary is surely made from another only if that one is this long.
SURE_LENGTH = 4


@dataclass(frozen=True, order=True)
class Chain:
    """The links from a word to one of its roots. The least chain is the plainest."""

    unsure: bool = False
    # The part of a compound that it goes through, if any.
    part: str = ""
    derivations: int = 0
    inflected: bool = False
    # Whether a derivation changes the stem, as from sing to song.
    irregular: bool = False
    homograph: bool = False

    def along(self, word: str, link: Link, base: Entry) -> "Chain":
        """Nobody hears a base through two changes of stem, or through one inside a compound, unless it is a name."""
        exempt = link.relation is Relation.SPELLING or base.kind is Kind.NAME
        new_stem = not exempt and loose_fold(base.word)[:MIN_STEM] not in loose_fold(word)
        return Chain(
            self.unsure or not link.sure or (new_stem and (bool(self.part) or self.irregular)),
            self.part or (link.base if link.relation is Relation.PART else ""),
            self.derivations + (link.relation is Relation.DERIVATION),
            self.inflected or link.relation is Relation.INFLECTION,
            self.irregular or (new_stem and link.relation is Relation.DERIVATION),
            self.homograph or link.relation is Relation.HOMOGRAPH,
        )


class RootFinder:
    def __init__(self, pack: Pack) -> None:
        self.morphology = Morphology.of(pack)
        self.dictionary = dictionary.load(pack.folder)
        # The same cards come back with every clue.
        self.roots = lru_cache(maxsize=256)(self._roots)

    def readings(self, text: str) -> list[Entry]:
        """Return the entries that `text` may mean. Written without accents, it may mean a commoner word with them."""
        written = unicodedata.normalize("NFC", text.lower())
        entries = [entry for entry in self.dictionary.entries(text) if loose_fold(entry.word) == loose_fold(text)]
        exact = [entry for entry in entries if entry.word == written]
        if not exact:
            return entries
        return list(dict.fromkeys(exact + entries[:1])) if written == loose_fold(text) else exact

    def _roots(self, text: str) -> dict[str, Chain]:
        words = loose_fold(text).split()
        waiting = [(entry, Chain()) for entry in self._read(loose_squash(text) if len(words) > 1 else text)]
        if len(words) > 1:
            waiting += [
                (entry, Chain(part=entry.word))
                for word in pieces_of(text)
                if len(loose_fold(word)) > 1 or not word.isascii()
                for entry in self._read(word)
            ]
        chains: dict[str, Chain] = {}
        while waiting:
            entry, chain = waiting.pop()
            if chain.derivations > MAX_DERIVATIONS or (entry.word in chains and chains[entry.word] <= chain):
                continue
            if chain.part and loose_fold(entry.word) in self.morphology.small_words:
                continue
            chains[entry.word] = chain
            for link in entry.links:
                if link.sure or not chain.unsure:
                    base = self._entry(link.base)
                    waiting.append((base, chain.along(entry.word, link, base)))
        return chains

    def _entry(self, word: str) -> Entry:
        return next((entry for entry in self.dictionary.entries(word) if entry.word == word), Entry(word, Kind.SEEN))

    def _read(self, word: str) -> list[Entry]:
        plain = loose_squash(word)
        entries = self.readings(word) or [Entry(plain, Kind.SEEN, tuple(self._guessed(plain)))]
        return [self._with_lemmas(entry) if entry.kind is Kind.SEEN else entry for entry in entries]

    def _with_lemmas(self, entry: Entry) -> Entry:
        """No dictionary lists the forms of a brand, or of a word that the players made up."""
        word = loose_squash(entry.word)
        stems = [word.removesuffix(ending) for ending in sorted(self.morphology.inflections) if word.endswith(ending)]
        lemmas = [Link(Relation.INFLECTION, stem) for stem in stems if len(stem) >= SURE_LENGTH]
        return replace(entry, links=(*entry.links, *lemmas))

    def _guessed(self, word: str) -> Iterator[Link]:
        """A word in no dictionary has no meaning of its own to drift to, so its spelling is believed."""
        rules = self.morphology
        stems = [word, *rules.unsuffixed(word, rules.inflections | rules.plain_suffixes)]
        for stem in stems:
            for base in (stem, *unprefixed(stem, rules.plain_prefixes)):
                yield from (Link(Relation.DERIVATION, known, len(base) >= SURE_LENGTH) for known in self._known(base))
        for base in rules.unsuffixed(word, rules.other_suffixes):
            yield from (Link(Relation.DERIVATION, known, sure=False) for known in self._known(base))
        for first, second in halves(word):
            if (heads := self._known(first)) and (tails := self._known(second)):
                sure = min(len(first), len(second)) >= SURE_LENGTH
                yield from (Link(Relation.PART, part, sure) for part in heads + tails)

    def _known(self, word: str) -> list[str]:
        return [entry.word for entry in self.readings(word) if entry.kind in (Kind.WORD, Kind.NAME)]
