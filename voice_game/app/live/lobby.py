"""Before a game: the host's choices, and the wait until the table can be heard."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Protocol

from voice_game.app.dealer import Dealer
from voice_game.app.live.own_words import OwnWords
from voice_game.app.live.terminal import show
from voice_game.app.referee import Referee
from voice_game.dialogue import real_cards
from voice_game.dialogue.set_up import SET_UP
from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.language.commands import Intent
from voice_game.language.texts import worded
from voice_game.language.words import lists
from voice_game.screens.status import Preview, Resumable, Setup
from voice_game.storage import paths, settings
from voice_game.storage.save_format import Layout, Saved
from voice_game.storage.saved_games import SavedGames
from voice_game.storage.settings import Settings

SCREEN = "the set-up screen"


class Venue(Protocol):
    referee: Referee

    def dealer(self, chosen: Settings) -> Dealer: ...

    def seat(self, dealer: Dealer) -> None:
        """Replace the referee with one for this evening."""


class Lobby:
    def __init__(self, venue: Venue, games: SavedGames) -> None:
        self._venue, self._games, self._own = venue, games, OwnWords()
        # What the set-up screen shows.
        self.resumable: tuple[Resumable, ...] = ()
        self.preview = Preview()
        # The start that waits for the models.
        self.pending: Callable[[], None] | None = None
        # Whether Enter goes on with the last game.
        self._goes_on = False
        # The choices made on the screen so far, to be remembered however the game is then started.
        self._choices: dict[str, object] = {}
        # The number of the latest deal, and the real cards that have been entered since.
        self._deal_number = 0
        self._entered: tuple[str, ...] = ()
        # What the table should know of a deal, by its number.
        self._notes: dict[int, list[str]] = {}

    @property
    def open(self) -> bool:
        return self._venue.referee.stage is SET_UP

    @property
    def notes(self) -> list[str]:
        """They show while real cards are checked, and until the first move."""
        referee = self._venue.referee
        table = referee.dealer.table
        return [] if self.open or (table and table.log) else self._notes.get(referee.deal_number + (not table), [])

    def invite(self) -> None:
        """Fill in the set-up screen. Unless a game is about to start, say in the terminal how to skip it."""
        dealer, games = self._venue.referee.dealer, self._games.games()
        self._own.follow(dealer.settings)
        self._refresh()
        self._goes_on = self._games.interrupted()
        self.resumable = tuple(Resumable(g.saved.id, g.time / 1e9, g.table) for g in games if not g.table.key_shown)
        if self.pending:
            return
        if self._goes_on:
            new_game = dealer.language.grammar.example(Intent.NEW_GAME)
            show(f'There is an unfinished game. Press Enter to go on with it, or type "{new_game}".')
        else:
            show("Choose on the set-up screen, or press Enter to start with the same choices as last time.")
        if len(self.resumable) > self._goes_on:
            show("To go back to an earlier game, pick it under Saved games on the set-up screen.")

    def take(self, setup: Setup) -> None:
        """Raises UserError, having started nothing, if the choices cannot be played."""
        if self.open == (setup.action == "open"):
            # A second press, or a page that has fallen behind, must not end the game that has begun.
            return
        if setup.action == "open":
            self._leave_game()
        elif setup.action == "resume":
            self._resume(setup.which)
        else:
            self._choose(setup)
            if setup.action == "start":
                self._start()

    def deal(self) -> None:
        referee = self._venue.referee
        self._notes = {referee.deal_number + 1: list(referee.dealer.stock.notes)}
        self._wait(referee.new_game)

    def begin(self, deal: Deal) -> None:
        self._wait(lambda: self._venue.referee.begin(deal))

    def resume(self, saved: Saved | Layout) -> None:
        referee = self._venue.referee
        self._wait(lambda: referee.resume(saved) if isinstance(saved, Saved) else referee.lay_out(saved.cards))

    def admit(self) -> None:
        if start := self.pending:
            self._wait(None)
            dealer = self._venue.referee.dealer
            dealer.used = dealer.used or self._games.used()
            start()

    def attend(self) -> None:
        """Skipping the set-up screen, by voice or from the terminal, goes the same way as its buttons."""
        referee = self._venue.referee
        asked, referee.leaving = referee.leaving, None
        if not asked:
            return
        try:
            self.take(Setup("resume" if asked.resume and self._goes_on else "start"))
        except UserError as error:
            self._venue.referee.warnings = [str(error)]
            self._venue.referee.aside("cannot_deal", every_time=True)

    def follow(self) -> None:
        """Save real cards as they are entered, until they have a key. Say when a deal leaves a game unfinished."""
        referee = self._venue.referee
        dealer, cards = referee.dealer, real_cards.cards(referee.dialogue) if referee.state.cards else ()
        if cards != self._entered:
            self._entered, self._own.given["real"] = cards, ""
            rules = {"language": dealer.settings.language, "mode": dealer.settings.mode, "cards": "real"}
            self._games.save_layout(Layout(cards, rules))
        if referee.deal_number != self._deal_number:
            self._deal_number = referee.deal_number
            earlier = next((game for game in self._games.games() if game.saved.id != dealer.game_id), None)
            if earlier and not earlier.table.winner:
                self._notes.setdefault(referee.deal_number, []).append(worded(dealer.language.pack, "earlier_kept"))

    def _wait(self, start: Callable[[], None] | None) -> None:
        self.pending, self._venue.referee.starting = start, start is not None

    def _leave_game(self) -> None:
        referee = self._venue.referee
        referee.save()
        self.follow()
        chosen, table = referee.dealer.settings, referee.dealer.table
        if chosen.cards == "real" and table and not table.log:
            self._own.give(lists.written(list(table.words), referee.dealer.language.pack), chosen)
        self._entered, self._notes = (), {}
        self._seat({})
        self.invite()

    def _resume(self, game_id: str) -> None:
        if (saved := self._games.resume(game_id)) is None:
            self.invite()
            raise UserError(worded(self._venue.referee.dealer.language.pack, "game_gone"))
        self._seat(saved.rules)
        self.resume(saved)

    def _choose(self, setup: Setup) -> None:
        self._wait(None)
        if choices := {name: choice for name, choice in setup.choices.items() if name != "words"}:
            self._seat(choices)
            self._choices.update(choices)
        chosen = self._venue.referee.dealer.settings
        if setup.action == "mend":
            self._own.mend(setup.which, setup.words, chosen)
        elif setup.action == "clear":
            self._games.save_layout(Layout((), {}))
        elif setup.action == "give" or setup.words:
            self._own.give(setup.upload or setup.words, chosen)
        if "words" in setup.choices:
            self._own.wanted = bool(setup.choices["words"])
        self._refresh()

    def _refresh(self) -> None:
        layout = self._games.layout()
        entered = tuple(filter(None, layout.cards)) if layout else ()
        self.preview = replace(self._own.preview(self._venue.referee.dealer.settings), entered=entered)

    def _seat(self, choices: Mapping[str, object]) -> None:
        self._venue.seat(self._venue.dealer(self._venue.referee.dealer.settings.changed(choices, SCREEN)))

    def _start(self) -> None:
        chosen = self._venue.referee.dealer.settings
        if chosen.cards == "real":
            pasted, layout = self._own.real_cards(chosen), self._games.layout()
            self._seat({})
            self._notes = {self._venue.referee.deal_number + 1: pasted.notes}
            self.resume(Layout(tuple(pasted.words), {}) if pasted.words or not layout else layout)
        else:
            words = self._own.keep(chosen)
            # A list that the user named in the settings file stays there through a game with the deck.
            if words == str(paths.word_list()) or chosen.words == str(paths.word_list()):
                self._choices["words"] = words
            self._seat({"words": words})
            self.deal()
        choices, self._choices = self._choices, {}
        # With a read-only home, the choices hold for this evening.
        with contextlib.suppress(OSError, UserError):
            if choices:
                settings.remember(choices)
