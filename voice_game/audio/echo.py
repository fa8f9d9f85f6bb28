"""Removing the referee's own sounds from the microphone, so that it can listen while it speaks.

Each sound is located to a fraction of a sample, and a Kalman filter subtracts its echo. What remains of the echo is
predicted by its power in each band, and turned down to the noise. docs/voices.md has the figures.
"""

from collections import deque
from dataclasses import dataclass, field

import numpy as np
from numpy.fft import irfft, rfft
from numpy.lib.stride_tricks import sliding_window_view

from voice_game.audio.samples import RATE, Samples
from voice_game.audio.vad import BLOCK

# The filter's length in blocks. Then in samples: its start before the loudest path, and the most a time may be off.
PARTS, LEAD, JITTER = 12, 256, 1600
# The echo is looked for up to this many blocks late. Its peak must be PEAK times the correlation's usual size.
LATEST, PEAK = 25, 15.0
# The path has changed when this share of the residue's correlation with the referee lies within 64 ms.
CHANGED = 0.42
# In blocks: what is learned from, and how much sound it takes to judge a talker and to be trusted.
MEMORY, SOME, ENOUGH = 160, 25, 45
# The first bin of each band. Vowels lie from 125 Hz to 2.5 kHz, and most clatter above.
BANDS = np.append(0, np.unique(np.geomspace(8, 460, 40).astype(int)))
VOWELS = (BANDS > 0) & (BANDS < 160)
# The share of a sound's power that distortion spreads over all bands, and a power too faint to matter.
DISTORTION, FAINT = 0.02, 1e-7
# A person passes these multiples of echo and noise, by TALK_WEIGHT times their size, for FRAMES blocks running.
OVER_ECHO, OVER_NOISE, TALK_WEIGHT, FRAMES = 3.0, 6.0, 1.2, 4
# Multiples of the remaining echo to take out. Silero follows the faintest trace, but a player must stay clear.
ALONE, WITH_PLAYER = 40.0, 2.0
# Cancellation is poor when more than this share of the echo remains above the noise. It is never perfect.
POOR, LEAST = 0.1, 0.003
USUAL_TAIL, CAUTIOUS_TAIL = 0.2, 0.6
_SPAN, _SHIFTS = (PARTS + 8) * BLOCK, np.arange(JITTER, -JITTER - 1, -1)
_DELAY = -2j * np.pi * np.fft.rfftfreq(_SPAN)
# It peaks late, since the newest block is the one being cleaned.
_WINDOW = np.append(np.hanning(3 * BLOCK)[: 3 * BLOCK // 2], np.hanning(BLOCK)[BLOCK // 2 :])


@dataclass
class _Sound:
    first: int
    samples: Samples
    gain: float
    # How many samples later than foreseen it is heard, and the evidence for each of _SHIFTS.
    shift: float = 0.0
    scores: np.ndarray = field(default_factory=lambda: np.zeros(len(_SHIFTS)))

    def before(self, end: int, length: int) -> np.ndarray:
        return np.pad(self.samples, 1).take(np.arange(end - length, end) - self.first + 1, mode="clip").astype(float)

    def follow(self, end: int, response: np.ndarray, bend: float, heard: np.ndarray, settled: bool) -> np.ndarray:
        """Fit its shift and gain to the block. Return it as it was played, its distortion, and its echo."""
        plain, target, whole = self.before(end + JITTER + LEAD, _SPAN), np.diff(heard), round(self.shift)
        spectra = rfft([plain, plain * (abs(plain) - 0.4)])
        spectrum, total = (spectra[0] + bend * spectra[1]) * response, target @ target + FAINT
        echo = np.diff(irfft(self.gain * spectrum * np.exp(_DELAY * (self.shift - whole))))[-2 * JITTER - BLOCK :]
        match, power = np.correlate(echo, target) / total, np.cumsum(np.append(0, echo**2)) / total
        # The share of the block that each shift leaves unexplained, at the best gain near the present one.
        left = 1.3 - np.maximum(match + 0.3, 0) ** 2 / (power[BLOCK:] - power[:-BLOCK] + 0.3)
        self.scores = 0.85 * self.scores - np.log(np.maximum(left, 0.01))
        stay = (min(1, self.scores.max()) if settled else 1) / 5
        jump = _SHIFTS[np.argmax(self.scores + stay * (abs(_SHIFTS - whole) <= 1))] - whole
        for step in (jump, 0) if abs(jump) > 1 else (0,):
            moved = self.gain * spectrum * np.exp(_DELAY * (self.shift + step))
            slopes = np.diff(irfft([moved, moved * _DELAY]))[:, -JITTER - BLOCK : -JITTER]
            error = target - slopes[0]
            unexplained = error @ error - (slopes[0] @ error) ** 2 / (slopes[0] @ slopes[0] + FAINT)
            damping = (unexplained + FAINT) * np.diag([2, 0.1])
            louder, later = np.clip(np.linalg.solve(slopes @ slopes.T + damping, slopes @ error), -0.7, [3, 0.7])
            self.gain, self.shift = max(0.05, self.gain * (1 + louder * settled)), self.shift + step + later
        aligned = irfft(self.gain * np.exp(_DELAY * self.shift) * np.vstack([spectra, spectrum]))
        return aligned[:, -JITTER - (PARTS + 1) * BLOCK : -JITTER]


class _Filter:
    """The loudspeaker's distortion and the room's response: a partitioned Kalman filter in the frequency domain."""

    def __init__(self, strength: float) -> None:
        self.taps, self.bend, self.gain = np.zeros((PARTS, BLOCK)), 0.0, 1.0
        self._variance = np.outer(2 * strength * 0.5 ** np.arange(PARTS), np.ones(BLOCK + 1))
        self._past: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=96)

    def subtract(
        self, sounds: list[_Sound], end: int, heard: np.ndarray, settled: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """`heard` ends with the block. Return it without the echo, and the filter's own error in each band."""
        left, played = heard[-BLOCK - 1 :], np.zeros((2, (PARTS + 1) * BLOCK))
        for sound in (s for s in sounds if s.first + len(s.samples) + s.shift + PARTS * BLOCK > end):
            aligned = sound.follow(end, rfft(self.taps.ravel(), _SPAN), self.bend, left, settled)
            left, played = left - aligned[2, -BLOCK - 1 :], played + aligned[:2]
            if sound.first + len(sound.samples) + sound.shift > end and left.std() < heard[BLOCK:].std() / 5:
                self.gain = sound.gain
        if not played.any():
            return left[1:], np.zeros(len(BANDS))
        self._past.append((rfft(sliding_window_view(played, 2 * BLOCK, axis=1)[:, ::-BLOCK]), heard[-BLOCK:]))
        # Going over earlier blocks again is what makes one sentence enough.
        for turn in range(3):
            self._adapt(*self._past[(end // BLOCK * 3 + turn) * 37 % len(self._past)])
        return left[1:], 0.3 * np.add.reduceat(self._adapt(*self._past[-1]).sum(axis=0), BANDS)

    def _adapt(self, spectra: np.ndarray, heard: np.ndarray) -> np.ndarray:
        parts, played = rfft(self.taps, 2 * BLOCK), spectra[0] + self.bend * spectra[1]
        plain, bent = irfft((spectra * parts).sum(axis=1))[:, BLOCK:]
        error, bent = rfft(np.hstack([np.zeros((2, BLOCK)), [heard - plain - self.bend * bent, bent]]))
        errors: np.ndarray = self._variance * abs(played) ** 2
        # Where a player makes the error large, next to nothing is learned.
        weights = 1 / (errors.sum(axis=0) + np.convolve(abs(error) ** 2, np.ones(5) / 5, "same") + FAINT)
        self.taps += irfft(self._variance * played.conj() * weights * error)[:, :BLOCK]
        self._variance += 3e-5 * abs(parts) ** 2 - self._variance * errors * weights / 4
        self.bend += (weights * bent.conj() @ error).real / (weights @ abs(bent) ** 2 + 1000)
        return errors


class Echo:
    """Pure: the same calls give the same answers. Times are in seconds on the caller's clock."""

    def __init__(self) -> None:
        # How long the echo outlasts playback, and its delay, which is None until one has been found.
        self.tail = USUAL_TAIL
        self.delay: float | None = None
        # Whether the cleaned sound is known to be free of the referee's words.
        self.trusted = False
        # Whether the last half second held more than echo and noise explain. It is judged only beside a sound.
        self.somebody_spoke = False
        self._sounds: list[_Sound] = []
        self._filter: _Filter | None = None
        self._end = self._lag = self._taught = 0
        self._heard: deque[np.ndarray] = deque(np.zeros((32, BLOCK)), maxlen=32)
        self._left: deque[np.ndarray] = deque(maxlen=MEMORY)
        self._noises: deque[np.ndarray] = deque(maxlen=MEMORY)
        self._lessons: deque[tuple[np.ndarray, np.ndarray, np.ndarray, list[float], float]] = deque(maxlen=MEMORY)
        self._talk: deque[bool] = deque([False] * 16, maxlen=16)
        self._profile, self._gains = np.zeros(LATEST + 2, np.float32), np.zeros(len(BANDS), np.float32)

    def played(self, samples: Samples, starts: float) -> None:
        """Note that `samples` start to leave the loudspeaker at `starts`."""
        self._sounds.append(_Sound(round(starts * RATE), samples, self._filter.gain if self._filter else 1))
        self.tail = self.tail if self.trusted or self._filter else CAUTIOUS_TAIL

    def hushed(self, at: float) -> None:
        """Note that nothing leaves the loudspeaker after `at`."""
        for sound in self._sounds:
            sound.samples = sound.samples[: max(0, round(at * RATE) - sound.first)]

    def clean(self, block: Samples, ends: float) -> Samples:
        """Take every block of the microphone, in order. Return it without the referee's sounds."""
        end = round(ends * RATE)
        self._sounds = [s for s in self._sounds if s.first + len(s.samples) + self._lag + RATE > end]
        sounds = [sound for sound in self._sounds if sound.first - JITTER < end]
        # While a sound is followed, counting samples is steadier than the clock.
        self._end = self._end + BLOCK if sounds and abs(end - self._end - BLOCK) < JITTER else end
        self._heard.append(block)
        if not sounds or not self._left:
            self._left.append(block)
            self._noises.clear()
            self._talk.append(False)
            self.somebody_spoke = False
            return block
        heard, left, error = np.append(self._heard[-2], block), block, np.zeros(len(BANDS))
        gain = self._filter.gain if self._filter else 1
        if self._filter:
            left, error = self._filter.subtract(sounds, self._end - self._lag, heard, self._taught > ENOUGH)
        # Once the echo has gone, as with headphones, subtracting it would put it in.
        self._left.append(left := left if left.std() < 1.2 * block.std() else block)
        cleaned = self._suppress(sounds, heard, np.append(self._left[-2], left), error)
        # A change of volume is followed within a few blocks, but those get through.
        self.trusted &= not self._filter or bool(0.7 < self._filter.gain / gain < 1.4)
        in_doubt = self._taught > ENOUGH and (self.somebody_spoke or not self.trusted)
        if self._end // BLOCK % 4 == 0 and (in_doubt or not self._filter):
            self._search(sounds)
        return cleaned

    def _suppress(self, sounds: list[_Sound], heard: np.ndarray, frame: np.ndarray, error: np.ndarray) -> Samples:
        noises = np.array(self._noises or _bands(np.concatenate(self._left)))
        self._noises.extend(() if self._noises else noises)
        noise = noises[noises.sum(axis=1).argsort()[: len(noises) * 2 // 3 + 1]].mean(axis=0) + 100 * FAINT
        # The room may just have grown louder.
        noise *= max(1, noises[-32:].sum(axis=1).min() / noise.sum())
        end, length = self._end - self._lag + BLOCK, (LATEST + 3) * BLOCK
        played = _bands(np.sum([s.gain * s.before(end - round(s.shift), length) for s in sounds], axis=0))[::-1]
        played += DISTORTION * played.mean(axis=1, keepdims=True)
        power, removed = _bands(frame)[0] + FAINT, _bands(heard - frame)[0]
        if played[: PARTS if self._filter else None].any():
            worth = 0.15 if self.somebody_spoke or (self.trusted and self._talk[-1]) else 1
            self._lessons.append((power, played, 1.2 * noise + error, [worth], removed.sum()))
        self._taught += bool(played[1].any())
        if self._lessons and (self._end // BLOCK % 8 == 0 or self._taught < 16):
            self._learn(noise)
        echo = self._gains * (self._profile @ played) + error + LEAST * removed
        self._noises.append(np.where(echo < noise, power, noise))
        theirs = np.maximum(power - OVER_ECHO * echo - OVER_NOISE * noise, 0)[VOWELS].sum()
        self._talk.append(bool(theirs > TALK_WEIGHT * (noise + echo / 2)[VOWELS].sum()))
        self.somebody_spoke = self._taught > SOME and bytes([True] * FRAMES) in bytes(self._talk)
        taken = WITH_PLAYER if bytes([True] * 2) in bytes(self._talk)[-5:] else ALONE
        kept = np.clip(np.maximum(power - taken * echo, noise) / power, 0, 1)
        gains = np.interp(np.arange(2 * BLOCK + 1), BANDS + np.append(BANDS[1:], BLOCK) - 1, np.sqrt(kept))
        # The frame's mirror image stands in for what has not been heard yet, so nothing is delayed.
        return irfft(rfft(np.append(frame, frame[::-1])) * gains)[BLOCK : 2 * BLOCK].astype(np.float32)

    def _learn(self, noise: np.ndarray) -> None:
        """Fit the remaining echo's spread over time and gain in each band, by Itakura-Saito multiplicative updates."""
        power, played, known, worth, removed = (np.array(part, np.float32) for part in zip(*self._lessons, strict=True))
        by_lag = played.transpose(1, 0, 2).reshape(LATEST + 2, -1)
        profile, gains = np.full(LATEST + 2, 0.04, np.float32), np.median(power, 0) / (played.mean((0, 1)) + FAINT)
        for _ in range(20):
            spread = (profile @ by_lag).reshape(power.shape)
            expected = gains * spread + known
            # Capped, so that a shout is not learned as echo.
            excess, weights = np.minimum(power / expected, 3), worth / expected
            gains *= (excess * spread * weights).sum(axis=0) / ((spread * weights).sum(axis=0) + 1e-12)
            excess, weights = np.minimum(power / (gains * spread + known), 3), gains * weights
            profile *= (by_lag @ (weights * excess).ravel()) / (by_lag @ weights.ravel() + 1e-12)
        self._profile, self._gains, remains = profile, gains, gains @ (profile @ played.mean(axis=0))
        self.trusted = bool(self._taught >= ENOUGH and remains < POOR * removed.mean() + 1.2 * noise.sum())
        self.tail = USUAL_TAIL if self.trusted else CAUTIOUS_TAIL
        if self._filter:
            late = np.cumsum(self._filter.taps.ravel()[::-1] ** 2)
            self.tail = max(0, self._lag / RATE) + float(np.clip(np.sum(late > 0.02 * late[-1]) / RATE, 0.15, 0.35))

    def _search(self, sounds: list[_Sound]) -> None:
        """Start a new filter if the last second holds an echo that is not being removed."""
        played = np.sum([sound.before(self._end + JITTER, 64 * BLOCK) for sound in sounds], axis=0)
        # A tick or a first syllable would match any clatter.
        if np.count_nonzero(played[: -JITTER - max(0, self._lag)]) < 3000:
            return
        heard = np.concatenate(self._heard)
        match = _match(heard, played)
        if match.max() <= PEAK**2 * match.mean():
            return
        if self._filter:
            # The microphone's sound, backwards and 20 dB down, masks a residue that is too faint to matter.
            left = np.concatenate([np.zeros(len(heard)), *self._left])[-len(heard) :] + heard[::-1] / 10
            shares = np.cumsum(_match(left, played))
            if (shares[1024:] - shares[:-1024]).max() < CHANGED * shares[-1]:
                return
        self._lag, self._taught, self.trusted = int(match.argmax()) - JITTER, 0, False
        source = played[: len(played) - JITTER - self._lag][-len(heard) :]
        self._filter, self.delay = _Filter(heard @ heard / (source @ source + FAINT)), max(0, self._lag / RATE)
        self._sounds = [_Sound(sound.first, sound.samples, 1) for sound in self._sounds]
        self._lessons.clear()


def _bands(sound: np.ndarray) -> np.ndarray:
    """The power in each band of each frame of two blocks."""
    return np.add.reduceat(abs(rfft(sliding_window_view(sound, 2 * BLOCK)[::BLOCK] * _WINDOW)) ** 2, BANDS, axis=1)


def _match(heard: np.ndarray, played: np.ndarray) -> np.ndarray:
    """The squared correlation at each delay, with every moment and frequency counting alike (GCC-PHAT)."""
    power = (heard.reshape(-1, 128) ** 2).mean(axis=1)
    even = np.pad(heard / np.repeat(power + np.median(power) + 1e-12, 128) ** 0.5, (len(played) - len(heard), 0))
    fade = np.minimum(1, 50 * np.hanning(len(played)))
    cross = rfft(even * fade) * rfft(played * fade).conj()
    return irfft(cross / (abs(cross) + 1e-12))[: LATEST * BLOCK + JITTER] ** 2
