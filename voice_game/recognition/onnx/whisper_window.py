"""Whisper's window of 30 s, at the cost of the speech in it.

Whisper hears worse in a shorter window: it leans on the silence after the speech. But that silence is nearly the same
whatever was said. So it is encoded once, and a few dozen keys and values for each head stand in for it ever after.
"""

from typing import Any

import numpy as np

from voice_game.audio.samples import RATE, Samples

# The level that speech is brought to.
LEVEL = 0.06
# In samples: a frame of the encoder, the silence that is really encoded after the speech, and the whole window.
FRAME, SLACK, WHOLE = 320, 6400, 30 * RATE
STAND_INS, ROUNDS = 64, 8


def features(audio: Samples, length: int = 0) -> Samples:
    """Whisper's log-mel spectrum."""
    length = length or min(WHOLE, (len(audio) + SLACK) // FRAME * FRAME)
    padded = np.pad(np.pad(audio[:length], (0, max(0, length - len(audio)))), 200, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, 400)[:-1:160]
    power = np.abs(np.fft.rfft(frames * np.hanning(401)[:-1].astype(np.float32))) ** 2
    # einsum, because waking the BLAS threads costs more than the sum.
    levels = np.log10(np.maximum(np.einsum("mf,tf->mt", _MEL, power), 1e-10))
    return np.asarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)


def standing_silence(encoder: Any, heads: int, width: int) -> dict[str, Samples]:
    """The encoder's `silence` inputs, from one whole window."""
    layers = [entry.name.removesuffix(".silence_k") for entry in encoder.get_inputs() if "silence_k" in entry.name]
    shapes = {"k": (heads, 0, width // heads), "v": (heads, 0, width // heads), "mask": (heads, 1, 0)}
    none = {f"{layer}.silence_{part}": np.zeros(shapes[part], np.float32) for layer in layers for part in shapes}
    burst = _burst()
    wanted = [f"{layer}.own_{part}" for layer in layers for part in "kv"]
    own = encoder.run(wanted, {"features": features(burst, WHOLE)[None], **none})
    silent = slice((len(burst) + SLACK) // FRAME, None)
    silence = {}
    for layer, keys, values in zip(layers, own[::2], own[1::2], strict=True):
        each = [_stand_ins(keys[head, silent], values[head, silent]) for head in range(heads)]
        for part, found in zip(shapes, zip(*each, strict=True), strict=True):
            silence[f"{layer}.silence_{part}"] = np.array(found, np.float32)
    return silence


def _burst() -> Samples:
    """Noise with the length and slope of a phrase. The silence after a sound is not that of an empty window."""
    length = 3 * RATE // 2
    slope = 1 / np.hypot(1, np.fft.rfftfreq(length, 1 / RATE) / 500)
    noise = np.fft.irfft(np.fft.rfft(np.random.default_rng(0).standard_normal(length)) * slope) * np.hanning(length)
    return np.asarray(noise * LEVEL / noise.std(), np.float32)


def _stand_ins(keys: Samples, values: Samples) -> tuple[Samples, Samples, Samples]:
    """K-means on the keys. Each mean has a mask that makes it count as often as the frames that it stands for."""
    # Seeds far apart, so that the odd frames, which draw the most attention, are kept as they are.
    seeds, far = [keys.mean(axis=0)], np.full(len(keys), np.inf)
    while len(seeds) < STAND_INS:
        far = np.minimum(far, np.square(keys - seeds[-1]).sum(axis=1))
        seeds.append(keys[far.argmax()])
    means = np.array(seeds)
    for _ in range(ROUNDS):
        nearest = (np.square(means).sum(axis=1) - 2 * keys @ means.T).argmin(axis=1)
        members = (nearest == np.arange(STAND_INS)[:, None]).astype(np.float32)
        counts = members.sum(axis=1, keepdims=True) + 1e-20
        means = members @ keys / counts
    return means, members @ values / counts, np.log(counts.T)


def _mel_filters() -> Samples:
    """Whisper's 80 triangles on Slaney's scale: linear to 1 kHz, logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / step, 82)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    bins = np.linspace(0, RATE / 2, 201)
    triangles = [np.interp(bins, edges[n : n + 3], [0, 2 / (edges[n + 2] - edges[n]), 0]) for n in range(80)]
    return np.array(triangles, np.float32)


_MEL = _mel_filters()
