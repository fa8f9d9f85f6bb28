"""Ruling on a clue."""

from collections.abc import Sequence

from voice_game.judge.ruling import Ruling, Verdict
from voice_game.language.pack import Pack
from voice_game.settings import Settings
from voice_game.text import fold, squash


class Judge:
    def __init__(self, pack: Pack, settings: Settings) -> None:
        self._pack = pack
        self._settings = settings

    def warm(self) -> None:
        """Load the data ahead of the first clue."""

    def rule(self, clue: str, visible: Sequence[str]) -> Ruling:
        words = fold(clue).split()
        for card in visible:
            if squash(card) == squash(clue):
                return Ruling(Verdict.ILLEGAL, "same", card)
            if fold(card) in words:
                return Ruling(Verdict.ILLEGAL, "contains", card)
            if fold(clue) in fold(card).split():
                return Ruling(Verdict.ILLEGAL, "part", card)
            if fold(clue) == fold(card) + "s":
                return Ruling(Verdict.ILLEGAL, "form", card)
        if len(words) > 1 and not (self._settings.compounds or self._settings.names):
            return Ruling(Verdict.ILLEGAL, "several_words")
        return Ruling(Verdict.LEGAL)

    def several_word_clues(self) -> list[str]:
        return []
