"""Ctrl-C and SIGTERM. They raise nothing: an exception could land anywhere, even in the tidying up."""

import os
import queue
import signal
import threading
import time

SIGNALS = (signal.SIGINT, signal.SIGTERM)
# Seconds for tidying up, after which a stuck driver or a full pipe is not waited for.
TIDYING_SECONDS = 4.0


def exit_at_once() -> None:
    """For as long as there is nothing to tidy up."""
    for name in SIGNALS:
        signal.signal(name, lambda number, _: os._exit(128 + number))


class Stop:
    """From its making, the first signal only sets `code`, the exit status. A second one ends the program."""

    def __init__(self) -> None:
        self.code = 0
        # The one thing that a signal handler can safely wake a thread with.
        self._asked: queue.SimpleQueue[int] = queue.SimpleQueue()
        threading.Thread(target=self._exit_when_late, name="stopping", daemon=True).start()
        for name in SIGNALS:
            signal.signal(name, self._ask)

    def _ask(self, number: int, _frame: object) -> None:
        exit_at_once()
        self.code = 128 + number
        self._asked.put(self.code)

    def _exit_when_late(self) -> None:
        code = self._asked.get()
        time.sleep(TIDYING_SECONDS)
        os._exit(code)
