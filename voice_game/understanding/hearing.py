"""Blocks of sound go in, and cues for the dialogue come out."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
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
# Runs a piece of work: at once in a replay, and on the hearing thread in live play.
Submit = Callable[[Callable[[], Heard]], Future[Heard]]


@dataclass(frozen=True)
class _Job:
    fragment: Fragment
    final: bool
    result: Future[Heard]


class Hearing:
    def __init__(self, echo: Echo, submit: Submit, keep: Callable[[Fragment], None] | None = None) -> None:
        # None until the models have loaded.
        self.listener: Listener | None = None
        self._echo, self._submit, self._keep = echo, submit, keep
        self._segmenter = Segmenter(Vad())
        self._jobs: deque[_Job] = deque()

    def feed(self, block: Samples, ends: float, deaf: bool, expected: Callable[[], Expected]) -> Cue | None:
        block = self._echo.clean(block, ends)
        if deaf:
            self.interrupt()
            return Objection() if self._echo.somebody_spoke else None
        cue, listener = self._segmenter.feed(block, ends), self.listener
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
            self._jobs.append(_Job(fragment, False, self._submit(lambda: listener.glimpse(fragment, now, wanted))))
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
                yield replace(Heard(ends=job.fragment.ends) if failed else job.result.result(), more=more)
                if failed:
                    yield "too_slow" if late else "hearing_failed"
            elif not failed and self._last_said(job.fragment):
                yield Glimpse(job.result.result())

    def _last_said(self, fragment: Fragment) -> bool:
        return self._segmenter.last_speech <= fragment.ends
