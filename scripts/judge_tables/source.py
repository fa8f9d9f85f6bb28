"""What the compiler needs to know about a language, whichever dictionaries it comes from."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from voice_game.language.judge.dictionary import Kind
from voice_game.text import loose_fold

# Shorter words turn up inside others by chance far more often.
LONG = 4

plain = cache(loose_fold)


@dataclass(frozen=True)
class Sense:
    # The lemmas in the definition.
    defined_by: frozenset[str]
    # Whether people think of this sense when they hear the word.
    main: bool
    # Its synonyms, and the class of things that it belongs to.
    near: frozenset[str] = frozenset()


@dataclass
class Source:
    """All words are in lower case, with their accents."""

    kinds: dict[str, Kind] = field(default_factory=dict)
    senses: dict[str, list[Sense]] = field(default_factory=lambda: defaultdict(list))
    # Form, then lemma, then whether the form is mostly used as that and not as a word of its own.
    lemmas: dict[str, dict[str, bool]] = field(default_factory=lambda: defaultdict(dict))
    # Those of them where an irregular form is also a noun of its own.
    homographs: set[tuple[str, str]] = field(default_factory=set)
    # Points that lists of derivations give to a word, then a possible base.
    listed: Counter[tuple[str, str]] = field(default_factory=Counter)
    # Those of them where the link leaves a main sense of the word.
    attested: set[tuple[str, str]] = field(default_factory=set)
    # The places that a word is defined as the adjective or an inhabitant of, and whether in a main sense.
    places: dict[str, dict[str, bool]] = field(default_factory=lambda: defaultdict(dict))
    # Parts of speech, by the letters that judge.toml uses.
    classes: dict[str, set[str]] = field(default_factory=dict)
    # Articles, pronouns and the like: nothing is made from them.
    grammatical: set[str] = field(default_factory=set)
    # Nouns for objects, animals, plants and food.
    things: set[str] = field(default_factory=set)
    vectors: dict[str, NDArray[np.float32]] = field(default_factory=dict)
    # Words that share a meaning closely enough to be two spellings of one word.
    synonyms: set[frozenset[str]] = field(default_factory=set)
    # Phonemes, with a digit for stress after each vowel where the language has it.
    sounds: dict[str, list[tuple[str, ...]]] = field(default_factory=lambda: defaultdict(list))
    # Compounds and names of several words, as written, with how often definitions and examples use each.
    phrases: dict[str, int] = field(default_factory=dict)

    def add_places(self, word: str, definition: str, *, main: bool) -> None:
        for name in re.findall(r"\w+", definition):
            if name.istitle() and name.lower() in self.kinds:
                self.places[word][name.lower()] = main or self.places[word].get(name.lower(), False)


def morphynet(path: Path) -> set[tuple[str, str]]:
    words = json.loads(path.read_text(encoding="utf-8"))
    return both_ways((word, base) for word in words for base in words[word]["derived_from"])


def both_ways(pairs: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    """Sources disagree on which of two words came first, and the judge does not care."""
    spelled = {(word.lower().replace("œ", "oe"), base.lower().replace("œ", "oe")) for word, base in pairs}
    return spelled | {(base, word) for word, base in spelled}


def uses(phrases: Iterable[str], texts: Iterable[str]) -> dict[str, int]:
    counts = dict.fromkeys(phrases, 0)
    starts = {phrase.split()[0] for phrase in counts}
    for text in texts:
        words = [word.strip('.,;:()"') for word in text.split()]
        for at, word in enumerate(words):
            if word in starts:
                for phrase in {" ".join(words[at : at + length]) for length in (1, 2, 3, 4)}:
                    if phrase in counts:
                        counts[phrase] += 1
    return counts
