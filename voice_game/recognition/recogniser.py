"""What every engine offers."""

from collections.abc import Callable, Sequence
from typing import Protocol

from voice_game.audio.samples import Samples
from voice_game.language.phrases import Expected, Heard


class Recogniser(Protocol):
    def understand(self, audio: Samples, expected: Expected) -> Heard: ...

    def glimpse(self, audio: Samples, expected: Expected, wanted: Callable[[], bool]) -> Heard:
        """A hurried answer, which only decides the tick. It may give up as soon as it is no longer wanted."""

    def unknown(self, cards: Sequence[str]) -> list[str]:
        """The cards that this engine cannot hear by name."""

    def allow(self, several_words: Sequence[str]) -> None:
        """Hear these as clues too, in place of any allowed before."""
