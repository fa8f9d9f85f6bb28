"""The phrases and announcements of the bundled packs."""

import re

import pytest

from scripts import what_to_say
from tests.support.games import WORDS
from tests.support.table import language
from voice_game.language.commands import Intent
from voice_game.language.pack import bundled
from voice_game.language.phrases import Expected
from voice_game.language.script import Script

each_pack = pytest.mark.parametrize("code", list(bundled()))
GUESSING = Expected(tuple(WORDS), frozenset({Intent.TOUCH, Intent.POINT, Intent.PASS, Intent.YES, Intent.NO}))


@each_pack
def test_every_phrase_of_the_grammar_is_read_as_what_it_means(code):
    grammar = language(code).grammar
    slots = what_to_say.slots(language(code).pack) | {"card": "piano"}
    for intent, patterns in grammar.patterns.items():
        for text in (" ".join(pattern).format(**slots) for pattern in patterns):
            assert grammar.parse(text, Expected(tuple(WORDS), frozenset({intent}))), text


@each_pack
def test_no_fixed_phrase_means_two_things(code):
    grammar = language(code).grammar
    for intent, patterns in grammar.patterns.items():
        for text in (" ".join(pattern) for pattern in patterns if "{" not in "".join(pattern)):
            assert grammar.parse(text, Expected(tuple(WORDS), frozenset(Intent) - {Intent.CARDS})).intent is intent, (
                text
            )


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("Um, okay, touch the whales, please", (0,)),
        ("row two, third card", (7,)),
        ("touch fifth row, first card", (20,)),
    ],
)
def test_fillers_articles_plurals_and_places_name_a_card(text, cards):
    assert language().grammar.parse(text, GUESSING).cards == cards


@pytest.mark.parametrize(
    "text", ["touch row six, first card", "whale wave", "yes but", "we could pass", "no way", "touch B3", "ocean two"]
)
def test_speech_counts_only_when_all_of_it_is_a_phrase_that_fits(text):
    assert language().grammar.parse(text, GUESSING) is None


@each_pack
def test_small_numbers_are_announced_in_words_and_large_ones_in_digits(code):
    script = Script(language(code).pack)
    assert not re.search(r"\d", "".join(script.line("guesses_left", count=count) for count in range(1, 10)))
    assert "90" in script.line("hourglass", seconds=90)


def test_wording_varies_by_move_number_alone():
    lines = [Script(language().pack, move=move).line("turn", team="Red") for move in (0, 1, 0)]
    assert lines[0] == lines[2] != lines[1]


def test_the_card_of_what_to_say_is_current():
    assert what_to_say.PAGE.read_text(encoding="utf-8") == what_to_say.page(), "Run python -m scripts.what_to_say"
