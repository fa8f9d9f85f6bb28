"""Telling whether a file is the one that was pinned."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple


class Pin(NamedTuple):
    size: int
    sha256: str

    @classmethod
    def of(cls, path: Path) -> "Pin":
        with path.open("rb") as file:
            return cls(path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest())

    def fits(self, path: Path, thorough: bool) -> bool:
        """The size alone is cheap enough for every start; `thorough` also reads the file."""
        try:
            return path.stat().st_size == self.size and (not thorough or Pin.of(path) == self)
        except OSError:
            return False


def misfits(pins: Mapping[str, Pin], folder: Path, thorough: bool) -> list[str]:
    return [file for file, pin in pins.items() if not pin.fits(folder / file, thorough)]
