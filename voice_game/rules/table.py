"""The game as everyone at the table sees it. It is built from public facts, and has no place for the key."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from voice_game.rules.moves import (
    CARDS,
    UNLIMITED,
    Clue,
    Cover,
    Decline,
    Entry,
    Foul,
    Identity,
    Mode,
    Move,
    Pass,
    Refusal,
    ShowKey,
    Team,
    TimeUp,
    Touch,
    Undo,
)

STARTERS_AGENTS = 9


class Phase(StrEnum):
    CLUE = "clue"
    GUESS = "guess"
    # The co-operative game's turn for the simulated team.
    COVER = "cover"
    OVER = "over"


class IllegalMove(Exception):
    """Its argument is the reason that `Table.objection` gives."""


@dataclass(frozen=True)
class Unsettled:
    """What is under way between two moves, and must outlive a restart."""

    # The clue that waits for "foul" or "allow it".
    ruling: Clue | None = None
    # Seconds left, if it is running.
    hourglass: int | None = None
    # It ran out before the one required guess.
    overdue: bool = False


@dataclass(frozen=True)
class Table:
    words: tuple[str, ...]
    starter: Team
    mode: Mode
    team: Team
    phase: Phase = Phase.CLUE
    covered: tuple[Identity | None, ...] = (None,) * CARDS
    clue: Clue | None = None
    guesses: int = 0
    # The team may cover one of its agents before its clue.
    penalty: bool = False
    winner: Team | None = None
    turn: int = 1
    # The moves that stand, each with the team that had the turn.
    history: tuple[tuple[Team, Move], ...] = ()
    # The table before the last of them, without its own copy of the history and the log.
    earlier: "Table | None" = field(default=None, compare=False, repr=False)
    # The rest outlives undo: nobody can unsee a card.
    seen: tuple[Identity | None, ...] = (None,) * CARDS
    refused_turns: frozenset[int] = frozenset()
    key_shown: bool = False
    log: tuple[Entry, ...] = ()

    @classmethod
    def laid(cls, words: tuple[str, ...], starter: Team, mode: Mode) -> "Table":
        return cls(words, starter, mode, team=starter)

    @property
    def visible(self) -> list[int]:
        return [card for card in range(CARDS) if self.covered[card] is None]

    @property
    def guesses_left(self) -> int | None:
        """None where there is no limit, or no clue."""
        if self.clue is None or self.clue.number == UNLIMITED or self.clue.number == 0:
            return None
        return self.clue.number + 1 - self.guesses

    @property
    def may_cover(self) -> bool:
        return self.penalty or self.phase is Phase.COVER

    @property
    def cover_refused(self) -> bool:
        return self.turn in self.refused_turns

    @property
    def score(self) -> int | None:
        """The worth of a co-operative win."""
        return self.agents_left(self.starter.other) if self.mode is Mode.COOP and self.winner is self.starter else None

    @property
    def winner_over_rivals(self) -> Team | None:
        """The win that counts in the evening's tally."""
        return None if self.mode is Mode.COOP else self.winner

    def agents_left(self, team: Team) -> int:
        return STARTERS_AGENTS - (team is not self.starter) - self.covered.count(team.agent)

    def objection(self, kind: type[Entry], card: int | None = None) -> str | None:
        """Why that kind of entry cannot happen now, as the name of an announcement; None if it can."""
        if kind is Undo:
            return "undo_ended" if self.key_shown else None if self.history else "nothing_to_undo"
        if kind is ShowKey:
            return None if self.phase is Phase.OVER else "key_is_secret"
        if self.phase is Phase.OVER:
            return "game_is_over"
        if kind in (Cover, Refusal, Decline):
            if not self.may_cover:
                return "no_cover_due"
            if kind is Decline and not self.penalty:
                return "cover_first"
        elif self.phase is Phase.COVER:
            return "cover_first"
        elif self.phase is Phase.CLUE:
            if kind in (Touch, Pass):
                return "clue_first"
        elif kind is Clue:
            return "clue_stands"
        elif kind in (Pass, TimeUp) and not self.guesses:
            return "guess_first"
        elif kind is Foul and self.guesses:
            return "too_late"
        return "already_covered" if card is not None and self.covered[card] else None

    def after(self, entry: Entry) -> "Table":
        if reason := self.objection(type(entry), getattr(entry, "card", None)):
            raise IllegalMove(reason)
        match entry:
            case Undo():
                assert self.earlier
                standing = self.history[:-1]
                table = replace(self.earlier, history=standing, seen=self.seen, refused_turns=self.refused_turns)
            case Refusal():
                table = replace(self, refused_turns=self.refused_turns | {self.turn})
            case ShowKey():
                table = replace(self, key_shown=True)
            case _:
                table = self._moved(entry)
        return replace(table, log=(*self.log, entry))

    def _moved(self, move: Move) -> "Table":
        earlier = replace(self, history=(), log=())
        table = replace(self, history=(*self.history, (self.team, move)), earlier=earlier, penalty=False)
        match move:
            case Clue():
                return replace(table, phase=Phase.GUESS, clue=move)
            case Touch(card, identity):
                table = replace(table, guesses=self.guesses + 1)._covering(card, identity)
                goes_on = identity is self.team.agent and table.guesses_left != 0
                return table if table.winner or goes_on else table._next_turn()
            case Cover(card):
                table = table._covering(card, self.team.agent)
                return table._next_turn() if table.phase is Phase.COVER else table
            case Foul():
                return replace(table._next_turn(), penalty=self.mode is not Mode.COOP)
            case Pass() | TimeUp():
                return table._next_turn()
            case Decline():
                return table

    def _covering(self, card: int, identity: Identity) -> "Table":
        covered = (*self.covered[:card], identity, *self.covered[card + 1 :])
        table = replace(self, covered=covered, seen=(*self.seen[:card], identity, *self.seen[card + 1 :]))
        complete = next((team for team in Team if not table.agents_left(team)), None)
        winner = self.team.other if identity is Identity.ASSASSIN else complete
        return replace(table, winner=winner, phase=Phase.OVER) if winner else table

    def _next_turn(self) -> "Table":
        phase = Phase.COVER if self.mode is Mode.COOP and self.team is self.starter else Phase.CLUE
        return replace(self, team=self.team.other, phase=phase, clue=None, guesses=0, turn=self.turn + 1)
