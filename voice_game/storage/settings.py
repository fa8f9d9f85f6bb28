"""Settings: config.toml's defaults, then the user's file, then flags."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import tomlkit
from rapidfuzz import fuzz, process

from voice_game.errors import UserError
from voice_game.storage import paths
from voice_game.storage.files import read_text, write_whole

MAX_BYTES = 100_000
CHOICES = {
    "engine": ("auto", "moonshine", "whisper", "vosk"),
    "whisper": ("small", "base"),
    "mode": ("teams", "coop", "three"),
    "cards": ("dealt", "real"),
    "touch": ("confirm", "word", "phrase"),
}
RANGES = {"hourglass_seconds": (10, 3600), "rate": (0.5, 2), "volume": (0, 1), "port": (0, 65535)}
_KINDS = {str: "text in quotes", bool: "true or false", int: "a whole number", float: "a number"}
# Control characters, and the surrogates that stand for no byte of a file's name.
_NOT_IN_A_PATH = re.compile("[\0-\x1f\ud800-\udc7f\udd00-\udfff]")
# In double quotes, TOML reads the \n of C:\new as a line break.
_WINDOWS_PATHS = "Put a Windows path in single quotes."


@dataclass(frozen=True)
class Settings:
    """config.toml explains each of these."""

    language: str
    engine: str
    whisper: str
    models: str
    mode: str
    cards: str
    words: str
    mix_words: bool
    touch: str
    compounds: bool
    names: bool
    acronyms: bool
    substrings: bool
    random_penalty: bool
    hourglass_seconds: int
    hourglass_every_turn: bool
    hourglass_enforced: bool
    microphone: str
    voice: str
    rate: float
    volume: float
    port: int

    @property
    def whisper_model(self) -> str:
        return f"whisper-{self.whisper}"

    def changed(self, changes: Mapping[str, object], source: str) -> "Settings":
        """Return these settings with `changes`, or say which of them is wrong in `source`."""
        return replace(self, **_checked(changes, source))


def defaults() -> Settings:
    return Settings(**tomllib.loads((paths.BUNDLED / "config.toml").read_text(encoding="utf-8")))


def load(flags: Mapping[str, object]) -> Settings:
    return defaults().changed(_users_file().unwrap(), str(paths.settings_file())).changed(flags, "the command line")


def remember(choices: Mapping[str, object]) -> None:
    """Write `choices` into the user's file, keeping its other lines and comments."""
    choices = _checked(choices, "the choices to remember")
    document = _users_file()
    for name in [name for name in document if _spelled(name) in choices and name not in choices]:
        del document[name]
    document.update(choices)
    write_whole(paths.settings_file(), tomlkit.dumps(document).encode())


def nearest(word: str, valid: Iterable[str]) -> str:
    return process.extract(word.lower(), list(valid), scorer=fuzz.WRatio, limit=1)[0][0]


def _users_file() -> tomlkit.TOMLDocument:
    path = paths.settings_file()
    # Path.exists raises where the home folder cannot be searched.
    exists = os.path.exists(path)  # noqa: PTH110
    try:
        return tomlkit.parse(read_text(path, MAX_BYTES) if exists else "")
    except tomlkit.exceptions.TOMLKitError as error:
        cure = f'Write one setting a line, as in mode = "coop". {_WINDOWS_PATHS}'
        raise UserError(f"{path} is not valid TOML: {error}. {cure}") from None


def _spelled(name: str) -> str:
    return name.lower().replace("-", "_")


def _checked(changes: Mapping[str, object], source: str) -> dict[str, Any]:
    kinds: dict[str, Any] = {field.name: field.type for field in fields(Settings)}
    checked: dict[str, Any] = {}
    for written, given in changes.items():
        name = _spelled(written)
        value: Any = given.strip().lower() if name in CHOICES and isinstance(given, str) else given
        if name not in kinds:
            raise UserError(f'Unknown setting "{written}" in {source}. Did you mean "{nearest(name, kinds)}"?')
        if type(value) is not kinds[name] and (kinds[name], type(value)) != (float, int):
            raise UserError(f'"{name}" in {source} must be {_KINDS[kinds[name]]}, not {value!r}.')
        if name in CHOICES and value not in CHOICES[name]:
            hint = f'Did you mean "{nearest(value, CHOICES[name])}"? The choices are {", ".join(CHOICES[name])}.'
            raise UserError(f'"{name}" in {source} cannot be "{given}". {hint}')
        if name in RANGES and not RANGES[name][0] <= value <= RANGES[name][1]:
            raise UserError(f'"{name}" in {source} must be from {RANGES[name][0]} to {RANGES[name][1]}.')
        if name in ("language", "models", "words") and _NOT_IN_A_PATH.search(value):
            raise UserError(f'"{name}" in {source} cannot hold a control character. {_WINDOWS_PATHS}')
        checked[name] = value
    return checked
