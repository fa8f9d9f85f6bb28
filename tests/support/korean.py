"""The real Korean Vosk model, and the small pack that goes with it."""

import os
import shutil
import tomllib
from functools import cache
from pathlib import Path

import pytest
import tomlkit

from voice_game.language.pack import find
from voice_game.recognition.vosk.library import Model

SOURCE = Path(__file__).parent / "packs" / "ko"
CARDS = tuple((SOURCE / "deck.txt").read_text(encoding="utf-8").split())


def model_folder():
    if not (folder := os.environ.get("VOICE_GAME_TEST_VOSK_MODEL")):
        pytest.skip("needs the Korean Vosk model: name its folder in VOICE_GAME_TEST_VOSK_MODEL, as .ci/run does")
    return Path(folder)


def write_pack(folder):
    """A whole copy of the pack, with English for the announcements that it lacks."""
    shutil.copytree(SOURCE, folder)
    own = tomllib.loads((SOURCE / "announcements.toml").read_text(encoding="utf-8"))
    own["lines"] = find("en").read("announcements")["lines"] | own["lines"]
    (folder / "announcements.toml").write_text(tomlkit.dumps(own), encoding="utf-8")
    return folder


@cache
def real_model():
    """Loaded once: it takes seconds."""
    return Model(model_folder())
