"""Scenes with what the referee never reads: when the speech is, what was said, and what should come of it."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voice_game.app.scenes import MAX_SCENES_BYTES, Scene, read_scenes
from voice_game.errors import UserError
from voice_game.storage.files import read_text


@dataclass(frozen=True)
class Labelled:
    scene: Scene
    fields: dict[str, Any]

    @property
    def set(self) -> str:
        """The id without its serial number, as in en/touch/table."""
        return str(self.scene.id).rpartition("/")[0] or "scenes"

    @property
    def language(self) -> str:
        return self.scene.language or "en"

    @property
    def expect(self) -> dict[str, Any]:
        return dict(self.fields["expect"])

    @property
    def audio(self) -> Path:
        assert self.scene.audio
        return self.scene.audio

    @property
    def speech(self) -> tuple[float, float]:
        if "speech" not in self.fields:
            raise UserError(f'Scene {self.scene.id} has no "speech". Give its start and end in seconds, as [2, 3.1].')
        start, end = self.fields["speech"]
        return start, end

    @property
    def is_talk(self) -> bool:
        return bool(self.expect.get("nothing")) and not self.expect.get("may_speak")


def read(path: Path, language: str | None = None, only: str = "", each: int | None = None) -> list[Labelled]:
    """The first `each` scenes of every set whose name matches `only`."""
    lines = [line for line in read_text(path, MAX_SCENES_BYTES).split("\n") if line.strip()]
    try:
        pattern = re.compile(only)
    except re.error as error:
        raise UserError(f'"{only}" is not a regular expression: {error}.') from None
    chosen, counts = [], Counter[str]()
    for scene, line in zip(read_scenes(path), lines, strict=True):
        one = Labelled(scene, json.loads(line))
        usable = scene.audio and isinstance(one.fields.get("expect"), dict)
        if usable and language in (None, one.language) and pattern.search(one.set) and counts[one.set] != each:
            counts[one.set] += 1
            chosen.append(one)
    if not chosen:
        raise UserError(f'No scene in {path} has "audio" and "expect" and fits the options. Choose other sets.')
    return chosen
