"""Before a game: the host's choices, and the wait until the table can be heard."""

import contextlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol

from voice_game import paths, settings
from voice_game.dialogue.setup import SetupDialogue
from voice_game.errors import UserError
from voice_game.evening import Evening
from voice_game.files import write_whole
from voice_game.language import pack
from voice_game.language.phrases import Intent
from voice_game.language.texts import worded
from voice_game.live.keeper import Keeper
from voice_game.live.terminal import show
from voice_game.referee import Referee
from voice_game.rules.key import Deal, check_cards
from voice_game.rules.moves import CARDS
from voice_game.saved import Saved
from voice_game.settings import Settings
from voice_game.status import Setup
from voice_game.words import lists

SCREEN = "the set-up screen"


class Venue(Protocol):
    referee: Referee

    def evening(self, chosen: Settings) -> Evening: ...

    def seat(self, evening: Evening) -> None:
        """Replace the referee with one for this evening."""


class Lobby:
    def __init__(self, venue: Venue, keeper: Keeper) -> None:
        self._venue, self._keeper = venue, keeper
        self.unfinished = keeper.unfinished()
        # The start that waits for the models.
        self.pending: Callable[[], None] | None = None
        # The choices made on the screen so far, to be remembered however the game is then started.
        self._choices: dict[str, object] = {}
        # The words as they stand on the screen, for a start by voice or from the terminal.
        self._draft = Setup("start")
        # The number of the first deal from the host's own list, and what was left out of that list.
        self._notes: tuple[int, list[str]] = (0, [])

    @property
    def open(self) -> bool:
        return isinstance(self._venue.referee.dialogue, SetupDialogue)

    @property
    def notes(self) -> list[str]:
        """They show until the first move."""
        referee, (deal_number, notes) = self._venue.referee, self._notes
        table = referee.evening.table
        return notes if table and not table.log and referee.deal_number == deal_number else []

    def invite(self) -> None:
        if self.unfinished:
            new_game = self._venue.referee.evening.language.grammar.example(Intent.NEW_GAME)
            show(f'There is an unfinished game. Press Enter to go on with it, or type "{new_game}".')
        else:
            show("Choose on the set-up screen, or press Enter to start with the same choices as last time.")

    def take(self, setup: Setup) -> None:
        """Raises UserError, having changed nothing, if the choices cannot be played."""
        venue = self._venue
        if self.open == (setup.action == "open"):
            # A second press, or a page that has fallen behind, must not end the game that has begun.
            return
        if setup.action == "open":
            venue.seat(venue.evening(venue.referee.evening.settings))
            self.unfinished, self._draft = self._keeper.unfinished(), Setup("start")
            self.invite()
        elif setup.action == "try":
            self._try(setup)
        elif setup.action == "start":
            self._start(dict(setup.choices), setup.words)
        elif saved := self._keeper.unfinished():
            venue.seat(self._evening(saved.rules))
            self.resume(saved)
        else:
            self.unfinished = None

    def deal(self, cards: tuple[str, ...] = ()) -> None:
        referee = self._venue.referee
        self._notes = referee.deal_number + 1, _notes(referee.evening)
        self._wait(lambda: referee.new_game(cards))

    def begin(self, deal: Deal) -> None:
        self._wait(lambda: self._venue.referee.begin(deal))

    def resume(self, saved: Saved) -> None:
        self._wait(lambda: self._venue.referee.resume(saved))

    def admit(self) -> None:
        if start := self.pending:
            self._wait(None)
            start()

    def attend(self) -> None:
        """Skipping the set-up screen, by voice or from the terminal, goes the same way as its buttons."""
        referee = self._venue.referee
        if not (isinstance(dialogue := referee.dialogue, SetupDialogue) and dialogue.asked):
            return
        asked, dialogue.asked = dialogue.asked, None
        try:
            self.take(Setup("resume") if asked == "resume" and self.unfinished else self._draft)
        except UserError as error:
            referee.warnings = [str(error)]
            referee.aside("cannot_deal", every_time=True)

    def _wait(self, start: Callable[[], None] | None) -> None:
        self.pending = start
        if isinstance(dialogue := self._venue.referee.dialogue, SetupDialogue):
            dialogue.starting = start is not None

    def _try(self, setup: Setup) -> None:
        # Going back to the deck waits for the start, so that the list can still be chosen again.
        choices = {name: choice for name, choice in setup.choices.items() if name != "words"}
        if choices:
            self._venue.seat(self._evening(choices))
            self._choices.update(choices)
            self._wait(None)
        self._draft = Setup("start", {"words": ""} if "words" in setup.choices else {}, setup.words)

    def _evening(self, choices: Mapping[str, object]) -> Evening:
        return self._venue.evening(self._venue.referee.evening.settings.changed(choices, SCREEN))

    def _start(self, choices: dict[str, object], text: str) -> None:
        chosen = self._venue.referee.evening.settings.changed(choices, SCREEN)
        cards = _real_cards(text, chosen) if text.strip() and chosen.cards == "real" else ()
        if text.strip() and not cards:
            choices["words"] = str(_kept_list(text, chosen))
        evening = self._evening(choices)
        _notes(evening)
        self._venue.seat(evening)
        self.deal(cards)
        choices, self._choices = self._choices | choices, {}
        # With a read-only home, the choices hold for this evening.
        with contextlib.suppress(OSError, UserError):
            if choices:
                settings.remember(choices)


def _notes(evening: Evening) -> list[str]:
    """Raises UserError if the word list cannot be dealt from."""
    return evening.stock.notes if evening.settings.cards == "dealt" else []


def _real_cards(text: str, chosen: Settings) -> tuple[str, ...]:
    language = pack.find(chosen.language)
    own = lists.parse(text, language, worded(language, "list_pasted"), at_least=1)
    if len(own.words) != CARDS:
        problem = worded(language, "list_not_the_table", count=len(own.words))
        raise UserError(" ".join([problem, *own.notes]))
    check_cards(own.words)
    return tuple(own.words)


def _kept_list(text: str, chosen: Settings) -> Path:
    language = pack.find(chosen.language)
    lists.parse(text, language, worded(language, "list_pasted"), at_least=1 if chosen.mix_words else CARDS)
    path = paths.data_folder() / "words.txt"
    try:
        write_whole(path, text.encode())
    except OSError as error:
        raise UserError(worded(language, "list_not_kept", path=path, cause=error.strerror)) from None
    return path
