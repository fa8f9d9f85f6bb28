"""Random games, against the rules written a second time as a scorer would keep them."""

import copy
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings

from tests.support.games import WORDS, attempt, games, modes, seeds
from voice_game.game.key import Deal
from voice_game.game.moves import (
    UNLIMITED,
    Clue,
    Cover,
    Decline,
    Foul,
    Mode,
    Pass,
    Refusal,
    ShowKey,
    Team,
    TimeUp,
    Touch,
    Undo,
)
from voice_game.game.table import IllegalMove, Phase

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)


class Scorer:
    """Unlike the table, it reads the key."""

    def __init__(self, deal):
        self.key = tuple(deal.key)
        self.team = self.players = max(Team, key=lambda team: self.key.count(team.agent))
        self.coop = deal.mode is Mode.COOP
        self.gone = frozenset()
        self.allowance = self.winner = None
        self.guessed = 0
        self.cover = None

    def allows(self, move):
        if self.winner or getattr(move, "card", None) in self.gone:
            return False
        if isinstance(move, Cover | Refusal):
            return self.cover is not None
        if isinstance(move, Decline):
            return self.cover == "may"
        if self.cover == "must":
            return False
        if self.allowance is None:
            return isinstance(move, Clue | Foul | TimeUp)
        return isinstance(move, (Touch | Pass | TimeUp) if self.guessed else (Touch | Foul))

    def play(self, move):
        forced, self.cover = self.cover == "must", None
        ends = forced or isinstance(move, Pass | TimeUp | Foul)
        if isinstance(move, Clue):
            self.allowance = 99 if move.number in (0, UNLIMITED) else move.number + 1
        if isinstance(move, Touch | Cover):
            self.gone |= {move.card}
            left = [identity for card, identity in enumerate(self.key) if card not in self.gone]
            done = [team for team in Team if team.agent not in left]
            self.winner = self.team.other if "assassin" not in left else done[0] if done else None
        if isinstance(move, Touch):
            self.guessed += 1
            ends = self.key[move.card] != self.team.agent or self.guessed == self.allowance
        if ends and not self.winner:
            self.team, self.allowance, self.guessed = self.team.other, None, 0
            if self.coop:
                self.cover = None if self.team is self.players else "must"
            elif isinstance(move, Foul):
                self.cover = "may"


@seeded
@given(seeds, modes)
def test_the_table_agrees_with_the_scorer_on_every_attempt(seed, mode):
    chance = random.Random(seed)
    deal = Deal.drawn(WORDS, mode, chance)
    table, sheets, shown = deal.table(), [Scorer(deal)], False
    for _ in range(200):
        entry = attempt(deal, table, chance)
        special = {Undo: len(sheets) > 1 and not shown, ShowKey: sheets[-1].winner is not None}
        if not special.get(type(entry), sheets[-1].allows(entry)):
            with pytest.raises(IllegalMove):
                table.after(entry)
            continue
        table = table.after(entry)
        if isinstance(entry, Undo):
            sheets.pop()
        elif isinstance(entry, ShowKey):
            shown = True
        elif not isinstance(entry, Refusal):
            sheets.append(copy.copy(sheets[-1]))
            sheets[-1].play(entry)
        scorer = sheets[-1]
        assert (table.team, table.winner, table.allows(Cover)) == (scorer.team, scorer.winner, scorer.cover is not None)
        assert table.covered == tuple(deal.key[card] if card in scorer.gone else None for card in range(25))
        assert table.guesses_left == (None if scorer.allowance in (None, 99) else scorer.allowance - scorer.guessed)
        assert (table.phase is Phase.OVER) == (scorer.winner is not None)


@seeded
@given(games, seeds)
def test_any_game_can_be_played_to_an_end(game, seed):
    (deal, table), chance = game, random.Random(seed)
    for _ in range(50):
        if table.allows(Cover):
            cover = deal.cover_any(table, chance)
            assert deal.key[cover.card] is table.team.agent
            table = table.after(cover)
        elif table.phase is Phase.CLUE:
            table = table.after(Clue("ocean", 1))
        elif table.phase is Phase.GUESS:
            table = table.after(deal.touch(chance.choice(table.visible)))
    assert table.winner
    assert table.score in (range(1, 9) if deal.mode is Mode.COOP and table.winner is table.starter else [None])


@seeded
@given(games, seeds)
def test_undo_restores_everything_but_what_was_seen(game, seed):
    deal, table = game
    move = attempt(deal, table, random.Random(seed))
    if not isinstance(move, Undo | Refusal | ShowKey) and not table.objection(type(move), getattr(move, "card", None)):
        moved = table.after(move)
        assert moved.after(Undo()) == replace(table, seen=moved.seen, log=(*table.log, move, Undo()))


@seeded
@given(games)
def test_the_table_knows_only_the_cards_that_were_turned(game):
    deal, table = game
    turned = {entry.card for entry in table.log if isinstance(entry, Touch | Cover)}
    assert table.seen == tuple(deal.key[card] if card in turned else None for card in range(25))
    assert Deal.from_fields(deal.to_fields()) == deal
