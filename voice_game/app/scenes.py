"""Reading scenes and deal files. They hold keys, so no message quotes them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.storage.files import read_text

MAX_SCENES_BYTES = 100_000_000
MAX_DEAL_BYTES = 100_000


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
        typed, audio, settings = fields.get("typed") or [], fields.get("audio") or "", fields.get("settings") or {}
        if not isinstance(typed, list) or not all(isinstance(line, str) for line in typed):
            raise UserError('"typed" must be a list of lines in quotes.')
        if not isinstance(audio, str) or not isinstance(language := fields.get("language") or "", str):
            raise UserError('"audio" and "language" must be text in quotes.')
        if type(name := fields.get("id", number)) not in (str, int):
            raise UserError('"id" must be text in quotes, or a whole number.')
        deal, sound = Deal.from_fields(fields), path.parent / audio if audio else None
    except UserError as error:
        raise UserError(f"{where}: {error}") from None
    return Scene(name, language, deal, tuple(typed), sound, settings if isinstance(settings, dict) else {})
