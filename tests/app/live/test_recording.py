"""A recorded scene must bring a replay to the very moment at which it was heard."""

import random
from types import SimpleNamespace

import pytest

from tests.support.games import laid
from tests.support.speech import silence
from voice_game.app.dealer import Dealer
from voice_game.app.live.recording import Recording
from voice_game.app.replay import Player
from voice_game.app.scenes import read_scenes
from voice_game.app.simulation import Simulation
from voice_game.game.moves import UNLIMITED, Clue, Cover, Decline, Foul, Pass, TimeUp, Undo
from voice_game.language.language import Language
from voice_game.recognition import engines
from voice_game.storage import settings

# A number is a touch of that card.
GAMES = [
    ("teams", [Clue("ocean", 2), 0, Pass(), Clue("tigers", UNLIMITED), 17, Clue("me", 0), 2, Undo(), 3]),
    ("teams", [Foul(), Cover(9), Clue("music", 1), Foul(), Decline(), Clue("ice cream", 3)]),
    ("teams", [TimeUp(), Clue("music", 1), 9, TimeUp()]),
    ("coop", [Clue("ocean", 1), 0, 1, Cover(10), Foul(), Cover(11), Clue("sky", 9)]),
]


def idle(dealer):
    """A dialogue with nothing pending."""
    return Simulation(dealer.language, dealer.settings, None, lambda *_: None).referee.dialogue


@pytest.mark.parametrize("code", ["en", "fr"])
@pytest.mark.parametrize(("mode", "moves"), GAMES)
def test_a_scenes_typed_lines_make_the_moves_so_far(tmp_path, code, mode, moves):
    chosen = settings.defaults().changed({"language": code, "mode": mode}, "the test")
    language = Language(chosen)
    dealer, recording = Dealer(language, chosen, random.Random(0)), Recording(tmp_path)
    dealer.begin(deal := laid(mode))
    for move in moves:
        dealer.play(deal.touch(move) if isinstance(move, int) else move)
    recording.feed(silence(0.1), deaf=False)
    recording.keep(SimpleNamespace(audio=silence(0.1)), dealer, idle(dealer))

    (scene,) = read_scenes(tmp_path / "scenes.jsonl")
    replay = Simulation(language, chosen, None, lambda *_: None)
    replay.referee.begin(scene.deal)
    for line in scene.typed:
        replay.type(line)
    tables = replay.referee.dealer.table, dealer.table
    again, live = ((table.covered, table.team, table.phase, table.clue, table.guesses_left) for table in tables)
    assert again == live
    assert all(path.stat().st_mode & 0o077 == 0 for path in tmp_path.iterdir())


def test_each_recording_is_replayed_with_the_model_that_heard_it(tmp_path, monkeypatch):
    recording, loaded = Recording(tmp_path), []
    for size in ("base", "small", "base"):
        chosen = settings.defaults().changed({"whisper": size}, "the test")
        dealer = Dealer(Language(chosen), chosen, random.Random(0))
        dealer.begin(laid("teams"))
        recording.feed(silence(0.1), deaf=False)
        recording.keep(SimpleNamespace(audio=silence(0.1)), dealer, idle(dealer))

    def load(pack, grammar, chosen):
        loaded.append(chosen.whisper)
        return SimpleNamespace(allow=lambda _: None, unknown=lambda _: [])

    monkeypatch.setattr(engines, "load", load)
    player = Player(settings.defaults())
    for scene in read_scenes(tmp_path / "scenes.jsonl"):
        player.play(scene, lambda _: None)
    assert loaded == ["base", "small"]
