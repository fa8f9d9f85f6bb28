"""Correcting a clue, ruling on it, and the penalty."""

import pytest

from tests.support.games import WORDS
from tests.support.table import Players
from voice_game.app.live import view
from voice_game.game.moves import Clue


def misheard():
    return Players().say("motion two", "ocean two", "lotion two")


def note(players):
    return view.secrets(players.referee).note


def test_a_borderline_clue_needs_a_yes():
    players = Players().say("ocean two", sure=False)
    assert (players.said, players.clues) == (["Ocean, two?"], [])
    assert players.say("yes").clues == [("ocean", 2)]


def test_a_borderline_clue_that_gets_no_answer_is_forgotten():
    players = Players().say("ocean two", sure=False).say("as I was saying").type("yes", "how is it spelled")
    assert players.clues == [] and players.said[-1] == "There is no clue yet."


@pytest.mark.parametrize("correction", ["no", "wrong clue"])
def test_a_correction_offers_the_next_readings_and_the_clue_is_sent_again(correction):
    players = misheard().say(correction).say("no").say("yes")
    assert players.said[1:] == ["Ocean, two?", "Lotion, two?", "Lotion, two."]
    assert players.clues == [("motion", 2), ("lotion", 2)] and len(players.table.history) == 1


def test_a_no_after_four_seconds_is_only_talk():
    assert misheard().forget().wait(4.1).say("no").events == []


@pytest.mark.parametrize("others", [(), ("motion two",), ("whale two",)])
def test_an_operatives_stray_no_neither_changes_nor_loses_the_clue(others):
    players = Players().say("ocean two", *others).say("no").say("that cannot be the whale")
    assert players.table.clue == Clue("ocean", 2)
    assert players.type("touch whale").revealed == ["whale"]


def test_a_no_to_ones_own_touch_is_not_about_the_clue():
    assert misheard().forget().speak("touch whale").say("no").wait(10).events == []


@pytest.mark.parametrize("start", ["no", "wrong clue"])
@pytest.mark.parametrize("line", ["river two", "clue river two", "r i v e r", "romeo india victor echo romeo two"])
def test_the_clue_said_again_or_spelled_replaces_it(start, line):
    assert Players().say("liver two").say(start).say(line).table.clue == Clue("river", 2)


def test_only_a_marked_clue_replaces_one_unasked_and_only_until_the_first_touch():
    players = Players("ocean, two").type("river, three", "clue lake, one", "touch whale", "clue sea, one", "wrong clue")
    assert players.clues == [("lake", 1)] and players.said[-1] == "Too late: a card has been touched."


def test_operatives_who_repeat_the_clue_or_spell_a_card_change_nothing():
    players = Players("piano, two", "allow it").say("the clue is piano two").say("w a v e").say("oh I see").wait(20)
    assert players.table.log == (Clue("piano", 2),)


def test_not_a_clue_goes_back_to_waiting_with_no_penalty():
    table = misheard().say("not a clue").table
    assert (table.phase, table.team, table.penalty, table.history) == ("clue", "red", False, ())


@pytest.mark.parametrize("command", ["not a clue", "wrong clue", "stop listening", "turn the hourglass"])
def test_an_unclear_command_that_has_no_read_back_needs_a_yes(command):
    players = Players("ocean, two").say(command, sure=False)
    assert players.said == [f"Did you say: {command}?"] and players.table.clue
    assert len(players.say("yes").said) == 2


@pytest.mark.parametrize("line", ["clue ocean", "o c e a n", "ocean, 12"])
def test_a_clue_with_no_number_asks_how_many(line):
    players = Players().type(line)
    assert players.said == ["Ocean, how many?"] and players.type("three").clues == [("ocean", 3)]


@pytest.mark.parametrize("answer", ["w a i l", "whiskey alpha india lima two", "wail", "allow it"])
def test_a_clue_that_sounds_like_a_card_is_settled_by_spelling(answer):
    players = Players().say("wail two")
    assert players.said == ["That sounds like WHALE. Please spell it."]
    players.type(answer)
    assert (players.values("judged", "verdict"), players.clues) == (["legal"], [("wail", 2)])


def test_a_spoken_card_is_not_refused_on_sound_alone():
    players = Players().say("whale two")
    assert "Spell it" in players.said[0] and players.say("w a i l").clues == [("wail", 2)]


def test_anyone_can_ask_how_the_clue_is_spelled():
    assert Players("sea, two", "touch whale").type("how is it spelled").said == ["Sea: S, E, A."]


def test_an_illegal_clue_is_read_back_with_its_reason_and_blocks_every_touch():
    players = Players().type("waves, two")
    assert players.said == ["I heard waves. It is a form of WAVE. Foul, or allow it?"]
    players.forget().type("touch whale", "whale", "yes", "we pass").tap("touch", "whale")
    assert set(players.said) == {"First: foul, or allow it?"} and players.table.log == ()


def test_the_ruling_outlasts_time_talk_questions_and_a_borderline_clue():
    players = Players("waves, two").wait(600).say("well that is odd").say("river one", sure=False).wait(30)
    assert players.type("seriously", "score", "repeat").said[-1].startswith("I heard waves.")
    assert players.type("allow it").clues == [("waves", 2)]


@pytest.mark.parametrize("lines", [("wrong clue",), ("no",), ("not a clue",), ("undo", "yes"), ()])
def test_a_mishearing_never_costs_the_turn(lines):
    players = Players("river 1", "touch forest", "waves, two").type(*lines, "caves, two")
    assert players.clues == [("caves", 2)] and players.table.team == "blue"


def test_a_foul_can_be_called_off_and_only_until_the_first_touch():
    players = Players("ocean, two").say("foul").say("wait").type("touch whale", "foul")
    assert players.table.team == "red" and players.said[-1] == "Too late: a card has been touched."


def test_a_covered_card_blocks_no_clue():
    assert Players("ocean 1", "touch forest").type("forest, two").clues == [("forest", 2)]


def test_the_note_follows_its_clue_through_the_turn_and_an_undo():
    players = Players("zorblat, two", "touch whale")
    doubt = note(players)
    assert doubt and note(players.type("we pass", "river 1")) == ""
    assert note(players.type("undo", "yes", "undo", "yes")) == doubt


def test_the_next_clue_declines_the_penalty_cover():
    players = Players("ocean, two", "foul", "river 1").type("cover pepper", "yes")
    assert (players.said, players.revealed) == (["No cover is due."], [])


def test_a_cover_cannot_slip_in_before_a_ruling():
    players = Players("ocean, two", "foul", "waves 1").type("cover pepper", "yes", "no cover")
    assert players.revealed == [] and "allow" in players.status.answers


def test_after_one_refusal_only_the_key_screen_or_cover_any_will_do():
    def refused():
        return Players("ocean, two", "foul", "cover whale", "yes")

    assert refused().type("cover pepper", "yes").tap("cover", "pepper").type("yes").revealed == []
    assert refused().tap("cover", "pepper", from_key_screen=True).revealed == ["pepper"]
    assert refused().type("cover any", "yes").values("reveal", "identity") == ["blue"]


def test_a_random_penalty_covers_an_agent_and_is_undone_with_its_foul():
    players = Players("ocean, two", random_penalty=True).type("foul")
    assert players.values("reveal", "identity") == ["blue"] and not players.table.penalty
    assert players.forget().type("undo", "yes").said[0] == "Take back the foul?"
    assert (players.table.team, players.table.clue, players.revealed) == ("red", Clue("ocean", 2), [])


def test_a_penalty_cover_can_win_the_game():
    seven = [f"touch {card}" for card in WORDS[9:16]]
    players = Players("sea 1", "touch forest", "sky 0", *seven, "we pass", "air 1", "foul", "cover pillow")
    assert players.type("yes").values("over", "winner") == ["blue"]
