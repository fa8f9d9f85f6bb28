"""Reading scenes and deal files. They hold keys, so no message quotes them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.storage.files import read_text
from voice_game.validation import described, require

MAX_SCENES_BYTES = 100_000_000
MAX_DEAL_BYTES = 100_000
# Beside those of the deal. Each may be left out.
_FIELDS = {
    "id": described(str | int, "Write text in quotes, or a whole number"),
    "language": str,
    "typed": described(list[str], "Write a list of lines in quotes"),
    "audio": str,
}


@dataclass(frozen=True)
class Scene:
    id: object
    # Empty where the scene does not say.
    language: str
    deal: Deal
    typed: tuple[str, ...]
    audio: Path | None
    # Changes to the default settings, such as house rules.
    settings: Mapping[str, object]


def read_scenes(path: Path) -> list[Scene]:
    lines = read_text(path, MAX_SCENES_BYTES).split("\n")
    return [_scene(line, path, f"{path}, line {n}", n) for n, line in enumerate(lines, 1) if line.strip()]


def read_deal(path: Path) -> Scene:
    return _scene(read_text(path, MAX_DEAL_BYTES), path, str(path), 1)


def _scene(text: str, path: Path, where: str, number: int) -> Scene:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        detail = getattr(error, "msg", "too large or too deeply nested")
        raise UserError(f"{where} is not valid JSON ({detail}). Write it as one object in braces.") from None
    try:
        if not isinstance(fields, dict):
            raise UserError('It must be a JSON object with "words" and "key".')
        given: dict[str, Any] = {"id": number}
        given |= {name: value for name, value in fields.items() if value or name == "id"}
        require(given, _FIELDS, optional=_FIELDS.keys() - {"id"})
        deal = Deal.from_fields(given)
    except UserError as error:
        raise UserError(f"{where}: {error}") from None
    audio = path.parent / given["audio"] if "audio" in given else None
    settings = given["settings"] if isinstance(given.get("settings"), dict) else {}
    return Scene(given["id"], given.get("language", ""), deal, tuple(given.get("typed", ())), audio, settings)
