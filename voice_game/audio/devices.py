"""Keeping the microphone and the loudspeaker open, whatever happens to them."""

import threading
import time
from collections.abc import Callable
from typing import Any, Self

from voice_game.audio.portaudio import Line, PortAudio
from voice_game.audio.samples import Samples
from voice_game.audio.streams import Blocks, CardClock, Cushion, Playlist

WATCH_SECONDS = 0.25
SILENT_SECONDS = 5.0
# Looking for a lost device closes the other one for a moment. A working microphone is disturbed less often,
# and only in a lull, since a gap could take the "don't" out of a sentence.
RETRY_SECONDS = 2.0
SLOW_RETRY_SECONDS = 10.0
QUIET_SECONDS = 2.0
QUIET_LEVEL = 0.02
# How long to wait for a driver that may never answer.
DRIVER_SECONDS = 3.0


class Devices:
    """The sound card. Missing hardware is reported through `on_fault`, and looked for until it is back.

    `on_audio` gets each block and the time.monotonic() of its end. `on_fault` gets "no_portaudio", "no_microphone",
    "microphone_silent" or "no_loudspeaker", and whether it now holds. Both are called from other threads,
    and should only enqueue. With `microphone` None, only the loudspeaker is opened.
    """

    def __init__(
        self,
        microphone: str | None = None,
        on_audio: Callable[[Samples, float], None] = lambda block, ends: None,
        on_fault: Callable[[str, bool], None] = lambda name, holds: None,
    ) -> None:
        self._wanted = self._opened = microphone
        self._on_audio, self._on_fault = on_audio, on_fault
        self.faults: frozenset[str] = frozenset()
        self._reporting = threading.Lock()
        self._input, self._output = Line(), Line()
        self._playlist: Playlist | None = None
        self._cushion = Cushion()
        self._names: list[str] = []
        self._tried = self._plays_until = self._last_signal = self._last_loud = -float("inf")
        self._ready, self._closing = threading.Event(), threading.Event()
        # Every PortAudio call is made on this thread.
        self._watcher = threading.Thread(target=self._keep_open, name="devices", daemon=True)

    def __enter__(self) -> Self:
        self._watcher.start()
        self._ready.wait(DRIVER_SECONDS)
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None and self._output.alive:
            time.sleep(min(DRIVER_SECONDS, max(0, self._plays_until - time.monotonic())))
        self._closing.set()
        self._watcher.join(DRIVER_SECONDS)

    def play(self, samples: Samples, rate: int) -> float:
        """Play after whatever is playing. Return the time.monotonic() at which it will have left the loudspeaker."""
        playlist = self._playlist
        if playlist is None:
            return time.monotonic()
        self._plays_until = playlist.add(samples, rate, time.monotonic())
        return self._plays_until

    def hush(self) -> None:
        if playlist := self._playlist:
            playlist.clear()
        self._plays_until = time.monotonic()

    def microphones(self) -> list[str]:
        return list(self._names)

    def choose(self, microphone: str) -> None:
        """Switch to the microphone whose name holds this text, or to the system's choice if it is empty."""
        self._wanted = microphone

    def _keep_open(self) -> None:
        library: PortAudio | None = None
        while not self._closing.is_set():
            if self._should_reopen():
                library = self._reopen()
                self._tried = time.monotonic()
                self._ready.set()
            elif library and self._output.alive and not self._playing and self._cushion.adjust(time.monotonic()):
                self._output.close()
                self._open_output(library)
            self._closing.wait(WATCH_SECONDS)
            # Before any reopening, which a stuck driver can block.
            if library:
                self._report_lines()
        self._playlist = None
        self._input.close()
        self._output.close()

    @property
    def _playing(self) -> bool:
        return self._output.alive and time.monotonic() < self._plays_until + WATCH_SECONDS

    def _should_reopen(self) -> bool:
        now = time.monotonic()
        if self._playing:
            return False
        if self._wanted != self._opened:
            return True
        if self._output.alive and (self._input.alive or self._wanted is None):
            return False
        if not self._input.alive:
            return now - self._tried > RETRY_SECONDS
        just_lost = self._output.stream is not None
        return just_lost or (now - self._tried > SLOW_RETRY_SECONDS and now - self._last_loud > QUIET_SECONDS)

    def _reopen(self) -> PortAudio | None:
        self._opened = self._wanted
        self._input.close()
        self._output.close()
        try:
            library = PortAudio()
        except OSError:
            self._report("no_portaudio", True)
            return None
        self._report("no_portaudio", False)
        self._names = list(library.microphones())
        self._open_input(library)
        self._open_output(library)
        self._report_lines()
        return library

    def _open_input(self, library: PortAudio) -> None:
        if self._opened is None or not (device := library.microphone(self._opened)):
            return
        rate = device["default_samplerate"]
        line, blocks, clock = Line(), Blocks(rate), CardClock()

        def take(frames: Samples, count: int, _times: object, status: Any) -> None:
            line.called = now = time.monotonic()
            for block, ends in blocks.cut(frames, clock.advance(count / rate, now, status.input_overflow)):
                self._note_level(float(abs(block).max()), now)
                self._on_audio(block, ends)

        self._last_signal = time.monotonic()
        self._input = line
        library.record(line, device, take)

    def _open_output(self, library: PortAudio) -> None:
        if not (device := library.loudspeaker()):
            return
        rate = device["default_samplerate"]
        # What was queued while the stream was being reopened is still played.
        playlist = self._playlist if self._playlist and self._playlist.rate == rate else Playlist(rate)
        line, clock = Line(), CardClock()

        def give(frames: Samples, count: int, _times: object, status: Any) -> None:
            line.called = now = time.monotonic()
            if status.output_underflow and now < self._plays_until:
                self._cushion.ran_dry(now)
            latency = line.stream.latency if line.stream else 0
            playlist.fill(frames, clock.advance(count / rate, now, status.output_underflow) + latency)

        self._output, self._playlist = line, playlist
        library.play(line, device, self._cushion.seconds, give)

    def _note_level(self, peak: float, now: float) -> None:
        if peak > QUIET_LEVEL:
            self._last_loud = now
        if peak > 0:
            self._last_signal = now
            self._report("microphone_silent", False)

    def _report_lines(self) -> None:
        listening, sounding = self._input.alive, self._output.alive
        if not sounding:
            self._playlist = None
        self._report("no_microphone", not listening)
        self._report("no_loudspeaker", not sounding)
        self._report("microphone_silent", listening and time.monotonic() - self._last_signal > SILENT_SECONDS)

    def _report(self, fault: str, active: bool) -> None:
        with self._reporting:
            if active != (fault in self.faults):
                self.faults ^= {fault}
                self._on_fault(fault, active)
