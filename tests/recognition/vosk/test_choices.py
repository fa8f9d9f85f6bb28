"""Which Vosk model is used, and what is made of its two decodes.

The English and French models are not at hand in the tests, so here the transcripts are given.
"""

import numpy as np
import pytest

from tests.support.korean import CARDS, real_model, write_pack
from tests.support.table import language as spoken
from voice_game.errors import UserError
from voice_game.language.commands import CLUES, TOUCHES, Intent
from voice_game.language.grammar import Grammar
from voice_game.language.pack import find
from voice_game.language.phrases import Expected
from voice_game.recognition import engines
from voice_game.recognition.evidence import Alternative
from voice_game.recognition.vosk import recogniser as kaldi
from voice_game.storage import settings
from voice_game.understanding.decisions import understand

TABLE = ("shark", "whale", "bat", "cat", "ice cream", "rocket", "rockit", "piano")
GUESSING = Expected(TABLE, frozenset({*TOUCHES, Intent.POINT, Intent.PASS, Intent.YES, Intent.NO, Intent.NO_COVER}))
WAITING = Expected(TABLE, CLUES)


class Given:
    """Stands in for a model and for a decoder."""

    def __init__(self, texts, guided=""):
        self._texts, self._guided, self.sentences = texts.split("|"), guided, []

    def decode(self, audio):
        return [Alternative(text, 0.5 * n) for n, text in enumerate(self._texts)]

    def written(self, text):
        return None if "rockit" in text else text

    def free(self):
        return self

    def guided(self, sentences):
        self.sentences += sentences
        return Given(self._guided)


@pytest.fixture
def hear(monkeypatch):
    def hear(free, guided="", expected=GUESSING, allowed=(), language="en"):
        hear.model = Given(free, guided)
        monkeypatch.setattr(kaldi, "Model", lambda folder: hear.model)
        recogniser = kaldi.VoskRecogniser(None, find(language), Grammar(find(language)))
        recogniser.allow(allowed)
        return understand(recogniser, spoken(language), np.ones(100, np.float32), expected)

    return hear


@pytest.mark.parametrize(
    ("free", "guided", "card"),
    [
        ("touch shark", "touch shark", "shark"),
        ("touch wail", "touch whale", "whale"),
        ("okay we pick ice cream", "we pick ice cream", "ice cream"),
        ("touch row two second card", "touch row two second card", "rockit"),
    ],
)
def test_a_touch_is_sure_when_both_decodes_agree(hear, free, guided, card):
    heard = hear(free, guided)
    assert (heard.sure, heard.readings[0].intent, TABLE[heard.readings[0].cards[0]]) == (True, Intent.TOUCH, card)


@pytest.mark.parametrize(
    ("free", "guided"),
    [
        ("touch shock", "touch shark"),
        ("much shark|touch shark", "touch shark"),
        ("touch shark|don't touch shark", "touch shark"),
        ("touch shark", "don't touch shark"),
        ("touch shark", "[unk]"),
    ],
)
def test_a_touch_in_any_doubt_is_a_question(hear, free, guided):
    heard = hear(free, guided)
    assert (heard.sure, heard.readings[0].cards) == (False, (0,))


@pytest.mark.parametrize(
    ("free", "guided"),
    [
        ("don't touch shark|touch shark", "touch shark"),
        ("don't touch shock", "touch shark"),
        ("should we touch shark", "we touch shark"),
        ("touch shark later", "touch shark"),
        ("maybe shark", "shark"),
        ("who wants pizza", "touch piano"),
        ("[unk] touch shark", "touch shark"),
        ("yes but", "yes"),
        ("no clover", "no cover"),
        ("", "yes"),
    ],
)
def test_what_only_the_grammar_hears_is_talk(hear, free, guided):
    heard = hear(free, guided)
    assert (heard.readings, heard.noise) == ((), False)


@pytest.mark.parametrize(
    ("free", "guided", "cards"),
    [("touch bat", "touch bat|touch cat", [2, 3]), ("touch rocket", "touch rocket", [5, 6])],
)
def test_two_cards_that_it_could_be_are_a_close_call(hear, free, guided, cards):
    heard = hear(free, guided)
    assert (heard.sure, heard.close, [phrase.cards[0] for phrase in heard.readings]) == (False, True, cards)


def test_a_clue_comes_from_the_unrestricted_decode_with_its_alternatives(hear):
    heard = hear("ocean too|motion two|ocean two", expected=WAITING)
    assert heard.sure
    assert [(clue.word, clue.number) for clue in heard.readings] == [("ocean", 2), ("motion", 2)]


@pytest.mark.parametrize("free", ["ocean tree", "polar bear three", "meat too|me too"])
def test_a_borderline_clue_is_a_question(hear, free):
    heard = hear(free, expected=WAITING)
    assert (heard.sure, heard.readings[0].intent) == (False, Intent.CLUE)


def test_a_clue_of_two_words_is_sure_where_the_house_allows_it(hear):
    assert hear("polar bear three", expected=WAITING, allowed=["Polar bear"]).sure


@pytest.mark.parametrize("free", ["me too", "nice one", "[unk] two", "looks like rain too", "pretty fine"])
def test_small_talk_is_no_clue(hear, free):
    assert hear(free, expected=WAITING).readings == ()


def test_the_grammar_holds_the_cards_and_phrases_of_the_moment_alone(hear):
    expected = Expected(("baleine", "île"), frozenset({Intent.TOUCH}))
    assert hear("on touche l' île", "on touche l' île", expected, language="fr").sure
    assert {"on touche baleine", "on choisit l'île", "ne touche pas île"} <= set(hear.model.sentences)
    assert not any("{" in sentence or "passe" in sentence for sentence in hear.model.sentences)


def test_the_real_model_names_the_cards_that_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(kaldi, "Model", lambda folder: real_model())
    pack = find(str(write_pack(tmp_path / "ko")))
    assert kaldi.VoskRecogniser(tmp_path, pack, Grammar(pack)).unknown([*CARDS, "?"]) == ["쀍뿕", "?"]


def test_a_model_for_another_language_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(kaldi, "Model", lambda folder: real_model())
    with pytest.raises(UserError, match="is not for Français"):
        kaldi.VoskRecogniser(tmp_path, find("fr"), Grammar(find("fr")))


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def put(*names):
        for name in names:
            for file in ("am/final.mdl", "conf/mfcc.conf", "graph/HCLr.fst"):
                (path := tmp_path / "models" / name / file).parent.mkdir(parents=True, exist_ok=True)
                path.touch()

    return put


def used(language, **changes):
    return engines.model_names(find(language), settings.defaults().changed({"engine": "vosk", **changes}, "the test"))


def test_a_model_in_the_models_folder_serves_its_own_language_alone(shelf):
    shelf("vosk-model-en-us-0.22-lgraph", "vosk-model-small-de-0.15")
    assert used("en") == ["vosk-model-en-us-0.22-lgraph"]
    assert used("fr") == ["vosk-model-small-fr-0.22"]


def test_a_model_whose_name_tells_no_language_serves_where_there_is_no_other(shelf):
    shelf("model", "vosk-model-small-fr-0.22")
    assert (used("en"), used("fr")) == (["model"], ["vosk-model-small-fr-0.22"])


def test_naming_a_vosk_model_chooses_the_engine_too(shelf):
    shelf("mine", "vosk-model-en-in-0.5")
    assert used("en", engine="auto", models="models/mine") == ["mine"]
    assert used("en", engine="auto", models="models")[0] == "moonshine-base"


def test_a_model_that_will_not_load_is_named(shelf):
    shelf("mine")
    chosen = settings.defaults().changed({"models": "models/mine"}, "the test")
    with pytest.raises(UserError, match=r"cannot load the model in .*mine"):
        engines.load(find("en"), Grammar(find("en")), chosen)
