"""Blocks of sound go in, and cues for the dialogue come out."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from voice_game.audio.echo import Echo
from voice_game.audio.samples import Samples
from voice_game.audio.segmenter import End, Fragment, Lull, Onset, Segmenter
from voice_game.audio.vad import Vad
from voice_game.language.phrases import Expected, Heard
from voice_game.storage import error_log
from voice_game.understanding.cues import Cue, Glimpse, Objection, Voices
from voice_game.understanding.listener import Listener

# Seconds after which speech is too old to act on.
STALE = 3.0
# A sound over a read-back that gives no words may be a "no", if Silero gives it this chance of being a voice and no
# speech has been found within these seconds of it.
A_VOICE, UNEXPLAINED = 0.1, 0.5
# Runs a piece of work: at once in a replay, and on the hearing thread in live play.
Submit = Callable[[Callable[[], list[Heard]]], Future[list[Heard]]]


class Speaking(Enum):
    """What the referee is saying. It listens through a read-back, if its own voice can be removed."""

    NO = auto()
    READ_BACK = auto()
    ANYTHING_ELSE = auto()


@dataclass(frozen=True)
class _Job:
    fragment: Fragment
    final: bool
    result: Future[list[Heard]]


class Hearing:
    def __init__(self, echo: Echo, submit: Submit, keep: Callable[[Fragment], None] | None = None) -> None:
        # None until the models have loaded.
        self.listener: Listener | None = None
        self._echo, self._submit, self._keep = echo, submit, keep
        self._segmenter = Segmenter(Vad())
        self._jobs: deque[_Job] = deque()
        # When somebody last spoke over a read-back, and since when no speech has been found for that.
        self._talked_over = -1.0
        self._unexplained: float | None = None

    def feed(self, block: Samples, ends: float, speaking: Speaking, expected: Callable[[], Expected]) -> Cue | None:
        block = self._echo.clean(block, ends)
        over = speaking is not Speaking.NO and self._echo.somebody_spoke
        if speaking is Speaking.ANYTHING_ELSE or (speaking is Speaking.READ_BACK and not self._echo.trusted):
            # Speech that was being followed is lost with it.
            lost = self._segmenter.open or any(job.final for job in self._jobs)
            self.interrupt()
            return Objection() if over or lost else None
        cue, listener = self._segmenter.feed(block, ends), self.listener
        if over and self._segmenter.voice_lately > A_VOICE:
            self._talked_over, self._unexplained = ends, self._unexplained or ends
        if self._segmenter.open or (self._unexplained or 0) - self._segmenter.last_speech < UNEXPLAINED:
            self._unexplained = None
        if self._unexplained and ends - self._unexplained > UNEXPLAINED:
            self._unexplained = None
            return Objection()
        if cue is None or listener is None:
            return None
        if isinstance(cue, Onset):
            return Voices()
        fragment, now = cue.fragment, expected()
        if isinstance(cue, End):
            self._jobs.append(_Job(fragment, True, self._submit(lambda: listener.hear(fragment, now))))
            if self._keep:
                self._keep(fragment)
        elif isinstance(cue, Lull):
            while self._jobs and not self._jobs[-1].final:
                self._jobs.pop().result.cancel()
            wanted = partial(self._last_said, fragment)
            self._jobs.append(_Job(fragment, False, self._submit(lambda: [listener.glimpse(fragment, now, wanted)])))
        return None

    def interrupt(self) -> None:
        """Forget all speech that has not been understood yet."""
        self._segmenter.interrupt()
        while self._jobs:
            self._jobs.pop().result.cancel()

    def results(self, now: float) -> Iterator[Cue | str]:
        """A fault comes as the name of its announcement."""
        while self._jobs and (self._jobs[0].result.done() or now - self._jobs[0].fragment.ends > STALE):
            job = self._jobs.popleft()
            late = now - job.fragment.ends > STALE
            job.result.cancel()
            failed = late or job.result.exception() is not None
            if failed:
                error_log.record("hearing fell behind" if late else "hearing", None if late else job.result.exception())
            if job.final:
                more = self._segmenter.open or bool(self._jobs)
                *first, last = [Heard(ends=job.fragment.ends)] if failed else job.result.result()
                yield from (replace(heard, more=True) for heard in first)
                if last.noise and job.fragment.starts <= self._talked_over <= job.fragment.ends + UNEXPLAINED:
                    yield Objection()
                yield replace(last, more=more)
                if failed:
                    yield "too_slow" if late else "hearing_failed"
            elif not failed and self._last_said(job.fragment):
                yield Glimpse(job.result.result()[0])

    def _last_said(self, fragment: Fragment) -> bool:
        return self._segmenter.last_speech <= fragment.ends
