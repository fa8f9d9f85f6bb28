"""The pages, in Chromium."""

import re
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import browser, screens_referee
from tests.support.browser import LAPTOP, PHONE, TV, card, pair_phone, press, uncover
from tests.support.screens_referee import KEY, OTHER_KEY, WORDS, Referee
from voice_game.dialogue.signals import Tap, Typed
from voice_game.game.moves import Clue, Foul, Pass, Team, Undo
from voice_game.game.seats import Device, Source
from voice_game.language.commands import Intent
from voice_game.screens.status import Countdown, Setup

chromium, devices = browser.chromium, browser.devices
home, referee = screens_referee.home, screens_referee.referee
ASSASSIN = KEY.index("A")


def test_real_cards_and_one_laptop(referee, devices):
    laptop = devices.open(referee.screens.host_url)
    laptop.get_by_label("Real cards").check()
    press(laptop, "Start the game")
    laptop.get_by_label("Type card A1").fill("wail, lantern; piano\tice cream\ncomet\n" + " ".join(WORDS[5:]))
    laptop.keyboard.press("Enter")
    expect(laptop.get_by_text("25 of 25")).to_be_visible()
    card(laptop, 0).click()
    laptop.keyboard.type("whale\n")
    expect(card(laptop, 0)).to_contain_text("whale")
    press(laptop, "Draw the key")
    press(laptop, "On this laptop")
    uncover(laptop)
    assert referee.deal.words == WORDS
    expect(card(laptop, ASSASSIN)).to_have_accessible_name("B3, tiger, assassin")
    for first in (20, 24):
        press(laptop, "Rotate")
        expect(laptop.locator(".card").first).to_have_attribute("data-card", str(first))

    laptop.emulate_media(media="print")
    expect(laptop.locator(".board")).to_be_hidden()
    expect(laptop.locator("#paper .word")).to_have_text(list(WORDS))
    laptop.emulate_media(media="screen")
    press(laptop, "Hide the key")
    expect(laptop.locator(".card, .chip")).to_have_count(0)


def test_a_tv_for_the_table_and_a_phone_for_the_spymasters(referee, devices):
    tv = devices.open(referee.screens.host_url, TV)
    press(tv, "Start the game")
    phone = pair_phone(devices, tv)
    expect(tv.locator(".key-screens")).to_have_text("1 key screen · 1 open")
    for clue, verdict in (("whale", "Not allowed. WHALE is on the table."), ("ocean", "Allowed.")):
        phone.get_by_label("Check a clue in private").fill(clue)
        press(phone, "Check")
        expect(phone.locator(".verdict")).to_have_text(verdict)
    phone.get_by_label("How many cards").select_option("2")
    press(phone, "Give this clue")
    expect(tv.locator(".turn")).to_contain_text("ocean 23 guesses left")

    card(phone, 3).click()
    card(tv, 0).dblclick()
    expect(card(phone, 0)).to_contain_class("marked")
    assert {(tap.intent, tap.card) for tap in referee.requests[2:]} == {("point", 0)}
    press(tv, "Touch WHALE")
    expect(card(phone, 0)).to_contain_class("covered")
    expect(phone.locator(".remaining")).not_to_contain_text("whale")

    referee.play(Pass(), Clue("sky", 1), Foul())
    card(phone, ASSASSIN).click()
    expect(card(phone, ASSASSIN)).to_contain_class("marked")
    expect(phone.get_by_role("button", name="Cover TIGER")).to_have_count(0)
    card(phone, 3).click()
    press(phone, "Cover ICE CREAM")
    expect(card(tv, 3)).to_contain_class("red covered")

    referee.start(OTHER_KEY)
    expect(phone.get_by_role("heading", name="Are the spymasters the same?")).to_be_visible()
    press(tv, "No, they changed")
    expect(phone.get_by_role("heading", name="Pair this key screen")).to_be_visible()


def test_the_laptop_for_the_spymasters_and_a_tablet_played_by_keyboard(referee, devices):
    referee.start()
    laptop = devices.key_screen(referee.screens.host_url)
    press(laptop, "Screens")
    press(laptop, "Share on this network")
    expect(laptop.get_by_alt_text("QR code that opens the table screen")).to_be_visible()
    tablet = devices.open(laptop.locator(".address").inner_text(), {"width": 820, "height": 1180})
    referee.play(Clue("stripes", 1))
    expect(tablet.locator(".clue")).to_be_visible()
    card(tablet, 0).focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "Enter", "Tab", "Enter"):
        tablet.keyboard.press(key)
    expect(tablet.locator(".turn")).to_contain_text("Blue wins")
    expect(tablet.locator(".recap li")).to_contain_text(["stripes 1tiger"])
    expect(card(tablet, 0)).to_have_accessible_name("A1, whale")
    press(tablet, "Show the key")
    press(tablet, "Yes, show the key")
    expect(card(tablet, 0)).to_have_accessible_name("A1, whale, red agent")


def test_a_table_device_gets_the_same_traffic_for_two_keys(home, devices):
    def traffic(key, port):
        with Referee(port) as referee, screens_referee.Wires() as wires:
            referee.start(key)
            host = wires.host(referee)
            wires.phone(referee, host).open_key()
            page = devices.open(referee.guest_url)
            referee.note = f"{key} is doubtful"
            expect(page.locator(".board")).to_be_visible()
            for entry in (Clue("ocean", 2), 0, Undo(), 1, Clue("sky", 1), 2):
                referee.play(entry, said=repr(entry))
                expect(page.locator(".said")).to_have_text(repr(entry))
            referee.start(key, WORDS[::-1])
            expect(page.locator(".offer")).to_be_visible()
            host.ask("setup", action="open")
            expect(page.get_by_text("Stand by")).to_be_visible()
            bodies = set()
            for path, shows in (("key", "Pair this key screen"), ("host", "Stand by"), ("export", "Not Found")):
                bodies |= {(r.url, r.status, str(r.headers), r.text()) for r in devices.responses[page]}
                devices.responses[page].clear()
                last = page.goto(referee.guest_url + path)
                expect(page.get_by_text(shows)).to_be_visible()
            # How many pulses were answered depends only on the clock.
            frames = [frame for frame in devices.frames[page] if frame != "{}"]
            record = frames, {body for body in bodies if "icon" not in body[0]}, last.text()
            page.close()
            host.ask("revoke")
            return record, referee.screens.port

    first, port = traffic(KEY, 0)
    assert len(first[0]) > 8
    assert traffic(OTHER_KEY, port)[0] == first


def test_pages_come_back_after_a_restart(home, devices):
    with Referee() as first:
        first.start()
        host = devices.open(first.screens.host_url)
        phone = pair_phone(devices, host)
    expect(host.get_by_text("Reconnecting")).to_be_visible()
    expect(phone.locator(".card")).to_have_count(0)
    with Referee(first.screens.port) as again:
        again.start(resuming=first.game_id)
        expect(phone.get_by_text("Reconnecting")).to_be_hidden()
        uncover(phone)
        again.show(stage="setup")
        expect(host.get_by_text("Mission briefing")).to_be_visible()
        assert not again.announced


def test_the_set_up_screen_shows_the_microphones_level(referee, devices):
    page = devices.open(referee.screens.host_url)
    referee.show(level=0.5, heard="ocean two")
    expect(page.locator("meter")).to_have_attribute("value", "0.5")


def test_the_beat_hourglass_seen_marks_and_recording_are_shown(referee, devices):
    referee.start()
    referee.play(Clue("ocean", 2), 0, Undo())
    referee.show(prompt="Piano…", answers=("no",), beat=Countdown(0, 9), recording=True, tally={Team.BLUE: 2})
    referee.show(hourglass=Countdown(time.monotonic() + 3000, 3600))
    page = devices.open(referee.screens.url, PHONE, reduced_motion="reduce")
    expect(card(page, 0)).to_have_accessible_name("A1, whale, already seen: red agent")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"(50|4\d):\d\d"))
    expect(page.get_by_text("Recording")).to_be_visible()
    expect(page.get_by_text("Tonight: red 0, blue 2")).to_be_visible()
    expect(page.locator(".beat")).to_have_css("animation-name", "none")
    press(page, "No, wait!")
    page.get_by_label("Or type it here").fill("score")
    press(page, "Send")
    expect(page.get_by_label("Or type it here")).to_be_empty()
    source = Source(Device.SCREEN)
    assert referee.requests == [Tap(Intent.NO, source, (1, 3)), Typed("score", source)]


def test_a_double_tap_on_the_last_touch_does_not_start_a_new_game(referee, devices):
    referee.start()
    referee.play(Clue("ocean", 2))
    page = devices.open(referee.screens.url)
    card(page, ASSASSIN).click()
    touch = page.get_by_role("button", name="Touch TIGER")
    touch.hover()
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.mouse.down(), page.mouse.up()
    expect(page.get_by_role("button", name="New game")).to_be_visible()
    box = page.get_by_role("button", name="New game").bounding_box()
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    page.clock.resume()
    press(page, "Show the key")
    press(page, "Yes, show the key")
    expect(page.locator(".keyed")).to_be_visible()
    assert [tap.intent for tap in referee.requests] == ["point", "touch", "show_key"]


def test_a_ruling_offers_misheard_and_a_cooperative_game_has_no_tally_by_colour(referee, devices):
    referee.start(mode="coop")
    referee.show(prompt="Foul, or allow it?", answers=("foul", "allow", "no"), tally={Team.BLUE: 2})
    page = devices.open(referee.screens.url)
    expect(page.locator(".actions button")).to_have_text(["Foul", "Allow it", "Misheard"])
    expect(page.locator(".who")).to_have_text("Your turn")
    expect(page.locator(".tally")).to_have_count(0)


SPILLS = """() => document.documentElement.scrollWidth > innerWidth || [...document.querySelectorAll(".card")].some(
    (card) => {
        const [outer, inner] = [card, card.querySelector(".word")].map((part) => part.getBoundingClientRect());
        return inner.left < outer.left || inner.right > outer.right || inner.bottom > outer.bottom + 1;
    })"""


@pytest.mark.parametrize(("language", "size"), [("en", LAPTOP), ("fr", PHONE)])
def test_every_screen_fits_and_passes_axe(referee, devices, language, size):
    def check(selector):
        expect(page.locator(selector).first).to_be_visible()
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
        assert not page.evaluate(SPILLS)

    referee.set_up(Setup("try", {"language": language}))
    page = devices.open(referee.screens.host_url, size, reduced_motion="reduce")
    check(".setup")
    referee.show(stage="layout", layout=(*WORDS[:7], *[""] * 18))
    check("#mend")
    referee.start(
        words=["anticonstitutionnellement", "lantern", "a card of forty letters, which is a lot!", *WORDS[3:]]
    )
    referee.play(Clue("incomprehensibilities", 2), 0, 2, Clue("sky", 1), 1, Undo())
    referee.note = "It looks like a card."
    referee.show(marked=(4,), prompt="Comet?", answers=("yes", "no"), notices=("A fault.",), recording=True)
    check(".clue")
    page.locator(".offer button").last.click()
    check(".qr")
    page.keyboard.press("Escape")
    page.locator(".offer button").first.click()
    check(".stamp")
    uncover(page)
    check(".remaining")
    referee.play(ASSASSIN)
    check(".recap")
    referee.show(prompt="", answers=())
    page.locator(".actions button").last.click()
    check('[data-key="confirmation"] .main:enabled')
    referee.start()
    check(".offer")
