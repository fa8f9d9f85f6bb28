"""`voice-game play` from the outside: flags, events, typed lines and saved games."""

import json
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

from tests.support import hosted, screens_referee
from tests.support.games import KEY, WORDS
from tests.support.hosted import deal_file, host_wire, sees

host, wires = hosted.host, screens_referee.wires
MOVES = ("judged", "clue", "reveal", "turn", "over")


def test_lines_typed_all_at_once_are_played_in_order_and_the_game_outlives_the_input(host, tmp_path):
    game = host("--deal", deal_file(tmp_path), models=True)
    game.type("ocean, two", "touch whale", "", "we pass", "music 1", "island", "yes")
    game.process.stdin.close()
    game.event("over")
    assert game.events()[0] == {"event": "ready", "url": game.url, "words": WORDS}
    assert [tuple(event.values()) for event in game.events(*MOVES)] == [
        ("judged", "ocean", "legal"),
        ("clue", "ocean", 2),
        ("reveal", "whale", "red"),
        ("turn", "blue"),
        ("judged", "music", "legal"),
        ("clue", "music", 1),
        ("reveal", "island", "assassin"),
        ("over", "red"),
    ]
    assert "libportaudio2" in game.terminal
    assert build_opener(ProxyHandler({})).open(game.url).status == 200


def test_a_deal_gives_the_language_and_the_mode(host, tmp_path):
    game = host("--deal", deal_file(tmp_path, language="fr", mode="coop", words=["Baleine", *WORDS[1:]]))
    game.type("océan, illimité", "on touche baleine", "on passe", "couvre pepper", "oui")
    assert game.event("clue")["number"] == "unlimited"
    assert game.event("reveal")["word"] == "Baleine"
    assert game.event("reveal", 2) == {"event": "reveal", "word": "pepper", "identity": "blue"}


def test_a_word_list_is_dealt_at_once_with_its_notes_and_no_standard_input(host, tmp_path):
    (tmp_path / "mes mots.txt").write_text("\n".join(["# Party", *WORDS]))
    game = host("--words", "mes mots.txt", stdin=subprocess.DEVNULL, before="import sys; sys.stdin = None")
    assert sorted(game.event("ready")["words"]) == sorted(WORDS)
    game.prints("Left out as a title")


def test_the_browser_gets_an_address_that_makes_it_the_host_and_is_never_printed(host, wires, tmp_path):
    (tmp_path / "browse.py").write_text("import pathlib, sys; pathlib.Path('opened').write_text(sys.argv[1])")
    game = host(browser=True, env={"BROWSER": f"{sys.executable} browse.py %s"})
    game.until(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text())
    ticket = (tmp_path / "opened").read_text().split("=")[1]
    assert sees(wires.page(game.url, ticket=ticket), "you", bool)["host"]
    assert ticket not in game.terminal


def test_with_no_desktop_no_text_browser_takes_over_the_terminal(host, tmp_path):
    (tmp_path / "lynx").write_text("#!/bin/sh\necho Lynx")
    (tmp_path / "lynx").chmod(0o755)
    no_desktop = dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"], "")
    game = host(browser=True, env={**no_desktop, "TERM": "xterm", "PATH": str(tmp_path)})
    game.prints("No browser could be opened")
    assert "Lynx" not in game.terminal


def test_a_killed_game_is_resumed_in_the_same_turn_by_flag_or_by_enter(host, wires, tmp_path, own_folders):
    first = host("--deal", deal_file(tmp_path))
    first.type("ocean 3", "touch whale")
    first.event("reveal")
    first.stop(signal.SIGKILL)
    (saved,) = (own_folders / "data" / "voice-game").glob("games/*.json")
    assert saved.stat().st_mode & 0o077 == 0

    second = host("--resume")
    second.type("touch wave")
    assert second.event("reveal")["word"] == "wave"
    assert second.stop() == 130
    assert "--resume" in second.terminal

    third = host()
    third.prints("unfinished game")
    third.type("", "touch piano")
    assert third.event("reveal")["word"] == "piano"
    assert sees(wires.page(third.url), "table", lambda table: table["game"]["covered"][2])["game"]["guesses_left"] == 1


def test_a_second_copy_takes_another_port_and_leaves_the_first_game_alone(host, tmp_path):
    first = host("--deal", deal_file(tmp_path))
    first.type("ocean 3")
    first.event("clue")
    assert "no unfinished game" in hosted.run("--resume", "--no-browser").stderr
    second = host("--port", first.url.split(":")[2].strip("/"))
    second.type("", "clue Zanzibar 1")
    second.event("judged")
    assert second.url != first.url
    assert "cannot be used" in second.terminal
    first.type("touch whale")
    first.event("reveal")
    for game in (first, second):
        game.stop(signal.SIGKILL)
    resumed = [host("--resume").event("ready")["words"] for _ in range(2)]
    assert sorted(resumed) == sorted([WORDS, second.event("ready")["words"]])


def test_nothing_public_depends_on_the_hidden_key(host, wires, tmp_path, own_folders):
    def public(key):
        game = host("--deal", deal_file(tmp_path, key=key), env={"XDG_DATA_HOME": str(own_folders / key)})
        game.until(lambda: "libportaudio2" in str(game.events("say")))
        table = wires.page(game.url)
        game.type("ocean 3", "touch whale", "show the key", "undo", "yes")
        game.event("undo")
        page = host_wire(game, wires)
        page.ask("setup", action="open")
        page.ask("setup", action="resume")
        last = sees(table, "table", lambda view: view["saw"][0] == 2)
        game.stop()
        assert not any(json.loads(frame).get("key") for frame in table.frames)
        assert "assassin" not in str([json.loads(frame).get("table") for frame in table.frames])
        return [text.replace(game.url, "") for text in (game.terminal, json.dumps(game.events()))], last["game"]

    assert public(KEY) == public(KEY[0] + KEY[:0:-1])


def test_talk_during_a_break_is_not_captioned(host, wires, tmp_path):
    game = host("--deal", deal_file(tmp_path))
    page = wires.page(game.event("ready")["url"])
    game.type("stop listening")
    sees(page, "table", lambda table: "Not listening" in table["said"])
    page.tap("say", text="a private word")
    page.tap("say", text="start listening")
    sees(page, "table", lambda table: table["heard"] == "start listening")
    assert "a private word" not in "".join(page.frames)
