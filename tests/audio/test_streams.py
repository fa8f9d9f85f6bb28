import itertools

import numpy as np
import pytest

from voice_game.audio.samples import RATE
from voice_game.audio.streams import Blocks, CardClock, Cushion, Playlist
from voice_game.audio.vad import BLOCK, Vad
from voice_game.speech.chimes import chime

REVEALS = ["agent", "rival", "bystander", "assassin"]


def through_blocks(pitch, rate, channels):
    tone = np.sin(2 * np.pi * pitch * np.arange(rate) / rate).astype(np.float32)
    frames, blocks, step = np.repeat(tone[:, None], channels, axis=1), Blocks(rate), round(rate * 0.016)
    return [cut for at in range(0, rate - step, step) for cut in blocks.cut(frames[at : at + step], (at + step) / rate)]


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize("rate", [8000, 16000, 44100, 48000, 96000])
def test_any_device_gives_whole_blocks_at_the_right_pitch_and_time(rate, channels):
    blocks, ends = zip(*through_blocks(1000, rate, channels), strict=True)
    assert {(block.shape, block.dtype.name) for block in blocks} == {((BLOCK,), "float32")}
    assert ends == pytest.approx(np.arange(1, len(ends) + 1) * BLOCK / RATE, abs=0.001)
    sound = np.concatenate(blocks[1:])
    assert abs(np.fft.rfft(sound)).argmax() * RATE / len(sound) == pytest.approx(1000, abs=2)
    assert sound.std() == pytest.approx(0.707, abs=0.02)


@pytest.mark.parametrize("rate", [44100, 48000, 96000])
def test_a_high_whistle_does_not_fold_into_speech(rate):
    assert max(abs(block).max() for block, _ in through_blocks(11000, rate, 1)[1:]) < 0.003


def test_late_callbacks_do_not_bend_time_but_lost_sound_does():
    clock = CardClock()
    times = [clock.advance(0.016, now, broken=False) for now in (1.0, 1.048, 1.048, 1.048)]
    assert times == pytest.approx([1.0, 1.016, 1.032, 1.048], abs=0.002)
    assert clock.advance(0.016, 1.2, broken=True) == 1.2


def test_sounds_play_whole_and_in_order_and_tell_when_they_end():
    playlist, frames = Playlist(RATE), np.ones((300, 2), np.float32)
    playlist.fill(frames, leaves=5 - 300 / RATE)
    ends = [playlist.add(np.full(400, level, np.float32), RATE, now=4.9) for level in (0.25, 0.5)]
    played = []
    for _ in range(3):
        playlist.fill(frames, leaves=0)
        played.extend(frames[:, 1])
    assert played == pytest.approx([0.25] * 400 + [0.5] * 400 + [0] * 100)
    assert ends == pytest.approx([5.025, 5.05])


def test_chimes_are_distinct_and_reveals_are_brief():
    sounds = [chime(name) for name in ["tick", *REVEALS, "victory", "hourglass"]]
    assert all(0.2 < abs(sound).max() < 1 and abs(sound[-1]) < 0.001 for sound in sounds)
    assert all(len(chime(name)) < 0.35 * RATE for name in REVEALS)
    spectra = [abs(np.fft.rfft(sound, RATE)) for sound in sounds]
    assert all(np.corrcoef(one, other)[0, 1] < 0.6 for one, other in itertools.combinations(spectra, 2))


@pytest.mark.parametrize("noise", [0, 0.003])
@pytest.mark.parametrize("gain", [0.03, 0.3, 1, 4])
def test_the_ticks_echo_is_not_speech(gain, noise):
    random = np.random.default_rng(1)
    room = np.append(1, random.normal(size=4000) * np.exp(-np.arange(4000) / 800) / 30)
    sound = np.pad(np.convolve(chime("tick"), room) * gain, (5000, RATE))[: 40 * BLOCK]
    sound = np.clip(sound + random.normal(size=len(sound)) * noise, -1, 1).astype(np.float32)
    vad = Vad()
    assert max(map(vad.speech, sound.reshape(-1, BLOCK))) < 0.25


def test_the_queue_in_the_card_grows_with_gaps_that_come_together_and_shrinks_in_a_calm():
    cushion = Cushion()

    def after(gaps, now):
        for at in gaps:
            cushion.ran_dry(at)
        cushion.adjust(now)
        return cushion.seconds

    assert after([0, 20, 40, 60], 61) == 0.032
    assert [after(range(start, start + 4), start + 5) for start in (100, 110, 120)] == [0.064, 0.128, 0.128]
    assert [after([], now) for now in (200, 500, 600, 900, 1300)] == [0.128, 0.064, 0.064, 0.032, 0.032]
