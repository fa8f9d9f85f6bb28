"""The words that the host gives on the set-up screen: a list to deal from, or the real cards on the table."""

import os
from pathlib import Path

from voice_game.errors import UserError
from voice_game.game.moves import CARDS
from voice_game.language import pack
from voice_game.language.texts import worded
from voice_game.language.words import lists
from voice_game.screens.status import Preview, Upload
from voice_game.storage import paths
from voice_game.storage.files import write_whole
from voice_game.storage.settings import Settings


class GivenWords:
    def __init__(self) -> None:
        # What was pasted or uploaded, for each value of the setting `cards`.
        self.given: dict[str, str | Upload] = {"dealt": "", "real": ""}
        # Whether a deal is from the host's list, and not from the deck.
        self.wanted = False
        # The list that serves unless another is given. A game with the deck leaves it here.
        self._kept = str(paths.word_list()) if os.path.lexists(paths.word_list()) else ""

    def default_to(self, chosen: Settings) -> None:
        # A saved game that was dealt from the deck does not undo the host's choice.
        self.wanted, self._kept = self.wanted or bool(chosen.words), chosen.words or self._kept

    def give(self, given: str | Upload, chosen: Settings) -> None:
        self.given[chosen.cards] = given if isinstance(given, Upload) or given.strip() else ""
        self.wanted |= chosen.cards == "dealt"

    def mend(self, card: str, text: str, chosen: Settings) -> None:
        """Put the cards of `text`, if any, in the place of one that was read."""
        language = pack.find(chosen.language)
        typed = lists.cells(text, language)
        words = [new for old in self.read(chosen).words for new in (typed if old == card else [old])]
        self.give(lists.written(words, language), chosen)

    def read(self, chosen: Settings, at_least: int = 0) -> lists.WordList:
        language, given = pack.find(chosen.language), self.given[chosen.cards]
        if isinstance(given, Upload):
            found = lists.parse_bytes(given.content, language, given.name, at_least) if given.content else None
            if not (found and found.words):
                raise UserError(worded(language, "list_empty", source=given.name))
            return found
        if given:
            return lists.parse(given, language, worded(language, "list_pasted"), at_least)
        if self._kept and chosen.cards == "dealt":
            return lists.read(Path(os.path.expanduser(self._kept)), language, at_least)  # noqa: PTH111 (never raises)
        if at_least:
            raise UserError(worded(language, "words_missing"))
        return lists.WordList([], [])

    def preview(self, chosen: Settings) -> Preview:
        given, problem, found = self.given[chosen.cards], "", lists.WordList([], [])
        try:
            found = self.read(chosen) if self.wanted or chosen.cards == "real" else found
        except UserError as error:
            problem = str(error)
        text, file = ("", given.name) if isinstance(given, Upload) else (given, "")
        return Preview(self.wanted, self._kept, text, file, tuple(found.words), tuple(found.notes), problem)

    def real_cards(self, chosen: Settings) -> lists.WordList:
        found = self.read(chosen)
        if len(found.words) > CARDS or (self.given["real"] and not found.words):
            problem = worded(pack.find(chosen.language), "list_not_the_table", count=len(found.words))
            raise UserError(" ".join([problem, *found.notes]))
        return found

    def keep(self, chosen: Settings) -> str:
        """Return the setting `words` for a deal, with any new list in its file."""
        if not self.wanted:
            return ""
        self.read(chosen, at_least=1 if chosen.mix_words else CARDS)
        if given := self.given["dealt"]:
            path = paths.word_list()
            try:
                write_whole(path, given.content if isinstance(given, Upload) else given.encode())
            except OSError as error:
                language = pack.find(chosen.language)
                raise UserError(worded(language, "list_not_kept", path=path, cause=error.strerror)) from None
            self._kept = str(path)
        return self._kept
