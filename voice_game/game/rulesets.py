"""The rules of each mode."""

from dataclasses import replace

from voice_game.game.moves import (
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
from voice_game.game.table import Phase, Ruleset, Table


class Teams:
    mode, rivals = Mode.TEAMS, True

    def identities(self, starter: Team) -> list[Identity]:
        return [starter.agent] * 9 + [starter.other.agent] * 8 + [Identity.BYSTANDER] * 7 + [Identity.ASSASSIN]

    def guesses_left(self, table: Table) -> int | None:
        if table.clue is None or table.clue.number == UNLIMITED or table.clue.number == 0:
            return None
        return table.clue.number + 1 - table.guesses

    def score(self, table: Table) -> int | None:
        return None

    def objection(self, table: Table, kind: type[Entry]) -> str | None:
        if kind is Undo:
            return "undo_ended" if table.key_shown else None if table.history else "nothing_to_undo"
        if kind is ShowKey:
            return None if table.winner else "key_is_secret"
        if table.winner:
            return "game_is_over"
        if kind in (Cover, Refusal, Decline):
            return None if table.penalty else "no_cover_due"
        if table.phase is Phase.CLUE:
            return "clue_first" if kind in (Touch, Pass) else None
        if kind is Clue:
            return "clue_stands"
        if kind is Foul:
            return "too_late" if table.guesses else None
        return "guess_first" if kind in (Pass, TimeUp) and not table.guesses else None

    def after(self, table: Table, move: Move) -> Table:
        table = replace(table, penalty=False)
        match move:
            case Clue():
                return replace(table, phase=Phase.GUESS, clue=move)
            case Touch(card, identity):
                table = _covering(replace(table, guesses=table.guesses + 1), card, identity)
                goes_on = identity is table.team.agent and table.guesses_left != 0
                return table if table.winner or goes_on else self._next_turn(table)
            case Cover(card):
                return _covering(table, card, table.team.agent)
            case Foul():
                return replace(self._next_turn(table), penalty=self.rivals)
            case Pass() | TimeUp():
                return self._next_turn(table)
            case Decline():
                return table

    def _next_turn(self, table: Table) -> Table:
        return replace(table, team=table.team.other, phase=Phase.CLUE, clue=None, guesses=0, turn=table.turn + 1)


class ThreePlayers(Teams):
    """Only the announcements differ."""

    mode = Mode.THREE


class Cooperative(Teams):
    """The simulated team's whole turn is one cover, which cannot be declined."""

    mode, rivals = Mode.COOP, False

    def score(self, table: Table) -> int | None:
        return table.agents_left(table.starter.other) if table.winner is table.starter else None

    def objection(self, table: Table, kind: type[Entry]) -> str | None:
        if table.phase is Phase.COVER and kind not in (Undo, ShowKey):
            return None if kind in (Cover, Refusal) else "cover_first"
        return super().objection(table, kind)

    def after(self, table: Table, move: Move) -> Table:
        table = super().after(table, move)
        return self._next_turn(table) if isinstance(move, Cover) and not table.winner else table

    def _next_turn(self, table: Table) -> Table:
        return replace(super()._next_turn(table), phase=Phase.COVER if table.team is table.starter else Phase.CLUE)


RULESETS: dict[Mode, Ruleset] = {rules.mode: rules for rules in (Teams(), ThreePlayers(), Cooperative())}


def _covering(table: Table, card: int, identity: Identity) -> Table:
    covered = (*table.covered[:card], identity, *table.covered[card + 1 :])
    table = replace(table, covered=covered, seen=(*table.seen[:card], identity, *table.seen[card + 1 :]))
    complete = next((team for team in Team if not table.agents_left(team)), None)
    winner = table.team.other if identity is Identity.ASSASSIN else complete
    return replace(table, winner=winner, phase=Phase.OVER) if winner else table
