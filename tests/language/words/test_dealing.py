import random
from itertools import combinations

import pytest

from tests.support.games import WORDS
from voice_game.errors import UserError
from voice_game.game.key import check_cards
from voice_game.language.pack import Pack, bundled, find
from voice_game.language.words.dealing import draw, hard_to_name
from voice_game.language.words.deck import deck
from voice_game.language.words.sounds import Sounds

SOUNDS = {code: Sounds(pack) for code, pack in bundled().items()}
ENGLISH = SOUNDS["en"]
COMMANDS = {"pass", "no", "wait"}


def pairs(**by_language):
    return [(code, *pair.split("/")) for code, text in by_language.items() for pair in text.split(", ")]


@pytest.mark.parametrize(
    ("code", "a", "b"),
    pairs(
        en="knight/night, flour/flower, Pear/PAIR, read/red, theatre/theater, ice cream/ice-cream, sea horse/see hoarse"
        ", zorb/zorb, phlox/flox",
        fr="vert/verre, ver/vers, mer/maire, seau/sot, pain/pin, ancre/encre, conte/compte, chêne/chaîne, cygne/signe"
        ", cœur/chœur, port/porc, tente/tante, balai/ballet, autel/hôtel, cerfs/serre, ocean/océan, foie/fois",
    ),
)
def test_homophones_are_the_same(code, a, b):
    assert SOUNDS[code].same(a, b)
    assert SOUNDS[code].alike(b, a)


@pytest.mark.parametrize(
    ("code", "a", "b"),
    pairs(
        en="bat/cat, whale/wave, ship/sheep, horse/horses, pin/pen, bear/beer, zorb/zorbs",
        fr="poisson/poison, chat/chatte, pomme/paume, bon/banc, roue/rue, dessert/désert, fille/file",
    ),
)
def test_near_words_are_alike_but_not_the_same(code, a, b):
    assert not SOUNDS[code].same(a, b)
    assert SOUNDS[code].alike(a, b)


@pytest.mark.parametrize(("code", "a", "b"), pairs(en="whale/piano, cough/bough, 고래/piano", fr="baleine/balcon"))
def test_other_words_are_neither(code, a, b):
    assert not SOUNDS[code].alike(a, b)


@pytest.mark.parametrize(
    ("code", "a", "b"), pairs(en="bat/cat, angle/ankle, horse/horses, knight/night", fr="palais/balai, marin/marron")
)
def test_words_that_differ_in_sounds_of_one_family_are_confusable(code, a, b):
    assert SOUNDS[code].confusable(a, b)


@pytest.mark.parametrize(("code", "a", "b"), pairs(en="whale/wave, arrow/echo, cane/coin", fr="banc/baie, loup/loupe"))
def test_words_that_differ_in_sounds_of_two_families_are_only_alike(code, a, b):
    assert SOUNDS[code].alike(a, b) and not SOUNDS[code].confusable(a, b)


@pytest.mark.parametrize("code", SOUNDS)
def test_few_boards_of_ordinary_words_get_a_warning(code):
    words, chance = deck(find(code)), random.Random(0)
    assert sum(bool(hard_to_name(chance.sample(words, 25), SOUNDS[code], COMMANDS)) for _ in range(200)) <= 20


def test_a_pack_without_rules_goes_by_spelling(tmp_path):
    sounds = Sounds(Pack(tmp_path))
    assert [sounds.same("Bär", "bar"), sounds.same("rad", "rat"), sounds.alike("rad", "rat")] == [True, False, True]


def test_a_missing_deck_is_named(tmp_path):
    (tmp_path / "language.toml").write_text("name = 'Test'")
    with pytest.raises(UserError, match="no deck"):
        deck(Pack(tmp_path))


@pytest.mark.parametrize("code", SOUNDS)
def test_a_deck_is_single_words_and_every_line_is_a_card(code):
    words = deck(find(code))
    assert words == (find(code).folder / "deck.txt").read_text(encoding="utf-8").splitlines()
    assert len(words) >= 450
    assert all(word.isalpha() for word in words)


@pytest.mark.parametrize("code", SOUNDS)
def test_an_evening_of_deals_repeats_no_word_and_holds_no_two_alike(code):
    words, used, chance = deck(find(code)), [], random.Random(1)
    for _ in range(18):
        cards = draw(words, used, SOUNDS[code], COMMANDS, chance)
        assert not any(SOUNDS[code].alike(*pair) for pair in combinations(cards, 2))
        used += cards
    assert len(set(used)) == 18 * 25


@pytest.mark.parametrize("seed", range(10))
def test_a_tight_list_still_avoids_commands_and_neighbours(seed):
    clear = [word for word in WORDS if word != "wave"][:23]
    # Only by leaving out "cat" can both of its neighbours be dealt.
    words = [*clear, "cat", "bat", "cap", "Pass", "weight"]
    assert set(draw(words, [], ENGLISH, COMMANDS, random.Random(seed))) == {*clear, "bat", "cap"}


def test_the_last_fresh_words_come_before_used_ones():
    words = deck(find("en"))
    assert {"zebra", "zipper", "zoo"} < set(draw(words, words[:-3], ENGLISH, COMMANDS, random.Random(1)))


@pytest.mark.parametrize("count", [23, 100_000])
def test_any_25_words_can_be_dealt(count):
    words = [*(f"w{number}" for number in range(count)), "pass", "no", "W1"]
    cards = draw(words, words[:10], ENGLISH, COMMANDS, random.Random(1))
    check_cards(cards)
    assert len(cards) == 25


def test_awkward_cards_are_pointed_out():
    cards = ["Pass", "knight", "piano", "night", "know"]
    assert hard_to_name(cards, ENGLISH, COMMANDS) == [("Pass", ""), ("know", ""), ("knight", "night")]
