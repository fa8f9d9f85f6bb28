"""What the table learns from covers and doubts. test_dialogue_machine.py compares whole games under two keys."""

import pytest

from tests.support.games import KEY
from tests.support.table import Players
from voice_game.app.live import view


def test_a_cover_is_asked_about_in_the_same_words_whoever_the_card_belongs_to():
    lines = ("ocean, two", "foul")
    own, others = (Players(*lines, key=key).type("cover pepper", "no") for key in (KEY, KEY[::-1]))
    assert own.events == others.events != []


def test_a_refused_cover_says_only_that_the_card_is_not_that_teams():
    keys = (KEY, "A" + KEY[1:-1] + "R", "N" + KEY[1:17] + "R" + KEY[18:])
    heard = [Players("ocean, two", "foul", key=key).type("cover whale", "yes").events for key in keys]
    assert heard[0] == heard[1] == heard[2]
    assert "not a Blue agent" in heard[0][-1]["text"]


def test_the_note_on_a_doubtful_clue_is_for_the_key_screen_alone():
    players = Players().type("zorblat, two")
    note = view.secrets(players.referee).note
    assert players.said == ["Zorblat, two."]
    assert "dictionary" in note and note not in repr(players.status)


@pytest.mark.parametrize(
    ("random_penalty", "lines"), [(False, ("cover any", "yes", "undo", "yes")), (True, ("foul", "undo", "yes"))]
)
def test_undoing_a_random_cover_again_and_again_shows_one_agent_only(random_penalty, lines):
    players = Players("ocean, two", *["foul"] * (not random_penalty), random_penalty=random_penalty).type(*lines * 6)
    assert players.revealed == players.revealed[:1] * 6 != []
