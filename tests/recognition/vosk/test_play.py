"""Turns played by synthetic Korean speech, through the replay path and the real model."""

import json

import numpy as np
import pytest
import soundfile

from tests.support.korean import CARDS, model_folder, write_pack
from tests.support.speech import talk
from voice_game.app.replay import Player
from voice_game.app.scenes import read_scenes
from voice_game.audio.samples import RATE
from voice_game.storage import settings

KEY = "RRRRRBBBBBBBBNNNNNNNARRRR"
MOTHER, FATHER, RADIO, MAN, UNKNOWN = "어머니", "아버지", "라디오", "남자", "쀍뿕"
OPEN, PASS, MAYBE, FIVE = "열어", "넘겨", "아마", "오"
CLUE = "러시아 오"


def words(*parts, voice="klatt2"):
    return talk(*(piece for part in parts for piece in (part, 0.12)), voice=f"ko+{voice}")


def yes():
    return words("네", voice="m3")


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    player = Player(settings.defaults().changed({"models": str(model_folder())}, "the test"))
    folder = tmp_path_factory.mktemp("korean")
    pack = write_pack(folder / "ko")

    def play(*sounds, typed=(CLUE,)):
        audio = np.concatenate([sound if np.ndim(sound) else talk(sound) for sound in (0.5, *sounds, 1)])
        soundfile.write(folder / "scene.wav", audio, RATE)
        scene = {"language": str(pack), "words": CARDS, "key": KEY, "typed": typed, "audio": "scene.wav"}
        (folder / "scenes.jsonl").write_text(json.dumps(scene))
        events = []
        player.play(read_scenes(folder / "scenes.jsonl")[0], events.append)
        return [event for event in events if event["t"] is not None]

    return play


def named(events, kind):
    return [event["word"] for event in events if event["event"] == kind]


# The model barely understands espeak-ng, and a few more milliseconds of silence change its transcript.
# So these try several takes: none may go wrong, and one must go right.


def test_a_turn_is_played_by_voice_alone(play):
    clue = [piece for _ in range(2) for piece in (words("오리", FIVE), 7)]
    guesses = [piece for card in (RADIO, MOTHER, FATHER, MAN) for piece in (words(card), 2.2, yes(), 9)]
    events = play(*clue, *guesses, typed=())
    assert [(event["word"], event["number"]) for event in events if event["event"] == "clue"] == [("오리", 5)]
    revealed = named(events, "reveal")
    assert len(revealed) >= 2
    assert revealed == [card for card in (RADIO, MOTHER, FATHER, MAN) if card in revealed]


def test_a_touch_reveals_its_own_card_or_none(play):
    revealed = {card: named(play(words(card, OPEN), 2.2, yes()), "reveal") for card in (MOTHER, RADIO, FATHER, MAN)}
    assert all(found in ([], [card]) for card, found in revealed.items())
    assert any(revealed.values())


def test_a_touch_that_is_only_nearly_heard_waits_for_a_yes(play):
    takes = (play(words(card, OPEN)) for card in (MOTHER, RADIO, FATHER))
    assert any(named(events, "point") and not named(events, "reveal") for events in takes)


def test_a_pass_ends_the_turn_but_only_after_a_guess(play):
    def turns(*typed):
        takes = (play(words(PASS, voice=voice), 2.2, yes(), typed=typed) for voice in ("klatt2", "m3", "f4"))
        return {event["team"] for events in takes for event in events if event["event"] == "turn"}

    assert turns(CLUE, f"{RADIO} {OPEN}") == {"blue"}
    assert turns(CLUE) == set()


def test_no_calls_a_touch_off(play):
    events = play(words(RADIO), 2.2, yes(), 0.6, words("아니야", voice="f4"))
    assert (named(events, "point"), named(events, "reveal")) == ([RADIO], [])


def test_a_card_outside_the_vocabulary_is_reached_by_its_position(play):
    takes = [(words(FIVE, FIVE, OPEN, voice=voice), 2.2, yes()) for voice in ("m3", "klatt2", "steph", "f4")]
    assert {card for take in takes for card in named(play(*take), "reveal")} == {UNKNOWN}


@pytest.mark.parametrize("voice", ["klatt2", "m3", "f4"])
@pytest.mark.parametrize(
    "parts", [(MAYBE, MAN, OPEN), (f"{MAN}가 답인 것 같아요",), ("오늘 저녁에 뭐 먹을까요",), (f"{RADIO} 열지 마세요",)]
)
def test_talk_reveals_nothing(play, parts, voice):
    assert named(play(words(*parts, voice=voice), 3), "reveal") == []


def test_the_same_scene_gives_the_same_events(play):
    scene = (words(MOTHER, OPEN), 7, words(RADIO))
    first = play(*scene)
    play(words(FATHER))
    assert play(*scene) == first != []
