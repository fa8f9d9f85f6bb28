import io
import subprocess
from functools import cache

import numpy as np
import pytest
import soundfile
import soxr

from voice_game.audio.echo import Echo
from voice_game.audio.samples import RATE
from voice_game.audio.vad import BLOCK

OPENING = "The red team starts. Spymaster, give your clue."
READ_BACKS = ["Helicopter", "Whale", "Ice cream", "Grand piano"]
PLAYER = 0.04


@cache
def speech(text, voice="en-us"):
    file = subprocess.run(["espeak-ng", "--stdout", "-v", voice, text], capture_output=True, check=True).stdout
    samples, rate = soundfile.read(io.BytesIO(file), dtype="float32")
    samples = soxr.resample(np.trim_zeros(samples), rate, RATE)
    return samples / samples.std()


class Room:
    """A distorting loudspeaker, reverberation, noise, and a card whose clock is a few milliseconds out."""

    def __init__(self, delay, noise=PLAYER / 20):
        self.echo, self.delay, self.noise, self.loudness, self.now = Echo(), delay, noise, PLAYER, 10.0
        self.random = np.random.default_rng(4)
        self.response = self.random.normal(size=4000) * np.exp(-np.arange(4000) / 700) / 30
        self.response[0] = 1

    def say(self, text, objection=False, played=True):
        """The referee speaks. Return whether somebody was heard over it."""
        sound = speech(text) * 0.15
        microphone = self.random.normal(size=len(sound) + 2 * RATE) * self.noise
        if played:
            self.echo.played(sound, self.now)
        if self.delay is not None:
            returned = np.convolve(np.tanh(1.5 * sound), self.response)
            at = round((self.delay + self.random.uniform(-0.004, 0.004)) * RATE)
            microphone[at : at + len(returned)] += returned / returned.std() * self.loudness
        if objection:
            shout = speech("No!", "en-gb+f3")
            microphone[RATE // 5 :][: len(shout)] += shout * PLAYER * 1.5
        heard, at = False, 0
        while at < len(sound) + self.echo.tail * RATE:
            at += BLOCK
            heard |= self.echo.hear(microphone[at - BLOCK : at].astype(np.float32), self.now + at / RATE)
        self.now += 10
        return heard


@pytest.mark.parametrize("noise", [0, PLAYER / 6])
@pytest.mark.parametrize("delay", [None, 0.03, 0.3])
def test_an_objection_is_noticed_and_the_referees_own_voice_is_not(delay, noise):
    room = Room(delay, noise)
    assert not room.say(OPENING)
    for text in READ_BACKS:
        assert not room.say(text)
        assert room.say(text, objection=True)


@pytest.mark.parametrize(("delay", "shortest", "longest"), [(None, 0.15, 0.2), (0.03, 0.15, 0.25), (0.3, 0.42, 0.56)])
def test_the_tail_fits_the_echo(delay, shortest, longest):
    room = Room(delay)
    room.say(OPENING)
    assert shortest <= room.echo.tail <= longest
    assert room.echo.delay == (delay and pytest.approx(delay, abs=0.035))


def test_the_tail_is_short_until_something_is_played_and_then_cautious():
    echo = Echo()
    assert echo.tail == 0.2
    echo.played(speech("Whale"), 1.0)
    assert echo.tail >= 0.5


def test_a_change_to_a_bluetooth_speaker_is_learned():
    room = Room(0.03)
    room.say(OPENING)
    room.delay = 0.3
    for _ in range(2):
        room.say(OPENING)
    assert room.echo.tail > 0.42
    assert not room.say("Helicopter")


def test_a_louder_loudspeaker_is_learned():
    room = Room(0.03)
    room.say(OPENING)
    room.loudness *= 3
    room.say(OPENING)
    assert not room.say("Helicopter")


def test_noise_that_began_between_two_read_backs_is_not_an_objection():
    room = Room(None, noise=PLAYER / 100)
    room.say(OPENING)
    room.noise = PLAYER / 2
    assert not room.say("Helicopter")


def test_an_objection_is_noticed_in_a_replay_where_nothing_is_played():
    assert Room(None).say("Helicopter", objection=True, played=False)
    assert not Room(None).say("Helicopter", played=False)


def test_what_was_hushed_does_not_hide_a_player():
    room = Room(0.03)
    room.say(OPENING)
    room.echo.played(speech(OPENING) * 3, room.now - 1)
    room.echo.hushed(room.now - 1)
    room.delay = None
    assert room.say("Helicopter", objection=True, played=False)
