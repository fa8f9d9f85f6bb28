"""Starting a game from the set-up screen, the terminal or the flags. A start then waits for the models."""

import contextlib
import random
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from voice_game.app.dealer import Dealer
from voice_game.app.live.given_words import GivenWords
from voice_game.app.live.terminal import show
from voice_game.app.referee import Referee
from voice_game.dialogue import real_cards
from voice_game.dialogue.set_up import SET_UP
from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.language.commands import Intent
from voice_game.language.language import Language
from voice_game.language.texts import worded
from voice_game.language.words import lists
from voice_game.recognition import engines
from voice_game.screens.status import Preview, Resumable, Setup
from voice_game.storage import paths, settings
from voice_game.storage.save_format import Layout, Saved
from voice_game.storage.saved_games import SavedGames
from voice_game.storage.settings import Settings


def new_dealer(chosen: Settings, games: SavedGames) -> Dealer:
    """Raises UserError if the language or the recogniser cannot be used."""
    dealer = Dealer(Language(chosen), chosen, random.SystemRandom(), games.save)
    engines.chosen(dealer.language.pack, chosen.engine)
    return dealer


class GameStarter:
    def __init__(self, referee: Referee, games: SavedGames) -> None:
        self._referee, self.games, self._words = referee, games, GivenWords()
        # What the set-up screen shows.
        self.resumable: tuple[Resumable, ...] = ()
        self.preview = Preview()
        # Whether Enter goes on with the last game.
        self._goes_on = False
        # The choices made on the screen so far, to be remembered however the game is then started.
        self._choices: dict[str, object] = {}
        # Whether the host has used the set-up screen, and so has seen how the words were read.
        self._screen_used = False
        # The number of the latest deal, and the real cards that have been entered since.
        self._deal_number = 0
        self._entered: tuple[str, ...] = ()
        # What the table should know of a deal, by its number.
        self._notes: dict[int, list[str]] = {}

    @property
    def setting_up(self) -> bool:
        return self._referee.stage is SET_UP

    @property
    def _settings(self) -> Settings:
        return self._referee.dealer.settings

    @property
    def notes(self) -> list[str]:
        """They show while real cards are checked, and until the first move."""
        table, number = self._referee.dealer.table, self._referee.deal_number
        return [] if self.setting_up or (table and table.log) else self._notes.get(number + (not table), [])

    def show_choices(self) -> None:
        """Fill in the set-up screen. Unless a game is about to start, say in the terminal how to skip it."""
        dealer, games = self._referee.dealer, self.games.games()
        self._words.default_to(dealer.settings)
        self._refresh()
        self._goes_on = self.games.interrupted()
        self.resumable = tuple(Resumable(g.saved.id, g.time / 1e9, g.table) for g in games if not g.table.key_shown)
        if self._referee.starting:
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
        if self.setting_up == (setup.action == "open"):
            # A second press, or a page that has fallen behind, must not end the game that has begun.
            return
        if setup.action == "restore" and (self._screen_used or self._referee.starting):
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
        self._notes = {self._referee.deal_number + 1: self._notes_on(self._referee.dealer.stock)}
        self._referee.starting = self._referee.new_game

    def begin(self, deal: Deal) -> None:
        self._referee.starting = partial(self._referee.begin, deal)

    def resume(self, saved: Saved | Layout) -> None:
        referee = self._referee
        referee.starting = lambda: referee.resume(saved) if isinstance(saved, Saved) else referee.lay_out(saved.cards)

    def start_waiting_game(self) -> None:
        referee = self._referee
        if start := referee.starting:
            referee.starting, referee.dealer.used = None, referee.dealer.used or self.games.used()
            start()

    def skip_screen_if_asked(self) -> None:
        """Skipping the set-up screen, by voice or from the terminal, goes the same way as its buttons."""
        if asked := self._referee.leaving:
            self._referee.leaving = None
            try:
                self.take(Setup("resume" if asked.resume and self._goes_on else "start"))
            except UserError as error:
                self._referee.cannot_deal(error)

    def track_cards(self) -> None:
        """Save real cards as they are entered, until they have a key. Say when a deal leaves a game unfinished."""
        referee = self._referee
        dealer, cards = referee.dealer, real_cards.cards(referee.dialogue) if referee.state.cards else ()
        if cards != self._entered:
            self._entered, self._words.given["real"] = cards, ""
            rules = {"language": dealer.settings.language, "mode": dealer.settings.mode, "cards": "real"}
            self.games.save_layout(Layout(cards, rules))
        if referee.deal_number != self._deal_number:
            self._deal_number = referee.deal_number
            earlier = next((game for game in self.games.games() if game.saved.id != dealer.game_id), None)
            if earlier and not earlier.table.winner:
                self._notes.setdefault(referee.deal_number, []).append(worded(dealer.language.pack, "earlier_kept"))

    def _notes_on(self, found: lists.WordList) -> list[str]:
        """A host who has seen the cards needs no reminder of which is first."""
        pack, checked = self._referee.dealer.language.pack, found.words[:1] if self._screen_used else []
        reminders = [worded(pack, "list_first_card", word=word) for word in checked]
        return [note for note in found.notes if note not in reminders]

    def _leave_game(self) -> None:
        self._referee.save()
        self.track_cards()
        dealer = self._referee.dealer
        if dealer.settings.cards == "real" and dealer.table and not dealer.table.log:
            self._words.give(lists.written(list(dealer.table.words), dealer.language.pack), dealer.settings)
        self._entered, self._notes = (), {}
        self._change_settings({})
        self.show_choices()

    def _resume(self, game_id: str) -> None:
        if (saved := self.games.resume(game_id)) is None:
            self.show_choices()
            raise UserError(worded(self._referee.dealer.language.pack, "game_gone"))
        self._change_settings(saved.rules)
        self.resume(saved)

    def _choose(self, setup: Setup) -> None:
        self._referee.starting = None
        # A start by voice or from the terminal carries nothing.
        self._screen_used |= setup != Setup("start")
        if choices := {name: choice for name, choice in setup.choices.items() if name != "words"}:
            self._change_settings(choices)
            self._choices.update(choices)
        chosen = self._settings
        if setup.action == "mend":
            self._words.mend(setup.which, setup.words, chosen)
        elif setup.action == "clear":
            self.games.save_layout(Layout((), {}))
        elif setup.action == "give" or setup.words or setup.upload:
            self._words.give(setup.upload or setup.words, chosen)
        if "words" in setup.choices:
            self._words.wanted = bool(setup.choices["words"])
        self._refresh()

    def _refresh(self) -> None:
        layout = self.games.layout()
        entered = tuple(filter(None, layout.cards)) if layout else ()
        self.preview = replace(self._words.preview(self._settings), entered=entered)

    def _change_settings(self, choices: Mapping[str, object]) -> None:
        self._referee.set_up(new_dealer(self._settings.changed(choices, "the set-up screen"), self.games))

    def _start(self) -> None:
        chosen = self._settings
        if chosen.cards == "real":
            pasted, layout = self._words.real_cards(chosen), self.games.layout()
            self._change_settings({})
            self._notes = {self._referee.deal_number + 1: self._notes_on(pasted)}
            self.resume(Layout(tuple(pasted.words), {}) if pasted.words or not layout else layout)
        else:
            words = self._words.keep(chosen)
            # A list that the user named in the settings file stays there through a game with the deck.
            if words == str(paths.word_list()) or chosen.words == str(paths.word_list()):
                self._choices["words"] = words
            self._change_settings({"words": words})
            self.deal()
        choices, self._choices = self._choices, {}
        # With a read-only home, the choices hold until the program ends.
        with contextlib.suppress(OSError, UserError):
            if choices:
                settings.remember(choices)
