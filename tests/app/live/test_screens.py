"""The real program behind the real pages: set-up, and the three ways to sit."""

from playwright.sync_api import expect

from tests.support import browser, hosted, screens_referee
from tests.support.browser import PHONE, TV, card, pair_phone, press, uncover
from tests.support.games import WORDS
from tests.support.hosted import WIFI, deal_file, host_page, host_wire, sees

host, wires = hosted.host, screens_referee.wires
chromium, devices = browser.chromium, browser.devices
# Holds the models back until the file "loaded" exists.
SLOW_DOWNLOAD = """
import os, time
from voice_game.storage import models
from voice_game.recognition import engines
models.present, load = lambda *_: None, engines.load
def late(*given):
    while not os.path.exists("loaded"):
        time.sleep(0.05)
    return load(*given)
engines.load = late
"""


def test_real_cards_and_one_laptop(host, devices):
    game = host()
    laptop = host_page(game, devices)
    laptop.get_by_label("Real cards").check()
    press(laptop, "Start the game")
    game.type("wail wave piano castle ladder", "row one, first card is whale")
    game.prints("first card: whale")
    laptop.get_by_label("Type card B1").fill(", ".join(WORDS[5:]))
    laptop.keyboard.press("Enter")
    press(laptop, "Draw the key")
    assert game.event("ready")["words"] == WORDS
    press(laptop, "On this laptop")
    uncover(laptop)
    expect(laptop.locator(".card.assassin")).to_have_count(1)
    game.type("ocean 1", "touch wave")
    expect(card(laptop, 1)).to_contain_class("covered")
    game.prints("ow one, second card")


def test_a_tv_with_a_phone_for_the_spymasters_who_then_change(host, devices, tmp_path):
    game = host("--deal", deal_file(tmp_path), before=WIFI)
    tv = host_page(game, devices, TV)
    phone = pair_phone(devices, tv)
    game.prints("key screen has been opened")
    for clue, verdict in (("whales", "Not allowed."), ("ocean", "Allowed.")):
        phone.get_by_label("Check a clue in private").fill(clue)
        press(phone, "Check")
        expect(phone.locator(".verdict")).to_contain_text(verdict)
    assert "whales" not in game.terminal
    press(phone, "Give this clue")
    expect(tv.locator(".clue")).to_have_text("ocean 1")
    card(tv, 24).click()
    press(tv, "Touch ISLAND")

    press(tv, "New game")
    press(tv, "Yes, new game")
    expect(phone.get_by_role("heading", name="Are the spymasters the same?", exact=True)).to_be_visible()
    press(tv, "Yes, the same")
    uncover(phone)
    expect(tv.get_by_text("Tonight: red 0, blue 1")).to_be_visible()
    game.type("new game", "yes")
    press(tv, "No, they changed")
    expect(phone.get_by_role("heading", name="Pair this key screen")).to_be_visible()
    expect(tv.locator(".key-screens")).to_have_text("0 key screens")


def test_a_former_spymaster_gets_the_new_key_neither_by_their_own_yes_nor_by_a_restart(host, wires, tmp_path):
    game = host("--deal", deal_file(tmp_path), before=WIFI)
    game.event("ready")
    laptop = host_wire(game, wires)
    laptop.ask("share")
    shared = laptop.state["room"]["shared"]["url"]
    phone = wires.page(shared)
    key_pass = phone.ask("pair", code=laptop.invite())["key"]
    game.type("new game", "yes")
    sees(phone, "table", lambda table: "spymasters" in table["prompt"])
    for page in (phone, wires.page(shared)):
        for intent in ("yes", "same_spymasters", "say"):
            page.tap(intent, text="yes" if intent == "say" else "")
    game.type("clue Zanzibar 1")
    game.event("clue")
    assert phone.open_key()["refused"] == "not_allowed"
    game.stop()

    again = host("--resume", "--port", game.url.split(":")[2].strip("/"), before=WIFI)
    sees(wires.page(again.event("ready")["url"]), "room", lambda room: room["asking"] and room["shared"])
    phone = wires.page(shared, key=key_pass)
    assert phone.open_key()["refused"] == "not_allowed"
    again.type("yes")
    sees(phone, "you", lambda you: you["trusted"])
    phone.open_key()
    assert phone.state["key"]


def test_the_laptop_for_the_spymasters_and_a_phone_for_the_table_through_a_crash(host, devices, tmp_path):
    game = host("--deal", deal_file(tmp_path), before=WIFI)
    laptop = host_page(game, devices)
    press(laptop, "On this laptop")
    uncover(laptop)
    press(laptop, "Screens")
    press(laptop, "Share on this network")
    phone = devices.open(laptop.locator(".address").inner_text(), PHONE)
    press(laptop, "Close")
    game.type("ocean 2")
    expect(phone.locator(".clue")).to_be_visible()
    game.process.kill()
    expect(phone.get_by_text("Reconnecting")).to_be_visible()

    host("--port", game.url.split(":")[2].strip("/"), before=WIFI)
    press(laptop, "Resume the last game")
    uncover(laptop)
    expect(phone.get_by_text("Reconnecting")).to_be_hidden()
    card(phone, 0).click()
    press(phone, "Touch WHALE")
    expect(card(laptop, 0)).to_contain_class("covered")


def test_choices_and_own_words_are_remembered_and_enter_shows_the_lists_notes(host, devices):
    game = host()
    page = host_page(game, devices)
    expect(page.get_by_role("button", name="Resume the last game")).to_be_hidden()
    page.get_by_label("Three players").check()
    page.get_by_label("My own words").check()
    page.get_by_label("Paste your words").fill("\n".join(WORDS[:3]))
    press(page, "Start the game")
    expect(page.get_by_role("alert")).to_contain_text("at least 25")
    page.get_by_label("Paste your words").fill("\n".join(["# Party", *WORDS]))
    page.get_by_label("Français").check()
    press(page, "Lancer la partie")
    expect(page.locator(".card")).to_have_count(25)
    game.stop()

    again = host()
    again.type("nouvelle partie")
    assert sorted(again.event("ready")["words"]) == sorted(WORDS)
    page = devices.open(again.url)
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    expect(page.locator(".faults")).to_contain_text("Party")
    again.type("océan 2")
    expect(page.locator(".faults")).not_to_contain_text("Party")


def test_a_start_without_the_button_deals_from_the_words_on_the_screen(host, wires):
    game = host()
    page = host_wire(game, wires)
    page.ask("setup", action="try", words="\n".join(WORDS[:3]))
    game.type("start the game")
    game.prints("at least 25")
    page.ask("setup", action="try", choices={"mode": "coop"}, words="\n".join(WORDS))
    game.type("start the game")
    assert sorted(game.event("ready")["words"]) == sorted(WORDS)

    page.ask("setup", action="open")
    page.ask("setup", action="try", choices={"words": ""})
    assert sees(page, "setup", bool)["word_list"]
    game.type("start the game")
    assert sorted(game.event("ready", 2)["words"]) != sorted(WORDS)


def test_a_choice_that_cannot_be_played_is_refused_and_taken_back(host, devices):
    page = host_page(host("--engine", "moonshine"), devices)
    page.get_by_label("Français").click()
    expect(page.get_by_role("alert")).to_contain_text("does not know")
    expect(page.get_by_label("English")).to_be_checked()


def test_notices_take_one_line_until_asked_and_can_be_closed(host, devices, tmp_path):
    game = host("--deal", deal_file(tmp_path, words=["knight", "night", "pass", *WORDS[3:]]))
    phone = devices.open(game.event("ready")["url"], PHONE)
    faults = phone.locator(".faults")
    expect(faults).to_contain_text("sounds like")
    assert faults.bounding_box()["height"] < 50
    faults.get_by_role("button", name="more").click()
    assert faults.bounding_box()["height"] > 100
    press(phone, "Close the notices")
    expect(faults).to_be_hidden()


def test_start_pressed_again_while_the_models_load_or_afterwards_deals_one_game(host, wires, tmp_path):
    game = host(before=SLOW_DOWNLOAD, models=True)
    page = host_wire(game, wires)
    sees(page, "table", lambda table: "Downloading" in "".join(table["notices"]) and "%" in table["notices"][0])
    for mode in ("three", "coop"):
        page.socket.send(f'{{"do": "setup", "action": "start", "choices": {{"mode": "{mode}"}}}}')
    sees(page, "setup", lambda setup: setup["choices"]["mode"] == "coop")
    game.type("clue Zanzibar 1")
    assert not game.events("ready")
    (tmp_path / "loaded").touch()
    game.event("clue")
    for action in ("start", "try", "resume"):
        page.ask("setup", action=action)
    assert sees(page, "table", bool)["game"]["clue"]
    assert len(game.events("ready")) == 1


def test_a_phone_paired_while_real_cards_are_entered_comes_back_after_a_crash(host, devices):
    game = host(before=WIFI)
    laptop = host_page(game, devices)
    laptop.get_by_label("Real cards").check()
    press(laptop, "Start the game")
    game.type("whale wave piano castle ladder")
    expect(laptop.get_by_text("5 of 25")).to_be_visible()
    press(laptop, "Pair a phone")
    code = laptop.locator("dialog .code").inner_text().replace(" ", "")
    phone = devices.open(f"{laptop.locator('dialog .address').inner_text()}#code={code}", PHONE)
    expect(laptop.get_by_text("Where will the spymasters")).to_have_count(0)
    game.process.kill()
    expect(phone.get_by_text("Reconnecting")).to_be_visible()
    host("--resume", "--port", game.url.split(":")[2].strip("/"), before=WIFI)
    expect(phone.get_by_text("Reconnecting")).to_be_hidden()
    expect(phone.get_by_text("5 of 25")).to_be_visible()
