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

from tests.games import ASSASSIN, BLUE, KEY, games, laid
from voice_game.journal import Journal
from voice_game.rules.moves import Clue, Team
from voice_game.saved import Damaged, Newer, Saved, decode, encode

FIXTURE = Path(__file__).parent / "saved" / "format-1.json"
DEAL = laid()
DEALT = Saved(DEAL, (), {"language": "en", "substrings": True}, {Team.RED: 2, Team.BLUE: 0}, ("oasis",))
BEGUN = replace(DEALT, log=(Clue("ocean", 2), DEAL.touch(0)))
OTHER = replace(DEALT, deal=laid("coop"), log=(Clue("music", 1),))
FINISHED = replace(BEGUN, log=(*BEGUN.log, DEAL.touch(ASSASSIN)))
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


def keep(folder, *games):
    with Journal(folder) as journal:
        for game in games:
            journal.save(game)


def offered(folder):
    with Journal(folder) as journal:
        return journal.unfinished()


def altered(**changes):
    return json.dumps(json.loads(encode(BEGUN)) | changes).encode()


def test_the_next_start_offers_the_game_back(tmp_path):
    folder = tmp_path / "mes parties" / "été"
    assert offered(folder) is None
    keep(folder, DEALT, BEGUN)
    assert offered(folder) == BEGUN
    assert offered(folder).table().guesses_left == 2


def test_a_deal_with_no_move_is_kept_too(tmp_path):
    keep(tmp_path, FINISHED, DEALT)
    assert offered(tmp_path) == DEALT


def test_a_finished_game_is_not_offered(tmp_path):
    keep(tmp_path, DEALT, BEGUN, FINISHED)
    assert offered(tmp_path) is None


def test_a_new_deal_replaces_the_old_game_only_at_its_first_move(tmp_path):
    keep(tmp_path, BEGUN)
    keep(tmp_path, replace(OTHER, log=()))
    assert offered(tmp_path) == BEGUN
    keep(tmp_path, OTHER)
    assert offered(tmp_path) == OTHER


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_user_can_read_it(tmp_path):
    keep(tmp_path / "games", BEGUN, DEALT)
    assert not any(path.stat().st_mode & 0o077 for path in tmp_path.rglob("*"))


def test_a_second_copy_neither_sees_nor_spoils_the_first_ones_game(tmp_path):
    with Journal(tmp_path) as first:
        first.save(BEGUN)
        with Journal(tmp_path) as second:
            assert second.unfinished() is None
            second.save(OTHER)
        assert first.unfinished() == BEGUN
        assert offered(tmp_path) == OTHER


def test_the_game_of_a_copy_that_has_since_stopped_is_offered(tmp_path):
    with Journal(tmp_path) as first:
        first.save(BEGUN)
        second = Journal(tmp_path).__enter__()
    with second:
        assert second.unfinished() == BEGUN


def test_resuming_the_later_of_two_games_keeps_the_earlier(tmp_path):
    with Journal(tmp_path) as first, Journal(tmp_path) as second:
        first.save(OTHER)
        second.save(BEGUN)
    os.utime(tmp_path / "game-1.played.json", (1, 1))
    with Journal(tmp_path) as journal:
        assert journal.unfinished() == BEGUN
        journal.save(FINISHED)
    assert offered(tmp_path) == OTHER


def test_a_full_disk_leaves_the_last_good_file_and_saving_recovers(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with Journal(tmp_path) as journal:
        journal.save(BEGUN)
        with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
            patch.setattr(os, "fsync", full)
            journal.save(OTHER)
        assert not list(tmp_path.glob("*.part"))
        assert journal.unfinished() == BEGUN
        journal.save(OTHER)
    assert offered(tmp_path) == OTHER


def test_an_unwritable_home_fails_only_the_saves_until_it_is_mended(tmp_path):
    (tmp_path / "home").write_text("a file in the way")
    with Journal(tmp_path / "home" / "games") as journal:
        assert journal.unfinished() is None
        with pytest.raises(OSError):
            journal.save(BEGUN)
        (tmp_path / "home").unlink()
        journal.save(BEGUN)
    assert offered(tmp_path / "home" / "games") == BEGUN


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
        (tmp_path / "game-1.played.json").write_bytes(DAMAGE[damage])
        with Journal(tmp_path) as journal:
            assert journal.unfinished() is None
            journal.save(BEGUN)
        [notice] = journal.notices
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
    path.write_bytes(b'{"format": 2}')
    with Journal(tmp_path) as journal:
        assert journal.unfinished() is None
        journal.save(BEGUN)
    assert ["newer" in notice for notice in journal.notices] == [True]
    assert path.read_bytes() == b'{"format": 2}'
    assert offered(tmp_path) == BEGUN


def test_a_game_of_format_1_still_resumes(tmp_path):
    (tmp_path / "game-1.played.json").write_bytes(FIXTURE.read_bytes())
    saved = offered(tmp_path)
    table = saved.table()
    assert (table.team, table.clue, table.guesses_left) == (Team.RED, Clue("forêt", 3), 3)
    assert [table.agents_left(team) for team in Team] == [7, 7]
    assert (saved.rules["language"], saved.tally[Team.RED], saved.used) == ("en", 2, ("oasis",))


def test_the_key_is_not_in_a_saved_games_repr():
    assert "assassin" not in repr(BEGUN).lower()


WRITER = """
import itertools, pathlib, sys
from dataclasses import replace
from voice_game.journal import Journal
from voice_game.saved import decode
game = decode(pathlib.Path(sys.argv[2]).read_bytes())
with Journal(pathlib.Path(sys.argv[1])) as journal:
    for serial in itertools.count():
        journal.save(replace(game, used=(str(serial),) * 20_000))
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
    with Journal(tmp_path) as journal:
        assert int(journal.unfinished().used[0]) >= int(announced[-1])
    assert journal.notices == []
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
        with Journal(Path(name)) as journal:
            assert bool(journal.unfinished()) != bool(journal.notices)
        assert [path.read_bytes() for path in Path(name).glob("*.json")] == [content]
