"""Noticing that somebody talks over the referee."""

from voice_game.audio import Samples


class Echo:
    def __init__(self) -> None:
        self.tail = 0.2

    def played(self, samples: Samples, starts: float) -> None:
        self.tail = 0.5

    def hushed(self, at: float) -> None:
        pass

    def hear(self, block: Samples, ends: float) -> bool:
        return False
