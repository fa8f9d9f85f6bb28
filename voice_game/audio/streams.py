"""What happens inside the sound card's callbacks: blocks for hearing come in, queued sounds go out."""

import threading
from collections import deque

import numpy as np
import soxr

from voice_game.audio.samples import RATE, Samples
from voice_game.audio.vad import BLOCK

# Where the anti-alias filter cuts, in Hz, and its length in seconds. It delays the sound by half of that.
CUTOFF = 7600
FILTER_SECONDS = 0.003
# A callback this late has lost sound, and is not merely catching up.
LOST_SECONDS = 0.5
# The sound that is queued in the card delays every answer, so there is as little as this computer can keep up.
CUSHION_RANGE = (0.032, 0.128)
# It doubles after this many audible gaps within these seconds, and halves again after a long calm.
GAPS = 4
GAP_SECONDS = 30.0
CALM_SECONDS = 300.0


class CardClock:
    """Times a stream by its samples. Callbacks come late and in bursts, but the card runs evenly."""

    def __init__(self) -> None:
        self.time = -np.inf

    def advance(self, seconds: float, now: float, broken: bool) -> float:
        expected = self.time + seconds
        late = now - expected
        # Creeping towards the callbacks' time follows a card whose crystal is slow.
        self.time = now if broken or not 0 < late < LOST_SECONDS else expected + late / 50
        return self.time


class Cushion:
    """How many seconds of sound to keep queued in the card."""

    def __init__(self) -> None:
        self.seconds = CUSHION_RANGE[0]
        self._gaps: deque[float] = deque(maxlen=GAPS)
        self._calm_since = -np.inf

    def ran_dry(self, now: float) -> None:
        self._gaps.append(now)
        self._calm_since = now

    def adjust(self, now: float) -> bool:
        """Return whether it has changed."""
        before = self.seconds
        if len(self._gaps) == GAPS and self._gaps[-1] - self._gaps[0] < GAP_SECONDS:
            self.seconds = min(2 * before, CUSHION_RANGE[1])
        elif now - self._calm_since > CALM_SECONDS:
            self.seconds = max(before / 2, CUSHION_RANGE[0])
        else:
            return False
        self._gaps.clear()
        self._calm_since = now
        return self.seconds != before


class Blocks:
    """Turns a microphone's own rate and channels into mono blocks at RATE."""

    def __init__(self, rate: float) -> None:
        # soxr's own filters hold back 20 to 110 ms. Its quick mode holds back nothing, but needs a filter before it.
        half = round(rate * FILTER_SECONDS / 2) if rate > RATE else 0
        taps = np.sinc(np.arange(-half, half + 1) * 2 * CUTOFF / rate) * np.kaiser(2 * half + 1, 6)
        self._taps = (taps / taps.sum()).astype(np.float32)
        self._history = np.zeros(2 * half, np.float32)
        self._resampler = soxr.ResampleStream(rate, RATE, 1, quality="QQ")
        # A head start, lest a block wait a whole callback for the resampler's last few samples.
        self._waiting: Samples = np.zeros(8, np.float32)

    def cut(self, frames: Samples, ends: float) -> list[tuple[Samples, float]]:
        """Return the blocks that `frames` (one column a channel) completes, each with the time of its end."""
        mono = np.concatenate([self._history, frames.mean(axis=1)])
        self._history = mono[len(frames) :]
        resampled = self._resampler.resample_chunk(np.convolve(mono, self._taps, "valid"))
        sound = np.concatenate([self._waiting, resampled])
        whole = len(sound) - len(sound) % BLOCK
        self._waiting = sound[whole:]
        return [(sound[at - BLOCK : at], ends - (len(sound) - at) / RATE) for at in range(BLOCK, whole + 1, BLOCK)]


class Playlist:
    """The sounds that wait for one output stream."""

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self._sounds: deque[Samples] = deque()
        self._lock = threading.Lock()
        # When the next sample handed to the card will leave the loudspeaker.
        self._next_leaves = 0.0

    def add(self, samples: Samples, rate: int, now: float) -> float:
        """Queue a sound, and return when it will have left the loudspeaker."""
        sound = np.clip(soxr.resample(np.asarray(samples, np.float32), rate, self.rate), -1, 1)
        with self._lock:
            self._sounds.append(sound)
            return max(now, self._next_leaves) + sum(map(len, self._sounds)) / self.rate

    def clear(self) -> None:
        with self._lock:
            self._sounds.clear()

    def fill(self, frames: Samples, leaves: float) -> None:
        """Write the next stretch of sound to every channel of `frames`, which starts to be heard at `leaves`."""
        frames.fill(0)
        with self._lock:
            self._next_leaves = leaves + len(frames) / self.rate
            while self._sounds and len(frames):
                sound = self._sounds.popleft()
                part = sound[: len(frames)]
                if len(part) < len(sound):
                    self._sounds.appendleft(sound[len(part) :])
                frames[: len(part)] = part[:, None]
                frames = frames[len(part) :]
