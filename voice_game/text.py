"""Comparing words as people type them."""

import re
import unicodedata

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})
_ACCENT = re.compile("[\u0300-\u036f]")
_BREAK = re.compile(r"[\W_]+")


def fold(text: str) -> str:
    """Drop case and accents, and turn each run of punctuation into one space."""
    if text.isascii() and text.isalnum():
        return text.lower()
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_LIGATURES)
    return _BREAK.sub(" ", unicodedata.normalize("NFC", plain)).strip()


def squash(text: str) -> str:
    """Like `fold`, without the spaces: "Ice-cream" and "icecream" are the same card."""
    return fold(text).replace(" ", "")
