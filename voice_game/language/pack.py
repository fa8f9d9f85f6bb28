"""Finding and reading a language pack."""

import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from voice_game.errors import UserError
from voice_game.language import schema
from voice_game.storage import paths, settings
from voice_game.storage.files import read_text

MAX_PACK_BYTES = 2_000_000
FAULTS_SHOWN = 10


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
        return _read(self.folder, part)

    def read_optional(self, part: str) -> dict[str, Any]:
        return self.read(part) if (self.folder / f"{part}.toml").exists() else {}


def bundled() -> dict[str, Pack]:
    return {file.parent.name: Pack(file.parent) for file in sorted(paths.BUNDLED.glob("grammars/*/language.toml"))}


def default() -> Pack:
    """The pack that others are compared with, and that fills in what they may leave out."""
    return bundled()[settings.defaults().language]


def find(language: str) -> Pack:
    """Return the bundled pack of that name, or the one in that folder, which is checked first."""
    packs = bundled()
    if pack := packs.get(language.strip().lower()):
        return pack
    # Unlike pathlib's, these two do not raise for an unknown "~user" or an overlong name.
    folder = Path(os.path.expanduser(language))  # noqa: PTH111
    if os.path.isfile(folder / "language.toml"):  # noqa: PTH113
        return _checked(Pack(folder.resolve()))
    raise UserError(f'There is no language "{language}". Choose {" or ".join(packs)}, or name the folder of a pack.')


def faults(pack: Pack) -> Iterator[str]:
    """What a pack lacks or has wrong, each with its file, its key and the cure."""
    model = default()
    for part, check in (schema.REQUIRED | schema.OPTIONAL).items():
        path = pack.folder / f"{part}.toml"
        if path.exists():
            found = dict.fromkeys(check(pack.read(part), model.read(part)))
            yield from (f'In {path}, "{key}" {fault}.' for key, fault in found)
        elif part in schema.REQUIRED:
            yield f"{path} is missing. Copy {model.folder / path.name} there, and translate it."


@cache
def _checked(pack: Pack) -> Pack:
    if found := list(faults(pack)):
        more = [f"There are {len(found) - FAULTS_SHOWN} more."] if len(found) > FAULTS_SHOWN else []
        raise UserError("\n".join([*found[:FAULTS_SHOWN], *more]))
    return pack


@cache
def _read(folder: Path, part: str) -> dict[str, Any]:
    path = folder / f"{part}.toml"
    try:
        return tomllib.loads(read_text(path, MAX_PACK_BYTES))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}. Mend that line.") from None
