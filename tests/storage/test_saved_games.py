import errno
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import ASSASSIN, BLUE, KEY, games, laid
from voice_game.game.moves import Clue, ShowKey, Team
from voice_game.game.table import Unsettled
from voice_game.storage.save_format import FORMAT, Damaged, Layout, Newer, Saved, decode, encode
from voice_game.storage.saved_games import MOST_GAMES, SavedGames

FIXTURE = Path(__file__).parent / "saved" / "format-1.json"
DEAL = laid()
DEALT = Saved(DEAL, (), {"language": "en", "substrings": True}, {Team.RED: 2, Team.BLUE: 0}, ("oasis",), "first")
BEGUN = replace(DEALT, log=(Clue("ocean", 2), DEAL.touch(0)))
OTHER = replace(DEALT, deal=laid("coop"), log=(Clue("music", 1),), id="other")
FINISHED = replace(BEGUN, log=(*BEGUN.log, DEAL.touch(ASSASSIN)))
SHOWN = replace(FINISHED, log=(*FINISHED.log, ShowKey()))
LAYOUT = Layout(("whale", "", "ice cream"), {"language": "fr"})
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


def keep(folder, *games):
    with SavedGames(folder) as store:
        for game in games:
            store.save(game)


def offered(folder):
    with SavedGames(folder) as store:
        return store.resume()


def altered(**changes):
    return json.dumps(json.loads(encode(BEGUN)) | changes).encode()


def test_the_next_start_offers_the_game_back(tmp_path):
    folder = tmp_path / "mes parties" / "été"
    assert offered(folder) is None
    keep(folder, DEALT, BEGUN)
    assert offered(folder) == BEGUN
    assert offered(folder).table().guesses_left == 2


def test_a_deal_with_no_move_is_kept_too(tmp_path):
    keep(tmp_path, replace(FINISHED, id="last"), DEALT)
    assert offered(tmp_path) == DEALT


def test_a_finished_game_is_offered_until_its_key_is_shown(tmp_path):
    keep(tmp_path, DEALT, BEGUN, FINISHED)
    assert offered(tmp_path) == FINISHED
    keep(tmp_path, SHOWN)
    assert offered(tmp_path) is None


def test_a_new_deal_is_resumed_before_its_first_move_and_the_old_game_can_be_picked(tmp_path):
    keep(tmp_path, BEGUN)
    keep(tmp_path, replace(OTHER, log=()))
    assert offered(tmp_path) == replace(OTHER, log=())
    keep(tmp_path, OTHER)
    with SavedGames(tmp_path) as store:
        assert [store.resume(name) for name in ("", "first", "unknown")] == [OTHER, BEGUN, None]


def test_past_the_limit_the_oldest_game_goes_and_one_under_way_goes_last(tmp_path):
    def kept_after(game, name):
        keep(tmp_path, replace(game, id=name))
        return {game.saved.id for game in SavedGames(tmp_path).games()}

    under_way = [str(n) for n in range(MOST_GAMES - 2)]
    keep(tmp_path, *(replace(BEGUN, id=name) for name in under_way), replace(FINISHED, id="over"))
    assert kept_after(DEALT, "dealt") == {*under_way, "over", "dealt"}
    assert kept_after(BEGUN, "a") == {*under_way, "dealt", "a"}
    assert kept_after(BEGUN, "b") == {*under_way, "a", "b"}
    assert kept_after(DEALT, "c") == {*under_way[1:], "a", "b", "c"}
    assert len(list(tmp_path.iterdir())) <= 2 * MOST_GAMES


def test_an_earlier_game_is_resumed_with_the_words_used_since(tmp_path):
    keep(tmp_path, BEGUN, replace(SHOWN, id="last", used=("comet",)))
    assert offered(tmp_path).used == ("oasis", "comet")
    assert SavedGames(tmp_path).used() == ["comet"]


def test_real_cards_being_entered_are_resumed_if_they_are_the_newest(tmp_path):
    with SavedGames(tmp_path) as store:
        store.save(SHOWN)
        assert not store.interrupted()
        store.save_layout(LAYOUT)
        assert store.interrupted()
    assert offered(tmp_path) == LAYOUT
    keep(tmp_path, OTHER)
    assert (offered(tmp_path), SavedGames(tmp_path).layout()) == (OTHER, LAYOUT)


@pytest.mark.parametrize("content", ["", "[]", '{"cards": [1], "rules": {}}', '{"cards": ["a"], "rules": {"mode": 1}}'])
def test_damaged_real_cards_are_set_aside(tmp_path, content):
    (tmp_path / "cards.json").write_text(content)
    assert offered(tmp_path) is None
    assert [path.read_text() for path in tmp_path.glob("damaged-*")] == [content]


def test_a_game_that_one_copy_resumed_cannot_be_picked_or_written_by_another(tmp_path):
    keep(tmp_path, BEGUN)
    with SavedGames(tmp_path) as first, SavedGames(tmp_path) as second:
        assert len(second.games()) == 1
        assert first.resume() == BEGUN
        assert second.resume("first") is None
        with pytest.raises(OSError):
            second.save(FINISHED)
    assert offered(tmp_path) == BEGUN


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_user_can_read_it(tmp_path):
    keep(tmp_path / "games", BEGUN, DEALT)
    assert not any(path.stat().st_mode & 0o077 for path in tmp_path.rglob("*"))


def test_a_second_copy_neither_sees_nor_spoils_the_first_ones_game(tmp_path):
    with SavedGames(tmp_path) as first:
        first.save(BEGUN)
        with SavedGames(tmp_path) as second:
            assert second.resume() is None
            second.save(OTHER)
            assert first.resume() == BEGUN
        assert offered(tmp_path) == OTHER


def test_the_game_of_a_copy_that_has_since_stopped_is_offered(tmp_path):
    with SavedGames(tmp_path) as first:
        first.save(BEGUN)
        second = SavedGames(tmp_path).__enter__()
    with second:
        assert second.resume() == BEGUN


def test_resuming_the_later_of_two_games_keeps_the_earlier(tmp_path):
    with SavedGames(tmp_path) as first, SavedGames(tmp_path) as second:
        first.save(OTHER)
        second.save(BEGUN)
    with SavedGames(tmp_path) as store:
        assert store.resume() == BEGUN
        store.save(SHOWN)
    assert offered(tmp_path) == OTHER


def test_a_full_disk_leaves_the_last_good_file_and_saving_recovers(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with SavedGames(tmp_path) as store:
        store.save(BEGUN)
        with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
            patch.setattr(os, "fsync", full)
            store.save(FINISHED)
        assert not list(tmp_path.glob("*.part"))
        assert decode((tmp_path / "game-first.json").read_bytes()) == BEGUN
        assert store.resume() == FINISHED
        store.save(OTHER)
        assert decode((tmp_path / "game-first.json").read_bytes()) == FINISHED
    assert offered(tmp_path) == OTHER


def test_an_unwritable_home_fails_only_the_saves_until_it_is_mended(tmp_path):
    (tmp_path / "home").write_text("a file in the way")
    with SavedGames(tmp_path / "home" / "games") as store:
        assert store.resume() is None
        with pytest.raises(OSError):
            store.save(BEGUN)
        (tmp_path / "home").unlink()
    assert offered(tmp_path / "home" / "games") == BEGUN


NEWER = json.dumps({"format": FORMAT + 1}).encode()
CLUE = {"kind": "clue", "word": "ocean", "number": 2}
DAMAGE = {
    "empty": b"",
    "torn": encode(BEGUN)[:-40],
    "zeros": bytes(500),
    "nested": b"[" * 100_000,
    "bad key": altered(key=KEY[:-1] + "R"),
    "touch before a clue": altered(log=[{"kind": "touch", "card": 0, "identity": "red"}]),
    "touch against the key": altered(log=[CLUE, {"kind": "touch", "card": BLUE, "identity": "red"}]),
    "cover against the key": altered(log=[{"kind": "foul"}, {"kind": "cover", "card": 0}]),
    "refusal against the key": altered(log=[{"kind": "foul"}, {"kind": "refusal", "card": BLUE}]),
    "card off the grid": altered(log=[CLUE, {"kind": "touch", "card": -1, "identity": "assassin"}]),
    "bad setting": altered(rules={"touch": 7}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_set_aside_and_never_overwritten(tmp_path, damage):
    for _ in range(2):
        (tmp_path / "game-first.json").write_bytes(DAMAGE[damage])
        with SavedGames(tmp_path) as store:
            assert store.resume() is None
            store.save(BEGUN)
        [notice] = store.notices
        assert "set aside" in notice
        assert KEY[:12] not in notice
    assert [path.read_bytes() for path in tmp_path.glob("damaged-*")] == [DAMAGE[damage]] * 2


@pytest.mark.parametrize(
    "clue", [Clue("", 2), Clue("\x1b[2J", 2), Clue("\ud800", 2), Clue("x" * 9999, 2), Clue("x", 99)]
)
def test_a_clue_that_nobody_could_have_given_is_damage(clue):
    with pytest.raises(Damaged):
        decode(encode(replace(DEALT, log=(clue,))))


def test_a_setting_from_a_later_release_does_not_stop_a_game_from_resuming():
    assert decode(encode(replace(DEALT, rules={"touch": "word", "applause": True}))).rules == {"touch": "word"}


def test_a_newer_format_is_left_untouched(tmp_path):
    path = tmp_path / "game-1.played.json"
    path.write_bytes(NEWER)
    with SavedGames(tmp_path) as store:
        assert store.resume() is None
        store.save(BEGUN)
    assert ["newer" in notice for notice in store.notices] == [True]
    assert path.read_bytes() == NEWER
    assert offered(tmp_path) == BEGUN


@pytest.mark.parametrize(("number", "name"), [(1, "game-1.played.json"), (2, "game-0123456789abcdef.json")])
def test_a_game_of_each_format_still_resumes(tmp_path, number, name):
    (tmp_path / name).write_bytes(FIXTURE.with_stem(f"format-{number}").read_bytes())
    saved = offered(tmp_path)
    table = saved.table()
    assert (table.team, table.clue, table.guesses_left) == (Team.RED, Clue("forêt", 3), 3)
    assert [table.agents_left(team) for team in Team] == [7, 7]
    assert (saved.rules["language"], saved.tally[Team.RED], saved.used) == ("en", 2, ("oasis",))
    assert saved.unsettled == (Unsettled(None, 42, False) if number > 1 else None)


def test_both_files_of_the_first_release_are_listed_and_playing_on_makes_no_copy(tmp_path):
    (tmp_path / "game-1.played.json").write_bytes(FIXTURE.read_bytes())
    os.utime(tmp_path / "game-1.played.json", (1, 1))
    (tmp_path / "game-1.dealt.json").write_text(json.dumps(json.loads(FIXTURE.read_bytes()) | {"log": []}))
    with SavedGames(tmp_path) as store:
        dealt, played = (game.saved for game in store.games())
        assert store.resume() == dealt
        store.save(moved := replace(dealt, log=BEGUN.log))
    assert [game.saved for game in SavedGames(tmp_path).games()] == [moved, played]


def test_the_key_is_not_in_a_saved_games_repr():
    assert "assassin" not in repr(BEGUN).lower()


WRITER = """
import itertools, pathlib, sys
from dataclasses import replace
from voice_game.storage.saved_games import SavedGames
from voice_game.storage.save_format import decode
game = decode(pathlib.Path(sys.argv[2]).read_bytes())
with SavedGames(pathlib.Path(sys.argv[1])) as store:
    for serial in itertools.count():
        store.save(replace(game, used=(str(serial),) * 20_000))
        print(serial, flush=True)
"""


@pytest.mark.parametrize("delay", [0, 0.003, 0.007, 0.013, 0.029])
def test_a_kill_during_writes_loses_no_announced_move(tmp_path, delay):
    with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, FIXTURE], stdout=subprocess.PIPE) as writer:
        announced = [writer.stdout.readline()]
        held = offered(tmp_path)
        time.sleep(delay)
        writer.kill()
        announced += writer.stdout.read().split()
    assert held is None
    with SavedGames(tmp_path) as store:
        assert int(store.resume().used[0]) >= int(announced[-1])
    assert store.notices == []
    assert not list(tmp_path.glob("*.part"))


@seeded
@given(games)
def test_any_game_comes_back_as_it_was(game):
    deal, table = game
    saved = replace(DEALT, deal=deal, log=table.log)
    assert decode(encode(saved)) == saved
    assert decode(encode(saved)).table() == table


scalars = st.none() | st.booleans() | st.integers(-2, 30) | st.floats() | st.sampled_from(["red", "undo", "clue", ""])
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner), max_leaves=4
)


@settings(seeded, max_examples=400)
@given(st.data())
def test_any_changed_field_gives_a_playable_game_or_a_refusal(data):
    found = json.loads(FIXTURE.read_bytes())
    holder = data.draw(st.sampled_from([found, found["rules"], found["tally"], found["log"], *found["log"]]))
    name = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    if data.draw(st.booleans()):
        holder[name] = data.draw(values)
    else:
        del holder[name]
    try:
        saved = decode(json.dumps(found).encode())
    except (Damaged, Newer) as refusal:
        assert not refusal.args
    else:
        assert decode(encode(saved)).table() == saved.table()


@seeded
@given(st.integers(0, 1000), st.binary(max_size=4), st.integers(0, 50))
def test_any_changed_bytes_are_offered_or_kept(start, noise, lost):
    content = FIXTURE.read_bytes()[:start] + noise + FIXTURE.read_bytes()[start + lost :]
    with tempfile.TemporaryDirectory() as name:
        Path(name, "game-1.played.json").write_bytes(content)
        with SavedGames(Path(name)) as store:
            assert bool(store.resume()) != bool(store.notices)
        assert [path.read_bytes() for path in Path(name).glob("*.json")] == [content]
