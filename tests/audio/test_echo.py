from dataclasses import dataclass

import numpy as np
import pytest
import soxr

from tests.support.speech import say
from voice_game.audio.echo import Echo
from voice_game.audio.samples import RATE
from voice_game.audio.segmenter import Onset, Segmenter
from voice_game.audio.simulated_echo import SimulatedEcho, babble
from voice_game.audio.vad import BLOCK, BLOCK_SECONDS, Vad
from voice_game.speech.chimes import chime

OPENING = "Red starts. Spymaster, your clue."
READ_BACKS = ["Helicopter", "Whale", "Ice cream"]
PLAYER = 0.03


def speech(text, voice="en-us"):
    return say(text, voice) / say(text, voice).std()


@dataclass
class Outcome:
    noticed: bool = False
    fragment: bool = False
    trusted: bool = True
    # How closely the cleaned sound follows the player's, from 0 to 1.
    likeness: float = 0.0


class Room:
    """A distorting loudspeaker, reverberation, noise, and a card whose clock drifts and is up to 30 ms out."""

    def __init__(self, delay, loudness=PLAYER, noise=PLAYER / 20):
        self.echo, self.delay, self.noise, self.loudness, self.now = Echo(), delay, noise, loudness, 10.0
        self.segmenter, self.random, self.wobble = Segmenter(Vad()), np.random.default_rng(4), 0
        self.move()

    def move(self):
        self.response = np.append(1, self.random.normal(size=4000) * np.exp(-np.arange(4000) / 700) / 30)

    def say(self, sound, objection=False):
        sound = np.clip(speech(sound) * 0.15, -1, 1) if isinstance(sound, str) else sound
        microphone = self.random.normal(size=(len(sound) // BLOCK + 100) * BLOCK) * self.noise
        self.echo.played(sound, self.now + 2)
        if self.delay is not None:
            times = np.arange(len(sound))
            wobbling = np.interp(times + self.wobble * np.sin(times / 300), times, sound)
            returned = soxr.resample(np.convolve(np.tanh(1.5 * wobbling), self.response), RATE, RATE + 1)
            at = round((2 + self.delay + self.random.uniform(-0.03, 0.03)) * RATE)
            microphone[at : at + len(returned)] += returned * self.loudness / 0.2
        shout, at = speech("No!", "slt") * PLAYER * objection, round((2.1 + (self.delay or 0)) * RATE)
        microphone[at : at + len(shout)] += shout
        outcome, cleaned, starts = Outcome(), [], self.now + 2
        for block in microphone.astype(np.float32).reshape(-1, BLOCK):
            self.now += BLOCK_SECONDS
            cleaned.append(self.echo.clean(block, self.now))
            outcome.fragment |= isinstance(self.segmenter.feed(cleaned[-1], self.now), Onset)
            if self.now > starts:
                outcome.noticed |= self.echo.somebody_spoke
                outcome.trusted &= self.echo.trusted
        if objection:
            outcome.likeness = np.corrcoef(np.concatenate(cleaned)[at : at + len(shout)], shout)[0, 1]
        return outcome


UNHEARD = Outcome(noticed=False, fragment=False, trusted=True)


@pytest.mark.parametrize("noise", [0, PLAYER / 6])
@pytest.mark.parametrize(("delay", "loudness"), [(None, 0), (0.03, PLAYER), (0.3, 3 * PLAYER)])
def test_after_one_sentence_a_player_is_heard_and_the_referee_is_not(delay, loudness, noise):
    room = Room(delay, loudness, noise)
    opening = room.say(OPENING)
    assert not opening.trusted and not opening.noticed
    for text in READ_BACKS:
        assert room.say(text) == UNHEARD
        over = room.say(text, objection=True)
        assert over.noticed and over.fragment and over.trusted and over.likeness > 0.85


def test_chimes_are_removed_too():
    room = Room(0.03, 3 * PLAYER)
    room.say(OPENING)
    assert not any(room.say(chime(name)).fragment for name in ["tick", "agent", "assassin", "victory"])
    assert room.say("Helicopter") == UNHEARD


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


@pytest.mark.parametrize(
    ("before", "change"),
    [
        (0.03, lambda room: setattr(room, "delay", 0.3)),
        (None, lambda room: setattr(room, "delay", 0.03)),
        (0.03, lambda room: setattr(room, "delay", None)),
        (0.03, lambda room: setattr(room, "loudness", 3 * PLAYER)),
        (0.03, lambda room: setattr(room, "loudness", PLAYER / 3)),
        (0.03, Room.move),
    ],
    ids=["bluetooth", "headphones out", "headphones in", "louder", "softer", "moved"],
)
def test_a_change_never_lets_the_referees_words_through_as_trusted_and_is_learned(before, change):
    room = Room(before)
    room.say(OPENING)
    change(room)
    for text in ["Helicopter", OPENING]:
        outcome = room.say(text)
        assert not (outcome.fragment and outcome.trusted)
    assert room.say("Helicopter") == UNHEARD
    assert room.say("Helicopter", objection=True).noticed
    assert room.echo.tail > (room.delay or 0) + 0.12


def test_an_echo_that_cannot_be_subtracted_is_not_trusted_but_a_player_is_still_noticed():
    room = Room(0.1, PLAYER / 1.5)
    room.wobble = 40
    room.say(OPENING)
    for text in READ_BACKS:
        alone = room.say(text)
        assert not alone.trusted and not alone.noticed
        assert room.say(text, objection=True).noticed


def test_noise_that_began_between_two_read_backs_is_not_an_objection():
    room = Room(None, noise=PLAYER / 100)
    room.say(OPENING)
    room.noise = PLAYER / 2
    assert not room.say("Helicopter").noticed


def test_what_was_hushed_does_not_hide_a_player():
    room = Room(0.03)
    room.say(OPENING)
    room.echo.played(speech(OPENING), room.now + 1.5)
    room.echo.hushed(room.now + 1.5)
    assert room.say("Helicopter", objection=True).likeness > 0.85


def test_with_nothing_played_lately_the_block_is_untouched():
    room, block = Room(0.03), np.ones(BLOCK, np.float32)
    assert room.echo.clean(block, room.now) is block
    room.say(OPENING)
    assert room.echo.clean(block, room.now + 1) is block


@pytest.mark.parametrize("objection", [False, True])
def test_a_simulated_echo_is_loud_and_is_removed_like_a_real_one(objection):
    recording = np.random.default_rng(0).normal(0, PLAYER / 20, 160 * BLOCK).astype(np.float32)
    recording[: len(speech("Touch whale", "slt"))] += speech("Touch whale", "slt") * PLAYER
    recording[3 * RATE :][: len(speech("No!", "slt"))] += speech("No!", "slt") * PLAYER * objection
    echo, room, sound = Echo(), SimulatedEcho(recording), babble("Whale", 0.6)
    room.teach(echo, 0)
    echo.played(sound, 2.8)
    room.play(sound, 2.8)
    segmenter, heard, onsets = Segmenter(Vad()), [], 0
    for number, block in enumerate(recording.reshape(-1, BLOCK), 1):
        ends = number * BLOCK_SECONDS
        heard.append(room.add(block, ends))
        onsets += isinstance(segmenter.feed(echo.clean(heard[-1], ends), ends), Onset) and ends > 2.8
    assert echo.trusted and onsets == objection
    assert (np.concatenate(heard) - recording)[round(2.9 * RATE) : round(3.4 * RATE)].std() > 1.5 * PLAYER


def test_the_simulated_voice_is_the_same_each_time_and_passes_for_speech():
    sound, vad = babble("Whale", 1.024), Vad()
    assert len(sound) == 32 * BLOCK and np.array_equal(sound, babble("Whale", 1.024))
    assert max(map(vad.speech, sound.reshape(-1, BLOCK))) > 0.5
