"""Whether two stretches of speech are one person's. Nobody is enrolled, and a voiceprint is never stored.

Three cues are compared: a neural encoder's states, the average spectrum, and the echoes of the seat. Pitch added
nothing, and loudness is left out because second thoughts are often shouted. models/speakers/README.md has the errors.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from voice_game.audio.samples import RATE, Samples
from voice_game.storage.paths import BUNDLED

Vector = NDArray[np.float32]

FOLDER = BUNDLED / "models" / "speakers"
# A change to how cues are measured needs a new fit: scripts/fit_speakers.py.
HOP, BANDS = 160, 40
# The level at which the encoder tells voices apart best.
LEVEL = 0.06
# A frame with this share of the loudest one's power is speech.
LOUD = 0.02
# In seconds of speech. Less than the first says nothing; more than the second was not fitted, and earns no more trust.
TOO_SHORT, LONG = 0.15, 2.0
# In samples: the delays of a room's early echoes (2 to 125 ms).
DELAYS = slice(30, 2000)


@dataclass(frozen=True, eq=False, repr=False)
class Voiceprint:
    """How someone sounded, in `seconds` of speech. Each cue is a vector of length 1."""

    seconds: float
    cues: Mapping[str, Vector]


class Speakers:
    def __init__(self) -> None:
        # Imported here, so that a computer without onnxruntime can still name a Voiceprint.
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._encoder = onnxruntime.InferenceSession(FOLDER / "encoder.onnx", options, ["CPUExecutionProvider"])

    def voiceprint(self, audio: Samples) -> Voiceprint:
        """Of one person's speech. Quiet before and after it does no harm."""
        return project(*self.measure(audio), _fitted())

    def measure(self, audio: Samples) -> tuple[float, dict[str, Vector]]:
        """The seconds of speech, and its cues before anything fitted is applied. Too little speech has none."""
        power = _spectra(audio, 400).sum(axis=1)
        loud = np.flatnonzero(power > LOUD * power.max())
        seconds = len(loud) * HOP / RATE
        if seconds < TOO_SHORT:
            return seconds, {}
        speech = audio[max(0, loud[0] - 8) * HOP : (loud[-1] + 12) * HOP]
        speech = speech * np.float32(LEVEL / np.sqrt(np.mean(speech**2)))
        # einsum, because waking the BLAS threads costs more than the sum.
        mel = np.einsum("tf,mf->tm", _spectra(speech, 400), _MEL)
        states = self._encoder.run(None, {"mel": mel[:, None]})[0][:, 0]
        return seconds, {
            "voice": np.concatenate([states[-1], states[len(states) // 3 :].mean(axis=0)]),
            "spectrum": np.log(np.sqrt(mel).mean(axis=0) + 1e-6),
            "seat": _echoes(speech),
        }


def same_speaker(a: Voiceprint, b: Voiceprint) -> float:
    """The probability that one person said both, at even odds beforehand. With too little speech it stays 0.5."""
    if not (a.cues and b.cues):
        return 0.5
    return float(1 / (1 + np.exp(-evidence(a, b) @ _fitted()["weights"])))


def project(seconds: float, measured: Mapping[str, Vector], fitted: Mapping[str, Vector]) -> Voiceprint:
    """Keep of each cue what differs between people, and not between one person's words."""
    cues = dict(measured)
    for name, cue in measured.items():
        if f"{name}.axes" in fitted:
            cues[name] = np.einsum("i,ij->j", cue - fitted[f"{name}.mean"], fitted[f"{name}.axes"])
    return Voiceprint(seconds, {name: cue / (np.linalg.norm(cue) + 1e-9) for name, cue in cues.items()})


def evidence(a: Voiceprint, b: Voiceprint) -> NDArray[np.float64]:
    """The terms of the logistic fit. Each comes twice, so that its weight can change with the amount of speech."""
    alike = {name: float(a.cues[name] @ b.cues[name]) for name in a.cues}
    # Like echoes show one seat, but unlike ones may be a turn of the head: a mismatch counts only so far.
    alike["seat"] = max(alike["seat"], 0)
    terms = np.array([1, *alike.values()])
    shortness = np.sqrt(1 / min(a.seconds, LONG) + 1 / min(b.seconds, LONG))
    return np.concatenate([terms, terms / shortness])


@cache
def _fitted() -> dict[str, Vector]:
    with np.load(FOLDER / "comparison.npz") as file:
        return dict(file)


def _spectra(audio: Samples, length: int, hop: int = HOP) -> Vector:
    """The power spectrum of each frame."""
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(audio, length // 2), length)[::hop]
    return np.asarray(abs(np.fft.rfft(frames * np.hanning(length + 1)[:-1].astype(np.float32))) ** 2, np.float32)


def _echoes(speech: Samples) -> Vector:
    """The cepstrum of the average spectrum, in which each echo is a peak at its delay."""
    cepstrum = np.fft.irfft(np.log(np.sqrt(_spectra(speech, 4096, 1024)).mean(axis=0) + 1e-6))[DELAYS]
    # Levelled along the delays, or the voice's own peaks at the short ones would drown the rest.
    spread = np.sqrt(np.convolve(cepstrum**2, np.hanning(101) / 50, "same"))
    return np.asarray(cepstrum / (spread + 1e-9), np.float32)


def _mel_filters() -> Vector:
    """The encoder's triangles on Slaney's scale: linear to 1 kHz, logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / step, BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    bins = np.fft.rfftfreq(400, 1 / RATE)
    triangles = [np.interp(bins, edges[n : n + 3], [0, 2 / (edges[n + 2] - edges[n]), 0]) for n in range(BANDS)]
    return np.array(triangles, np.float32)


_MEL = _mel_filters()
