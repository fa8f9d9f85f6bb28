import io
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.support.soundcard import wait_for
from voice_game.app import voices as audition
from voice_game.audio.samples import RATE
from voice_game.errors import UserError
from voice_game.language.pack import bundled, find
from voice_game.speech import catalogue
from voice_game.speech import voice as module
from voice_game.speech.catalogue import SystemVoice
from voice_game.speech.voice import Voice
from voice_game.storage import settings

ENGLISH, FRENCH = find("en"), find("fr")
PIPER = "piper:en_US-ljspeech-medium"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs espeak-ng, signals and /proc")
with_piper = pytest.mark.skipif(not catalogue.has_piper(), reason="needs the piper extra")


@pytest.fixture
def voice():
    with Voice(ENGLISH, "", 1, 1) as voice:
        yield voice


def spoken(text, pack=ENGLISH, name="", rate=1, volume=1):
    with Voice(pack, name, rate, volume) as voice:
        return voice.render(text).result()


def worker_of(voice):
    voice.render("Ready").result()
    return voice._engine._process


@pytest.mark.parametrize("pack", bundled().values(), ids=bundled())
def test_the_very_first_sentence_is_whole_trimmed_and_level(pack):
    speech = spoken(pack.read("voice")["audition"], pack)
    assert speech.dtype == np.float32
    assert 2 < len(speech) / RATE < 8
    assert min(abs(speech[:320]).max(), abs(speech[-320:]).max()) > 0.002
    assert speech.std() > 0.07
    assert abs(speech).max() < 1


def test_rate_and_volume_are_obeyed():
    usual, changed = spoken("Two guesses left"), spoken("Two guesses left", rate=1.6, volume=0.25)
    assert len(changed) < 0.8 * len(usual)
    assert changed.std() == pytest.approx(usual.std() / 4, rel=0.3)


def test_sentences_asked_for_together_each_get_their_own_sound(voice):
    lengths = [len(future.result()) for future in [voice.render("whale " * count) for count in range(1, 12)]]
    assert lengths == sorted(set(lengths))


@pytest.mark.parametrize("text", ["[[whale]] shark", "<whale> shark", "\x01whale\x00 shark", "whale\ud800\nshark"])
def test_markup_and_control_characters_are_not_obeyed(voice, text):
    assert len(voice.render(text).result()) == pytest.approx(len(voice.render("whale shark").result()), rel=0.05)


@pytest.mark.parametrize("text", ["", " \n", "<>"])
def test_nothing_to_say_is_no_sound(voice, text):
    assert len(voice.render(text).result()) == 0


def test_an_endless_text_is_refused_and_the_voice_goes_on(voice):
    with pytest.raises(UserError, match="at most 2000"):
        voice.render("whale " * 1000).result()
    assert voice.render("Whale").result().any()


def test_what_is_asked_for_goes_before_what_is_prepared():
    voice = Voice(ENGLISH, "", 1, 1)
    voice.prepare(["Piano", "Shark"])
    voice.render("Whale")
    with voice:
        wait_for(lambda: "Shark" in voice._cache)
        assert [text for text in voice._cache if text] == ["Whale", "Piano", "Shark"]
        assert voice.render("Piano").done()


def test_the_cache_is_bounded(voice, monkeypatch):
    monkeypatch.setattr(module, "CACHE_BYTES", 200_000)
    first = voice.render("Card 0").result()
    for number in range(1, 12):
        last = voice.render(f"Card {number}").result()
    assert voice.render("Card 11").result() is last
    assert voice.render("Card 0").result() is not first


@on_linux
@pytest.mark.parametrize("fault", ["SIGKILL", "SIGSTOP"])
def test_a_worker_that_dies_or_hangs_is_replaced(voice, monkeypatch, fault):
    worker = worker_of(voice)
    monkeypatch.setattr(module, "SENTENCE_SECONDS", 1)
    worker.send_signal(getattr(signal, fault))
    assert voice.render("Whale").result().any()
    assert worker.poll() is not None


def test_closing_leaves_no_process_no_file_and_no_waiting_future(tmp_path, monkeypatch):
    folder = tmp_path / "dossier d'été"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    with Voice(ENGLISH, "", 1, 1) as voice:
        worker = worker_of(voice)
        futures = [voice.render(f"Sentence number {number}") for number in range(50)]
    assert worker.poll() is not None
    assert wait_for(lambda: all(future.done() for future in futures))
    assert not list(folder.iterdir())


BUSY_PARENT = """
import time
from voice_game.language.pack import find
from voice_game.speech.voice import Voice
try:
    with Voice(find("en"), "", 1, 1) as voice:
        voice.render("Ready").result()
        voice.prepare(f"{number} whales " * 50 for number in range(400))
        print(voice._engine._process.pid, input(), flush=True)
        time.sleep(60)
except KeyboardInterrupt:
    pass
"""


def running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@on_linux
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_the_worker_goes_quietly_with_its_parent(tmp_path, ending):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-c", "import signal; signal.signal(2, signal.default_int_handler)" + BUSY_PARENT]
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, env=env, text=True, start_new_session=True, **pipes) as parent:
        print("typed", file=parent.stdin, flush=True)
        pid, line = parent.stdout.readline().split()
        os.killpg(parent.pid, getattr(signal, ending))
        assert (line, *parent.communicate()) == ("typed", "", "")
    wait_for(lambda: not running(pid))
    assert not list(tmp_path.iterdir())


def test_without_a_speech_engine_the_cure_is_named(tmp_path, monkeypatch):
    (tmp_path / "pyttsx3.py").write_text("raise RuntimeError('no engine is installed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(UserError, match=r"no engine is installed.*apt install espeak-ng"):
        spoken("Whale")


@on_linux
def test_a_wrong_name_is_reported_with_the_nearest():
    with pytest.raises(UserError, match=r'Did you mean "English \(Scotland\)"'):
        spoken("Whale", name="english scotlnd")


@on_linux
def test_the_list_starts_with_the_default_and_offers_piper(capsys):
    audition.run(FRENCH, settings.defaults(), listen=False)
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].split() == ["French", "(France)", "the", "default"]
    assert "piper:fr_FR" in lines[-1]


APPLE = [
    SystemVoice("com.apple.speech.synthesis.voice.Bells", "Bells", ["en_US"]),
    SystemVoice("com.apple.voice.compact.en-US.Samantha", "Samantha", ["en_US"]),
    SystemVoice("com.apple.eloquence.fr-FR.Grandpa", "Grandpa", ["fr_FR"]),
    SystemVoice("com.apple.voice.compact.fr-FR.Thomas", "Thomas", ["fr_FR"]),
    SystemVoice("com.apple.voice.premium.de-DE.Anna", "Anna", ["de_DE"]),
]
SAPI = [
    SystemVoice(r"Tokens\TTS_MS_FR-FR_HORTENSE_11.0", "Microsoft Hortense Desktop", []),
    SystemVoice(r"Tokens\TTS_MS_EN-US_ZIRA_11.0", "Microsoft Zira Desktop", []),
]


@pytest.mark.parametrize(("voices", "english", "french"), [(APPLE, "Samantha", "Thomas"), (SAPI, "Zira", "Hortense")])
def test_other_systems_get_a_plain_voice_of_the_language(voices, english, french):
    assert english in catalogue.system_voice(voices, ENGLISH, "").name
    assert french in catalogue.system_voice(voices, FRENCH, "").name


def test_a_language_without_a_voice_is_not_read_in_another():
    with pytest.raises(UserError, match="No installed voice speaks Français"):
        catalogue.system_voice(APPLE[:2], FRENCH, "")


def test_apples_aiff_is_read():
    file = io.BytesIO()
    soundfile.write(file, np.pad(np.sin(np.arange(22050) * 0.1), 5000) / 2, 22050, format="AIFF")
    assert len(module._tidied(file.getvalue(), 1)) / RATE == pytest.approx(1, abs=0.02)


@with_piper
def test_piper_speaks_and_needs_the_network_only_once(monkeypatch):
    catalogue.piper_model(ENGLISH, PIPER)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    assert 0.6 < len(spoken("Two guesses left.", name=PIPER)) / RATE < 3


@with_piper
def test_a_wrong_piper_name_is_reported_with_the_nearest():
    with pytest.raises(UserError, match=PIPER):
        spoken("Whale", name="piper:ljspeech")


@with_piper
def test_a_corrupt_piper_voice_is_reported(tmp_path):
    (tmp_path / "mine.onnx").write_text("half a download")
    with pytest.raises(UserError, match="fetch them again"):
        spoken("Whale", name=f"piper:{tmp_path / 'mine.onnx'}")
