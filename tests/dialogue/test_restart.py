"""What is under way between two moves outlives a correction, an undo and a restart."""

import pytest

from tests.support.table import Players
from voice_game.game.moves import Clue, Foul
from voice_game.storage.save_format import decode, encode

ENFORCED = {"hourglass_every_turn": True, "hourglass_enforced": True}


def saving(**choices):
    players = Players(**choices)
    players.saves = []
    players.referee.dealer._save = players.saves.append
    return players


def restarted(players, **choices):
    again = Players(**choices)
    again.referee.resume(decode(encode(players.saves[-1])))
    return again


def sand(players):
    return players.status.hourglass.ends - players.referee.now


def test_an_open_ruling_outlives_a_restart():
    players = restarted(saving().type("waves, two")).settle()
    assert "Foul, or allow it?" in players.said[-1]
    assert players.type("allow it").clues == [("waves", 2)]


def test_the_hourglass_outlives_a_crash_and_a_quit():
    players = saving().type("turn the hourglass")
    for _ in range(40):
        players.wait(1)
    assert sand(restarted(players)) == pytest.approx(sand(players), abs=4)
    players.referee.save()
    assert sand(restarted(players)) == pytest.approx(sand(players), abs=1)


def test_time_that_is_up_stays_up_after_a_restart():
    players = restarted(saving(**ENFORCED).type("ocean, two").wait(100), **ENFORCED).settle()
    assert players.type("touch whale").table.team == "blue"


@pytest.mark.parametrize(
    "correction", [["clue river, two"], ["wrong clue", "river, two"], ["clue waves, two", "allow it"]]
)
def test_correcting_a_clue_does_not_refill_the_hourglass(correction):
    players = Players("ocean, two", **ENFORCED).wait(50).type(*correction)
    assert players.table.clue.word != "ocean" and sand(players) < 40


@pytest.mark.parametrize("lines", [["not a clue"], ["wrong clue", "not a clue"]])
def test_talk_that_was_taken_for_a_clue_costs_the_guessers_no_time(lines):
    assert sand(Players("ocean, two", **ENFORCED).wait(50).type(*lines, "river, two")) > 80


def test_taking_back_a_foul_brings_its_ruling_back():
    players = Players("waves, two", "foul")
    assert players.table.log[-1] == Foul(Clue("waves", 2))
    assert players.type("undo", "yes", "allow it").clues == [("waves", 2)]


def test_a_co_operative_win_counts_for_neither_colour():
    players = Players("ocean, unlimited", mode="coop")
    players.type(*(f"touch {word}" for word in players.table.words[:9]))
    assert players.table.score and not any(players.status.tally.values())
    assert not any(players.type("new game").status.tally.values())
