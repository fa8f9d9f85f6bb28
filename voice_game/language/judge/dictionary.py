"""A pack's compiled table of words, and what each is made from."""

import gzip
import zlib
from bisect import bisect_left
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np

from voice_game.errors import UserError
from voice_game.text import loose_squash

TABLE = "judge-words.tsv.gz"
PHRASES = "judge-phrases.txt"
UNSURE = "?"


class Kind(StrEnum):
    WORD = "w"
    NAME = "n"
    ACRONYM = "a"
    # People write it, but no dictionary has it.
    SEEN = "s"


class Relation(StrEnum):
    SPELLING = "="
    INFLECTION = "<"
    # An irregular inflection that is also a noun of its own: rose, saw.
    HOMOGRAPH = "~"
    DERIVATION = "^"
    PART = "+"


@dataclass(frozen=True)
class Link:
    """A step from a word to one that it is made from."""

    relation: Relation
    base: str
    sure: bool = True

    @classmethod
    def read(cls, written: str) -> "Link":
        return cls(Relation(written[0]), written[1:].removesuffix(UNSURE), not written.endswith(UNSURE))

    def __str__(self) -> str:
        return f"{self.relation}{self.base}{'' if self.sure else UNSURE}"


@dataclass(frozen=True)
class Entry:
    word: str
    kind: Kind
    links: tuple[Link, ...] = ()

    def row(self) -> str:
        """Return the line of the table. The spelling is left out where it is the key."""
        key = loose_squash(self.word)
        return "\t".join([key, "" if key == self.word else self.word, self.kind, *map(str, self.links)])


class Dictionary:
    """Sorted rows, searched where they lie: as Python objects they would take ten times the memory."""

    def __init__(self, rows: bytes) -> None:
        self._rows = b"\n" + rows
        self._breaks = np.flatnonzero(np.frombuffer(self._rows, np.uint8) == ord("\n")).astype(np.uint32).data

    def __len__(self) -> int:
        return len(self._breaks) - 1

    def entries(self, text: str) -> list[Entry]:
        """Return what is written like `text` but for case, accents and spacing, commonest first."""
        key = loose_squash(text).encode() + b"\t"
        found = []
        for index in range(bisect_left(range(len(self)), key, key=self._row), len(self)):
            if not (row := self._row(index)).startswith(key):
                break
            plain, word, kind, *links = row.decode().split("\t")
            found.append(Entry(word or plain, Kind(kind), tuple(map(Link.read, links))))
        return found

    def _row(self, index: int) -> bytes:
        return self._rows[self._breaks[index] + 1 : self._breaks[index + 1]]


@cache
def load(folder: Path) -> Dictionary:
    """Return the table in that pack's folder: an empty one if it has none."""
    path = folder / TABLE
    try:
        return Dictionary(gzip.decompress(path.read_bytes()) if path.exists() else b"")
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"Cannot read {path}: {error}. Install or compile it again.") from None
