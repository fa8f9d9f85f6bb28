"""Noticing that somebody talks over the referee, and knowing how long its echo lasts.

The echo is cancelled by its power in each band, not by its waveform. That needs no sample-exact timing between
loudspeaker and microphone, and leaves the rest of a player's voice intact. docs/voices.md has the figures.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from voice_game.audio.samples import RATE, Samples
from voice_game.audio.vad import BLOCK, BLOCK_SECONDS, Vad

# A frame is two blocks, and is taken apart and put together with the same window.
WINDOW = np.sin(np.pi * (np.arange(2 * BLOCK) + 0.5) / (2 * BLOCK)).astype(np.float32)
# The first bin of each band, from 125 Hz. Low bands are narrow enough to see between a voice's harmonics.
BANDS = np.unique(np.geomspace(8, 400, 56).astype(int))
_WIDTHS = np.diff(BANDS, append=BLOCK + 1)
# The echo is looked for from one block early, since a card's clock is not exact, to 0.8 s late.
LAGS = np.arange(-1, 26)
# The share of a sound's power that a small loudspeaker's distortion spreads over all bands.
DISTORTION = 0.003
# A band's power in the faintest sound that matters, about 75 dB below full scale.
FAINTEST_POWER = 1e-5

# The room is learned from this many frames. Fewer would follow a change of volume sooner, and less steadily.
MEMORY = 200
# Frames with the referee's sound in them before the echo counts as measured, and frames between two fits.
ENOUGH = 25
REFIT = 8
FIT_STEPS = 25
# In the fit, a band counts as at most this much louder than expected, so that a shout is not learned as echo.
OUTLIER = 4.0

# Power is somebody else's where it passes these multiples of what the echo and the noise should give.
OVER_ECHO = 2.0
OVER_NOISE = 4.0
# Silero would follow the faintest trace of the referee's voice, so more is taken out of what it hears.
ERASED = 6.0
# Vowels lie below 2.5 kHz, and most clatter above.
VOWELS = BANDS * RATE / len(WINDOW) < 2500
# That power is weighed against the noise, and these shares of the present echo and of its usual level.
ECHO_NOW = 0.1
ECHO_USUAL = 0.003
# It is a person when it weighs TALK_WEIGHT for FRAMES frames running and Silero gives it a chance of SPEECH nearby,
# or weighs SHOUT whatever Silero says. Lower figures turn more touches into questions; higher miss more objections.
TALK_WEIGHT = 0.9
SHOUT = 6.0
FRAMES = 3
SPEECH = 0.15
NEARBY = 3
# The most and the fewest frames that a verdict rests on. A read-back's first ones are judged once its noise is known.
RECENT = 32
FEWEST = 10
# In steady noise, this share of the frames is below about this share of its mean power.
LULL_SHARE = 0.15
LULL_LEVEL = 0.7

# There is an echo when it explains this share of the changes in what is heard. Music explains a little by chance.
EXPLAINED = 0.12
USUAL_TAIL = 0.2
CAUTIOUS_TAIL = 0.6
# The tail goes on after the echo's delay until the echo is down to this share of its power, within these seconds.
DECAYED = 0.02
DECAY_RANGE = (0.15, 0.35)


@dataclass(frozen=True)
class _Room:
    """A band's expected power: `gains` times what was played, spread over LAGS by `profile`, plus `noise`."""

    profile: Samples
    gains: Samples
    noise: Samples
    # The echo's whole power in an average frame.
    usual_echo: float

    def echo(self, played: Samples) -> Samples:
        return self.gains * (self.profile @ played)


class Echo:
    """Pure: the same calls give the same answers. Times are in seconds on the caller's clock."""

    def __init__(self) -> None:
        # How long after the end of playback the microphone must stay deaf.
        self.tail = USUAL_TAIL
        # The measured delay, or None while no echo stands out from the noise.
        self.delay: float | None = None
        self._sounds: list[tuple[int, Samples]] = []
        self._heard: deque[Samples] = deque(maxlen=MEMORY)
        self._played: deque[Samples] = deque(maxlen=MEMORY)
        self._room: _Room | None = None
        self._measured = False
        self._detector = Vad()
        self._speech: deque[float] = deque(maxlen=RECENT)
        self._last_end = -np.inf
        self._last_block = self._overlap = np.zeros(BLOCK, np.float32)
        self._frames = 0

    def played(self, samples: Samples, starts: float) -> None:
        """Note that `samples` start to leave the loudspeaker at `starts`."""
        first = round(starts * RATE)
        # Sounds may be queued well ahead of the microphone.
        self._sounds = [(at, sound) for at, sound in self._sounds if at + len(sound) > first - 60 * RATE]
        self._sounds.append((first, samples))
        if not self._measured:
            self.tail = CAUTIOUS_TAIL

    def hushed(self, at: float) -> None:
        """Note that nothing leaves the loudspeaker after `at`."""
        last = round(at * RATE)
        self._sounds = [(first, sound[: last - first]) for first, sound in self._sounds if first < last]

    def hear(self, block: Samples, ends: float) -> bool:
        """Take the microphone's next block. Return whether somebody talked over the referee in the last second."""
        after_a_gap = abs(ends - self._last_end - BLOCK_SECONDS) > 2 * BLOCK_SECONDS
        before, self._last_block, self._last_end = self._last_block, block, ends
        if after_a_gap:
            # Silero keeps its state: from a cold start it misses a short word.
            self._speech.clear()
            self._overlap = np.zeros(BLOCK, np.float32)
            return False
        spectrum = np.fft.rfft(np.concatenate([before, block]) * WINDOW)
        self._heard.append(_bands(spectrum))
        self._played.append(self._played_before(ends))
        if self._room is None or self._frames % REFIT == 0 or len(self._heard) < RECENT:
            self._room = self._learn()
        self._frames += 1
        self._speech.append(self._detector.speech(self._residue(spectrum, self._room)))
        return self._somebody_spoke(self._room)

    def _played_before(self, ends: float) -> Samples:
        """The power in each band of what left the loudspeaker, at each of LAGS before the frame that ends now."""
        span = np.zeros((len(LAGS) + 1) * BLOCK, np.float32)
        start = round(ends * RATE) - LAGS[0] * BLOCK - len(span)
        for first, sound in self._sounds:
            part = sound[max(0, start - first) : max(0, start + len(span) - first)]
            span[max(0, first - start) :][: len(part)] += part
        frames = sliding_window_view(span, 2 * BLOCK)[::-BLOCK]
        power = _bands(np.fft.rfft(frames * WINDOW))
        power += DISTORTION * power.mean(axis=1, keepdims=True)
        return power

    def _learn(self) -> _Room:
        heard, played = np.array(self._heard) + FAINTEST_POWER, np.array(self._played)
        room = _fit(heard, played)
        # A late echo must have had its chance to show.
        if np.count_nonzero(played[:, len(LAGS) // 2].any(axis=1)) >= ENOUGH:
            self._measured = True
            self._time_the_echo(room, heard, played)
        return room

    def _time_the_echo(self, room: _Room, heard: Samples, played: Samples) -> None:
        rises, foreseen = np.log(heard / room.noise), np.log1p(room.echo(played) / room.noise)
        if np.sum((rises - foreseen).var(axis=0)) >= (1 - EXPLAINED) * np.sum(rises.var(axis=0)):
            self.delay, self.tail = None, USUAL_TAIL
            return
        peak = int(room.profile.argmax())
        lasts = np.argmax(np.append(room.profile[peak:], 0) < DECAYED * room.profile[peak]) * BLOCK_SECONDS
        self.delay = max(0.0, float(LAGS[peak] * BLOCK_SECONDS))
        self.tail = self.delay + float(np.clip(lasts, *DECAY_RANGE))

    def _residue(self, spectrum: NDArray[np.complexfloating], room: _Room) -> Samples:
        """The frame with its echo turned down to the level of the noise, one block late."""
        heard = self._heard[-1] + FAINTEST_POWER
        kept = np.maximum(heard - ERASED * room.echo(self._played[-1]), np.minimum(heard, room.noise)) / heard
        gains = np.concatenate([np.zeros(BANDS[0]), np.repeat(np.sqrt(kept), _WIDTHS)])
        frame = (np.fft.irfft(spectrum * gains) * WINDOW).astype(np.float32)
        residue, self._overlap = self._overlap + frame[:BLOCK], frame[BLOCK:]
        return residue

    def _somebody_spoke(self, room: _Room) -> bool:
        count = len(self._speech)
        if count < FEWEST:
            return False
        heard, played = (np.array(list(frames)[-count:]) for frames in (self._heard, self._played))
        echo, noise = room.echo(played)[:, VOWELS], room.noise[VOWELS]
        # The room may have grown louder since the referee last spoke.
        lull = np.quantile(heard[:, VOWELS].sum(axis=1) - OVER_ECHO * echo.sum(axis=1), LULL_SHARE)
        noise = noise * max(1, lull / (LULL_LEVEL * noise.sum()))
        theirs = np.maximum(heard[:, VOWELS] - OVER_ECHO * echo - OVER_NOISE * noise, 0).sum(axis=1)
        weight = theirs / (noise.sum() + ECHO_NOW * echo.sum(axis=1) + ECHO_USUAL * room.usual_echo)
        if not self._measured:
            weight[played.any(axis=(1, 2))] = 0
        held = sliding_window_view(np.pad(weight, (FRAMES - 1, 0)), FRAMES).min(axis=1)
        speech = sliding_window_view(np.pad(np.array(self._speech), NEARBY), 2 * NEARBY + 1).max(axis=1)
        return bool(np.any((held > SHOUT) | ((held > TALK_WEIGHT) & (speech > SPEECH))))


def _bands(spectra: NDArray[np.complexfloating]) -> Samples:
    power: Samples = np.add.reduceat(abs(spectra) ** 2, BANDS, axis=-1).astype(np.float32)
    return power


def _fit(heard: Samples, played: Samples) -> _Room:
    """Fit frames × bands of `heard` to frames × lags × bands of `played`, by Itakura-Saito multiplicative updates."""
    profile = np.full(len(LAGS), 1 / len(LAGS), np.float32)
    noise = np.quantile(heard, 0.3, axis=0).astype(np.float32)
    gains = heard.mean(axis=0) / (played.mean(axis=(0, 1)) + FAINTEST_POWER)
    by_lag = np.ascontiguousarray(played.transpose(1, 0, 2)).reshape(len(LAGS), -1)
    for _ in range(FIT_STEPS):
        spread = (profile @ by_lag).reshape(heard.shape)
        expected = gains * spread + noise
        excess = np.minimum(heard / expected, OUTLIER)
        gains = gains * _mean(excess, spread / expected)
        noise = np.maximum(noise * _mean(excess, 1 / expected), FAINTEST_POWER)
        expected = gains * spread + noise
        excess, weights = np.minimum(heard / expected, OUTLIER), gains / expected
        profile = profile * (by_lag @ (weights * excess).ravel()) / (by_lag @ weights.ravel() + 1e-12)
    return _Room(profile, gains, noise, float(gains @ (profile @ played.mean(axis=0))))


def _mean(values: Samples, weights: Samples) -> Samples:
    mean: Samples = (values * weights).sum(axis=0) / (weights.sum(axis=0) + 1e-12)
    return mean
