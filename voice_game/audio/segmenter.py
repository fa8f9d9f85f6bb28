"""Cut the microphone's stream into fragments of speech.

Silero alone takes a room's murmur for one endless sentence, so a block must also rise above the room.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from voice_game.audio.samples import RATE, Samples
from voice_game.audio.vad import BLOCK, BLOCK_SECONDS, Vad

# In blocks of 32 ms. A lull is long enough to start decoding on; an end is longer than any gap inside a word.
LULL = 2
END = 9
LEAD_IN_BLOCKS = 10
# Speech that stands less than this many dB above the room loses its soft sounds in it, and so has longer gaps.
DROWNED, DROWNED_END = 23.0, 14
# A little more than the longest phrase, so no more of a monologue is kept.
KEPT = 190
ROOM_MEMORY = 160
# (chance of a voice, dB above the room): either pair starts a fragment. Silero is often unsure of one short word.
START = ((0.5, 6.0), (0.12, 10.0), (0.04, 20.0))
START_IN_MURMUR = ((0.12, 9.5),)
GO_ON = ((0.3, 2.5), (0.1, 9.0), (0.04, 20.0))
GO_ON_IN_MURMUR = ((0.1, 6.0),)
# The mean chance of a voice in the background, from which it counts as murmur.
MURMUR = 0.08
# Sound just before the speech belongs to it: a "don't" that Silero missed must still reach the recogniser.
LOOK_BACK = 40
LOUD, FAINT, FAINT_GAP = 13.0, 6.5, 4
_BANDS = np.round(np.geomspace(150, 6000, 17) * BLOCK / RATE).astype(int)
_WINDOW = np.hanning(BLOCK).astype(np.float32)


class _Block(NamedTuple):
    samples: Samples
    ends: float
    voice: float
    rise: float
    speech: bool


@dataclass(frozen=True, eq=False)
class Fragment:
    blocks: list[_Block]
    starts: float
    # Goes up whenever the referee has spoken: fragments on either side of that do not belong together.
    exchange: int

    @cached_property
    def audio(self) -> Samples:
        return np.concatenate([block.samples for block in self.blocks])

    @cached_property
    def ends(self) -> float:
        return max((block.ends for block in self.blocks if block.speech), default=self.starts)

    @property
    def rise(self) -> float:
        """The loudest moment, in dB above the room."""
        return max(block.rise for block in self.blocks)

    @property
    def voiced(self) -> float:
        """How long Silero was sure of a voice, in seconds."""
        return sum(block.speech and block.voice > 0.5 for block in self.blocks) * BLOCK_SECONDS

    @cached_property
    def pauses(self) -> list[tuple[int, int]]:
        """The first block of each inner pause, and the first after it."""
        spoken = [n for n, block in enumerate(self.blocks) if block.speech]
        return [(before + 1, after) for before, after in pairwise(spoken) if after - before > LULL]

    def cuts(self) -> Iterator[tuple["Fragment", "Fragment"]]:
        """What comes before and after each pause. Both parts have some of its silence."""
        for first, resumes in self.pauses:
            rest = self.blocks[max(first, resumes - FAINT_GAP) :]
            starts = self.blocks[resumes].ends - BLOCK_SECONDS
            yield Fragment(self.blocks[:resumes], self.starts, self.exchange), Fragment(rest, starts, self.exchange)


@dataclass(frozen=True)
class Onset:
    """Someone has started to speak."""


@dataclass(frozen=True)
class Lull:
    """They may have finished."""

    fragment: Fragment


@dataclass(frozen=True)
class End:
    fragment: Fragment


class Segmenter:
    def __init__(self, vad: Vad) -> None:
        self._vad = vad
        self._blocks: deque[_Block] = deque(maxlen=KEPT)
        self._recent: deque[Samples] = deque(maxlen=3)
        self._spectra: deque[Samples] = deque(maxlen=ROOM_MEMORY)
        self._background: deque[float] = deque(maxlen=ROOM_MEMORY // 2)
        self._room = np.ones(len(_BANDS) - 1)
        self._count = self._quiet = self._exchange = 0
        self._starts: float | None = None
        self.last_speech = self._peak = 0.0

    @property
    def open(self) -> bool:
        return self._starts is not None

    @property
    def voice_lately(self) -> float:
        """Silero's highest chance of a voice in the last half second."""
        return max((block.voice for block in list(self._blocks)[-16:]), default=0)

    def interrupt(self) -> None:
        """Forget the speech under way: the referee is speaking, or audio was lost."""
        self._blocks.clear()
        self._recent.clear()
        self._starts = None
        self._exchange += 1

    def feed(self, samples: Samples, ends: float) -> Onset | Lull | End | None:
        voice, rise = self._vad.speech(samples), self._rise(samples)
        if rise < 4:
            self._background.append(voice)
        murmur = sum(self._background) > MURMUR * max(len(self._background), 20)
        starting, going_on = (START_IN_MURMUR, GO_ON_IN_MURMUR) if murmur else (START, GO_ON)
        speech = any(voice >= v and rise >= r for v, r in going_on)
        self._blocks.append(_Block(samples, ends, voice, rise, speech))
        self.last_speech = ends if speech else self.last_speech
        if self._starts is None:
            if not any(voice >= v and rise >= r for v, r in starting):
                return None
            self._starts, self._quiet, self._peak = self._first_sound(), 0, rise
            return Onset()
        self._quiet, self._peak = (0, max(self._peak, rise)) if speech else (self._quiet + 1, self._peak)
        if self._quiet == LULL:
            return Lull(self._fragment(self._starts))
        if self._quiet == (END if self._peak >= DROWNED else DROWNED_END):
            fragment, self._starts = self._fragment(self._starts), None
            # What follows may use this silence as its lead-in, but not the speech before it.
            self._blocks = deque(list(self._blocks)[-self._quiet + 2 :], maxlen=KEPT)
            return End(fragment)
        return None

    def _rise(self, samples: Samples) -> float:
        """How far the last tenth of a second stands above the room, averaged over bands."""
        self._recent.append(np.add.reduceat(np.abs(np.fft.rfft(samples * _WINDOW)) ** 2, _BANDS)[:-1])
        spectrum = sum(self._recent, np.float32(1e-7)) / np.float32(len(self._recent))
        self._spectra.append(np.asarray(spectrum))
        if self._count % 8 == 0 or self._count < 8:
            # Until the room is known, assume that it is quiet: someone may already be speaking.
            share = 0.4 if len(self._spectra) > 40 else 0.1
            self._room = np.sort(self._spectra, axis=0)[int(share * len(self._spectra))]
        self._count += 1
        return float(10 * np.log10((spectrum / self._room).mean()))

    def _first_sound(self) -> float:
        """Silero wakes late, so look back for where the sound began."""
        starts, gap = self._blocks[-1].ends, 0
        for block in list(self._blocks)[:-LOOK_BACK:-1]:
            near = gap <= FAINT_GAP and (block.speech or block.rise > FAINT)
            gap = 0 if near or block.rise > LOUD else gap + 1
            if gap > END:
                break
            starts = starts if gap else block.ends
        return starts - BLOCK_SECONDS

    def _fragment(self, starts: float) -> Fragment:
        blocks = [block for block in self._blocks if block.ends > starts - LEAD_IN_BLOCKS * BLOCK_SECONDS + 1e-3]
        return Fragment(blocks, starts, self._exchange)
