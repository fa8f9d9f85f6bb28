"""The table compiler, on a dictionary of a few words."""

import shutil
from collections import Counter

import pytest

from scripts.judge_tables.__main__ import write
from scripts.judge_tables.source import Sense, Source
from voice_game.language.judge import Judge, Verdict
from voice_game.language.judge.dictionary import Kind
from voice_game.language.pack import Pack, find
from voice_game.storage import settings

DEFINITIONS = {
    "hunt": "chase game",
    "hunter": "person who will hunt",
    "corn": "cereal",
    "corner": "angle",
    "tea": "drink",
    "pot": "vessel",
    "teapot": "pot holding tea",
    "ireland": "island",
    "irish": "people",
    "erin": "island",
    "decide": "choose",
    "decisive": "able to decide",
    **{f"filler{number}": f"meaning{number}" for number in range(20)},
}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    pack = Pack(tmp_path_factory.mktemp("pack"))
    for part in ("language.toml", "judge.toml"):
        shutil.copy(find("en").folder / part, pack.folder)
    source = Source(kinds=dict.fromkeys(DEFINITIONS, Kind.WORD), listed=Counter({("hunter", "hunt"): 1}))
    source.senses |= {word: [Sense(frozenset(text.split()), main=True)] for word, text in DEFINITIONS.items()}
    source.add_places("irish", "of Ireland or Erin", main=True)
    # The frequency list is long, and its words would all be linked.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("scripts.judge_tables.__main__.RAREST_SEEN", 1e-3)
        write(source, pack)
    return Judge(pack, settings.defaults())


def test_a_word_defined_by_its_base_is_a_form_of_it(judge):
    assert judge.rule("hunter", ["HUNT"]).reason == "form"


def test_a_word_defined_by_its_halves_is_a_compound(judge):
    assert judge.rule("teapot", ["POT"]).reason == "contains"


def test_a_people_is_a_form_of_the_place_that_it_is_named_after(judge):
    assert judge.rule("irish", ["IRELAND"]).reason == "form"
    assert judge.rule("irish", ["ERIN"]).verdict is Verdict.LEGAL


def test_a_stem_may_change_before_a_suffix(judge):
    assert judge.rule("decisive", ["DECIDE"]).reason == "form"


def test_a_suffix_alone_never_makes_a_clue_illegal(judge):
    assert judge.rule("corner", ["CORN"]).verdict is Verdict.DOUBTFUL
