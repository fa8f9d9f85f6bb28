"""What every engine offers."""

from collections.abc import Sequence
from typing import Protocol

from voice_game.audio import Samples
from voice_game.language.phrases import Heard, Moment


class Recogniser(Protocol):
    def understand(self, audio: Samples, moment: Moment, hurried: bool) -> Heard:
        """A hurried answer only decides the tick, and skips whatever is slow."""

    def unknown(self, cards: Sequence[str]) -> list[str]:
        """The cards that this engine cannot hear by name."""

    def allow(self, several_words: Sequence[str]) -> None:
        """Hear these as clues too, in place of any allowed before."""
