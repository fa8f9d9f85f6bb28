"""The dealer holds the key, the words already used and the tally. Every move goes through here, and is saved."""

import os
import random
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from voice_game.game.key import Deal
from voice_game.game.moves import CARDS, Mode, Request, Team
from voice_game.game.seats import Role, View
from voice_game.game.table import Table, Unsettled
from voice_game.language.language import Language
from voice_game.language.words import dealing, lists
from voice_game.language.words.deck import deck
from voice_game.storage.save_format import Saved
from voice_game.storage.settings import Settings

# These belong to the laptop and not to a game, so resuming does not bring them back, and the demo keeps them.
NOT_RULES = {"engine", "whisper", "models", "microphone", "voice", "rate", "volume", "port"}
# Enough for any evening, and it keeps the saved game small.
MOST_USED = 4000
# The most seconds that a crash gives back to the hourglass.
HOURGLASS_SAVE_SECONDS = 3


class Dealer:
    def __init__(
        self, language: Language, settings: Settings, chance: random.Random, save: Callable[[Saved], None] | None = None
    ) -> None:
        self.language, self.settings = language, settings
        self._chance, self._save = chance, save
        self.deal: Deal | None = None
        self.table: Table | None = None
        # The wins before the game on the table, which an undo could still change.
        self.tally: Counter[Team] = Counter()
        self.used: list[str] = []
        self.game_id = ""
        self.unsettled: Unsettled | None = None
        self.unsaved = False

    @cached_property
    def stock(self) -> lists.WordList:
        """The words to deal from."""
        pack, settings = self.language.pack, self.settings
        if not settings.words:
            return lists.WordList(deck(pack), [])
        path = Path(os.path.expanduser(settings.words))  # noqa: PTH111 (never raises)
        own = lists.read(path, pack, at_least=1 if settings.mix_words else CARDS)
        return lists.WordList(list(dict.fromkeys(own.words + deck(pack))), own.notes) if settings.mix_words else own

    @property
    def wins(self) -> dict[Team, int]:
        """With the game on the table."""
        winner = self.table and self.table.winner_over_rivals
        return {team: self.tally[team] + (team is winner) for team in Team}

    def view(self, role: Role) -> View | None:
        if not (self.deal and self.table):
            return None
        return View(self.table, self.deal.key) if role is Role.SPYMASTER else View(self.table)

    def draw(self, words: Sequence[str] = ()) -> Deal:
        """A new key, for these real cards or for fresh words."""
        language = self.language
        if not words:
            words = dealing.draw(self.stock.words, self.used, language.sounds, language.grammar.commands, self._chance)
            if set(words) & set(self.used):
                # The deck has run out, and starts again.
                self.used = []
        return Deal.drawn(words, Mode(self.settings.mode), self._chance)

    def put_away(self) -> None:
        if self.table and (winner := self.table.winner_over_rivals):
            self.tally[winner] += 1
        self.deal = self.table = None

    def begin(self, deal: Deal) -> None:
        self.put_away()
        self.used = list(dict.fromkeys([*self.used[-MOST_USED:], *map(str.lower, deal.words)]))
        self.deal, self.game_id, self.unsettled = deal, uuid.uuid4().hex, None
        self._lay(deal.table())

    def resume(self, saved: Saved) -> None:
        self.deal, self.tally, self.used = saved.deal, Counter(saved.tally), list(saved.used)
        self.game_id, self.unsettled = saved.id, saved.unsettled
        self._lay(saved.table())

    def play(self, request: Request) -> None:
        assert self.deal and self.table
        self.unsettled = None
        self._lay(self.table.after(self.deal.answer(self.table, request, self._chance)))

    def _lay(self, table: Table) -> None:
        """The game is on disk before anyone hears of it."""
        self.table = table
        self._write()

    def keep(self, unsettled: Unsettled, always: bool) -> None:
        if always or _roughly(unsettled) != _roughly(self.unsettled or Unsettled()):
            self.unsettled = unsettled
            self._write()

    def _write(self) -> None:
        if self._save and self.deal and self.table:
            rules = {name: value for name, value in asdict(self.settings).items() if name not in NOT_RULES}
            about = dict(self.tally), tuple(self.used), self.game_id, self.unsettled
            try:
                self._save(Saved(self.deal, self.table.log, rules, *about))
                self.unsaved = False
            except OSError:
                self.unsaved = True


def _roughly(unsettled: Unsettled) -> Unsettled:
    return replace(unsettled, hourglass=unsettled.hourglass and unsettled.hourglass // HOURGLASS_SAVE_SECONDS)
