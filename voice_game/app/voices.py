"""`voice-game voices`: list the voices for a language, and let them be heard."""

import time
from contextlib import closing, nullcontext

from voice_game.app.sound_checks import CURES
from voice_game.audio.devices import Devices
from voice_game.audio.samples import RATE
from voice_game.errors import UserError
from voice_game.language.pack import Pack
from voice_game.speech import catalogue
from voice_game.speech.engine import Engine, EngineError
from voice_game.speech.voice import Voice
from voice_game.storage.settings import Settings

BETWEEN_VOICES = 0.4


def run(pack: Pack, settings: Settings, listen: bool) -> None:
    voices = _voices(pack, settings.voice.strip())
    print(f'Voices for {pack.name}. Choose one in your settings, as in voice = "{next(iter(voices), "NAME")}".')
    with Devices() if listen else nullcontext() as devices:
        for fault in ("no_portaudio", "no_loudspeaker"):
            if devices and fault in devices.faults:
                raise UserError(CURES[fault])
        for name, (ready, note) in voices.items():
            print(f"  {name:<40} {note}".rstrip(), flush=True)
            if devices and ready:
                _speak(name, pack, settings, devices)


def _voices(pack: Pack, chosen: str) -> dict[str, tuple[bool, str]]:
    """Each voice's name, whether to audition it, and a note. Only the chosen Piper voice is worth a download."""
    try:
        with closing(Engine("system")) as engine:
            system = catalogue.suited(catalogue.installed(engine), pack)
    except EngineError:
        system = []
    if not system:
        print(f"No system voice speaks {pack.name}. {catalogue.GET_A_VOICE}")
    voices = {voice.name: (True, "the default" if voice.name == system[0].name else "") for voice in system}
    for name in catalogue.piper_voices(pack):
        if not catalogue.has_piper():
            voices[name] = False, catalogue.GET_PIPER
        elif catalogue.piper_model_on_disk(name):
            voices[name] = True, ""
        else:
            voices[name] = False, "downloaded when first chosen"
    if chosen:
        voices[chosen] = True, "your setting"
    return voices


def _speak(name: str, pack: Pack, settings: Settings, devices: Devices) -> None:
    try:
        with Voice(pack, name, settings.rate, settings.volume) as voice:
            ends = devices.play(voice.render(pack.read("voice")["audition"]).result(), RATE)
    except UserError as error:
        print(f"    {error}")
    else:
        time.sleep(max(0, ends - time.monotonic()) + BETWEEN_VOICES)
