"""Splitting and comparing words as people type them, in any script."""

import unicodedata
from functools import lru_cache

import regex

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})
# Marks that never make another word: Hebrew and Arabic vowel points, and what turns a sign into an emoji.
_OPTIONAL = r"\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652\ufe00-\ufe0f\p{Me}"
# Typists leave out the grave, acute, circumflex, diaeresis and cedilla. Any other mark makes a letter: ñ, å, č, й.
_ACCENT = regex.compile(rf"[\u0300-\u0302\u0308\u0327{_OPTIONAL}]")
_DIACRITIC = regex.compile(rf"[\u0300-\u036f{_OPTIONAL}]")
# A mark, such as a Devanagari vowel sign, belongs to the letter before it.
_LETTERS = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_PART = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}_]*"
# A word keeps its inner hyphens, apostrophes and joiners.
_WORD = regex.compile(rf"{_PART}(?:['\u200c\u200d-]{_PART})*")
_TOKEN = regex.compile(rf"\{{\w+\}}|{_WORD.pattern}|\?|[,.;:!…]+(?=.*\w)")


def tokens_of(text: str) -> list[str]:
    """The words and {slots}, each question mark, and a comma for each other mark between two words."""
    return ["," if token[0] in ",.;:!…" else token for token in _TOKEN.findall(text.lower().replace("’", "'"))]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def pieces_of(text: str) -> list[str]:
    """The runs of letters and digits, as written."""
    return _LETTERS.findall(unicodedata.normalize("NFC", text))


def fold(text: str) -> str:
    """Drop case and accents, and turn each run of punctuation into one space."""
    return text.lower() if text.isascii() and text.isalnum() else _without(_ACCENT, text)


def squash(text: str) -> str:
    """Like `fold`, without the spaces: "Ice-cream" and "icecream" are the same card."""
    return fold(text).replace(" ", "")


def loose_fold(text: str) -> str:
    """Like `fold`, with ñ as n: for looking up a borrowed word, never for telling two cards apart."""
    return text.lower() if text.isascii() and text.isalnum() else _without(_DIACRITIC, text)


def loose_squash(text: str) -> str:
    return loose_fold(text).replace(" ", "")


@lru_cache(4096)
def _without(marks: regex.Pattern[str], text: str) -> str:
    return " ".join(pieces_of(marks.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_LIGATURES)))
