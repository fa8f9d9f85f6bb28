"""`voice-game demo`, with the real voices and the real models."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from unittest.mock import Mock

import pytest

from tests.support.korean import write_pack
from tests.support.soundcard import soundcard  # noqa: F401
from voice_game.app import demo
from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.language.commands import Intent
from voice_game.language.language import Language
from voice_game.language.pack import bundled, find
from voice_game.language.phrases import Heard, Phrase
from voice_game.storage import settings

DEMO = [sys.executable, "-m", "voice_game", "demo"]


class NoSoundCard(ExitStack):
    faults = frozenset({"no_loudspeaker"})


@pytest.fixture
def silent(monkeypatch):
    monkeypatch.setattr(demo, "Devices", NoSoundCard)


def perform(language, stack, mishear=None):
    chosen = settings.defaults().changed({"language": language}, "the test")
    game = demo.Demo(Language(chosen), chosen, stack)
    if mishear:
        listener = game.referee.hearing.listener
        hear = listener.hear
        listener.hear = lambda fragment, expected: [mishear(heard) for heard in hear(fragment, expected)]
    game.perform(Deal.from_fields(find(language).read("demo")))
    return game.referee.dealer.table


@pytest.mark.parametrize("language", bundled())
def test_synthetic_players_finish_a_game_by_voice_with_no_sound_card(language, silent, capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with ExitStack() as stack:
        table = perform(language, stack)
    shown, script = capsys.readouterr().out, find(language).read("demo")
    assert table.winner
    assert all(line in shown for line in script["lines"])
    assert all(script["captions"][name] in shown for name in ("synthetic", "silent", "ignored"))
    assert script["captions"]["typed"] not in shown
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def short(tmp_path):
    """The English pack, with a demo of one clue and one touch."""
    folder = shutil.copytree(find("en").folder, tmp_path / "short")
    text = (folder / "demo.toml").read_text(encoding="utf-8")
    lines = 'lines = ["Music, two.", "Touch piano."]\nunused = ['
    (folder / "demo.toml").write_text(text.replace("lines = [", lines), encoding="utf-8")
    return str(folder)


def test_players_put_right_a_wrong_clue_and_a_wrong_card(short, silent, capsys):
    wrong = {Intent.CLUE: Phrase(Intent.CLUE, words=("magic",), number=2), Intent.TOUCH: Phrase(Intent.TOUCH, (3,))}

    def mishear(heard):
        phrase = wrong.pop(heard.readings[0].intent, None) if heard.readings else None
        return Heard("", (phrase,), sure=True, ends=heard.ends) if phrase else heard

    with ExitStack() as stack:
        table = perform(short, stack, mishear)
    assert wrong == {}
    assert [table.words[card] for card, identity in enumerate(table.covered) if identity] == ["piano"]
    shown = capsys.readouterr().out
    assert "Magic, two." in shown
    assert "No." in shown


def test_players_who_are_never_understood_say_that_they_type(short, silent, capsys, monkeypatch):
    monkeypatch.setattr(demo, "MOST_ATTEMPTS", 2)
    with ExitStack() as stack:
        perform(short, stack, lambda heard: Heard(ends=heard.ends))
    assert capsys.readouterr().out.count(find("en").read("demo")["captions"]["typed"]) == 2


def test_with_a_sound_card_the_game_is_heard(short, soundcard, tmp_path):  # noqa: F811
    env = soundcard.env | {"XDG_CONFIG_HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    with soundcard.record() as loudspeaker:
        done = subprocess.run([*DEMO, "--language", short], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert find("en").read("demo")["captions"]["silent"] not in done.stdout
    assert (abs(loudspeaker.samples) > 0.02).sum() > 30_000


def test_a_pack_without_a_demo_says_so(tmp_path):
    with pytest.raises(UserError, match="has no demo"):
        demo.run(settings.defaults().changed({"language": str(write_pack(tmp_path / "ko"))}, "the test"))


def test_the_demo_uses_this_computers_models_and_the_default_rules(monkeypatch):
    used = []
    monkeypatch.setattr(demo, "Demo", lambda language, chosen, stack: used.append(chosen) or Mock())
    demo.run(settings.defaults().changed({"whisper": "base", "touch": "phrase"}, "the test"))
    assert used == [settings.defaults().changed({"whisper": "base"}, "the test")]
