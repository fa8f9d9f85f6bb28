"""Finding and reading a language pack."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from voice_game import paths
from voice_game.errors import UserError
from voice_game.files import read_text

MAX_BYTES = 2_000_000


@dataclass(frozen=True)
class Pack:
    folder: Path

    @property
    def about(self) -> dict[str, Any]:
        return self.read("language")

    @property
    def code(self) -> str:
        """The ISO 639 code, by which the models and word libraries know the language."""
        return str(self.about["code"])

    @property
    def name(self) -> str:
        return str(self.about["name"])

    def read(self, part: str) -> dict[str, Any]:
        """Return the pack's `part`.toml. The result is shared: do not change it."""
        return _read(self.folder / f"{part}.toml")


def bundled() -> dict[str, Pack]:
    return {file.parent.name: Pack(file.parent) for file in sorted(paths.BUNDLED.glob("grammars/*/language.toml"))}


def find(language: str) -> Pack:
    """Return the bundled pack of that name, or the one in that folder."""
    packs = bundled()
    if pack := packs.get(language.lower()):
        return pack
    folder = Path(language).expanduser()
    if (folder / "language.toml").is_file():
        return Pack(folder.resolve())
    raise UserError(f'There is no language "{language}". Choose {" or ".join(packs)}, or name the folder of a pack.')


@cache
def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MAX_BYTES))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}. Mend that line.") from None
