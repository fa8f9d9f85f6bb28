"""The sound checks of `voice-game doctor`. One sentence is spoken aloud, and nothing is kept."""

import time
from collections.abc import Iterator

import numpy as np

from voice_game.audio.devices import Devices
from voice_game.audio.echo import CAUTIOUS_TAIL, Echo
from voice_game.audio.samples import RATE, Samples
from voice_game.errors import UserError
from voice_game.language.pack import Pack
from voice_game.speech.chimes import chime
from voice_game.speech.voice import Voice
from voice_game.storage.settings import Settings

CURES = {
    "no_portaudio": "The PortAudio library is missing. On Debian and Ubuntu run: sudo apt install libportaudio2",
    "no_microphone": "No microphone was found. Plug one in, and choose it in the system's sound settings.",
    "microphone_silent": (
        "The microphone gives only silence. Unmute it, and allow this terminal to use it in the system's "
        "privacy settings."
    ),
    "no_loudspeaker": "No loudspeaker was found. Plug one in, and choose it in the system's sound settings.",
}
PLAYED = "It played a test. If you heard nothing, check the system's volume and choice of output."
# The microphone clips when this share of its samples is at full scale.
CLIPPED = 0.005
FULL_SCALE = 0.98
# A longer echo eats the quick answers to the referee's questions.
LONG_DELAY = 0.5
LISTEN_SECONDS = 1.0

Finding = tuple[bool, str]
Blocks = list[tuple[Samples, float]]


def checks(pack: Pack, settings: Settings) -> Iterator[tuple[str, bool, str]]:
    """Yield what was checked, whether it is well, and the finding with its cure."""
    try:
        with Voice(pack, settings.voice, settings.rate, settings.volume) as voice:
            sound = voice.render(pack.read("voice")["audition"]).result()
    except UserError as error:
        sound = np.concatenate([chime(name) for name in ("agent", "assassin", "rival", "victory")])
        yield "voice", False, str(error)
    else:
        yield "voice", *_voice(sound, settings.voice)

    heard: Blocks = []
    with Devices(settings.microphone, lambda block, ends: heard.append((block, ends))) as devices:
        time.sleep(LISTEN_SECONDS)
        ends = devices.play(sound, RATE)
        time.sleep(max(0, ends - time.monotonic()) + CAUTIOUS_TAIL)
    faults, names = devices.faults, devices.microphones()
    if "no_portaudio" in faults:
        microphone = loudspeaker = False, CURES["no_portaudio"]
    else:
        microphone = _microphone([] if "no_microphone" in faults else heard, settings.microphone, names)
        loudspeaker = (False, CURES["no_loudspeaker"]) if "no_loudspeaker" in faults else (True, PLAYED)
    yield "microphone", *microphone
    yield "loudspeaker", *loudspeaker
    if microphone[0] and loudspeaker[0]:
        yield "echo", *_echo(sound, ends, heard)
    else:
        yield "echo", False, "It cannot be measured until the microphone and the loudspeaker both work."


def _voice(speech: Samples, name: str) -> Finding:
    if not speech.any():
        return False, 'The voice is silent. Raise the "volume" setting, or choose another from `voice-game voices`.'
    return True, f"{name or 'The best installed voice'} works."


def _microphone(heard: Blocks, wanted: str, names: list[str]) -> Finding:
    if not heard and wanted and names:
        return False, f'No microphone "{wanted}" works. Set "microphone" to "" or to one of: {", ".join(names)}.'
    if not heard:
        return False, CURES["no_microphone"]
    levels = abs(np.concatenate([block for block, _ in heard]))
    if not levels.any():
        return False, CURES["microphone_silent"]
    if np.mean(levels > FULL_SCALE) > CLIPPED:
        return False, "The microphone clips. Lower its level in the system's sound settings, or the loudspeaker's."
    return True, f"It works. The loudest sound was {-20 * np.log10(min(1, levels.max())):.0f} dB below full scale."


def _echo(sound: Samples, ends: float, heard: Blocks) -> Finding:
    echo = Echo()
    echo.played(sound, ends - len(sound) / RATE)
    for block, at in heard:
        echo.clean(block, at)
    if echo.delay is None:
        return True, "The microphone does not hear the loudspeaker."
    finding = f"The delay is about {echo.delay * 1000:.0f} ms, so the referee waits {echo.tail:.2f} s after speaking."
    if echo.delay > LONG_DELAY:
        return False, f"{finding} Quick answers will be lost: use a wired loudspeaker."
    return True, finding
