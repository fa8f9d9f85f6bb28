"""Every call to PortAudio. Make them all on one thread: it is not thread-safe, and Windows ties COM to a thread."""

import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

# Shorter callbacks answer sooner, and cost more of a core.
CALLBACK_SECONDS = 0.016
# A lost device raises nothing: its callbacks just stop.
STALLED_SECONDS = 1.5
# ALSA's card number changes when a microphone is plugged in again.
_CARD_NUMBER = re.compile(r" \(hw:\d+,\d+\)$")

# What sounddevice says of one: its name, index, rate and so on.
Device = dict[str, Any]


class Line:
    """A stream, if one is open, and when it last called back."""

    def __init__(self) -> None:
        self.stream: Any = None
        self.called = time.monotonic()

    @property
    def alive(self) -> bool:
        return self.stream is not None and time.monotonic() - self.called < STALLED_SECONDS

    def close(self) -> None:
        stream, self.stream = self.stream, None
        if stream is not None:
            stream.close(ignore_errors=True)


class PortAudio:
    """Starts the library afresh, so close every line first. Raises OSError if it is not installed."""

    def __init__(self) -> None:
        stale = "sounddevice" in sys.modules
        self._library: Any = None
        try:
            import sounddevice
        except OSError:
            raise
        # The import also starts PortAudio, whose own error cannot be named until the import has worked.
        except Exception:
            return
        self._library = sounddevice
        if stale:
            # PortAudio lists the devices only when it starts, and sounddevice has no public way to restart it.
            for step in (sounddevice._terminate, sounddevice._initialize):
                with self._refusals:
                    step()

    def microphones(self) -> dict[str, Device]:
        if self._library:
            with self._refusals:
                # Windows lists each device once for each of its four sound systems.
                return {
                    _CARD_NUMBER.sub("", device["name"]): device
                    for device in self._library.query_devices()
                    if device["max_input_channels"] and device["hostapi"] == self._library.default.hostapi
                }
        return {}

    def microphone(self, wanted: str) -> Device | None:
        """The one with the shortest name that holds this text, or the system's choice if it is empty."""
        found, wanted = self.microphones(), wanted.strip().casefold()
        if not (matches := [name for name in found if wanted in name.casefold()]):
            return None
        return found[min(matches, key=len)] if wanted else self._default("input")

    def loudspeaker(self) -> Device | None:
        return self._default("output")

    def record(self, line: Line, device: Device, callback: Callable[..., None]) -> None:
        self._start(line, self._library.InputStream, device, device["max_input_channels"], "low", callback)

    def play(self, line: Line, device: Device, queued_seconds: float, callback: Callable[..., None]) -> None:
        latency = max(queued_seconds, device["default_low_output_latency"])
        self._start(line, self._library.OutputStream, device, device["max_output_channels"], latency, callback)

    @property
    def _refusals(self) -> suppress:
        return suppress(self._library.PortAudioError, ValueError)

    def _default(self, kind: str) -> Device | None:
        if self._library:
            with self._refusals:
                return dict(self._library.query_devices(kind=kind))
        return None

    def _start(
        self, line: Line, kind: Any, device: Device, channels: int, latency: object, callback: Callable[..., None]
    ) -> None:
        """A device that refuses leaves the line closed."""
        rate = device["default_samplerate"]
        with self._refusals:
            # Sound servers offer 32 channels or more, and fill them from one or two.
            line.stream = kind(
                device=device["index"],
                samplerate=rate,
                channels=min(channels, 2),
                dtype="float32",
                blocksize=round(rate * CALLBACK_SECONDS),
                latency=latency,
                callback=callback,
            )
            line.stream.start()
            line.called = time.monotonic()
            return
        line.close()
