"""Captions, the story and the final buttons, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support import browser, screens_referee
from tests.support.browser import PHONE, card, press
from tests.support.screens_referee import KEY
from voice_game.game.moves import Clue, Cover, Foul

chromium, devices = browser.chromium, browser.devices
home, referee = screens_referee.home, screens_referee.referee
RULING = "I heard waves. It is a form of WAVE. Foul, or allow it?"


@pytest.fixture
def page(referee, devices):
    referee.start()
    return devices.open(referee.screens.url)


def intents(referee):
    return [tap.intent for tap in referee.requests]


@pytest.mark.parametrize(
    ("presses", "intent"),
    [(["Show the key"], "show_key"), (["New game"], "new_game"), (["Menu", "New game"], "new_game")],
)
def test_what_ends_undo_is_confirmed_and_not_by_a_double_tap(referee, page, presses, intent):
    referee.play(Clue("ocean", 2), KEY.index("A"))
    expect(page.locator(".actions button")).to_have_text(["Undo the last move", "Show the key", "New game"])
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    for name in presses:
        page.get_by_role("button", name=name).last.click()
    page.clock.run_for(700)
    yes = page.locator("dialog .main")
    yes.click(force=True)
    expect(page.locator("dialog").get_by_role("button", name="Undo the last move")).to_be_enabled()
    assert not referee.requests
    page.clock.resume()
    yes.click()
    expect(page.locator(".keyed" if intent == "show_key" else ".due")).to_be_visible()
    assert intents(referee) == [intent]


def test_a_mistaken_assassin_is_undone_from_the_confirmation(referee, page):
    referee.play(Clue("ocean", 2), KEY.index("A"))
    press(page, "Show the key")
    page.locator("dialog").get_by_role("button", name="Undo the last move").click()
    expect(page.locator(".clue")).to_have_text("ocean 2")
    assert intents(referee) == ["undo"]


def test_the_story_names_a_fouled_clue_and_who_chose_a_cover(referee, page):
    referee.play(Foul(Clue("waves", 2)), Cover(1, at_random=True), Clue("sky", 1), Foul(), Cover(0))
    rows = page.locator(".story li > div")
    expect(rows).to_have_count(3)
    expect(rows).to_contain_text(["by the spymaster", "at randomsky 1foul", "waves 2foul"])


def test_an_open_ruling_hides_no_answer_and_outlives_escape(referee, page):
    referee.show(said=RULING, prompt=RULING, answers=("foul", "allow", "no"))
    expect(page.locator(".said")).to_have_text(RULING)
    referee.show(said="Red has nine left.")
    expect(page.locator(".lines span")).to_have_text(["Red has nine left.", RULING])
    page.keyboard.press("Escape")
    referee.show(said="Whale…", prompt="Whale…", answers=("no",))
    expect(page.locator(".said")).to_have_text("Whale…")
    page.keyboard.press("Escape")
    card(page, 0).click()
    press(page, "Menu")
    press(page, "New game")
    expect(card(page, 0)).not_to_contain_text("whale")
    assert intents(referee) == ["no", "new_game"]


def test_a_break_can_be_ended_without_a_microphone(referee, page):
    referee.show(ear="off", paused=True)
    press(page, "Menu")
    expect(page.get_by_role("button", name="Start listening")).to_be_visible()
    expect(page.get_by_role("button", name="Stop listening")).to_have_count(0)


@pytest.mark.parametrize("size", [PHONE, {"width": 360, "height": 560}, {"width": 740, "height": 340}])
@pytest.mark.parametrize("keyed", [False, True])
def test_on_a_phone_the_caption_never_hides_the_last_row(referee, devices, size, keyed):
    referee.start()
    page = devices.key_screen(referee.screens.host_url, size)
    if not keyed:
        page.goto(referee.screens.url)
    for said in ("Red to play.", "A clue is one word and a number. " * 8):
        referee.show(said=said, prompt=RULING, answers=("foul", "allow", "no"), notices=("A fault.",))
        expect(page.locator(".said")).to_contain_text(said)
        board, talk, side = (page.locator(part).bounding_box() for part in (".board", ".talk", ".below"))
        assert board["y"] + board["height"] <= talk["y"] or board["x"] + board["width"] <= talk["x"]
        assert max(part["y"] + part["height"] for part in (board, talk)) <= side["y"]
        if not keyed:
            expect(card(page, 24)).to_be_in_viewport(ratio=1)
