"""A small network that tells what kind of thing a sentence is, and where its card, word and number are.

It is a two-way GRU over words and their letters. scripts/train_wordings.py fits it to a pack's wordings.txt.
"""

import zlib
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from voice_game.text import fold

Floats = NDArray[np.float32]
FILE = "wordings.npz"
# The rows of the embedding: these marks, then hashed runs of letters, then whole words.
UNKNOWN, CARD, NUMBER, _MARKS = range(4)
LETTER_ROWS = 4096
FIRST_WORD = _MARKS + LETTER_ROWS
SLOT = "{slot}"


class Token(NamedTuple):
    # A word, a comma for any pause, or a question mark.
    text: str
    card: bool = False
    number: bool = False


class Tagged(NamedTuple):
    tokens: list[Token]
    # The probability of each kind of line, and of each token being the card or clue word, and the number.
    kinds: dict[str, float]
    slot: Floats
    number: Floats


def plain(token: Token) -> str:
    return fold(token.text).replace(" ", "") or token.text


@lru_cache(4096)
def letter_rows(word: str) -> list[int]:
    word = f"<{word}>"
    runs = [word[at : at + size] for size in (3, 4) for at in range(len(word) - size + 1)]
    return [_MARKS + zlib.crc32(run.encode()) % LETTER_ROWS for run in runs]


def rows(token: Token, words: dict[str, int]) -> tuple[list[int], list[int]]:
    """The rows of the embedding that are added up for a token, and those that are averaged."""
    return [words.get(plain(token), UNKNOWN), *[CARD] * token.card, *[NUMBER] * token.number], letter_rows(plain(token))


def wording(tokens: Sequence[Token], slot: Collection[int]) -> tuple[set[str], set[str]]:
    """A line's words, and the same with its pairs of words within a clause. The slots and numbers are masked."""
    masked = [SLOT if n in slot else "{number}" if token.number else plain(token) for n, token in enumerate(tokens)]
    pairs = (pair for pair in pairwise(["<", *masked, ">"]) if "," not in pair and pair != (SLOT, SLOT))
    words = set(masked) - {","}
    return words, words | {f"{a} {b}" for a, b in pairs}


class Tagger:
    """Several networks, fitted apart. Their mean is less sure of itself on strange lines than any one of them."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            arrays = dict(stored)
        self.kinds: list[str] = arrays.pop("kinds").tolist()
        self._words = {word: row for row, word in enumerate(arrays.pop("words").tolist(), FIRST_WORD)}
        self._seen = set(arrays.pop("seen").tobytes().decode().split("\n"))
        self._weights: dict[str, Floats] = {name: array.astype(np.float32) for name, array in arrays.items()}

    def familiar(self, kinds: Collection[str], pieces: Collection[str]) -> bool:
        """Whether each of these words, or pairs of words, is in some line of those kinds."""
        return all(any(f"{kind} {piece}" in self._seen for kind in kinds) for piece in pieces)

    def tag(self, tokens: Sequence[Token]) -> Tagged:
        w, table = self._weights, self._weights["embedding"]
        pairs = (rows(token, self._words) for token in tokens)
        embedded = np.stack(
            [table[:, whole].sum(axis=1) + table[:, letters].mean(axis=1) for whole, letters in pairs], 1
        )
        states = np.concatenate([self._run(embedded, ""), self._run(embedded[:, ::-1], "_reverse")[:, ::-1]], axis=2)
        pooled = np.concatenate([states.max(axis=1), states.mean(axis=1)], axis=1)[:, None]
        kinds = _softmax(self._linear(pooled, w["kinds_weight"], w["kinds_bias"]))[:, 0].mean(axis=0)
        tags = _sigmoid(self._linear(states, w["tags_weight"], w["tags_bias"])).mean(axis=0)
        return Tagged(list(tokens), dict(zip(self.kinds, kinds.tolist(), strict=True)), tags[:, 0], tags[:, 1])

    def _run(self, embedded: Floats, way: str) -> Floats:
        """One direction of the GRU, as PyTorch defines it. The axes are network, token and feature."""
        w = self._weights
        given = self._linear(embedded, w[f"weight_ih_l0{way}"], w[f"bias_ih_l0{way}"])
        size = given.shape[2] // 3
        states = [np.zeros((len(given), 1, size), np.float32)]
        for step in np.split(given, given.shape[1], axis=1):
            kept = self._linear(states[-1], w[f"weight_hh_l0{way}"], w[f"bias_hh_l0{way}"])
            reset, update = np.split(_sigmoid(step[..., : 2 * size] + kept[..., : 2 * size]), 2, axis=2)
            fresh = np.tanh(step[..., 2 * size :] + reset * kept[..., 2 * size :])
            states.append((1 - update) * fresh + update * states[-1])
        return np.concatenate(states[1:], axis=1)

    @staticmethod
    def _linear(x: Floats, weight: Floats, bias: Floats) -> Floats:
        return x @ weight.transpose(0, 2, 1) + bias[:, None]


def _sigmoid(x: Floats) -> Floats:
    return np.asarray((1 + np.tanh(x / 2)) / 2)


def _softmax(x: Floats) -> Floats:
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
