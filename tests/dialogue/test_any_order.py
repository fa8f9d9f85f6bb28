"""Any phrase, noise, tap, timeout and restart, in any order.

The referee never crashes, never moves unasked, never breaks a rule, never leaks, and can go on by voice alone.
"""

import random

from hypothesis import settings
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.game.test_rules_properties import Scorer
from tests.support.games import KEY, QUICK
from tests.support.watched import Act, Watched, acts, choices
from voice_game.game.moves import Cover, Refusal, Touch


def twin_key(log, chance):
    """Another key that agrees with all that the table has learnt. A random cover is picked among one team's agents."""
    known = {entry.card for entry in log if isinstance(entry, Touch | Cover | Refusal)}
    covered = {KEY[entry.card] for entry in log if isinstance(entry, Cover)}
    hidden = [card for card in range(25) if card not in known and KEY[card] not in covered]
    moved = dict(zip(hidden, chance.sample(hidden, len(hidden)), strict=True))
    return "".join(KEY[moved.get(card, card)] for card in range(25))


class Evening(RuleBasedStateMachine):
    players = None

    @initialize(chosen=choices)
    def sit_down(self, chosen):
        self.chosen, self.acts, self.players = chosen, [], Watched(KEY, chosen)

    @rule(act=acts)
    def something_happens(self, act):
        self.acts.append(act)
        self.players.act(act)

    @invariant()
    def the_screens_and_the_rules_agree(self):
        status, dealer = self.players.status, self.players.referee.dealer
        assert status.table == dealer.table
        assert status.hints and (status.prompt or not status.answers)
        if dealer.table:
            assert all(dealer.table.covered[card] is None for card in status.marked)
            assert dealer.table.clue or not self.players.referee.state.note

    @invariant()
    def an_independent_scorer_allows_every_move_that_stands(self):
        if table := self.players.table:
            scorer = Scorer(self.players.referee.dealer.deal)
            for _, move in table.history:
                assert scorer.allows(move)
                scorer.play(move)
            assert (table.team, table.winner) == (scorer.team, scorer.winner)

    def teardown(self):
        if self.players:
            self.another_key_would_have_looked_and_sounded_the_same()
            self.the_game_can_be_finished_by_voice_alone()

    def another_key_would_have_looked_and_sounded_the_same(self):
        twin = Watched(twin_key(self.players.first_log, random.Random(len(self.acts))), self.chosen)
        for act in self.acts:
            twin.act(act)
        assert twin.public == self.players.public

    def the_game_can_be_finished_by_voice_alone(self):
        for _ in range(100):
            if (table := self.players.table) and table.winner and self.players.status.ear != "paused":
                return
            self.players.act(Act("move", 0, 24, True, False, 0))
        raise AssertionError("the game cannot go on by voice")


TestAnyOrderOfEvents = Evening.TestCase
TestAnyOrderOfEvents.settings = settings(max_examples=40, stateful_step_count=80, **QUICK)
