"""What the screens show of what was heard and said, and what a break keeps private."""

import pytest

from tests.support.table import Players
from voice_game.dialogue.signals import Finished


def test_only_what_was_meant_for_the_referee_is_captioned():
    players = Players().say("ocean two").say("I had the oddest dream about my boss")
    assert players.status.heard == "ocean two"
    assert players.say("show the key", sure=False).status.heard == "ocean two"


def test_talk_in_a_break_is_not_captioned_when_the_break_ends():
    players = Players().say("stop listening").say("between you and me").type("a private line")
    assert "private" not in players.tap("wake").status.heard and "between" not in players.status.heard


@pytest.mark.parametrize("cards", ["dealt", "real"])
def test_a_break_outlasts_a_new_game_and_says_so(cards):
    players = Players("stop listening", cards=cards).tap("new_game").settle().tap("yes").settle()
    assert players.status.paused and "Not listening" in players.said[-1]


def test_a_question_leaves_the_caption_when_it_lapses():
    players = Players("ocean, two", "whale")
    assert players.status.said == "Whale?"
    assert players.wait(20).status.said == "Red is guessing. The clue is ocean, two."


def test_a_cancelled_pass_leaves_the_caption():
    players = Players("ocean, two", "touch whale").say("we pass")
    assert "Passing" not in players.tap("point", "wave").wait(10).status.said and players.table.team == "red"


def test_a_sentence_that_is_not_heard_stays_long_enough_to_be_read():
    players = Players().tap("say", text="explain the rules")
    players.referee.playback.speaking = False
    players.signal(Finished())
    first = players.status.said
    assert players.referee.deadline - players.referee.now > len(first.split()) / 4
