"""Named cases. tests/game/test_rules_properties.py plays random games."""

import random
from functools import reduce

import pytest

from tests.support.games import ASSASSIN, BLUE, BYSTANDER, KEY, WORDS, laid
from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.game.moves import UNLIMITED, Clue, Cover, Decline, Foul, Pass, Refusal, ShowKey, Team, TimeUp, Undo
from voice_game.game.table import IllegalMove, Phase, Table

DEAL = laid()
ONE, OPEN = Clue("ocean", 1), Clue("ocean", UNLIMITED)


def play(*entries, mode="teams"):
    """A number touches that card."""
    log = [DEAL.touch(entry) if isinstance(entry, int) else entry for entry in entries]
    return reduce(Table.after, log, laid(mode).table())


def test_the_team_with_nine_agents_starts():
    swapped = Deal.from_fields({"words": WORDS, "key": KEY.translate(str.maketrans("RB", "BR"))})
    assert (DEAL.table().team, swapped.table().team) == (Team.RED, Team.BLUE)


def test_a_clue_allows_its_number_plus_one():
    assert (play(ONE, 0).team, play(ONE, 0).guesses_left) == (Team.RED, 1)
    assert play(ONE, 0, 1).team is Team.BLUE


@pytest.mark.parametrize("number", [0, UNLIMITED])
def test_zero_and_unlimited_lift_the_limit(number):
    assert play(Clue("ocean", number), *range(9)).winner is Team.RED


@pytest.mark.parametrize(("card", "blue_left"), [(BYSTANDER, 8), (BLUE, 7)])
def test_a_wrong_card_ends_the_turn(card, blue_left):
    table = play(OPEN, card)
    assert (table.team, table.phase, table.agents_left(Team.BLUE)) == (Team.BLUE, Phase.CLUE, blue_left)


def test_the_assassin_loses_at_once():
    assert play(OPEN, ASSASSIN).winner is Team.BLUE


def test_a_team_wins_when_the_other_touches_its_last_agent():
    assert play(OPEN, *range(8), Pass(), OPEN, 8).winner is Team.RED


def test_a_penalty_cover_can_win():
    assert play(OPEN, *range(8), Pass(), OPEN, Foul(), Cover(8)).winner is Team.RED


def test_a_penalty_cover_comes_before_the_teams_own_clue():
    table = play(ONE, Foul(), Cover(BLUE))
    assert (table.team, table.phase, table.agents_left(Team.BLUE)) == (Team.BLUE, Phase.CLUE, 7)


def test_a_co_operative_win_scores_the_opposing_agents_left():
    assert play(OPEN, *range(9), mode="coop").score == 8
    assert play(OPEN, BLUE, Cover(BLUE + 1), OPEN, *range(9), mode="coop").score == 6
    assert play(OPEN, *range(9)).score is None


def test_co_operative_players_lose_when_the_simulated_team_is_covered():
    table = play(*[move for card in range(BLUE, BYSTANDER) for move in (ONE, Foul(), Cover(card))], mode="coop")
    assert (table.winner, table.score) == (Team.BLUE, None)


@pytest.mark.parametrize(
    ("mode", "entries", "reason"),
    [
        ("teams", [0], "clue_first"),
        ("teams", [Pass()], "clue_first"),
        ("teams", [ONE, ONE], "clue_stands"),
        ("teams", [Clue("ocean", 0), Pass()], "guess_first"),
        ("teams", [ONE, TimeUp()], "guess_first"),
        ("teams", [ONE, 0, 0], "already_covered"),
        ("teams", [ONE, 0, Foul()], "too_late"),
        ("teams", [Cover(0)], "no_cover_due"),
        ("teams", [Foul(), Cover(BLUE), Cover(BLUE + 1)], "no_cover_due"),
        ("teams", [Foul(), Decline(), Cover(BLUE)], "no_cover_due"),
        ("teams", [Foul(), ONE, Cover(BLUE)], "no_cover_due"),
        ("teams", [ONE, ASSASSIN, ONE], "game_is_over"),
        ("teams", [ONE, ShowKey()], "key_is_secret"),
        ("teams", [Undo()], "nothing_to_undo"),
        ("teams", [ONE, ASSASSIN, ShowKey(), Undo()], "undo_ended"),
        ("coop", [ONE, BYSTANDER, Decline()], "cover_first"),
        ("coop", [ONE, BYSTANDER, ONE], "cover_first"),
        ("coop", [ONE, Foul(), Cover(BLUE), Cover(BLUE + 1)], "no_cover_due"),
    ],
)
def test_a_move_that_is_not_allowed_says_why(mode, entries, reason):
    table = play(*entries[:-1], mode=mode)
    with pytest.raises(IllegalMove, match=reason):
        table.after(DEAL.touch(entries[-1]) if isinstance(entries[-1], int) else entries[-1])


def test_undo_takes_back_the_assassin_but_it_stays_seen():
    table = play(ONE, ASSASSIN, Undo())
    assert (table.winner, table.phase, table.covered[ASSASSIN]) == (None, Phase.GUESS, None)
    assert table.seen[ASSASSIN] is DEAL.key[ASSASSIN]


def test_undo_does_not_buy_a_second_refused_cover():
    assert play(Foul(), Refusal(0), Undo(), Foul()).cover_refused
    assert not play(Foul(), Refusal(0), Foul()).cover_refused


def test_a_deal_is_fair_to_both_teams_and_keeps_its_key_out_of_its_repr():
    deals = [Deal.drawn(WORDS, DEAL.mode, random.Random(seed)) for seed in range(400)]
    assert 160 < sum(deal.table().starter is Team.RED for deal in deals) < 240
    assert {deal.to_fields()["key"].index("A") for deal in deals} == set(range(25))
    assert len({repr(deal) for deal in deals}) == 1


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"words": WORDS[:24]}, "25 words"),
        ({"words": [*WORDS[:24], 7]}, "25 words"),
        ({"words": [*WORDS[:24], "WHALE"]}, "twice"),
        ({"words": [*WORDS[:24], "?"]}, "cannot be a card"),
        ({"words": [*WORDS[:24], "a" * 41]}, "cannot be a card"),
        ({"key": KEY[:-1] + "N"}, "25 letters"),
        ({"key": None}, "25 letters"),
        ({"mode": "solo"}, "teams, coop, three"),
    ],
)
def test_a_bad_deal_is_refused_without_showing_its_key(change, named):
    with pytest.raises(UserError, match=named) as refusal:
        Deal.from_fields(DEAL.to_fields() | change)
    assert KEY[:12] not in str(refusal.value)
