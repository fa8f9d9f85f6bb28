"""The ways in which the vosk library crashes or misleads, against the real library and a real model."""

import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import vosk
from packaging.requirements import Requirement

from tests.support.korean import model_folder, real_model
from tests.support.speech import talk
from voice_game.errors import UserError
from voice_game.recognition.vosk.library import Model

RADIO, FATHER, NONSENSE = "라디오", "아버지", "쀍뿕"


def spoken(*parts):
    return talk(0.25, *parts, 0.25, voice="ko+klatt2")


@pytest.fixture(scope="module")
def model():
    return real_model()


@pytest.fixture(scope="module")
def free(model):
    return model.free()


def test_float_samples_at_any_level_give_the_right_words(free):
    assert {free.decode(spoken(RADIO) * np.float32(gain))[0].text for gain in (0.001, 1, 50)} == {RADIO}


def test_the_same_sound_gives_the_same_scores_whatever_came_before(free):
    first = free.decode(spoken("나무"))
    free.decode(spoken(FATHER))
    with ThreadPoolExecutor(1) as other_thread:
        assert other_thread.submit(free.decode, spoken("나무")).result() == first
    assert len(first) > 1


def test_alternatives_are_measured_from_the_best(free):
    behind = [one.behind for one in free.decode(spoken("나무"))]
    assert behind[0] == 0 < behind[-1] < 20


def test_an_utterance_ends_where_it_is_cut_and_not_where_vosk_would(model):
    guide = model.guided([RADIO, FATHER])
    assert guide.decode(talk(0.25, RADIO, 2.5, FATHER, voice="ko+klatt2"))[0].text == f"{RADIO} {FATHER}"


@pytest.mark.parametrize("samples", [0, 1, 100, 16000])
def test_silence_and_scraps_of_sound_are_no_words(free, samples):
    assert free.decode(np.zeros(samples, np.float32))[0].text == ""
    assert free.decode(np.random.default_rng(0).normal(0, 0.1, min(samples, 100)).astype(np.float32))[0].text == ""


def test_the_grammar_can_change_after_audio_without_set_grammar(model, monkeypatch):
    monkeypatch.delattr(vosk.KaldiRecognizer, "SetGrammar", raising=False)
    assert [model.guided([word]).decode(spoken(word))[0].text for word in (RADIO, FATHER)] == [RADIO, FATHER]


@pytest.mark.parametrize("sentences", [[], [""], [" "], [NONSENSE], ['"]', "\\", "\0", "\ud800", "<eps>"]])
def test_a_grammar_with_no_known_word_is_never_given_to_vosk(model, sentences):
    assert model.guided(sentences) is None


def test_letters_outside_ascii_survive_beside_quotes_and_backslashes(model):
    assert model.guided([RADIO, 'a"b', "c\\"]).decode(spoken(RADIO))[0].text == RADIO


def test_a_sentence_with_an_unknown_word_is_left_out_whole(model):
    assert model.written(f"{RADIO} {NONSENSE}") is None
    assert RADIO not in model.guided([f"{RADIO} {NONSENSE}", FATHER]).decode(spoken(RADIO))[0].text


def test_words_are_found_in_the_models_own_case_and_pieces(model):
    assert model.written("ceo") == "CEO"
    assert model.written(f"{RADIO}-{FATHER}") == f"{RADIO} {FATHER}"


def test_a_grammar_alone_takes_other_speech_for_its_own_words(model):
    assert model.guided([RADIO, FATHER]).decode(spoken("오디오"))[0].text == RADIO


def test_a_folder_that_is_no_model_is_refused_and_starts_no_download(tmp_path, monkeypatch):
    monkeypatch.delattr(vosk.Model, "get_model_path")
    with pytest.raises(UserError, match="cannot load the model in"):
        Model(tmp_path)


@pytest.mark.parametrize(("platform", "latest"), [("darwin", False), ("linux", True), ("win32", True)])
def test_macos_alone_is_held_to_the_last_release_with_wheels_for_it(platform, latest):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = [one for one in map(Requirement, project["dependencies"]) if one.name == "vosk"]
    (wanted,) = [one.specifier for one in listed if one.marker.evaluate({"sys_platform": platform})]
    assert ("0.3.44" in wanted, "0.3.45" in wanted) == (True, latest)


def test_vosk_needs_nothing_of_onnx_and_is_chosen_without_it():
    program = """
import sys
sys.modules.update(dict.fromkeys(["onnxruntime", "onnx", "tokenizers"]))
import voice_game.recognition.vosk.recogniser
from voice_game.app import demo, doctor, play, replay
from voice_game.recognition import engines
from voice_game.audio import vad
from voice_game.language.pack import bundled
vad.Vad()
print({tuple(engines.chosen(pack, "auto")) for pack in bundled().values()})
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "{('vosk',)}", done.stderr


def test_a_model_loads_from_a_path_with_spaces_and_accents_and_prints_nothing(tmp_path, capfd):
    (link := tmp_path / "modèle à moi").symlink_to(model_folder())
    assert Model(link).written(RADIO) == RADIO
    assert capfd.readouterr() == ("", "")
