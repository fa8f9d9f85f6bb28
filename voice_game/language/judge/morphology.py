"""How a language builds words, from its judge.toml. This knows spelling only, never meaning."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

from voice_game.language.pack import Pack
from voice_game.text import loose_fold

# Shorter stems and parts turn up inside words by chance all the time.
MIN_STEM = 3


@dataclass(frozen=True)
class Morphology:
    """docs/judge.md explains each list. All are folded, and all may be empty."""

    small_words: frozenset[str]
    particles: frozenset[str]
    numbers: frozenset[str]
    inflections: frozenset[str]
    plain_suffixes: frozenset[str]
    other_suffixes: frozenset[str]
    plain_prefixes: frozenset[str]
    other_prefixes: frozenset[str]
    endings: frozenset[str]

    @classmethod
    def of(cls, pack: Pack) -> "Morphology":
        lists = pack.read_optional("judge")
        return cls(*(frozenset(loose_fold(lists.get(field.name, "")).split()) for field in fields(cls)))

    def unsuffixed(self, word: str, suffixes: frozenset[str]) -> Iterator[str]:
        """Yield each way that the base of a folded word might be spelled, without one of `suffixes`."""
        for cut in range(len(word) - 1, MIN_STEM - 2, -1):
            if word[cut:] in suffixes:
                stem = word[:cut]
                undoubled = stem[:-1] if stem[-1] == stem[-2] else stem
                bases = {stem, undoubled, *(stem + ending for ending in self.endings)}
                yield from sorted(base for base in bases if len(base) >= MIN_STEM and base != word)


def unprefixed(word: str, prefixes: frozenset[str]) -> Iterator[str]:
    return (rest for prefix, rest in halves(word, shortest=1) if prefix in prefixes and len(rest) >= MIN_STEM)


def halves(word: str, shortest: int = MIN_STEM) -> Iterator[tuple[str, str]]:
    return ((word[:cut], word[cut:]) for cut in range(shortest, len(word) - shortest + 1))
