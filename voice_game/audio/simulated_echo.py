"""A voice and a laptop's loudspeaker for replays, which play nothing but must hear no better than live play."""

import zlib

import numpy as np
from numpy.fft import irfft, rfft

from voice_game.audio.echo import Echo
from voice_game.audio.samples import RATE, Samples
from voice_game.audio.vad import BLOCK, BLOCK_SECONDS

# The voice's level and pace, and the range of its pitch and formants in Hz.
LEVEL, SYLLABLE_SECONDS = 0.16, 0.2
PITCH, FORMANTS = (90, 130), ((300, 800), (900, 2200), (2400, 3200))
# The echo is 6 dB louder than the recording's speech. The rest are in seconds.
LOUDER, DELAY, JITTER, REVERBERATION = 2.0, 0.06, 0.02, 0.35
OPENING_SECONDS = 2.4


def babble(text: str, seconds: float) -> Samples:
    """Wordless syllables, the same for the same text."""
    # Unlike numpy's newer generators, this one gives the same numbers in every version.
    chance, length = np.random.RandomState(zlib.crc32(text.encode())), int(seconds * RATE)
    count, size = int(seconds / SYLLABLE_SECONDS) + 1, int(SYLLABLE_SECONDS * RATE)
    pitch = np.interp(np.arange(count * size), np.arange(count + 1) * size, chance.uniform(*PITCH, count + 1))
    source = np.diff(np.cumsum(pitch / RATE) // 1, prepend=0) + chance.normal(0, 0.02, count * size)
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    vowels = sum(1 / (1 + 1j * (hertz - chance.uniform(*band, (count, 1))) / 60) / band[0] for band in FORMANTS)
    sound = (irfft(rfft(source.reshape(count, size)) * vowels) * np.hanning(size) ** 0.5).ravel()
    return _rounded(np.clip(sound * LEVEL / sound.std(), -1, 1)[:length])


class SimulatedEcho:
    """What a microphone would hear of the loudspeaker while it made `recording`."""

    def __init__(self, recording: Samples) -> None:
        self._chance = np.random.RandomState(0)
        times = np.arange(int(REVERBERATION * RATE)) / RATE
        room = self._chance.normal(0, 0.03, len(times)) * 10 ** (-3 * times / REVERBERATION)
        room[0] = 1
        levels = np.pad(recording, (0, BLOCK - len(recording) % BLOCK)).reshape(-1, BLOCK).std(axis=1)
        # Speech is what lies within 15 dB of the loudest block.
        speech, self._noise = np.sqrt(np.mean(levels[levels >= levels.max() / 5.6] ** 2)), np.quantile(levels, 0.2)
        self._room = room * LOUDER * speech / (LEVEL * np.linalg.norm(room))
        self._echoes: list[tuple[int, Samples]] = []

    def play(self, samples: Samples, starts: float) -> None:
        size = 1 << (len(samples) + len(self._room)).bit_length()
        # Part of the distortion is lopsided, which the canceller cannot copy.
        sound = np.tanh(1.5 * samples) / 1.3 + 0.1 * samples**2
        first, fraction = divmod((starts + DELAY + self._chance.uniform(-JITTER, JITTER)) * RATE, 1)
        late = np.exp(-2j * np.pi * np.fft.rfftfreq(size) * fraction)
        echo = irfft(rfft(sound, size) * rfft(self._room, size) * late)[: len(samples) + len(self._room)]
        self._echoes.append((int(first), _rounded(echo)))

    def hush(self, at: float) -> None:
        self._echoes = [(first, echo[: max(0, round((at + DELAY) * RATE) - first)]) for first, echo in self._echoes]

    def add(self, block: Samples, ends: float) -> Samples:
        """The block of the recording that ends then, with the echo in it."""
        start, heard = round(ends * RATE) - len(block), block.copy()
        self._echoes = [(first, echo) for first, echo in self._echoes if first + len(echo) > start]
        for first, echo in self._echoes:
            part = echo[max(0, start - first) : max(0, start + len(block) - first)]
            heard[max(0, first - start) :][: len(part)] += part
        return heard

    def teach(self, echo: Echo, now: float) -> None:
        """Let `echo` hear an opening sentence that was over well before `now`, as it would have in live play."""
        opening, starts = babble("", OPENING_SECONDS), now - OPENING_SECONDS - 2
        echo.played(opening, starts)
        self.play(opening, starts)
        for ends in np.arange(starts - 1, now, BLOCK_SECONDS):
            echo.clean(self.add(_rounded(self._chance.normal(0, self._noise, BLOCK)), ends), ends)


def _rounded(sound: np.ndarray) -> Samples:
    """To 16 bits, which hides the last digits in which machines differ."""
    return np.asarray(np.round(sound * 2**15) / 2**15, np.float32)
