"""Settings: config.toml's defaults, then the user's file, then flags."""

import os
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import tomlkit
from msgspec import Meta
from rapidfuzz import fuzz, process

from voice_game.errors import UserError
from voice_game.storage import paths
from voice_game.storage.files import read_text, write_whole
from voice_game.validation import fault

MAX_SETTINGS_BYTES = 100_000
RANGES = {"hourglass_seconds": (10, 3600), "rate": (0.5, 2), "volume": (0, 1), "port": (0, 65535)}
# In double quotes, TOML reads the \n of C:\new as a line break.
_WINDOWS_PATHS = "Put a Windows path in single quotes"
# No control character, and no surrogate that stands for no byte of a file's name.
_PATH = Meta(
    pattern=r"^[^\0-\x1f\ud800-\udc7f\udd00-\udfff]*\Z",
    description=f"It is text in quotes, and cannot hold a control character. {_WINDOWS_PATHS}",
)
Engine = Literal["auto", "moonshine", "whisper", "vosk"]


def _range(name: str, number: str = "a number") -> Meta:
    least, most = RANGES[name]
    return Meta(ge=least, le=most, description=f"Write {number} from {least} to {most}")


@dataclass(frozen=True)
class Settings:
    """config.toml explains each of these."""

    language: Annotated[str, _PATH]
    engine: Engine
    whisper: Literal["small", "base"]
    models: Annotated[str, _PATH]
    mode: Literal["teams", "coop", "three"]
    cards: Literal["dealt", "real"]
    words: Annotated[str, _PATH]
    mix_words: bool
    touch: Literal["confirm", "word", "phrase"]
    compounds: bool
    names: bool
    acronyms: bool
    substrings: bool
    random_penalty: bool
    hourglass_seconds: Annotated[int, _range("hourglass_seconds", "a whole number")]
    hourglass_every_turn: bool
    hourglass_enforced: bool
    microphone: str
    voice: str
    rate: Annotated[float, _range("rate")]
    volume: Annotated[float, _range("volume")]
    port: Annotated[int, _range("port", "a whole number")]

    @property
    def whisper_model(self) -> str:
        return f"whisper-{self.whisper}"

    def changed(self, changes: Mapping[str, object], source: str) -> "Settings":
        """Return these settings with `changes`, or say which of them is wrong in `source`."""
        return replace(self, **_checked(changes, source))


KINDS = get_type_hints(Settings, include_extras=True)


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
        return tomlkit.parse(read_text(path, MAX_SETTINGS_BYTES) if exists else "")
    except tomlkit.exceptions.TOMLKitError as error:
        cure = f'Write one setting a line, as in mode = "coop". {_WINDOWS_PATHS}.'
        raise UserError(f"{path} is not valid TOML: {error}. {cure}") from None


def _spelled(name: str) -> str:
    return name.lower().replace("-", "_")


def _checked(changes: Mapping[str, object], source: str) -> dict[str, Any]:
    checked = {}
    for written, given in changes.items():
        if (name := _spelled(written)) not in KINDS:
            raise UserError(f'Unknown setting "{written}" in {source}. Did you mean "{nearest(name, KINDS)}"?')
        chosen = get_origin(KINDS[name]) is Literal and isinstance(given, str)
        checked[name] = str(given).strip().lower() if chosen else given
        if found := fault(checked[name], KINDS[name]):
            hint = f' Did you mean "{nearest(str(given), get_args(KINDS[name]))}"?' if chosen else ""
            raise UserError(f'"{name}" in {source} {found}.{hint}')
    return checked
