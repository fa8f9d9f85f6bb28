"""Which words sound the same, and which are easily confused."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from voice_game.language.pack import MAX_PACK_BYTES, Pack
from voice_game.storage.files import read_text
from voice_game.text import loose_squash, pieces_of

# Words of this many sounds are confused even when two of them differ.
LONG = 8
REMEMBERED = 4096


class _Sound(NamedTuple):
    spelling: str
    # From the pack's dictionary: none for a word that it lacks.
    listed: list[str]
    # From the pack's rules.
    guessed: str

    @property
    def ways(self) -> set[str]:
        return {self.spelling, *self.listed, self.guessed}


class Sounds:
    """Uses the pack's pronunciations.txt where it has both words, else its rules, else plain spelling."""

    def __init__(self, pack: Pack) -> None:
        known, table = pack.read_optional("words"), pack.folder / "pronunciations.txt"
        self._plurals: list[str] = known.get("plurals", [])
        self._families = {sound: family[0] for family in known.get("confused", []) for sound in family}
        self._said_as: dict[str, str] = known.get("said_as", {})
        self._lines = read_text(table, MAX_PACK_BYTES).splitlines() if table.exists() else []
        self._rules = [(re.compile(pattern), sound) for pattern, sound in known.get("rules", [])]
        self._sound = lru_cache(REMEMBERED)(self._work_out)

    def same(self, a: str, b: str) -> bool:
        """Whether only the spelling could tell them apart, if anything."""
        return any(one == other for one, other in self._readings(a, b))

    def alike(self, a: str, b: str) -> bool:
        """Whether they are the same but for one sound, or one is the other's plural."""
        return self._plural(a, b) or any(
            Levenshtein.distance(one, other, score_cutoff=2) <= 1 + (min(len(one), len(other)) >= LONG)
            for one, other in self._readings(a, b)
        )

    def confusable(self, a: str, b: str) -> bool:
        """Whether they are alike, and differ only in sounds that noise makes hard to tell apart."""
        if not self.alike(a, b):
            return False
        blurred = ([[self._families.get(sound, sound) for sound in way] for way in two] for two in self._readings(a, b))
        return not self._families or self._plural(a, b) or any(one == other for one, other in blurred)

    def namesakes(self, words: Iterable[str], others: Iterable[str]) -> set[str]:
        """Those of `words` that sound the same as one of `others`, without comparing every pair."""
        index: dict[str, list[str]] = {}
        for other in others:
            for way in self._sound(other).ways:
                index.setdefault(way, []).append(other)
        return {
            word
            for word in words
            if any(self.same(word, other) for way in self._sound(word).ways for other in index.get(way, ()))
        }

    def _plural(self, a: str, b: str) -> bool:
        short, long = sorted((self._sound(a).spelling, self._sound(b).spelling), key=len)
        return long.startswith(short) and long[len(short) :] in self._plurals

    def _readings(self, a: str, b: str) -> list[tuple[str, str]]:
        first, second = self._sound(a), self._sound(b)
        if first.spelling == second.spelling:
            return [(first.spelling, second.spelling)]
        return [(one, other) for one in first.listed for other in second.listed] or [(first.guessed, second.guessed)]

    def _work_out(self, text: str) -> _Sound:
        spelling = loose_squash(text)
        parts = pieces_of(re.sub("['’]", "", text.lower()))
        each = [self._listed(loose_squash(part)) for part in parts]
        listed = self._listed(spelling) or (["".join(ways[0] for ways in each)] if each and all(each) else [])
        guessed = "".join(map(self._guess, parts)) if self._rules else ""
        return _Sound(spelling, listed, guessed or spelling)

    def _listed(self, word: str) -> list[str]:
        index = bisect_left(self._lines, f"{word} ")
        found, *ways = self._lines[index].split(" ") if index < len(self._lines) else [""]
        return ways if found == word else []

    def _guess(self, word: str) -> str:
        singulars = (word.removesuffix(ending) for ending in ("", *self._plurals))
        word = next((self._said_as[one] + word[len(one) :] for one in singulars if one in self._said_as), word)
        for pattern, sound in self._rules:
            word = pattern.sub(sound, word)
        return word
