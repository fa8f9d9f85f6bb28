"""Telling synthetic voices apart, each at a seat of its own in a noisy room."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.speech import VOICES, from_seat, say, silence
from voice_game.audio.samples import RATE
from voice_game.recognition.speakers import Speakers, same_speaker

MOVE, AFTERTHOUGHT = "touch the shark", "and then we lose"


@pytest.fixture(scope="module")
def voiceprint():
    return Speakers().voiceprint


def seated(speech, seat):
    """With the seat's own echoes, and noise 15 dB down."""
    heard = from_seat(speech, seat)
    noise = np.random.default_rng(len(speech)).normal(0, heard.std() / 10 ** (15 / 20), len(heard))
    return (heard + noise).astype(np.float32)


@pytest.mark.parametrize("voice", VOICES)
def test_an_afterthought_is_the_same_speakers(voiceprint, voice):
    move, afterthought = (voiceprint(seated(say(text, voice), 1)) for text in (MOVE, AFTERTHOUGHT))
    assert same_speaker(move, afterthought) > 0.8


@pytest.mark.parametrize("voice", VOICES)
def test_changing_seats_does_not_make_a_stranger(voiceprint, voice):
    move, afterthought = voiceprint(seated(say(MOVE, voice), 1)), voiceprint(seated(say(AFTERTHOUGHT, voice), 2))
    assert same_speaker(move, afterthought) > 0.3


@pytest.mark.parametrize("man", ["rms", "awb"])
def test_the_same_words_from_a_woman_and_a_man_are_two_peoples(voiceprint, man):
    a, b = voiceprint(seated(say(MOVE, "slt"), 1)), voiceprint(seated(say(MOVE, man), 2))
    assert same_speaker(a, b) == same_speaker(b, a) < 0.3


def test_another_man_is_less_likely_than_the_mover(voiceprint):
    """These two voices are too alike to be called different."""
    move = voiceprint(seated(say(MOVE, "rms"), 1))
    own, other = voiceprint(seated(say(AFTERTHOUGHT, "rms"), 1)), voiceprint(seated(say(AFTERTHOUGHT, "awb"), 2))
    assert same_speaker(move, other) < same_speaker(move, own) - 0.3


def test_loudness_and_surrounding_quiet_change_nothing(voiceprint):
    speech, other = say(MOVE, "rms"), voiceprint(say(MOVE, "awb"))
    padded = np.concatenate([silence(1), speech, silence(2)])
    chance = same_speaker(voiceprint(padded), other)
    assert same_speaker(voiceprint(padded / 30), other) == pytest.approx(chance, abs=0.001)
    assert same_speaker(voiceprint(padded[RATE // 2 : -RATE]), other) == pytest.approx(chance, abs=0.001)


@pytest.mark.parametrize("voice", VOICES)
def test_a_syllable_does_not_make_a_stranger(voiceprint, voice):
    move, more = voiceprint(seated(say(MOVE, voice), 1)), seated(say(AFTERTHOUGHT, voice), 1)
    assert same_speaker(move, voiceprint(more[: RATE // 3])) > 0.5


def test_a_difference_counts_for_less_in_less_speech(voiceprint):
    a, b = voiceprint(seated(say(MOVE, "slt"), 1)), voiceprint(seated(say(AFTERTHOUGHT, "rms"), 2))
    assert same_speaker(a, b) < same_speaker(a, replace(b, seconds=0.2)) < 0.5


@pytest.mark.parametrize("audio", [[], [0.5], [0] * RATE, [0] * RATE + [1] + [0] * RATE], ids=len)
def test_no_speech_leaves_the_odds_even(voiceprint, audio):
    assert same_speaker(voiceprint(np.array(audio, np.float32)), voiceprint(say(MOVE))) == 0.5
