"""Each test runs the devices in a process of its own, since ALSA reads its environment only once."""

import json
import subprocess
import sys
import threading
from contextlib import contextmanager

import numpy as np
import pytest

from tests.support.soundcard import SoundCard, need_pulseaudio, only, soundcard, wait_for  # noqa: F401
from voice_game.audio.samples import RATE

TONE = 0.3 * np.sin(np.arange(RATE // 2) * 0.2)
PROBE = """
import collections, ctypes, json, sys, time
import numpy as np
from voice_game.audio import devices as module

module.SILENT_SECONDS, module.RETRY_SECONDS = 0.7, 0.3
def tell(*news):
    sys.stdout.write(json.dumps(news) + "\\n")
    sys.stdout.flush()
def tone(seconds):
    return 0.3 * np.cos(np.arange(int(16000 * seconds), dtype="f") * 0.2)
def hog(seconds):
    ctypes.PyDLL(None).usleep(int(seconds * 1e6))
heard = collections.deque(maxlen=8)
def hear(block, ends):
    if (peak := float(abs(block).max())) > 0.1:
        heard.append(block)
    tell("peak", peak)
with module.Devices(sys.argv[1], hear, tell) as devices:
    for line in sys.stdin:
        tell("answer", eval(line))
"""
NO_PORTAUDIO = "import ctypes.util; ctypes.util.find_library = lambda name: None\n"


class Probe:
    def __init__(self, process):
        self.process, self.news = process, {}
        self.reader = threading.Thread(target=lambda: self.news.update(map(json.loads, process.stdout)))
        self.reader.start()

    def ask(self, expression):
        print(expression, file=self.process.stdin, flush=True)
        wait_for(lambda: "answer" in self.news)
        return self.news.pop("answer")

    def hears(self, card):
        with card.speaking(np.tile(TONE, 20)):
            return wait_for(lambda: 0.25 < self.news.get("peak", 0) < 0.35)


@pytest.fixture
def card(soundcard):  # noqa: F811
    return soundcard


@contextmanager
def probing(card, microphone="", before=""):
    command = [sys.executable, "-c", before + PROBE, microphone]
    with subprocess.Popen(command, env=card.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        probe = Probe(process)
        try:
            probe.ask("None")
            yield probe
            process.stdin.close()
            assert process.wait(20) == 0
        finally:
            process.kill()
            probe.reader.join()


def loud_seconds(recording):
    return np.count_nonzero(abs(recording.samples) > 0.01) / RATE


def test_the_last_sound_is_played_whole_before_closing(card):
    with card.record() as recording:
        with probing(card) as probe:
            probe.ask("devices.play(tone(0.3), 16000), devices.play(tone(0.4), 32000)")
        wait_for(lambda: not recording.samples[-1600:].any())
    assert loud_seconds(recording) == pytest.approx(0.49, abs=0.02)


def pitch(samples):
    return np.fft.rfftfreq(len(samples), 1 / RATE)[abs(np.fft.rfft(samples)).argmax()]


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (44100, 2), (96000, 2)])
def test_a_device_is_used_at_its_own_rate_and_channels(rate, channels):
    need_pulseaudio()
    with (
        SoundCard(rate, channels) as card,
        probing(card, before=only(rate, channels)) as probe,
        card.record() as recording,
    ):
        opened = probe.ask("[(s.samplerate, s.channels) for s in (devices._input.stream, devices._output.stream)]")
        assert opened == [[rate, channels]] * 2
        assert probe.hears(card)
        assert pitch(probe.ask("np.concatenate(heard).tolist()")) == pytest.approx(pitch(TONE), rel=0.03)
        probe.ask("devices.play(tone(0.5), 16000)")
        wait_for(lambda: loud_seconds(recording) > 0.4)
    assert pitch(recording.samples) == pytest.approx(pitch(TONE), rel=0.03)


def test_a_computer_that_leaves_gaps_in_the_sound_gets_a_longer_queue(card):
    with probing(card) as probe, card.record() as recording:
        before = probe.ask("devices._output.stream.latency")
        probe.ask("devices.play(tone(2), 16000), [(hog(0.15), time.sleep(0.1)) for _ in range(6)]")
        wait_for(lambda: probe.ask("getattr(devices._output.stream, 'latency', 0)") > 1.5 * before)
        played = loud_seconds(recording)
        probe.ask("devices.play(tone(0.3), 16000)")
        wait_for(lambda: loud_seconds(recording) > played + 0.2)
        assert not probe.news.keys() & {"no_microphone", "no_loudspeaker"}


def test_hush_drops_what_was_queued(card):
    with card.record() as recording, probing(card) as probe:
        probe.ask("devices.play(tone(60), 16000)")
        wait_for(lambda: loud_seconds(recording))
        probe.ask("devices.hush()")
        assert wait_for(lambda: not recording.samples[-3200:].any())


def test_a_muted_microphone_is_reported_until_it_is_heard_again(card):
    with probing(card) as probe:
        card.pactl("set-source-mute", "mic.monitor", "1")
        card.speak(TONE)
        wait_for(lambda: probe.news.get("microphone_silent"))
        card.pactl("set-source-mute", "mic.monitor", "0")
        assert probe.hears(card)
        assert probe.news["microphone_silent"] is False


def test_both_devices_come_back_after_the_sound_server_restarts(card):
    with probing(card) as probe:
        card.stop()
        wait_for(lambda: probe.news.get("no_microphone") and probe.news.get("no_loudspeaker"))
        assert probe.ask("devices.play(tone(60), 16000) <= time.monotonic()")
        card.start()
        wait_for(lambda: not probe.news["no_microphone"] and not probe.news["no_loudspeaker"])
        assert probe.hears(card)
        with card.record() as recording:
            probe.ask("devices.play(tone(0.2), 16000)")
            assert wait_for(lambda: loud_seconds(recording))


def test_a_sound_server_that_starts_late_is_found(card):
    card.stop()
    with probing(card) as probe:
        assert probe.news["no_microphone"]
        card.start()
        assert probe.hears(card)


def test_a_microphone_is_chosen_by_part_of_its_name(card):
    with probing(card, "a headset that is not here") as probe:
        assert probe.news["no_microphone"]
        assert "no_loudspeaker" not in probe.news
        assert "pulse" in probe.ask("devices.microphones()")
        probe.ask("devices.choose('PULS')")
        assert probe.hears(card)
        assert wait_for(lambda: probe.news["no_microphone"] is False)


def test_without_portaudio_the_game_goes_on(card):
    with probing(card, before=NO_PORTAUDIO) as probe:
        assert probe.news == {"no_portaudio": True}
        assert probe.ask("devices.play(tone(60), 16000) <= time.monotonic(), devices.microphones()") == [True, []]


def run(card, code):
    start = "from voice_game.storage import settings; from voice_game.language.pack import find; "
    start += "from voice_game.app import voices as audition, sound_checks as checks; "
    return subprocess.run([sys.executable, "-c", start + code], env=card.env, capture_output=True, text=True)


def doctor(card):
    output = run(card, "import json; print(json.dumps(list(checks.checks(find('en'), settings.defaults()))))").stdout
    return {what: (ok, finding) for what, ok, finding in json.loads(output)}


def test_the_doctor_finds_a_working_card_and_its_echo(card):
    card.loop_back(300)
    found = doctor(card)
    assert [found[what][0] for what in ("voice", "microphone", "loudspeaker")] == [True] * 3
    assert "delay is about" in found["echo"][1]


def test_the_doctor_names_a_cure_for_each_missing_device(card):
    card.stop()
    found = doctor(card)
    for what in ("microphone", "loudspeaker"):
        assert not found[what][0]
        assert "Plug one in" in found[what][1]


def test_an_audition_is_heard(card):
    one_voice = "audition._voices = lambda pack, chosen: {'roa/fr': (True, '')}; "
    with card.record() as recording:
        done = run(card, one_voice + "audition.run(find('fr'), settings.defaults().changed({'rate': 2}, ''), True)")
    assert done.returncode == 0
    assert loud_seconds(recording) > 0.5


def test_an_audition_without_a_loudspeaker_says_so(card):
    card.stop()
    assert "No loudspeaker was found" in run(card, "audition.run(find('en'), settings.defaults(), True)").stderr
