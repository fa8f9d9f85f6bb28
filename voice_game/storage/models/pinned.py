"""The models of models.toml, and whether a folder holds one whole."""

import hashlib
import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from voice_game.storage import paths

# Written beside a Vosk model's files as they are unzipped, because only the zip's own sum is pinned.
VOSK_PINS = "pins.json"
# What Vosk cannot load without, in any of its layouts.
VOSK_NEEDS = (
    ("am/final.mdl", "final.mdl"),
    ("conf/mfcc.conf", "mfcc.conf"),
    ("graph/HCLr.fst", "graph/HCLG.fst", "HCLr.fst", "HCLG.fst"),
)


class Pin(NamedTuple):
    size: int
    sha256: str

    @classmethod
    def of(cls, path: Path) -> "Pin":
        with path.open("rb") as file:
            return cls(path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest())

    def fits(self, path: Path, thorough: bool = False) -> bool:
        """The size alone is cheap enough for every start; `thorough` also reads the file."""
        try:
            return path.stat().st_size == self.size and (not thorough or Pin.of(path) == self)
        except OSError:
            return False


@dataclass(frozen=True)
class Model:
    """Files in a Hugging Face repository, or one zip at a `url` for Vosk. One that a user brought has only a name."""

    name: str
    engine: str = "vosk"
    licence: str = "its own"
    pins: dict[str, Pin] = field(default_factory=dict)
    repository: str = ""
    revision: str = ""
    url: str = ""

    @property
    def size(self) -> int:
        return sum(pin.size for pin in self.pins.values())

    def faults(self, folder: Path, thorough: bool = False) -> list[str]:
        """The files that are missing or damaged."""
        pins = self.pins
        if self.engine == "vosk":
            try:
                missing = [need[0] for need in VOSK_NEEDS if not any((folder / file).is_file() for file in need)]
                if missing or not (folder / VOSK_PINS).exists():
                    return missing
                pins = {file: Pin(*pin) for file, pin in json.loads((folder / VOSK_PINS).read_bytes()).items()}
            except (OSError, ValueError, TypeError, AttributeError):
                return [VOSK_PINS]
        return [file for file, pin in pins.items() if not pin.fits(folder / file, thorough)]


def pinned() -> dict[str, Model]:
    entries = tomllib.loads((paths.BUNDLED / "models" / "models.toml").read_text(encoding="utf-8"))
    for entry in entries.values():
        entry["pins"] = {file: Pin(*pin) for file, pin in entry["pins"].items()}
    return {name: Model(name, **entry) for name, entry in entries.items()}


def named(name: str) -> Model:
    return pinned().get(name) or Model(name)
