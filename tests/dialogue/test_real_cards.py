"""Reading real cards aloud."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import QUICK, WORDS
from tests.support.table import FRENCH, Players

ROWS = [" ".join(WORDS[n : n + 5]) for n in range(0, 25, 5)]


def reading(*lines, **choices):
    return Players(*lines, deal=False, cards="real", **choices)


def test_each_row_is_read_back_and_the_key_is_drawn_only_afterwards():
    players = reading().say("whale wave").say("piano").say("castle ladder")
    assert players.said == ["Row one: whale, wave, piano, castle, ladder."]
    assert players.type("start the game").said[-1] == "20 cards are still missing."
    assert "all 25" in players.type(*ROWS[1:]).said[-1] and players.referee.dealer.deal is None
    assert players.say("start the game").table.words == tuple(WORDS)


def test_french_cards_can_be_pasted_in_one_line():
    assert reading("; ".join(FRENCH).upper(), language="fr").type("commence la partie").table.words == tuple(FRENCH)


def test_talk_is_not_laid_on_the_table():
    assert not any(reading().say("hang on a second").say("where is the box").say("new game").status.layout)


def test_a_wrong_card_is_mended_by_voice_or_on_the_screen():
    players = reading(*ROWS).say("row two, third card is knight").tap("mend", 0, text=" Ice  Cream ")
    assert players.said == ["Row two, third card: knight."]
    assert (players.status.layout[7], players.status.layout[0]) == ("knight", "ice cream")


def test_the_last_card_or_a_whole_row_can_be_read_again():
    players = reading(*ROWS[:2]).say("undo").say("salt").say("redo row one").say("oak ash elm fir pine")
    assert players.status.layout[:11] == ("oak", "ash", "elm", "fir", "pine", *WORDS[5:9], "salt", "")


def test_a_card_of_two_words_is_kept_whole_unless_that_leaves_the_row_short():
    assert reading("whale ice cream wave piano castle").status.layout[1] == "ice cream"
    assert reading("whale ice cream wave piano").status.layout[1:3] == ("ice", "cream")


def test_a_card_of_three_words_is_kept_whole_too():
    assert reading("chat pomme de terre lune sel riz", language="fr").status.layout[1] == "pomme de terre"
    assert reading("chat pomme de terre lune", language="fr").status.layout[1] == "pomme"


def test_a_card_that_cannot_be_laid_is_named_and_none_after_it_is_misplaced():
    players = reading().type("whale, wave, Whale, piano", "x" * 41 + ", piano")
    assert players.status.layout[:3] == ("whale", "wave", "")
    assert players.said[0] == "I already have whale." and "40 letters" in players.said[1]
    assert reading(*ROWS).type("salt").said[0] == "There is no room for salt."


def test_typed_cards_keep_their_signs_and_may_be_commands():
    assert reading("AT&T, <b>x</b>, {card}, undo, no").status.layout[:5] == ("at&t", "<b>x</b>", "{card}", "undo", "no")


def test_announcements_give_the_place_and_the_next_game_asks_for_new_cards():
    players = reading(*ROWS, "start the game", "ocean, two").type("touch garden")
    assert players.said[1].startswith("Garden, row two, third card: ")
    assert players.type("new game", "yes").status.stage == "layout"


@settings(max_examples=20, **QUICK)
@given(st.lists(st.text(max_size=50) | st.sampled_from(["undo", "redo row", "repeat", "help", *ROWS]), max_size=12))
def test_whatever_is_typed_the_cards_make_a_game_that_can_be_saved(lines):
    players = reading(*lines, ", ".join(f"card{n}" for n in range(25)), "start the game")
    deal = players.referee.dealer.deal
    assert type(deal).from_fields(deal.to_fields()) == deal


def test_commands_never_become_cards():
    players = reading(ROWS[0], "what is the score", "we pass", "no")
    assert players.type("stop listening", "salt", "start listening", "draw the key").said[-1].endswith("missing.")
    assert players.status.layout[5:7] == ("", "")
    assert reading(*ROWS).type("draw the key").table


def test_nothing_is_taken_down_in_a_break():
    players = reading().say("stop listening").say("salt")
    assert players.status.paused and not any(players.status.layout)
    assert players.tap("wake").settle().say("salt").status.layout[0] == "salt"


@pytest.mark.parametrize("command", ["redo the row", "undo", "row one first card is salt"])
def test_a_doubtful_command_that_would_wipe_a_card_is_asked_about(command):
    before = reading(ROWS[0]).status.layout
    assert reading(ROWS[0]).say(command, sure=False).say("no").status.layout == before
    players = reading(ROWS[0]).say(command, sure=False)
    assert players.said[0].startswith("Did you say") and players.status.layout == before
    assert players.say("yes").status.layout == reading(ROWS[0]).say(command).status.layout != before


def test_typed_cards_are_read_as_a_pasted_list_is():
    assert reading("1. whale 2. wave", "● piano, “ice cream”").status.layout[:4] == (
        "whale",
        "wave",
        "piano",
        "ice cream",
    )
