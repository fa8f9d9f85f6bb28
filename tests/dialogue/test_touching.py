"""From a card's name to its reveal, and every way to stop it."""

import pytest

from tests.support.table import Players
from voice_game.dialogue.signals import Typed
from voice_game.dialogue.state import BEAT
from voice_game.language.phrases import Heard
from voice_game.understanding.cues import Objection, Voices


def guessing(**choices):
    return Players("ocean, unlimited", **choices)


def noise(players):
    return players.signal(Heard(noise=True, ends=players.referee.now))


def test_a_touch_gets_a_tick_then_a_read_back_then_a_beat():
    players, chimes = guessing(), []
    players.referee.playback.chime = chimes.append
    players.speak("touch whale").wait(0.55)
    assert (chimes, players.said) == (["tick"], [])
    players.wait(0.1)
    assert (players.said, players.status.beat) == (["Whale…"], None)
    assert players.wait(BEAT).revealed == []
    assert players.settle().revealed == ["whale"] and chimes == ["tick", "agent"]


def test_the_guesses_left_are_said_in_words():
    players = Players("ocean, two").type("touch whale", "touch wave", "touch piano")
    assert players.said[1::2][:2] == ["A red agent. Two guesses left.", "A red agent. One guess left."]
    assert players.table.team == "blue"


@pytest.mark.parametrize("objection", ["no", "wait", "yes but", "or wave", "is what I would not do", "score"])
@pytest.mark.parametrize("when", ["speak", "say"])
def test_any_other_speech_before_the_reveal_calls_it_off(when, objection):
    players = guessing()
    getattr(players, when)("touch whale")
    assert players.say(objection).wait(20).revealed == []
    assert players.status.marked == ()


@pytest.mark.parametrize("after", ["yes", "whale", "touch whale"])
def test_a_no_is_not_drowned_by_someone_who_agrees(after):
    assert guessing().say("touch whale").speak("no").say(after).wait(20).revealed == []


def test_a_no_is_not_lost_to_a_tap_that_means_nothing():
    assert guessing().say("touch whale").speak("no").tap("begin").wait(20).revealed == []


def test_no_and_another_card_asks_about_that_card():
    players = guessing().say("touch whale").say("no, wave")
    assert players.status.prompt == "Touch wave?"
    assert players.say("yes").settle().revealed == ["wave"]


def test_speech_in_the_beat_holds_the_reveal_until_it_is_understood():
    players = guessing().say("touch whale").signal(Voices()).wait(2)
    assert players.revealed == []
    assert noise(players).wait(0).revealed == ["whale"]


@pytest.mark.parametrize(("answer", "sure"), [("yes", True), ("touch whale", True), ("touch whale", False)])
def test_a_hold_that_drags_on_becomes_a_question_that_survives_talk(answer, sure):
    players = guessing().say("touch whale").signal(Voices()).wait(6).say("I am not sure about it")
    assert (players.status.prompt, players.revealed) == ("Touch whale?", [])
    assert players.say(answer, sure=sure).settle().revealed == ["whale"]


def test_a_shout_over_the_read_back_makes_it_a_question():
    players = guessing().speak("touch whale").wait(0.7).signal(Objection()).wait(30)
    assert (players.said, players.revealed) == (["Whale…", "Touch whale?"], [])


def test_a_no_typed_or_tapped_during_the_read_back_calls_it_off():
    for intent, text in (("no", ""), ("say", "no")):
        players = guessing().speak("touch whale").wait(0.7).tap(intent, text=text).wait(30)
        assert players.revealed == [] and len(players.said) == 2


def test_lines_typed_all_at_once_wait_their_turn():
    players = Players()
    lines = ["ocean 3", "touch whale", "", "wave", "", "yes", "score", "we pass", "river 1"]
    players.referee.typed.extend(map(Typed, lines))
    assert players.settle().revealed == ["whale", "wave"]
    assert players.clues == [("ocean", 3), ("river", 1)]


def test_a_yes_tapped_over_the_question_still_leaves_a_whole_beat_of_listening():
    players = guessing().speak("touch whale", sure=False).wait(0.7).tap("yes")
    assert players.wait(BEAT + 0.01).revealed == []
    assert players.settle().revealed == ["whale"]


def test_lost_audio_may_have_been_an_objection():
    players = guessing().say("touch whale")
    players.referee.lose_audio()
    assert players.wait(20).revealed == [] and "falling behind" in players.said[-1]


def test_a_fault_is_announced_only_after_the_move_under_way():
    players = guessing().say("touch whale")
    players.referee.aside("key_screen_paired")
    assert players.settle().revealed == ["whale"] and "key screen" in players.said[-1]


def test_a_bare_word_is_marked_and_asked_about_after_a_second():
    players = guessing().speak("whale").wait(0.9)
    assert (players.status.marked, players.said) == ((0,), [])
    assert players.wait(0.2).said == ["Whale?"]


@pytest.mark.parametrize(("seconds", "revealed"), [(4, ["whale"]), (6.5, [])])
def test_the_yes_must_come_within_five_seconds(seconds, revealed):
    assert guessing().type("whale").wait(seconds).say("yes").settle().revealed == revealed


@pytest.mark.parametrize(("line", "revealed"), [("that could be it", []), ("score", []), ("wave", ["wave"])])
def test_talk_or_another_card_drops_the_question(line, revealed):
    assert guessing().type("whale", line, "yes").revealed == revealed


def test_an_unclear_yes_is_asked_about_again():
    players = guessing().type("whale").say("yes", sure=False).wait(20)
    assert (players.said, players.revealed) == (["Whale?", "Whale?"], [])


def test_after_two_ignored_questions_only_a_word_said_twice_in_a_row_is_asked_about():
    players = guessing().type("whale", "wave", "piano", "let me think", "piano")
    assert (players.said, players.status.marked) == (["Whale?", "Wave?"], (2,))
    assert players.type("piano", "yes").revealed == ["piano"]


def test_a_question_that_got_a_no_was_not_ignored():
    assert guessing().type("whale", "no", "wave", "no", "piano", "yes").revealed == ["piano"]


def test_the_next_turn_asks_again():
    players = guessing().type("whale", "wave", "piano", "touch forest", "river 2").forget()
    assert players.type("pepper").said == ["Pepper?"]


def test_the_touch_setting_decides_what_a_bare_word_does():
    assert guessing(touch="word").type("whale").revealed == ["whale"]
    assert guessing(touch="phrase").type("whale", "whale", "yes").values("say", "text") == []


@pytest.mark.parametrize("answer", ["pepper", "row two", "row two, fifth card"])
def test_a_close_call_is_a_choice_between_two_cards(answer):
    players = guessing().say("touch piano", "touch pepper", sure=False, close=True)
    assert players.said == ["Piano, row one, or pepper, row two?"]
    assert players.say("yes").say(answer).settle().revealed == ["pepper"]


def test_two_close_cards_in_one_row_are_told_apart_by_their_place():
    players = guessing().say("touch whale", "touch wave", sure=False, close=True)
    assert players.said == ["Whale, row one, first card, or wave, row one, second card?"]
    assert players.say("whale", "wave", sure=False, close=True).wait(20).revealed == []


@pytest.mark.parametrize("line", ["touch", "touch sardine"])
def test_touch_and_no_card_asks_which(line):
    players = guessing().type(line)
    assert players.said == ["Which card?"] and players.type("whale").revealed == ["whale"]


def test_a_slip_of_the_keyboard_is_asked_about():
    players = guessing().type("touch pianno")
    assert (players.said, players.revealed) == (["Touch piano?"], [])


@pytest.mark.parametrize(("first", "revealed"), [("whale", ["whale", "wave"]), ("forest", ["forest"])])
def test_the_second_of_two_cards_is_asked_about_if_the_turn_goes_on(first, revealed):
    assert guessing().type(f"touch {first} and wave", "yes").revealed == revealed


def test_the_second_of_two_cards_is_forgotten_with_the_first():
    players = guessing().say("touch whale and wave").say("piano").say("yes").settle()
    assert players.revealed == ["piano"] and players.status.prompt == ""


def test_a_move_out_of_turn_gets_its_reason_only_if_it_was_clear():
    assert Players().say("touch whale", sure=False).said == []
    assert Players().say("touch whale").said == ["Red's spymaster has not given a clue yet."]
    assert guessing().type("touch whale").forget().type("touch whale").said == ["That card is already covered."]


def test_a_pass_can_be_called_off_and_an_unclear_one_is_asked_about():
    players = guessing().type("touch whale").say("we pass").say("no").say("we pass", sure=False).wait(20)
    assert players.table.team == "red" and players.said[-1] == "End the turn?"


def test_a_tap_marks_and_only_the_confirmation_touches():
    players = guessing().tap("point", "whale").tap("yes").type("yes").wait(20)
    assert (players.status.marked, players.revealed) == ((0,), [])
    assert players.tap("touch", "whale").said[-1].startswith("Whale: a red agent.")


def test_a_tap_on_a_screen_that_has_fallen_behind_is_dropped():
    players = guessing().type("touch whale")
    for saw in ((1, 1), (0, 2)):
        players.tap("touch", "wave", saw=saw)
    assert players.revealed == ["whale"]


def test_a_tapped_yes_never_answers_another_question_than_the_one_shown():
    players = guessing().type("whale").speak("new game").wait(0.7).tap("yes")
    players.wait(3).tap("yes", text="Whale?")
    assert players.referee.deal_number == 1
    assert players.tap("yes", text=players.status.prompt).referee.deal_number == 2


@pytest.mark.parametrize("first", ["score", "undo", "touch wave", "stop listening"])
def test_a_no_typed_during_the_read_back_overtakes_the_lines_before_it(first):
    players = guessing().speak("touch whale").wait(1).tap("say", text=first).tap("say", text="no")
    assert "whale" not in players.wait(30).revealed


def test_a_no_typed_ahead_belongs_to_the_last_line_that_asks_something():
    for lines, revealed in ((["score", "no"], []), (["wave", "no"], ["whale"])):
        players = guessing()
        players.referee.typed.extend(map(Typed, ["touch whale", *lines]))
        assert players.settle().revealed == revealed


def test_a_doubtful_yes_counts_only_the_second_time_and_never_beside_a_refusal():
    players = guessing().type("whale").say("yes", sure=False, likely=True).settle()
    assert players.revealed == [] and players.say("yes", sure=False, likely=True).settle().revealed == ["whale"]
    players = guessing().type("whale").say("yes", sure=False).say("yes", sure=False, likely=True)
    assert players.say("yes", sure=False).settle().revealed == []
