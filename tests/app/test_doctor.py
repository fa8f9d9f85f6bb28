"""`voice-game doctor`, run as a user runs it, on a virtual sound card."""

import os
import subprocess
import sys

import pytest

from tests.support.soundcard import soundcard  # noqa: F401
from tests.support.speech import silence
from voice_game.app import doctor as doctor_
from voice_game.storage import models, settings


@pytest.fixture
def doctor(tmp_path, soundcard):  # noqa: F811
    def run(*flags, config=""):
        (tmp_path / "config" / "voice-game").mkdir(parents=True, exist_ok=True)
        (tmp_path / "config" / "voice-game" / "config.toml").write_text(config)
        folders = {f"XDG_{kind.upper()}_HOME": str(tmp_path / kind) for kind in ("config", "data", "cache")}
        folders["HOME"] = str(tmp_path)
        env = soundcard.env | folders | {"HF_HUB_CACHE": str(tmp_path / "hub"), "PYTHONPATH": os.pathsep.join(sys.path)}
        command = [sys.executable, "-m", "voice_game", "doctor", *flags]
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
        rows = [line.split(None, 2) for line in done.stdout.splitlines() if line.startswith(("ok ", "FAULT "))]
        return done, {name: f"{state} {finding}" for state, name, finding in rows}

    return run


def test_all_is_well_with_sound_and_a_model(doctor, soundcard, tmp_path):  # noqa: F811
    (tmp_path / "mine").mkdir()
    for name in ("whisper-small", "minilm"):
        (tmp_path / "mine" / name).symlink_to(models.folder(name, ""))
    soundcard.loop_back()
    with soundcard.speaking(silence(30)):
        done, findings = doctor("--engine", "whisper", "--models", str(tmp_path / "mine"))
    assert set(findings) == {"voice", "microphone", "loudspeaker", "echo", "model"}
    assert (done.returncode, "FAULT" in done.stdout) == (0, False), done.stdout
    assert str(tmp_path / "config" / "voice-game" / "config.toml") in done.stdout
    assert str(tmp_path / "data" / "voice-game" / "games") in done.stdout


def test_each_fault_comes_with_its_cure_and_nothing_is_downloaded(doctor, tmp_path):
    done, findings = doctor("--language", "fr", config='voice = "piper:fr_FR-siwis-medium"\nmicrophone = "absent"')
    assert done.returncode == 1
    assert {name for name, finding in findings.items() if finding.startswith("ok")} == {"loudspeaker"}, done.stdout
    assert "voice-game models download whisper-small" in findings["model"]
    assert 'Set "microphone"' in findings["microphone"]
    assert "voice-game voices" in findings["voice"] or "pip install piper-tts" in findings["voice"]
    assert not (tmp_path / "hub").exists()
    assert not (tmp_path / "cache" / "voice-game" / "models").exists()


def test_a_vosk_model_of_the_users_own_must_load(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(doctor_, "checks", lambda pack, chosen: [])
    for file in ("am/final.mdl", "conf/mfcc.conf", "graph/HCLr.fst"):
        (path := tmp_path / "mine" / file).parent.mkdir(parents=True)
        path.touch()
    assert not doctor_.run(settings.defaults().changed({"models": str(tmp_path / "mine")}, "the test"))
    assert "Unzip a fresh copy" in capsys.readouterr().out
