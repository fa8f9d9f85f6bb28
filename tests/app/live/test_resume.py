"""The real program, stopped and started again: no game is lost."""

import signal

import pytest
from playwright.sync_api import expect

from tests.support import browser, hosted, screens_referee
from tests.support.browser import PHONE, card, press
from tests.support.games import WORDS
from tests.support.hosted import deal_file, host_page, host_wire, sees

host, wires = hosted.host, screens_referee.wires
chromium, devices = browser.chromium, browser.devices


def played(host, tmp_path, *moves):
    game = host("--deal", deal_file(tmp_path))
    game.type("ocean 3", *moves)
    game.event("reveal", len(moves))
    return game


def test_a_new_game_with_no_move_is_the_one_resumed_after_a_kill_or_a_visit_to_set_up(host, wires, tmp_path):
    game = played(host, tmp_path, "touch whale")
    game.type("new game", "yes")
    dealt = game.event("ready", 2)["words"]
    game.prints("The earlier game is kept")
    page = host_wire(game, wires)
    page.ask("setup", action="open")
    page.ask("setup", action="resume")
    assert game.event("ready", 3)["words"] == dealt != WORDS
    game.stop(signal.SIGKILL)
    assert host("--resume").event("ready")["words"] == dealt


@pytest.mark.parametrize("flag", ["--words", "--deal"])
def test_a_start_by_flag_keeps_the_earlier_game_for_the_host_to_pick(host, devices, tmp_path, flag):
    played(host, tmp_path, "touch whale").stop()
    others = [f"{word}s" for word in WORDS]
    (tmp_path / "list.txt").write_text("\n".join(others))
    second = host(flag, "list.txt" if flag == "--words" else deal_file(tmp_path, words=others))
    second.prints("The earlier game is kept")
    second.type("clue Zanzibar 1")
    second.event("clue")
    second.stop()

    third = host()
    third.prints("pick it under Saved games")
    page = host_page(third, devices, PHONE)
    press(page, "Saved games (2)")
    earlier = page.get_by_role("button", name="whale, wave, piano, castle…")
    expect(earlier).to_contain_text("red 8, blue 8")
    earlier.click()
    expect(card(page, 0)).to_contain_class("covered")
    assert third.event("ready")["words"] == WORDS


def test_a_losing_move_can_be_undone_after_a_restart(host, tmp_path):
    played(host, tmp_path, "touch island").stop(signal.SIGKILL)
    again = host("--resume")
    again.type("undo", "yes", "touch whale")
    assert again.event("reveal")["word"] == "whale"


@pytest.mark.parametrize(
    ("moves", "resumable", "goes_on"),
    [(["touch whale"], True, True), (["touch island"], True, False), (["touch island", "show the key"], False, False)],
)
def test_a_game_left_for_set_up_is_offered_until_its_key_is_shown_and_enter_skips_one_that_is_over(
    host, wires, tmp_path, moves, resumable, goes_on
):
    game = played(host, tmp_path, moves[0])
    page = host_wire(game, wires)
    if not resumable:
        game.type(moves[1], "yes")
        sees(page, "table", lambda table: table["saw"][1] == 3)
    page.ask("setup", action="open")
    assert sees(page, "setup", bool)["resumable"] is resumable
    page.ask("setup", action="try", choices={"language": "fr"})
    game.type("")
    assert (game.event("ready", 2)["words"] == WORDS) is goes_on
    assert sees(page, "table", lambda table: table["game"])["tally"]["blue"] == (not goes_on)
    assert page.state["texts"]["code"] == ("en" if goes_on else "fr")


def test_a_new_game_after_a_restart_deals_no_word_of_the_last(host, tmp_path):
    words = [f"{first}{second}" for first in WORDS[:10] for second in WORDS[10:20]]
    (tmp_path / "list.txt").write_text("\n".join(words))
    dealt = []
    for _ in range(2):
        game = host("--words", "list.txt")
        dealt += game.event("ready")["words"]
        game.stop(signal.SIGKILL)
    assert len(set(dealt)) == 50


def test_real_cards_half_entered_outlive_a_kill_until_they_have_a_key(host, wires):
    game = host("--language", "fr")
    page = host_wire(game, wires)
    page.ask("setup", action="start", choices={"cards": "real"})
    page.tap("mend", card=7, text="garden")
    game.type(", ".join(WORDS[:5]))
    game.prints("ladder")
    game.stop(signal.SIGKILL)

    again = host("--resume")
    page = host_wire(again, wires)
    layout = sees(page, "table", lambda table: table["stage"] == "layout")["layout"]
    assert (layout[:9], page.state["texts"]["code"]) == ([*WORDS[:5], "", "", "garden", ""], "fr")
    again.type(", ".join(WORDS[5:7] + WORDS[8:]))
    sees(page, "table", lambda table: all(table["layout"]))
    page.tap("begin")
    assert again.event("ready")["words"] == WORDS
    page.ask("setup", action="open")
    own = sees(page, "setup", bool)["own"]
    assert (own["entered"], own["cards"]) == ([], WORDS)
