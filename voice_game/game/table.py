"""The game as everyone at the table sees it. It is built from public facts, and has no place for the key."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Protocol

from voice_game.game.moves import CARDS, Clue, Entry, Identity, Mode, Move, Refusal, ShowKey, Team, Undo


class Phase(StrEnum):
    CLUE = "clue"
    GUESS = "guess"
    # The co-operative game's turn for the simulated team.
    COVER = "cover"
    OVER = "over"


class IllegalMove(Exception):
    """Its argument is the reason that `Table.objection` gives."""


class Ruleset(Protocol):
    """One mode's rules, and the only source of its legal moves."""

    mode: Mode
    # Whether a win counts in the evening's tally.
    rivals: bool

    def identities(self, starter: Team) -> list[Identity]:
        """What a key is made of."""

    def objection(self, table: "Table", kind: type[Entry]) -> str | None:
        """Why that kind of entry cannot happen now, as the name of an announcement; None if it can."""

    def after(self, table: "Table", move: Move) -> "Table": ...

    def guesses_left(self, table: "Table") -> int | None:
        """None where there is no limit, or no clue."""

    def score(self, table: "Table") -> int | None:
        """The worth of a win, in a mode that scores one."""


@dataclass(frozen=True)
class Table:
    words: tuple[str, ...]
    starter: Team
    rules: Ruleset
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

    @property
    def mode(self) -> Mode:
        return self.rules.mode

    @property
    def visible(self) -> list[int]:
        return [card for card in range(CARDS) if self.covered[card] is None]

    @property
    def guesses_left(self) -> int | None:
        return self.rules.guesses_left(self)

    @property
    def cover_refused(self) -> bool:
        return self.turn in self.refused_turns

    @property
    def score(self) -> int | None:
        return self.rules.score(self)

    @property
    def winner_over_rivals(self) -> Team | None:
        return self.winner if self.rules.rivals else None

    def agents_left(self, team: Team) -> int:
        return self.rules.identities(self.starter).count(team.agent) - self.covered.count(team.agent)

    def objection(self, kind: type[Entry], card: int | None = None) -> str | None:
        covered = card is not None and self.covered[card]
        return self.rules.objection(self, kind) or ("already_covered" if covered else None)

    def allows(self, kind: type[Entry], card: int | None = None) -> bool:
        return self.objection(kind, card) is None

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
                history, earlier = (*self.history, (self.team, entry)), replace(self, history=(), log=())
                table = replace(self.rules.after(self, entry), history=history, earlier=earlier)
        return replace(table, log=(*self.log, entry))


@dataclass(frozen=True)
class Unsettled:
    """What is under way between two moves, and must outlive a restart."""

    # The clue that waits for "foul" or "allow it".
    ruling: Clue | None = None
    # Seconds left, if it is running.
    hourglass: int | None = None
    # It ran out before the one required guess.
    overdue: bool = False
