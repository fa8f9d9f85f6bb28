"""Which voices there are, and which one a name means."""

import importlib.util
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voice_game.errors import UserError
from voice_game.language.pack import Pack
from voice_game.models.fetching import fetch
from voice_game.models.hub import endpoint
from voice_game.models.pins import Pin
from voice_game.settings import nearest
from voice_game.sound.engine import Engine
from voice_game.text import fold

PIPER = "piper:"
PIPER_REPOSITORY = "rhasspy/piper-voices"
PIPER_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
GET_PIPER = "Install the piper extra: pip install piper-tts"
GET_A_VOICE = (
    "On Debian and Ubuntu run: sudo apt install espeak-ng. "
    "On macOS and Windows add a voice in the system's speech settings."
)
_PIPER_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


@dataclass(frozen=True)
class SystemVoice:
    id: str
    name: str
    languages: list[str]


def installed(engine: Engine) -> list[SystemVoice]:
    return [SystemVoice(**voice) for voice in engine.ask("voices")]


def suited(voices: list[SystemVoice], pack: Pack) -> list[SystemVoice]:
    """Return the voices that speak the pack's language, the best first."""
    preferred = [f" {fold(words)} " for words in pack.read("voice")["prefer"]]

    def label(voice: SystemVoice) -> str:
        return f" {fold(voice.id)} {fold(voice.name)} "

    def speaks(voice: SystemVoice) -> bool:
        # Some drivers give no languages. Then only the pack's preferences tell.
        if not voice.languages:
            return any(words in label(voice) for words in preferred)
        return any(fold(language).partition(" ")[0] == pack.code for language in voice.languages)

    def rank(voice: SystemVoice) -> tuple[list[bool], int]:
        return [words not in label(voice) for words in preferred], len(voice.id)

    return sorted(filter(speaks, voices), key=rank)


def system_voice(voices: list[SystemVoice], pack: Pack, name: str) -> SystemVoice:
    """Return the voice of that name, or with no name the best one for the pack."""
    fitting = suited(voices, pack)
    if not name:
        if not fitting:
            raise UserError(f"No installed voice speaks {pack.name}. {GET_A_VOICE}")
        return fitting[0]
    for voice in fitting + voices:
        if fold(name) in (fold(voice.name), fold(voice.id)):
            return voice
    raise _unknown(name, [voice.name for voice in fitting + voices] + piper_voices(pack))


def piper_voices(pack: Pack) -> list[str]:
    return [PIPER + name for name in pack.read("voice")["piper"]]


def has_piper() -> bool:
    return importlib.util.find_spec("piper") is not None


def piper_model(pack: Pack, name: str) -> Path:
    """Return the model of a Piper voice, downloading it the first time."""
    if not has_piper():
        raise UserError(f'The voice "{name}" needs Piper. {GET_PIPER}')
    if model := piper_model_on_disk(name):
        return model
    files = _piper_files(name)
    if not files:
        raise _unknown(name, piper_voices(pack))
    try:
        return _download(*files)
    # The client's errors share no base class, and all have the same cures.
    except Exception:
        if name not in piper_voices(pack):
            raise _unknown(name, piper_voices(pack), "could be downloaded") from None
        raise UserError(
            f'Cannot download the voice "{name}" from huggingface.co. '
            'Check the network and the free disk space, or set voice = "".'
        ) from None


def _download(config: str, model: str) -> Path:
    """Any voice may be named, so the size and SHA-256 are those that the hub gives for the pinned revision."""
    from filelock import FileLock
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    source: dict[str, Any] = {"revision": PIPER_REVISION, "endpoint": endpoint()}
    target = Path(hf_hub_download(PIPER_REPOSITORY, config, token=False, **source)).with_suffix("")
    url = hf_hub_url(PIPER_REPOSITORY, model, **source)
    published = get_hf_file_metadata(url, token=False)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            fetch(url, Pin(published.size or 0, published.etag or ""), target)
    return target


def piper_model_on_disk(name: str) -> Path | None:
    """Return the user's own .onnx file or an earlier download, with no use of the network."""
    if name.endswith(".onnx"):
        own = Path(name.removeprefix(PIPER)).expanduser()
        if not own.is_file():
            raise UserError(f"There is no Piper voice at {own}. Check the path.")
        return own
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(PIPER_REPOSITORY, file, revision=PIPER_REVISION) for file in _piper_files(name)]
    return Path(str(found[-1])) if found and all(isinstance(path, str) for path in found) else None


def _piper_files(name: str) -> list[str]:
    parts = _PIPER_NAME.fullmatch(name.removeprefix(PIPER))
    if not parts:
        return []
    region, language, speaker, quality = parts.groups()
    return [f"{language}/{region}/{speaker}/{quality}/{parts[0]}.onnx{suffix}" for suffix in (".json", "")]


def _unknown(name: str, valid: list[str], how: str = "was found") -> UserError:
    hint = f' Did you mean "{nearest(name, valid)}"?' if valid else ""
    return UserError(f'No voice "{name}" {how}.{hint} `voice-game voices` lists them.')
