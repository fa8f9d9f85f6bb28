"""Words in any script."""

import shutil

import pytest

from tests.support.table import language
from voice_game.language.commands import Intent
from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack
from voice_game.language.phrases import Expected
from voice_game.text import fold, squash, words_of


@pytest.mark.parametrize("word", ["हिन्दी", "किताब", "தமிழ்", "น้ำ", "שָׁלוֹם", "می\u200cروم", "an\u0303o", "l'arc-en-ciel"])
def test_a_word_stays_whole(word):
    assert words_of(f"{word}, 2!") == [word, "2"]


def test_folding_keeps_vowel_signs_and_drops_emoji():
    assert fold("किताब, हिन्दी ❤️") == "किताब हिन्दी"


@pytest.mark.parametrize("pair", ["año ano", "काम कम", "दिल दाल", "мой мои", "får far", "čas cas", "かき かぎ"])
def test_a_mark_that_makes_a_letter_makes_another_word(pair):
    assert len(set(map(squash, pair.split()))) == 2


@pytest.mark.parametrize(
    "pair", ["Océan ocean", "château chateau", "façon facon", "CŒUR coeur", "Noël noel", "AÑO an\u0303o", "שָׁלוֹם שלום"]
)
def test_accents_may_be_left_out(pair):
    assert len(set(map(squash, pair.split()))) == 1


@pytest.mark.parametrize(
    ("word", "card"), [("año", 0), ("ano", 1), ("pinata", 2), ("jalapeño", 3), ("किताब", 4), ("mã", 5), ("ma", None)]
)
def test_a_card_is_found_by_its_own_letters_first_and_never_by_a_guess(word, card):
    expected = Expected(("año", "ano", "piñata", "jalapeno", "किताब", "mã", "mả"), frozenset({Intent.TOUCH}))
    phrase = language().grammar.parse(f"touch {word}", expected, typed=True)
    assert (phrase and phrase.cards[0]) == card


def test_a_letter_that_the_pack_lists_is_never_taken_for_another(tmp_path):
    shutil.copy(language().pack.folder / "announcements.toml", tmp_path)
    phrases = (language().pack.folder / "phrases.toml").read_text(encoding="utf-8")
    (tmp_path / "phrases.toml").write_text(phrases.replace("[letters]", '[letters]\n"ñ" = ["eñe"]'), encoding="utf-8")
    grammar, expected = Grammar(Pack(tmp_path)), Expected(("año", "pena"), frozenset({Intent.TOUCH}))
    assert grammar.parse("touch año", expected).cards == (0,)
    assert [grammar.parse(f"touch {word}", expected) for word in ("ano", "peña")] == [None, None]
