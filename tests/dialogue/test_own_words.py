"""People's own words, typed as if heard perfectly. The lines are model-written."""

import shutil

import pytest

from tests.support.table import Players, language
from voice_game.dialogue import answers
from voice_game.language.texts import texts

GUESSING, GUESSED = ["ocean, two"], ["ocean, two", "touch whale"]


@pytest.mark.parametrize("line", ["okay, we're picking piano", "piano, final answer", "please reveal piano"])
def test_a_committed_touch_needs_no_question(line):
    assert Players(*GUESSING).type(line).revealed == ["piano"]


@pytest.mark.parametrize("line", ["how about we, um, try piano first", "and next the piano", "we're picking pianno"])
def test_a_proposal_or_a_slip_is_never_acted_on(line):
    assert Players(*GUESSING).type(line).revealed == []


def test_a_proposal_is_asked_about_and_any_yes_will_do():
    for yes in ("sure", "yes, go ahead", "yeah, piano"):
        assert Players(*GUESSING).type("let's give piano a try", yes).revealed == ["piano"]


def test_a_yes_that_names_another_card_is_asked_about():
    players = Players(*GUESSING).type("piano", "yes, wave")
    assert players.revealed == [] and players.said[-1] == "Touch wave?"


@pytest.mark.parametrize(
    "line",
    ["we choose piano?", "end our turn?", "she wanted to pick piano", "if we take piano we're toast", "I'd pick piano"],
)
def test_a_question_a_report_or_a_condition_does_nothing(line):
    assert Players(*GUESSED).type(line).events == []


def test_nothing_in_any_words_counts_in_a_break_but_its_end():
    players = Players(*GUESSED, "stop listening").type("we're picking piano", "who's ahead", "we're passing now")
    assert players.events == [] and players.type("you can listen again now").said == ["Listening."]


@pytest.mark.parametrize(
    ("line", "clue"),
    [
        ("so your clue is river, for three cards", ("river", 3)),
        ("alright, river, um, three", ("river", 3)),
        ("river, ∞", ("river", "unlimited")),
    ],
)
def test_the_words_around_a_clue_are_no_part_of_it(line, clue):
    assert Players().type(line).clues == [clue]


@pytest.mark.parametrize("line", ["cake too", "thirty two", "asking for", "I only have two"])
def test_chatter_that_ends_like_a_number_is_no_clue(line):
    assert Players().type(line).clues == []


@pytest.mark.parametrize("line", ["under, two", "under two"])
def test_a_small_word_with_a_number_gets_a_question(line):
    players = Players().type(line)
    assert players.clues == [] and players.said[0].endswith("?") and len(players.type("yes").clues) == 1


@pytest.mark.parametrize(
    ("line", "clue"),
    [("no, four", ("ocean", 4)), ("sorry, I meant river", ("river", 2)), ("river, three", ("river", 3))],
)
def test_a_clue_is_changed_only_after_a_yes(line, clue):
    players = Players(*GUESSING).wait(30).type(line)
    assert players.said[0].startswith("Change the clue to") and players.type("yes").clues == [clue]
    assert Players(*GUESSING).type(line, "no").table.clue.word == "ocean"


def test_mulling_the_clue_over_meets_silence():
    assert Players(*GUESSED).type("ocean, two").events == []


def test_the_other_teams_clue_offers_to_end_the_turn_and_then_stands():
    players = Players(*GUESSED).type("spice, two")
    assert players.said == ["Red is still guessing. End their turn?"]
    assert players.type("yes").clues == [("spice", 2)] and players.table.team == "blue"


def test_until_that_is_settled_a_touch_is_asked_about():
    players = Players(*GUESSED, "spice, two").wait(30).type("touch island")
    assert players.revealed == [] and players.said == ["Red is still guessing. Touch island for Red?"]
    assert Players(*GUESSED, "spice, two", "no").type("touch wave").revealed == ["wave"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("how many more guesses have we got", "Two guesses left."),
        ("who's in the lead", "Red has eight left, and Blue has eight."),
        ("how long do we have left", "The hourglass is not running."),
        ("what clues did the other team get", "Blue has had no clue yet."),
        ("what were the red team's clues", "Red's clues: ocean two."),
        ("what just happened", "The last move was whale: a red agent."),
        ("how do you spell the clue", "Ocean: O, C, E, A, N."),
    ],
)
def test_questions_about_the_game(question, answer):
    assert Players(*GUESSED).type(question).said == [answer]


def test_the_time_left():
    assert Players("turn the hourglass").wait(28).type("how much time is left").said[0] in [
        f"{seconds} seconds left." for seconds in range(55, 62)
    ]


def test_the_rules_are_given_as_this_table_has_set_them():
    assert "Not allowed here: compounds" in Players().type("can a clue be two words").said[0]
    assert "Also allowed here: compounds" in Players(compounds=True).type("can a clue be two words").said[0]
    assert "at random" in Players(random_penalty=True).type("what is a foul").said[0]
    assert "nine agents" in Players(mode="coop").type("how do we win").said[0]


@pytest.mark.parametrize("word", ["wi-fi", "USA", "New York"])
def test_a_clue_that_only_lacks_a_house_rule_says_so(word):
    assert "house rule" in Players().type(f"{word}, two").said[0]
    assert "house rule" not in Players().type("waves, two").said[0]


def test_an_attempt_never_meets_silence_twice():
    players = Players(*GUESSING).say("activate the thingy")
    assert players.said == [] and "touch a card" in players.say("activate the thingy").said[0]
    assert Players(*GUESSING).say("yeah").say("yeah").said == []
    assert Players().type("hello, can you hear us").said == ["Listening. You can say: ocean, two."]


@pytest.mark.parametrize("line", ["zorblat", "nice weather today", "yes", "ocean, two", "clue 🌊, 2"])
def test_a_line_from_a_keyboard_always_gets_an_answer(line):
    players = Players(*GUESSING).wait(10).tap("say", text=line).settle()
    assert len(players.said) == 1 and players.table.clue.word == "ocean"


@pytest.mark.parametrize("code", ["en", "fr"])
@pytest.mark.parametrize(
    "before",
    [[], ["clue"], ["clue", "touch"], ["clue", "point"], ["illegal"], ["clue", "foul"], ["pause"], ["clue", "lose"]],
)
def test_every_hint_does_something_when_it_is_said(code, before):
    def table():
        players = Players(language=code)
        grammar, words = language(code).grammar, players.table.words
        lines = {"clue": "volcan, 2", "illegal": f"{words[0]}, 2", "point": words[0]}
        lines |= {name: grammar.example("touch", card=words[card]) for name, card in (("touch", 0), ("lose", 24))}
        return players.type(*(lines.get(name) or grammar.example(name) for name in before)).forget()

    for hint in answers.hints(table().referee.dialogue):
        said = table().type(hint).said
        assert said and said != [answers.not_understood(table().referee.dialogue)], hint


@pytest.mark.parametrize("code", ["en", "fr"])
@pytest.mark.parametrize("button", ["foul", "allow", "misheard"])
def test_a_ruling_can_be_given_in_the_words_of_its_buttons(code, button):
    players = Players("piano, 2", language=code).type(texts(language(code).pack)[button])
    assert "allow" not in players.status.answers


def test_french():
    players = Players(language="fr").type("alors mon indice c'est rivière, en trois", "bon, nous on choisit la baleine")
    assert (players.clues, players.revealed) == ([("rivière", 3)], ["baleine"])
    assert players.type("on prend vague ?", "je prendrais bien vague").revealed == ["baleine"]
    assert players.type("on va en rester là", "ouais c'est bon").table.team == "blue"


def test_a_pack_without_wordings_understands_its_phrases(tmp_path):
    for file in language().pack.folder.glob("*.toml"):
        shutil.copy(file, tmp_path)
    players = Players("ocean two", language=str(tmp_path)).type("we're picking piano", "touch whale")
    assert players.revealed == ["whale"]


@pytest.mark.parametrize("word", ["animal", "food", "money", "love", "coffee", "story"])
def test_a_word_of_small_talk_is_a_clue_like_any_other(word):
    assert Players().type(f"{word} two").said == [f"{word.title()}, two."]


@pytest.mark.parametrize("line", ["episode five", "thirty two"])
def test_what_people_count_is_not_taken_for_a_clue(line):
    assert Players().type(line).clues == []


def test_a_touch_before_the_clue_is_confirmed_brings_the_question_back():
    players = Players().say("ocean two", sure=False).forget().type("touch whale")
    assert players.said[-1] == "Ocean, two?"
    assert players.type("yes", "touch whale").revealed == ["whale"]


def test_after_an_unanswered_second_clue_a_touch_may_be_the_other_teams():
    players = Players(*GUESSING).type("music, three", "touch piano")
    assert players.revealed == []
    assert players.said[-1] == "Red is still guessing. Touch piano for Red?"


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_an_answer_about_the_second_clue_settles_whose_turn_it_is(answer):
    assert Players(*GUESSING).type("music, three", answer, "touch piano").revealed == ["piano"]


def test_the_score_of_a_finished_game_starts_with_the_winner():
    players = Players(*GUESSING)
    players.type(f"touch {players.table.words[-1]}").forget()
    assert players.type("who won?").said[0].startswith("Blue wins")


@pytest.mark.parametrize("line", ["I never said yes", "who said yes", "yes but wait"])
def test_the_words_of_a_yes_in_another_order_reveal_nothing(line):
    assert Players(*GUESSING).type("piano", line).revealed == []
