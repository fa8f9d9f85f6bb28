"""The command line: help, refusals and `replay`."""

import json
import subprocess
import sys

import pytest
import soundfile
import soxr

from tests.support.games import KEY, WORDS
from tests.support.hosted import PROGRAM, deal_file, run
from tests.support.speech import talk
from voice_game.app import cli
from voice_game.audio.samples import RATE
from voice_game.storage import models


def scenes_file(folder, *scenes):
    path = folder / "scènes à voir.jsonl"
    path.write_text("".join(json.dumps({"words": WORDS, "key": KEY, **scene}) + "\n" for scene in scenes))
    return path


def replayed(path):
    done = run("replay", path)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_help_names_the_commands_and_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "voice_game", "--help"], capture_output=True, text=True
    )
    assert done.returncode == 0
    assert all(command in done.stdout for command in ("play", "replay", "demo", "doctor"))
    assert not any(library in done.stderr for library in ("numpy", "rapidfuzz", "tomlkit", "starlette"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--language", "klingon"], 'no language "klingon"'),
        (["--engine", "wisper"], 'Did you mean "whisper"'),
        (["--language", "fr", "--engine", "moonshine"], "does not know"),
        (["--port", "70000"], "from 0 to 65535"),
        (["--resume"], "no unfinished game"),
        (["--deal", "absent.json"], "Cannot read absent.json"),
        (["--deal", "short.txt"], "not valid JSON"),
        (["--words", "short.txt"], "at least 25"),
        (["--words", "."], "Cannot read"),
        (["--events", "absent/events"], "Cannot write the events"),
        (["--record", "short.txt"], "Cannot record"),
        (["--colour"], "unrecognized arguments"),
    ],
)
def test_play_refuses_with_the_cause_and_status_2(tmp_path, arguments, cause):
    (tmp_path / "short.txt").write_text("whale\nwave\n")
    done = run("--no-browser", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_a_bad_key_is_refused_without_being_quoted(tmp_path):
    done = run("--deal", deal_file(tmp_path, key=KEY[:-1] + "R"))
    assert done.returncode == 2
    assert "RRR" not in done.stderr


def test_each_scene_is_a_fresh_game_and_always_gives_the_same_events(tmp_path):
    soundfile.write(tmp_path / "whale.wav", soxr.resample(talk(1, "touch whale"), RATE, 44100), 44100)
    path = scenes_file(
        tmp_path,
        {"id": "heard", "typed": ["ocean, two"], "audio": "whale.wav", "expect": "anything"},
        {"id": "typed", "language": "fr", "typed": ["océan, deux", "touche whale"]},
        {"id": "asked", "typed": ["ocean, two", "whale"]},
    )
    events = replayed(path)
    heard, typed = (event for event in events if event["event"] == "reveal")
    assert (heard["scene"], heard["word"], typed["scene"], typed["t"]) == ("heard", "whale", "typed", None)
    assert heard["t"] > 2
    assert events == replayed(path)


@pytest.mark.parametrize(
    ("scene", "cause"), [({"key": "RB"}, "line 2"), ({"audio": "absent.wav"}, "absent.wav"), ({"language": "x"}, '"x"')]
)
def test_a_bad_scene_is_refused_before_any_is_played(tmp_path, scene, cause):
    done = run("replay", scenes_file(tmp_path, {}, scene))
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_replay_ends_quietly_when_its_reader_has_had_enough(tmp_path):
    command = [PROGRAM, "replay", scenes_file(tmp_path, *[{"typed": ["ocean 2"]}] * 200)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as replay:
        replay.stdout.readline()
        replay.stdout.close()
        assert replay.stderr.read() == b""
    assert replay.returncode == 0


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], ["moonshine-base", "whisper-small", "minilm"]),
        (["--language", "fr"], ["whisper-small"]),
        (["--engine", "vosk"], ["vosk-model-small-en-us-0.15"]),
    ],
)
def test_models_download_with_no_name_asks_for_what_a_game_would_load(flags, expected, monkeypatch):
    asked = []
    monkeypatch.setattr(models, "run", lambda action, names, _: asked.append((action, names)) or [])
    monkeypatch.setattr(sys, "argv", ["voice-game", "models", "download", *flags])
    assert (cli.main(), asked) == (0, [("download", expected)])
