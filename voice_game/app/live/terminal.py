"""The terminal: captions out, typed lines in, and the events file."""

import contextlib
import json
import os
import sys
import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from voice_game.errors import UserError
from voice_game.game.moves import CARDS, SIDE

# Characters of a line that are read. The dialogue takes one that is far shorter for talk.
MAX_STDIN_CHARACTERS = 4000


class Terminal:
    def __init__(self, events: Path | None) -> None:
        self._noted: set[str] = set()
        try:
            self._events = events.open("a", encoding="utf-8") if events else None
        except OSError as error:
            raise UserError(f"Cannot write the events to {events}: {error.strerror}. Name another file.") from None

    def close(self) -> None:
        with contextlib.suppress(OSError):
            if self._events:
                self._events.close()

    def event(self, name: str, fields: Mapping[str, object]) -> None:
        # A full disk must not end the game.
        with contextlib.suppress(OSError):
            if self._events:
                print(json.dumps({"event": name, **fields}), file=self._events, flush=True)
        if name == "say" and fields["text"] not in self._noted:
            show(str(fields["text"]))
        elif name == "deal" and isinstance(words := fields["words"], list):
            show(grid(words))

    def note(self, notice: str) -> None:
        """Each is printed once. The screens show whether it still holds."""
        if notice not in self._noted:
            self._noted.add(notice)
            show(f"Note: {notice}")


def hush_drivers() -> None:
    """ALSA and PortAudio print every hiccup over the captions. Python keeps standard error, and they lose it."""
    if sys.platform == "linux" and sys.stderr:
        sys.stderr = os.fdopen(_move_aside(2), "w", buffering=1, encoding=sys.stderr.encoding, errors="replace")


def grid(words: list[str]) -> str:
    width = max(map(len, words)) + 2
    return "\n".join("".join(w.upper().ljust(width) for w in words[n : n + SIDE]) for n in range(0, CARDS, SIDE))


def show(text: str) -> None:
    # Nor must a terminal that has gone away.
    with contextlib.suppress(OSError, ValueError):
        print(text, flush=True)


def read_lines(take: Callable[[str], None]) -> None:
    """Hand over each typed line from a thread. The game goes on when standard input closes."""

    def read(descriptor: int, encoding: str) -> None:
        with contextlib.suppress(OSError), os.fdopen(descriptor, encoding=encoding, errors="replace") as lines:
            for line in lines:
                take(line.strip()[:MAX_STDIN_CHARACTERS])

    # Python aborts at exit if a thread is waiting on sys.stdin, and on Windows the models' DLLs could not load.
    with contextlib.suppress(OSError):
        if sys.stdin:
            threading.Thread(target=read, args=(_move_aside(0), sys.stdin.encoding), name="typing", daemon=True).start()


def _move_aside(descriptor: int) -> int:
    """Return a new descriptor for a standard stream. Whoever uses the usual one gets the null device."""
    own, nowhere = os.dup(descriptor), os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, descriptor)
    os.close(nowhere)
    return own
