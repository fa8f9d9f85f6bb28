"""The key screen and its pairing, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support import browser, screens_referee
from tests.support.browser import PHONE, pair_phone, press, uncover
from tests.support.screens_referee import OTHER_KEY
from voice_game.game.moves import Clue, Pass
from voice_game.screens import pairing, requests

chromium, devices = browser.chromium, browser.devices
home, referee = screens_referee.home, screens_referee.referee
QUESTION = "Are the spymasters the same?"


@pytest.fixture
def host(referee, devices):
    referee.start()
    return devices.open(referee.screens.host_url)


def invite(host):
    press(host, "Screens")
    host.locator("dialog").get_by_role("button", name="Pair a phone").click()
    return host.locator("dialog .code").inner_text().replace(" ", "")


def test_a_phone_waits_for_the_table_on_every_page_or_is_paired_again(referee, devices, host):
    phone = pair_phone(devices, host)
    referee.start(OTHER_KEY)
    referee.play(Clue("ocean", 2), 0)
    second_tab = phone.context.new_page()
    second_tab.goto(referee.guest_url)
    for page in (phone, second_tab, host):
        expect(page.get_by_text(QUESTION)).to_be_visible()
        expect(page.get_by_role("button", name="Yes, the same")).to_have_count(int(page is host))
    expect(phone.get_by_text("waits for the table")).to_be_visible()
    press(host, "Yes, the same")
    uncover(phone)

    referee.start()
    second_tab.goto(f"{referee.guest_url}key#code={invite(host)}")
    uncover(second_tab)
    uncover(phone)
    expect(host.get_by_text(QUESTION)).to_have_count(0)


def test_the_hosts_own_key_screen_opens_with_one_tap_and_vouches_for_no_phone(referee, devices, host):
    phone = pair_phone(devices, host)
    press(host, "Screens")
    press(host, "On this laptop")
    uncover(host)
    referee.start(OTHER_KEY)
    referee.show(prompt="Same spymasters?", answers=("yes", "no"))
    expect(host.get_by_text(QUESTION)).to_be_visible()
    uncover(host)
    host.keyboard.press("Escape")
    uncover(host)
    assert not referee.requests
    expect(phone.get_by_text("waits for the table")).to_be_visible()
    press(host, "No, they changed")
    expect(phone.get_by_text("Pair this key screen")).to_be_visible()
    expect(host.locator(".keyed")).to_be_visible()


def test_the_private_check_keeps_its_draft_while_a_team_guesses(referee, devices, host):
    phone = pair_phone(devices, host)
    draft = phone.get_by_label("Check a clue in private")
    draft.fill("sky")
    referee.play(Clue("ocean", 2), 0)
    expect(phone.locator(".clue")).to_be_visible()
    press(phone, "Hide the key")
    uncover(phone)
    expect(draft).to_have_value("sky")
    press(phone, "Check")
    expect(phone.locator(".verdict")).to_have_text("Allowed.")
    expect(phone.get_by_role("button", name="Give this clue")).to_have_count(0)
    expect(phone.get_by_label("Or type it here")).to_have_accessible_description(
        "This box is public: the whole table sees what you send."
    )
    assert not referee.requests

    referee.play(Pass())
    expect(phone.locator(".due")).to_be_visible()
    press(phone, "Check")
    press(phone, "Give this clue")
    expect(host.locator(".clue")).to_have_text("sky 1")
    expect(draft).to_be_empty()


def test_a_blank_or_an_emoji_cannot_be_given(devices, host):
    phone = pair_phone(devices, host)
    for clue in ("  ", "🌊"):
        phone.get_by_label("Check a clue in private").fill(clue)
        press(phone, "Check")
        expect(phone.get_by_role("alert")).to_contain_text("Write it in letters")
        expect(phone.get_by_role("button", name="Give this clue")).to_have_count(0)
        press(phone, "Close")


def test_a_silent_network_covers_the_key_and_says_so(devices, host):
    phone = pair_phone(devices, host)
    silent = []

    def relay(page_end):
        server_end = page_end.connect_to_server()
        server_end.on_message(lambda frame: silent or page_end.send(frame))

    phone.clock.install()
    phone.route_web_socket("**/live", relay)
    phone.reload()
    uncover(phone)
    silent.append(True)
    phone.clock.run_for(5000)
    assert phone.locator(".card, .chip").count() == 0
    expect(phone.get_by_role("heading", name="Connection lost")).to_be_visible()
    silent.clear()
    uncover(phone)


def test_a_quiet_game_is_not_taken_for_a_silent_network(devices, host):
    phone = pair_phone(devices, host)
    pulses = devices.frames[phone].count("{}")
    while devices.frames[phone].count("{}") < pulses + 5:
        phone.wait_for_timeout(200)
        assert phone.locator(".keyed").is_visible()


def test_a_covered_key_screen_shows_the_question_that_its_menu_raised(referee, devices, host):
    phone = pair_phone(devices, host)
    press(phone, "Hide the key")
    referee.show(said="Start a new game?", prompt="Start a new game?", answers=("yes", "no"))
    expect(phone.get_by_text("Start a new game?")).to_be_in_viewport()
    press(phone, "Yes")
    press(phone, "It faces the spymasters")
    expect(phone.locator(".keyed")).to_be_visible()
    assert [(tap.intent, tap.text) for tap in referee.requests] == [("yes", "Start a new game?")]


def test_the_tables_page_leads_to_the_key_and_a_double_tap_pairs_once(referee, devices, host):
    code = invite(host)
    phone = devices.open(referee.guest_url, PHONE)
    phone.get_by_role("link", name="Spymaster? Open the key").click()
    phone.locator("#code").fill(code)
    phone.locator("form.pair").evaluate("form => (form.requestSubmit(), form.requestSubmit())")
    phone.locator('[data-key="cover"] button').hover()
    expect(phone.get_by_role("alert")).to_be_empty()
    assert not any('"refused"' in frame for frame in devices.frames[phone])
    assert referee.announced == ["key_screen_paired"]
    expect(host.locator("dialog")).to_contain_text("Paired.")
    expect(host.locator(".qr")).to_have_count(0)


def test_a_code_that_ran_out_says_so_and_can_be_replaced(host, monkeypatch):
    with monkeypatch.context() as brief:
        for module in (requests, pairing):
            brief.setattr(module, "CODE_SECONDS", 0.5)
        press(host, "Pair a phone")
        expect(host.locator("dialog")).to_contain_text("The code has expired.")
    expect(host.locator(".qr")).to_have_count(0)
    press(host, "Get a new code")
    expect(host.get_by_alt_text("QR code that pairs a key screen")).to_be_visible()


def test_a_phone_is_offered_no_answer_about_the_spymasters(referee, devices, host):
    phone = pair_phone(devices, host)
    guest = devices.open(referee.guest_url, PHONE)
    referee.start(OTHER_KEY)
    for prompt, on_a_phone in (("Same spymasters?", []), ("Start a new game?", ["Yes", "No"])):
        referee.show(prompt=prompt, answers=("yes", "no"))
        for page, buttons in ((host, ["Yes", "No"]), (phone, on_a_phone), (guest, on_a_phone)):
            expect(page.locator(".said")).to_have_text(prompt)
            expect(page.locator(".actions button")).to_have_text(buttons)
