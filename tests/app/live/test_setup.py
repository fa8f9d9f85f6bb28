"""The set-up screen in Chromium, before the real program: the host's own words and real cards."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import browser, hosted
from tests.support.browser import PHONE, press
from tests.support.games import WORDS
from tests.support.hosted import deal_file, host_page
from voice_game.storage import paths

host, chromium, devices = hosted.host, browser.chromium, browser.devices


@pytest.fixture
def game(host):
    return host()


@pytest.fixture
def page(game, devices):
    return host_page(game, devices)


def paste(page, words):
    page.get_by_label("My own words").check()
    page.get_by_label("Paste your words").fill(", ".join(words))
    shows(page, words)


def upload(page, content):
    page.locator("[type=file]").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": content})


def shows(page, words):
    expect(page.locator(".cards-read input")).to_have_count(len(words))
    expect(page.locator(".cards-read input").last).to_have_value(words[-1])
    assert page.locator(".cards-read input").evaluate_all("all => all.map((field) => field.value)") == words


def back_to_set_up(page):
    press(page, "Menu")
    press(page, "Back to set-up")
    expect(page.get_by_text("Mission briefing")).to_be_visible()


def deals_own_words(game, nth=1):
    game.type("start the game")
    return set(game.event("ready", nth)["words"]) == set(WORDS)


def test_a_spoken_start_takes_the_pasted_list_or_the_deck_as_the_screen_shows(game, page):
    paste(page, WORDS)
    assert deals_own_words(game)
    back_to_set_up(page)
    page.get_by_label("Built in").check()
    page.reload()
    expect(page.get_by_label("Built in")).to_be_checked()
    assert not deals_own_words(game, 2)
    back_to_set_up(page)
    page.get_by_label("My own words").check()
    expect(page.get_by_label("Paste your words")).to_have_value(", ".join(WORDS))
    shows(page, WORDS)
    assert deals_own_words(game, 3)


def test_a_spoken_start_takes_pasted_real_cards_to_the_grid_before_a_key_is_drawn(game, page):
    page.get_by_label("Real cards").check()
    page.get_by_label("paste the 25 cards").fill("\n".join([*WORDS, "comet"]))
    shows(page, [*WORDS, "comet"])
    press(page, "Start the game")
    expect(page.get_by_role("alert")).to_contain_text("has 26")
    page.get_by_label("Card 26").fill("")
    page.keyboard.press("Enter")
    shows(page, WORDS)
    page.reload()
    shows(page, WORDS)
    game.type("start the game")
    expect(page.locator(".card .word")).to_have_text(WORDS)
    assert not game.events("ready")
    press(page, "Draw the key")
    assert game.event("ready")["words"] == WORDS


def test_typed_real_cards_outlive_a_visit_to_set_up_unless_they_are_removed(game, page):
    page.get_by_label("Real cards").check()
    press(page, "Start the game")
    page.get_by_label("Type card A1").fill("whale\nice cream\npiano")
    page.keyboard.press("Enter")
    expect(page.get_by_text("3 of 25")).to_be_visible()
    back_to_set_up(page)
    page.get_by_label("Co-operative").check()
    press(page, "Start the game")
    expect(page.locator(".card .word")).to_have_text(["whale", "ice cream", "piano", *[""] * 22])
    back_to_set_up(page)
    expect(page.get_by_text("3 cards already entered")).to_be_visible()
    press(page, "Remove")
    press(page, "Start the game")
    expect(page.get_by_text("0 of 25")).to_be_visible()


def test_the_cards_are_shown_as_read_and_dealt_as_mended(game, page):
    page.get_by_label("My own words").check()
    page.get_by_label("Paste your words").fill("\n".join(["# Party", "wail", "comet", *WORDS[1:]]))
    shows(page, ["wail", "comet", *WORDS[1:]])
    expect(page.locator(".preview")).to_contain_text("Party")
    page.get_by_label("Card 2", exact=True).fill("")
    page.keyboard.press("Enter")
    shows(page, ["wail", *WORDS[1:]])
    expect(page.get_by_label("Paste your words")).to_have_value("\n".join(["wail", *WORDS[1:]]))
    page.get_by_label("Card 1", exact=True).fill("whale")
    press(page, "Start the game")
    assert sorted(game.event("ready")["words"]) == sorted(WORDS)


def test_words_typed_fast_all_arrive_and_outlive_a_reload(page):
    page.get_by_label("My own words").check()
    page.get_by_label("Paste your words").press_sequentially(", ".join(WORDS))
    shows(page, WORDS)
    page.reload()
    expect(page.get_by_label("Paste your words")).to_have_value(", ".join(WORDS))


def test_a_game_with_the_deck_does_not_forget_the_list_even_over_a_restart(host, devices, game, page):
    paste(page, WORDS)
    assert deals_own_words(game)
    back_to_set_up(page)
    page.get_by_label("Built in").check()
    press(page, "Start the game")
    game.event("ready", 2)
    game.stop()

    again = host()
    page = host_page(again, devices)
    expect(page.get_by_label("Built in")).to_be_checked()
    page.get_by_label("My own words").check()
    shows(page, WORDS)
    assert deals_own_words(again)


def test_a_game_with_the_deck_leaves_a_list_named_in_the_settings(host, devices, tmp_path):
    (tmp_path / "list.txt").write_text("\n".join(WORDS))
    paths.settings_file().parent.mkdir(parents=True)
    paths.settings_file().write_text('words = "list.txt"\n')
    game = host()
    page = host_page(game, devices)
    shows(page, WORDS)
    page.get_by_label("Built in").check()
    press(page, "Start the game")
    assert set(game.event("ready")["words"]) != set(WORDS)
    assert 'words = "list.txt"' in paths.settings_file().read_text()


@pytest.mark.parametrize("content", [b"", b" \r\n"])
def test_an_empty_upload_is_named_and_the_previous_list_is_not_dealt(game, page, content):
    paste(page, WORDS)
    assert deals_own_words(game)
    back_to_set_up(page)
    upload(page, content)
    expect(page.locator(".problem")).to_contain_text("mine.csv has no words")
    press(page, "Start the game")
    expect(page.get_by_role("alert")).to_contain_text("mine.csv")
    game.type("start the game")
    game.prints("Note: mine.csv")
    assert len(game.events("ready")) == 1
    press(page, "Remove")
    shows(page, WORDS)


def test_the_printed_address_leads_to_set_up_and_an_upload_stays_text(game, devices):
    page = devices.open(game.url)
    page.get_by_role("link", name="Open the host’s page").click()
    press(page, "Host it from here")
    page.get_by_label("Allow acronyms").check()
    page.get_by_label("My own words").check()
    press(page, "Start the game")
    expect(page.get_by_role("alert")).to_contain_text("Paste your words")
    paste(page, ["one", "two"])
    press(page, "Start the game")
    expect(page.get_by_role("alert")).to_contain_text("at least 25")
    upload(page, b"a" * 2_000_001)
    expect(page.get_by_role("alert")).to_contain_text("2 MB")
    upload(page, b"{\\rtf1\\ansi whale}")
    expect(page.locator(".problem")).to_contain_text("mine.csv")
    words = [*WORDS[3:], "<img src=x onerror=alert(1)>", "{word} $& &amp", "café"]
    for encoding in ("cp1252", "utf-16", "utf-8-sig"):
        press(page, "Remove")
        expect(page.locator(".cards-read input")).to_have_count(0)
        upload(page, "\n".join(words).encode(encoding))
        shows(page, words)
    expect(page.get_by_text("mine.csv")).to_be_visible()
    page.get_by_label("Français").check()
    press(page, "Lancer la partie")
    expect(page.locator(".card")).to_have_count(25)
    assert sorted(page.locator(".card .word").all_text_contents()) == sorted(words)
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    assert "acronyms = true" in paths.settings_file().read_text()


def test_the_saved_games_and_a_long_list_fit_a_phone_and_pass_axe(host, devices, tmp_path):
    page = host_page(host("--deal", deal_file(tmp_path, words=["x" * 40, *WORDS[1:]])), devices, PHONE)
    back_to_set_up(page)
    press(page, "Saved games (1)")
    page.get_by_label("My own words").check()
    page.get_by_label("Paste your words").fill(", ".join(a + b + c for a in WORDS for b in WORDS for c in WORDS[:4]))
    expect(page.get_by_text("And 2000 more")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Remove")).to_be_visible()
    press(page, "Remove")
    paste(page, WORDS)
    press(page, "Saved games (1)")
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_grids_box_reads_a_list_as_the_others_do_and_takes_none_that_runs_off_the_end(game, page):
    page.get_by_label("Real cards").check()
    press(page, "Start the game")
    page.get_by_label("Type card A1").fill("1. **whale**\n2. ice cream")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Type card A3")).to_be_empty()
    page.get_by_label("Type card A3").fill(", ".join(WORDS[1:]))
    page.keyboard.press("Enter")
    game.prints("no room for island")
    expect(page.locator(".card .word")).to_have_text(["whale", "ice cream", *[""] * 23])


@pytest.mark.parametrize("uploaded", [False, True])
def test_an_open_page_gives_its_words_back_after_a_crash(host, game, page, uploaded):
    paste(page, ["wail", *WORDS[1:]])
    if uploaded:
        upload(page, "\n".join(WORDS).encode())
        expect(page.get_by_text("mine.csv")).to_be_visible()
    else:
        page.get_by_label("Card 1", exact=True).fill("whale")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Paste your words")).to_have_value("\n".join(WORDS))
    game.process.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    again = host("--port", game.url.split(":")[2].strip("/"))
    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    expect(page.locator(".preview")).to_contain_text("The first card is")
    press(page, "Start the game")
    assert sorted(again.event("ready")["words"]) == sorted(WORDS)
    expect(page.locator(".card")).to_have_count(25)
    expect(page.get_by_text("The first card is")).to_have_count(0)


def test_a_visit_to_a_saved_game_keeps_my_own_words(host, devices, tmp_path):
    game = host("--deal", deal_file(tmp_path, words=["comet", *WORDS[1:]]))
    page = host_page(game, devices)
    back_to_set_up(page)
    paste(page, WORDS)
    press(page, "Resume the last game")
    back_to_set_up(page)
    expect(page.get_by_label("My own words")).to_be_checked()
    assert deals_own_words(game, 3)
