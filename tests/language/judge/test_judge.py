import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from voice_game.errors import UserError
from voice_game.language.judge import Judge, Ruling, Verdict
from voice_game.language.judge.dictionary import TABLE
from voice_game.language.pack import Pack, find
from voice_game.storage import settings

LEGAL = Ruling(Verdict.LEGAL)
SEVERAL_WORDS = Ruling(Verdict.ILLEGAL, "several_words")
UNKNOWN = Ruling(Verdict.DOUBTFUL, "unknown")


def judge(language="en", **house_rules):
    return Judge(
        Pack(Path(language)) if Path(language).is_absolute() else find(language),
        settings.defaults().changed(house_rules, "the test"),
    )


@pytest.fixture
def bare_pack(tmp_path):
    (tmp_path / "language.toml").write_text('code = "ko"\nname = "한국어"\n', encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize(
    ("language", "clue", "card", "reason", "part"),
    [
        ("en", "Whale", "WHALE", "same", ""),
        ("en", "harbour", "Harbor", "same", ""),
        ("en", "café", "CAFE", "same", ""),
        ("en", "hotdog", "HOT DOG", "same", ""),
        ("en", "geese", "GOOSE", "form", ""),
        ("en", "depth", "DEEP", "form", ""),
        ("en", "painting", "PAINTER", "form", ""),
        ("en", "emojis", "EMOJI", "form", ""),
        ("en", "waterfall", "WATER", "contains", ""),
        ("en", "spaceship", "SHIP", "contains", ""),
        ("en", "teddy bear", "BEAR", "contains", ""),
        ("en", "captain's", "CAPTAIN", "form", ""),
        ("en", "feet", "FOOTBALL", "part", "foot"),
        ("en", "holes", "BLACK HOLE", "part", "hole"),
        ("en", "sunshine", "SUNFLOWER", "shares", "sun"),
        ("fr", "forêt", "FORET", "same", ""),
        ("fr", "oeuf", "ŒUF", "same", ""),
        ("fr", "yeux", "ŒIL", "form", ""),
        ("fr", "cerisier", "CERISE", "form", ""),
        ("fr", "l'étoile", "ÉTOILE", "contains", ""),
        ("fr", "têtes", "CASSE-TÊTE", "part", "tête"),
    ],
)
def test_a_refusal_names_its_reason_and_the_card_as_given(language, clue, card, reason, part):
    assert judge(language).rule(clue, ["PIANO", card]) == Ruling(Verdict.ILLEGAL, reason, card, part)


@pytest.mark.parametrize(
    ("language", "clue", "card"),
    [
        ("en", "shark", "ARK"),
        ("en", "season", "SEA"),
        ("en", "steal", "STEEL"),
        ("en", "lunar", "MOON"),
        ("en", "seed", "SEE"),
        ("en", "be", "BED"),
        ("en", "of", "STATUE OF LIBERTY"),
        ("fr", "château", "CHAT"),
        ("fr", "de", "CHEMIN DE FER"),
    ],
)
def test_shared_letters_sounds_and_small_words_are_legal(language, clue, card):
    assert judge(language).rule(clue, [card]) == LEGAL


@pytest.mark.parametrize(("language", "clue", "card"), [("en", "important", "IMPORT"), ("fr", "mur", "MÛR")])
def test_a_tie_of_spelling_or_history_alone_is_only_doubtful(language, clue, card):
    assert judge(language).rule(clue, [card]) == Ruling(Verdict.DOUBTFUL, "resembles", card)


@pytest.mark.parametrize(
    ("clue", "card"), [("bear", "BIRTH"), ("newborn", "BIRTH"), ("bore", "BIRTH"), ("bear", "BIRTHDAY")]
)
def test_a_chain_through_a_changed_stem_and_a_further_step_is_only_doubtful(clue, card):
    assert judge().rule(clue, [card]).verdict is Verdict.DOUBTFUL
    assert judge().rule(card, [clue]).verdict is Verdict.DOUBTFUL


@pytest.mark.parametrize(("card", "verb", "derived"), [("ROSE", "rise", "sunrise"), ("FELT", "feels", "feeler")])
def test_a_noun_spelled_like_a_past_tense_blocks_the_verb_but_not_what_is_made_from_it(card, verb, derived):
    assert judge().rule(verb, [card]) == Ruling(Verdict.ILLEGAL, "form", card)
    assert judge().rule(derived, [card]).verdict is Verdict.DOUBTFUL


@pytest.mark.parametrize(("clue", "card"), [("born", "BIRTH"), ("songs", "SING"), ("sung", "SANG"), ("sold", "SALE")])
def test_one_change_of_stem_is_still_a_form(clue, card):
    assert judge().rule(clue, [card]) == Ruling(Verdict.ILLEGAL, "form", card)


@pytest.mark.parametrize(
    ("clue", "card"), [("standout", "OUTFIT"), ("hangover", "OVERCOAT"), ("meltdown", "TOUCHDOWN")]
)
def test_a_shared_particle_is_legal(clue, card):
    assert judge().rule(clue, [card]) == LEGAL


@pytest.mark.parametrize(
    ("language", "clue", "card"),
    [("en", "underline", "UNDERGROUND"), ("fr", "sous-sol", "SOUS-MARIN"), ("fr", "après-ski", "APRÈS-MIDI")],
)
def test_a_particle_that_begins_both_words_is_only_doubtful(language, clue, card):
    assert judge(language, compounds=True).rule(clue, [card]) == Ruling(Verdict.DOUBTFUL, "resembles", card)


@pytest.mark.parametrize(
    ("clue", "card", "reason"),
    [("out", "OUTFIT", "part"), ("outfit", "OUT", "contains"), ("raincoat", "OVERCOAT", "shares")],
)
def test_a_particle_by_itself_and_the_word_beside_it_still_count(clue, card, reason):
    assert judge().rule(clue, [card]).reason == reason


@pytest.mark.parametrize(
    ("language", "clue", "card"),
    [
        ("en", "irish", "IRELAND"),
        ("en", "Switzerland", "SWISS"),
        ("en", "danish", "DENMARK"),
        ("fr", "anglaises", "ANGLETERRE"),
        ("fr", "monégasque", "MONACO"),
        ("fr", "poète", "POÉSIE"),
        ("fr", "vente", "VENDRE"),
        ("fr", "forestier", "FORÊT"),
        ("fr", "colorier", "COULEUR"),
    ],
)
def test_the_people_of_a_place_and_a_word_with_a_changed_stem_are_forms(language, clue, card):
    assert judge(language).rule(clue, [card]) == Ruling(Verdict.ILLEGAL, "form", card)


@pytest.mark.parametrize(
    ("language", "clue", "card"),
    [("en", "dutch", "HOLLAND"), ("en", "stellar", "STAR"), ("en", "spider", "SPIN"), ("fr", "nippon", "JAPON")],
)
def test_a_word_that_is_only_defined_by_the_card_is_legal(language, clue, card):
    assert judge(language).rule(clue, [card]) == LEGAL


@pytest.mark.parametrize("clue", ["", " \t", "🐋", "❤️", "?!", "-", "_", "\u200b", "\u0301"])
@pytest.mark.parametrize("visible", [[], ["PIANO", "🐋"]])
def test_a_clue_without_a_letter_or_digit_is_refused(clue, visible):
    assert judge(compounds=True, names=True).rule(clue, visible) == SEVERAL_WORDS


def test_a_card_that_is_not_visible_blocks_nothing():
    assert judge().rule("waves", []) == LEGAL


def test_the_worst_and_most_direct_ruling_wins():
    assert judge().rule("important", ["IMPORT", "IMPORTANCE"]).card == "IMPORTANCE"
    assert judge().rule("snow", ["SNOWMAN", "SNOW"]).reason == "same"


def test_words_that_the_players_made_up_are_judged_too():
    assert judge().rule("zorblaxes", ["ZORBLAX"]) == Ruling(Verdict.ILLEGAL, "form", "ZORBLAX")
    assert judge().rule("cheese", ["CHEESEWIZARD"]).reason == "part"
    assert judge().rule("zorblax", ["MOON"]) == UNKNOWN


@pytest.mark.parametrize("clue", ["OCEAN", "x", "I", "eight", "twenty-one", "1984", "laser", "RADAR", "o'clock", "ok"])
def test_capitals_letters_numbers_and_naturalised_acronyms_are_plain_clues(clue):
    assert judge().rule(clue, ["BOX"]) == LEGAL


@pytest.mark.parametrize("clue", ["aujourd'hui", "quatre-vingt-dix", "rome", "ovni"])
def test_french_words_that_look_like_several_or_like_acronyms_are_plain_clues(clue):
    assert judge("fr").rule(clue, ["LUNE"]) == LEGAL


@pytest.mark.parametrize(("language", "clue"), [("en", "nasa"), ("en", "FBI"), ("en", "U.S.A."), ("fr", "sncf")])
def test_acronyms_need_their_house_rule(language, clue):
    assert judge(language).rule(clue, ["PIANO"]) == Ruling(Verdict.ILLEGAL, "acronym")
    assert judge(language, acronyms=True).rule(clue, ["PIANO"]) == LEGAL


@pytest.mark.parametrize(
    ("language", "clue", "needs", "other"),
    [
        ("en", "ice cream", "compounds", "names"),
        ("en", "polar bears", "compounds", "names"),
        ("en", "new york", "names", "compounds"),
        ("fr", "chauve souris", "compounds", "names"),
        ("fr", "jeanne d’arc", "names", "compounds"),
    ],
)
def test_several_words_need_their_own_house_rule(language, clue, needs, other):
    assert judge(language, **{other: True}).rule(clue, ["PIANO"]) == SEVERAL_WORDS
    assert judge(language, **{needs: True}).rule(clue, ["PIANO"]) == LEGAL


def test_a_loose_phrase_is_never_allowed_but_an_unlisted_name_stands_with_a_doubt():
    assert judge(compounds=True, names=True).rule("very wet things", ["PIANO"]) == SEVERAL_WORDS
    assert judge(names=True).rule("Bilbo Baggins", ["PIANO"]) == UNKNOWN


def test_the_substring_rule_forbids_letters_inside_or_around_a_card():
    strict = judge(substrings=True)
    assert strict.rule("ark", ["SHARK"]) == Ruling(Verdict.ILLEGAL, "substring", "SHARK")
    assert strict.rule("shark", ["ARK"]).reason == "substring"
    assert strict.rule("sharks", ["SHARK"]).reason == "form"
    assert strict.rule("k", ["SHARK"]) == LEGAL


@pytest.mark.parametrize(("language", "compound"), [("en", "ice cream"), ("fr", "pomme de terre")])
def test_the_recogniser_is_offered_what_the_house_rules_allow(language, compound):
    assert judge(language).several_word_clues() == []
    compounds = judge(language, compounds=True).several_word_clues()
    names = judge(language, names=True).several_word_clues()
    assert compound in compounds and compound not in names
    assert "New York" in names and "New York" not in compounds
    assert len(compounds) + len(names) <= 8000


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("rule", ["compounds", "names"])
def test_every_clue_offered_to_the_recogniser_is_accepted(language, rule):
    lenient = judge(language, **{rule: True})
    assert [clue for clue in lenient.several_word_clues() if lenient.rule(clue, []) != LEGAL] == []


def test_a_pack_without_tables_is_judged_on_spelling(bare_pack):
    korean = judge(str(bare_pack), compounds=True)
    assert korean.rule("바다", ["고래", "바다"]) == Ruling(Verdict.ILLEGAL, "same", "바다")
    assert korean.rule("바다", ["바다 거북"]).reason == "part"
    assert korean.rule("바다", ["바다표범"]).reason == "resembles"
    assert korean.rule("바다", ["고래"]) == LEGAL
    assert korean.several_word_clues() == []


def test_a_damaged_table_is_reported(bare_pack):
    (bare_pack / TABLE).write_bytes((find("en").folder / TABLE).read_bytes()[:1000])
    with pytest.raises(UserError, match="compile it again"):
        judge(str(bare_pack)).warm()


def test_a_clue_may_arrive_while_the_table_is_loading(tmp_path):
    fresh = judge(str(shutil.copytree(find("en").folder, tmp_path / "pack")))
    with ThreadPoolExecutor() as threads:
        warming = threads.submit(fresh.warm)
        assert fresh.rule("geese", ["GOOSE"]).reason == "form"
        warming.result()


def test_a_clue_longer_than_any_word_is_refused():
    assert judge().rule("snow" * 100_000, ["PIANO"]) == SEVERAL_WORDS


@hypothesis_settings(derandomize=True, deadline=None)
@given(st.text(), st.lists(st.text(), max_size=3))
def test_any_text_gets_a_ruling_about_a_given_card(clue, cards):
    assert judge().rule(clue, cards).card in ["", *cards]
