"""Simulated rooms: reverberation, babble and clatter."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from voice_game.audio.samples import RATE, Samples

CUBIC_METRES = 60
METRES_AWAY = (0.9, 1.6)
# (lowest frequency, highest, share of the reverberation time): furniture and air take the treble first.
BANDS = ((0, 2000, 1.0), (2000, 4000, 0.85), (4000, RATE, 0.6))
BABBLERS = 7
CLINKS_A_SECOND = 0.4


@dataclass(frozen=True)
class Room:
    # Seconds for sound to fall by 60 dB. Zero for a microphone held close.
    reverberation: float
    # Speech over noise, in dB.
    clearance: float

    def response(self, chance: Generator) -> Samples:
        """The direct sound, then a diffuse tail whose strength follows from Sabine's formula."""
        if not self.reverberation:
            return np.ones(1, np.float32)
        times = np.arange(int(1.2 * self.reverberation * RATE)) / RATE
        spectrum, hertz = np.fft.rfft(chance.standard_normal(len(times))), np.fft.rfftfreq(len(times), 1 / RATE)
        tail = np.zeros(len(times))
        for low, high, share in BANDS:
            band = np.fft.irfft(spectrum * ((low <= hertz) & (hertz < high)), len(times))
            tail += band * 10 ** (-3 * times / (share * self.reverberation))
        # The first reflection, off the table, comes after about 3 ms.
        tail[times < 0.003] = 0
        # Where the tail is as strong as the direct sound, for a mouth that faces the microphone.
        critical_metres = 0.08 * np.sqrt(CUBIC_METRES / self.reverberation)
        tail *= chance.uniform(*METRES_AWAY) / critical_metres / np.linalg.norm(tail)
        tail[0] = 1
        return _samples(tail / np.linalg.norm(tail))

    def noise(self, length: int, chatter: Sequence[Samples], chance: Generator) -> Samples:
        """Babble, crockery and a fan, at this room's level for speech of unit power."""
        response = self.response(chance)
        babble, clatter = (convolved(dry, response)[RATE : RATE + length] for dry in _sources(length, chatter, chance))
        fan = np.fft.rfft(chance.standard_normal(length)) / np.sqrt(np.fft.rfftfreq(length, 1 / RATE) + 60)
        parts = (
            (babble, 1.0),
            (clatter, chance.uniform(0.1, 0.5)),
            (np.fft.irfft(fan, length), chance.uniform(0.2, 1)),
        )
        whole = sum(part * weight / (part.std() + 1e-9) for part, weight in parts)
        return _samples(whole / np.std(whole) * 10 ** (-self.clearance / 20))

    def carry(self, speech: Samples, chance: Generator) -> Samples:
        """The speech as it reaches the microphone, with its tail, at unit power."""
        heard = convolved(speech, self.response(chance))
        return _samples(heard / heard[: len(speech)].std())


ROOMS = {"quiet": Room(0, 40), "table": Room(0.35, 15), "party": Room(0.35, 5), "lively": Room(0.75, 15)}


def convolved(sound: Samples, response: Samples) -> Samples:
    length = len(sound) + len(response) - 1
    size = 1 << length.bit_length()
    return _samples(np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(response, size))[:length])


def _sources(length: int, chatter: Sequence[Samples], chance: Generator) -> tuple[Samples, Samples]:
    """Babble and clatter, with a second to spare at the start for the room to fill."""
    length += RATE
    babble, clatter = np.zeros(length, np.float32), np.zeros(length + RATE, np.float32)
    for _ in range(BABBLERS):
        # Backwards, so that it has the sound of voices and never holds a move.
        speech = np.concatenate([chatter[n] for n in chance.permutation(len(chatter))])[::-1]
        places = chance.integers(len(speech)) + np.arange(length) * chance.uniform(0.85, 1.15)
        babble += np.interp(places % len(speech), np.arange(len(speech)), speech) * chance.uniform(0.6, 1)
    times = np.arange(RATE // 4) / RATE
    for start in chance.integers(length, size=1 + chance.poisson(CLINKS_A_SECOND * length / RATE)):
        ring = np.sin(2 * np.pi * np.outer(chance.uniform(900, 6500, 4), times)).sum(axis=0)
        knock = chance.standard_normal(len(times)) * np.exp(-times / 0.004)
        clink = ring * np.exp(-times / chance.uniform(0.01, 0.06)) + 3 * knock
        clatter[start : start + len(times)] += clink * chance.uniform(0.3, 1)
    return babble, clatter


def _samples(sound: ArrayLike) -> Samples:
    return np.asarray(sound, np.float32)
