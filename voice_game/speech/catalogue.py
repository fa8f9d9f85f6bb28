"""Which voices there are, and which one a name means."""

import importlib.util
import sys
from dataclasses import dataclass
from pathlib import Path

from voice_game.errors import UserError
from voice_game.language.pack import Pack
from voice_game.speech.engine import Engine
from voice_game.storage.models import piper
from voice_game.storage.settings import nearest
from voice_game.text import fold

PIPER = "piper:"
# A bare `pip` would miss the environment that start.py makes.
GET_PIPER = f'Install the piper extra: "{sys.executable}" -m pip install piper-tts'
GET_A_VOICE = (
    "On Debian and Ubuntu run: sudo apt install espeak-ng. "
    "On macOS and Windows add a voice in the system's speech settings."
)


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
    if not (name or fitting):
        raise UserError(f"No installed voice speaks {pack.name}. {GET_A_VOICE}")
    for voice in fitting + voices:
        if not name or fold(name) in (fold(voice.name), fold(voice.id)):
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
    if not piper.files(name.removeprefix(PIPER)):
        raise _unknown(name, piper_voices(pack))
    try:
        return piper.download(name.removeprefix(PIPER))
    # The client's errors share no base class, and all have the same cures.
    except Exception:
        if name not in piper_voices(pack):
            raise _unknown(name, piper_voices(pack), "could be downloaded") from None
        raise UserError(
            f'Cannot download the voice "{name}" from huggingface.co. '
            'Check the network and the free disk space, or set voice = "".'
        ) from None


def piper_model_on_disk(name: str) -> Path | None:
    """Return the user's own .onnx file or an earlier download, with no use of the network."""
    if name.endswith(".onnx"):
        own = Path(name.removeprefix(PIPER)).expanduser()
        if not own.is_file():
            raise UserError(f"There is no Piper voice at {own}. Check the path.")
        return own
    return piper.present(name.removeprefix(PIPER))


def _unknown(name: str, valid: list[str], how: str = "was found") -> UserError:
    hint = f' Did you mean "{nearest(name, valid)}"?' if valid else ""
    return UserError(f'No voice "{name}" {how}.{hint} `voice-game voices` lists them.')
