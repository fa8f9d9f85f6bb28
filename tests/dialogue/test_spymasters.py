"""The question that stands between a former spymaster's phone and the new key."""

import pytest

from tests.support.table import Players


def asked(**choices):
    players = Players(**choices)
    players.answers = []
    players.referee.spymasters_in_doubt = lambda: not players.answers
    players.referee.settle_spymasters = players.answers.append
    players.referee.new_game()
    assert players.settle().said[-1] in ("Same spymasters?", "Mêmes maîtres-espions ?")
    return players.forget()


@pytest.mark.parametrize("delay", [0, 60])
@pytest.mark.parametrize("how", ["say", "type"])
@pytest.mark.parametrize(
    ("answer", "same"),
    [("yes", True), ("yes, the same", True), ("no", False), ("no, they changed", False), ("no, Ann's on now", False)],
)
def test_each_answer_counts_however_late_and_is_acknowledged(answer, same, how, delay):
    players = getattr(asked().wait(delay), how)(answer)
    assert players.answers == [same] and len(players.said) == 1


@pytest.mark.parametrize(("answer", "same"), [("oui, les mêmes", True), ("non, ils ont changé", False)])
def test_the_words_of_the_french_buttons_answer_it(answer, same):
    assert asked(language="fr").say(answer).answers == [same]


def test_a_no_counts_after_other_talk():
    assert asked().say("who wants to have a go").say("no").answers == [False]


def test_a_yes_after_other_talk_or_in_doubt_brings_the_question_again():
    for players in (asked().say("more tea anyone").say("yes"), asked().say("yes", sure=False)):
        assert (players.said, players.answers) == (["Same spymasters?"], [])
        assert players.say("yes").answers == [True]


def test_a_yes_to_another_question_is_not_an_answer():
    players = asked().type("clue volcano, two")
    card = players.table.words[0]
    assert players.type(card).wait(30).type("yes").answers == []
    assert players.type(card, "yes").revealed == [card] and players.answers == []


def test_it_stays_open_while_the_game_goes_on():
    players = asked().type("clue volcano, two")
    assert players.type(f"touch {players.table.words[0]}").say("new spymasters").answers == [False]


def test_repeating_the_question_is_no_yes():
    assert asked().say("same spymasters").answers == []


@pytest.mark.parametrize(("intent", "text"), [("yes", ""), ("same_spymasters", ""), ("say", "yes")])
def test_a_phone_cannot_say_yes(intent, text):
    players = asked().tap(intent, text=text, for_table=False).settle()
    assert players.answers == [] and "phone cannot" in players.said[-1]
    assert players.tap(intent, text=text).settle().answers == [True]


def test_a_yes_typed_before_the_question_is_no_answer():
    players = asked().type("yes")
    players.answers.clear()
    for line in ("new game", "yes", "yes"):
        players.referee.type(line)
    assert players.settle().answers == [] and players.said[-2:] == ["Same spymasters?"] * 2
