"""Variants, the hourglass, undo, questions to the referee, and one game after another."""

import random

import pytest

from tests.support.games import KEY, WORDS, laid
from tests.support.table import Players, language
from voice_game.app.dealer import Dealer
from voice_game.game.key import Deal
from voice_game.storage import settings
from voice_game.storage.save_format import Saved

RED = [f"touch {card}" for card in WORDS[:9]]
LOST = ("ocean, two", "touch island")


def timed(*lines, **choices):
    return Players(*lines, hourglass_seconds=60, **choices)


def test_the_cooperative_cover_follows_each_turn_and_cannot_be_declined():
    players = Players("ocean 1", mode="coop").type("touch forest", "no cover", "river 1", "cover pepper", "yes")
    assert players.said.count("The spymaster must cover an agent first.") == 2
    assert (players.revealed, players.values("turn", "team")) == (["forest", "pepper"], ["blue", "red"])


def test_a_cooperative_win_is_scored_aloud():
    players = Players("ocean 1", "foul", "cover any", "yes", "river 0", mode="coop").type(*RED)
    assert players.values("over", "winner", "score") == [("red", 7)]
    assert "seven out of eight" in players.said[-1]


def test_the_simulated_team_wins_with_its_eighth_cover():
    players = Players(mode="coop").type(*["ocean 1", "foul", "cover any", "yes"] * 8)
    assert [event for event in players.events if event["event"] == "over"] == [{"event": "over", "winner": "blue"}]


def test_undo_in_the_cooperative_game_goes_back_through_the_cover():
    players = Players("ocean 1", "touch forest", "cover pepper", "yes", mode="coop", random_penalty=True)
    assert [players.type("undo", "yes").table.phase for _ in range(3)] == ["cover", "guess", "clue"]


def test_with_three_players_the_operative_is_told_whom_to_guess_for():
    players = Players("ocean 1", "touch forest", mode="three").type("river 2")
    assert players.said == ["River, two. Operative, guess for Blue."]


def test_undo_takes_back_a_losing_touch_and_then_everything_before_it():
    players = Players(*LOST).type(*["undo", "yes"] * 3)
    assert (players.table.history, players.table.seen[24]) == ((), "assassin")
    assert players.said[-1] == "There is nothing to take back." and not any(players.status.tally.values())


def test_the_key_is_shown_only_at_the_end_and_that_ends_undo():
    assert not Players("ocean, two").type("show the key").table.key_shown
    players = Players(*LOST).type("show the key", "undo", "yes")
    assert players.table.key_shown and players.table.winner == "blue"


def test_the_hourglass_warns_and_then_only_announces_the_time():
    players = timed("ocean, two", "touch whale").type("turn the hourglass").wait(100)
    assert players.said == ["60 seconds, starting now.", "15 seconds left.", "Time is up."]
    assert players.table.team == "red"


def test_the_shortest_hourglass_warns_too():
    assert Players(hourglass_seconds=10).type("turn the hourglass").wait(20).said[1] == "Five seconds left."


def test_an_enforced_hourglass_ends_the_turn_but_never_before_the_one_guess():
    players = timed(hourglass_every_turn=True, hourglass_enforced=True).wait(100).type("ocean 3").wait(100)
    assert players.table.team == "red"
    players.forget().type("touch whale and wave", "yes")
    assert (players.revealed, players.table.team) == (["whale"], "blue")
    assert "left" not in " ".join(players.said)


@pytest.mark.parametrize("card", ["wave", "forest", "island"])
def test_a_touch_under_way_when_the_time_runs_out_is_played_and_ends_at_most_one_turn(card):
    players = timed("ocean 3", "touch whale", "turn the hourglass", hourglass_enforced=True)
    players.wait(players.status.hourglass.ends - players.referee.now - 1).say(f"touch {card}").wait(100)
    assert players.revealed == [card] and players.values("turn", "team") == ["blue"] * (card != "island")


def test_undoing_a_turn_that_ran_out_turns_the_hourglass_afresh():
    players = timed("ocean 3", "touch whale", hourglass_every_turn=True, hourglass_enforced=True).wait(70)
    assert players.table.team == "blue"
    assert players.type("undo", "yes").wait(30).table.team == "red"


def test_the_hourglass_stops_for_a_break_or_on_request():
    players = timed("turn the hourglass", "stop listening").wait(600).type("start listening").wait(30)
    assert players.said == ["Listening."] and players.status.hourglass
    assert players.type("stop the hourglass").forget().wait(600).said == []


def test_the_hourglass_is_still_in_force_in_the_next_game():
    assert timed(*LOST, hourglass_every_turn=True).type("new game").wait(100).said[-1] == "Time is up."


def test_nothing_but_start_listening_counts_during_a_break():
    players = Players("ocean, two", "stop listening").type("touch whale", "score", "undo", "yes")
    assert players.events == [] and players.status.ear == "paused"
    assert players.type("start listening", "touch whale").revealed == ["whale"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("score", "Red has eight left, and Blue has eight."),
        ("whose turn", "Red is guessing. The clue is ocean, two. Two guesses left."),
        ("what was the clue", "The clue is ocean, two. Two guesses left."),
        ("what were our clues", "Red's clues: ocean two."),
        ("what words are left", "Row one: wave, piano, castle, ladder."),
        ("help", "You can say: touch a card; we pass; undo."),
        ("repeat", "A red agent. Two guesses left."),
    ],
)
def test_the_table_can_ask(question, answer):
    assert Players("ocean, two", "touch whale").type(question).said[0] == answer


def test_the_caption_holds_the_whole_of_a_two_part_announcement():
    assert Players(*LOST).status.said.startswith("The assassin. Blue wins!")


def test_repeat_says_the_whole_of_a_two_part_announcement():
    players = Players(*LOST).type("repeat", "repeat")
    assert players.said == ["The assassin.", "Blue wins! Say new game to play again."] * 2


def test_repeat_asks_an_open_question_again_but_not_a_closed_one():
    players = Players("ocean, two", "whale").wait(4).say("repeat").wait(4).say("yes").settle()
    assert players.revealed == ["whale"]
    assert Players("ocean, two", "whale", "no").type("repeat").said == ["Ocean, two."]


def test_a_long_speech_pauses_to_hear_stop():
    assert len(Players().type("explain the rules").said) == 6
    players = Players().speak("explain the rules").wait(1)
    while players.referee.state.speech.speaking:
        players.wait(0.1)
    assert len(players.say("stop").wait(60).said) == 1


def test_a_new_game_in_mid_play_needs_a_yes_and_counts_for_nobody():
    players = Players("ocean, two", "touch whale").type("new game", "no", "new game")
    assert players.table.words == tuple(WORDS)
    assert players.type("yes").table.log == () and not any(players.status.tally.values())


def test_the_evenings_tally_is_kept():
    players = Players(*LOST, "new game", "clue zorblat 1")
    assassin = players.referee.dealer.deal.key.index("assassin")
    winner = players.table.team.other
    players.tap("touch", assassin)
    assert players.said[-1].endswith("Red zero, Blue two." if winner == "blue" else "Red one, Blue one.")


def test_no_word_returns_until_the_deck_has_run_out():
    players = Players(words=[word.upper() for word in WORDS])
    dealt, deck = list(WORDS), players.referee.dealer.stock.words
    while len(dealt) == len(set(dealt)):
        dealt += players.type("new game", "yes").table.words
    assert len(set(deck) - set(dealt[:-25])) < 50
    assert not set(players.type("new game", "yes").table.words) & set(dealt[-25:])


def test_a_word_list_that_has_gone_is_explained_and_the_game_is_kept():
    players = Players(*LOST)
    players.referee.dealer.settings = players.status.settings.changed({"words": "no such list.txt"}, "a test")
    assert "word list" in players.type("new game").said[0] and "no such list" in players.status.notices[0]
    assert players.table.winner == "blue"


def test_a_game_saved_between_a_foul_and_its_random_cover_gets_the_cover():
    log = Players("ocean, two", "foul").table.log
    players = Players(random_penalty=True)
    players.referee.resume(Saved(Deal.from_fields({"words": WORDS, "key": KEY}), log, {}, {}, ()))
    assert players.settle().values("reveal", "identity") == ["blue"]


def test_awkward_cards_are_pointed_out_aloud_once_and_stay_on_screen():
    players = Players("ocean, two", words=["pass", "night", "knight", "bat", "cat", *WORDS[5:]])
    assert "pass, sounds like a command" in players.opening[0] and "sound the same" in players.opening[0]
    assert "bat" not in players.opening[0].lower() and len(players.status.notices) == 3
    assert players.type("touch pass", "touch row one, third card").revealed == ["pass", "knight"]


def test_a_card_that_the_recogniser_cannot_hear_is_given_by_its_place():
    class Deaf:
        def unknown(self, cards):
            return list(cards[1:6])

    players = Players(recogniser=Deaf())
    assert players.opening[0].startswith("I cannot hear wave by name. Give its place: row one, second card.")
    assert players.opening[0].count("cannot hear") == 3 and "".join(players.status.notices).count("cannot hear") == 5


def test_a_resumed_game_keeps_its_rules_and_takes_the_computers_settings_of_today():
    saves, today = [], {"whisper": "base", "engine": "vosk", "voice": "another", "rate": 2.0, "port": 1}
    then = settings.defaults().changed({"touch": "word"}, "the test")
    Dealer(language(), then, random.Random(0), saves.append).begin(laid())
    resumed = settings.defaults().changed(today, "the test").changed(saves[0].rules, "the saved game")
    assert resumed == then.changed(today, "the test")
