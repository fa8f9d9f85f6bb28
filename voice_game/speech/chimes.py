"""The referee's short sounds, made from a few struck notes."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from voice_game.audio.samples import RATE, Samples

# Without a ramp at each end, a note clicks.
RAMP_SECONDS = 0.004


@dataclass(frozen=True)
class _Tune:
    # MIDI numbers: 69 is the A at 440 Hz, and each step a semitone.
    notes: tuple[int, ...]
    apart: float
    ring: float
    overtones: tuple[float, ...] = (0.25, 0.08)
    peak: float = 0.4


_TUNES = {
    # One pure note, far above any voice's pitch, so that its echo is not taken for speech.
    "tick": _Tune((96,), 0, 0.03, overtones=(), peak=0.25),
    "agent": _Tune((76, 83), 0.08, 0.22),
    "rival": _Tune((74, 68), 0.1, 0.22),
    "bystander": _Tune((67,), 0, 0.2),
    # Small loudspeakers give low notes only through their overtones.
    "assassin": _Tune((57, 51, 45), 0.06, 0.22, overtones=(0.8, 0.6, 0.4, 0.2), peak=0.5),
    "victory": _Tune((72, 76, 79, 84), 0.11, 0.55),
    "hourglass": _Tune((88, 88, 88), 0.14, 0.2, overtones=(0.1,), peak=0.3),
}


@cache
def chime(name: str) -> Samples:
    """Return the sound at RATE. It is shared: do not change it."""
    tune = _TUNES[name]
    times = np.arange(round(tune.ring * RATE)) / RATE
    envelope = np.exp(-4 * times / tune.ring) * np.minimum(1, np.minimum(times, times[::-1]) / RAMP_SECONDS)
    step = round(tune.apart * RATE)
    sound = np.zeros(step * (len(tune.notes) - 1) + len(times), np.float32)
    for place, note in enumerate(tune.notes):
        phase = 2 * np.pi * 440 * 2 ** ((note - 69) / 12) * times
        wave = sum(weight * np.sin(multiple * phase) for multiple, weight in enumerate((1, *tune.overtones), 1))
        sound[place * step : place * step + len(times)] += wave * envelope
    sound *= tune.peak / abs(sound).max()
    return sound
