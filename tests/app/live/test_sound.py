"""The real program on the virtual sound card, with synthetic players."""

import json
import signal
import time

import pytest
from playwright.sync_api import expect

from tests.support import browser, hosted, screens_referee
from tests.support import soundcard as cards
from tests.support.browser import card, uncover
from tests.support.hosted import deal_file, host_wire, sees
from tests.support.speech import silence, talk
from voice_game.storage import settings

host, wires, soundcard = hosted.host, screens_referee.wires, cards.soundcard
chromium, devices = browser.chromium, browser.devices
TRIES = 4
# Seconds of nothing happening after which a player takes it that the referee missed them.
IGNORED = 3.5
# The recogniser fails or lags for as long as a file of that name exists.
TROUBLED = """
import os, time
from voice_game.understanding.listener import Listener
sound = Listener.hear
def hear(*given):
    assert not os.path.exists("fail")
    time.sleep(3.2 * os.path.exists("lag"))
    return sound(*given)
Listener.hear = hear
"""
IMPATIENT = "from voice_game.app.live import device_faults; device_faults.FIRST_SILENCE = 2"


@pytest.fixture
def brisk():
    """A referee that talks fast, for a shorter test."""
    settings.remember({"rate": 2})


class Players:
    """They wait for the referee, answer its questions, and repeat what it missed."""

    def __init__(self, game, soundcard, wires):
        self.game, self._soundcard, self.screen = game, soundcard, wires.page(game.url)

    def say(self, text, voice="slt"):
        sees(self.screen, "table", lambda table: table["ear"] == "listening")
        self._soundcard.speak(talk(0.5, text, 0.1, voice=voice))

    def insist(self, text, done, about="", voice="slt"):
        for _ in range(TRIES):
            self.say(text, voice)
            if self._follow(done, about or text.split()[-1]):
                return
        pytest.fail(f"{text!r} was never understood:\n{self.game.terminal}")

    def move(self, text, event, about="", voice="slt"):
        before = len(self.game.events(event))
        self.insist(text, lambda: len(self.game.events(event)) > before, about, voice)
        return self.game.events(event)[-1]

    def _follow(self, done, about):
        stirred = time.monotonic()
        while not done():
            table = sees(self.screen, "table", bool)
            if table["ear"] == "listening" and "yes" in table["answers"]:
                self.say("yes" if about in table["prompt"].lower() else "no")
                time.sleep(0.8)
            if table["ear"] != "listening" or table["answers"]:
                stirred = time.monotonic()
            elif time.monotonic() - stirred > IGNORED:
                return False
            time.sleep(0.05)
        return True


def test_a_whole_game_is_won_by_voice_over_the_referees_echo_and_its_recording_replays(
    host, soundcard, wires, devices, tmp_path
):
    soundcard.loop_back()
    game = host("--deal", deal_file(tmp_path), "--record", "à garder", card=soundcard)
    table, key = devices.open(game.event("ready")["url"]), devices.open(f"{game.url}host")
    key.get_by_role("button", name="Host it from here").click()
    key.get_by_role("button", name="On this laptop").click()
    uncover(key)
    expect(card(key, 24)).to_have_accessible_name("E5, island, assassin")
    expect(table.get_by_text("Recording", exact=True)).to_be_visible()
    game.prints("key screen has been opened")
    players = Players(game, soundcard, wires)

    with soundcard.record() as loudspeaker:
        assert players.move("music, two", "clue", "music", "rms")["word"] == "music"
        expect(table.locator(".clue")).to_have_text("music 2")
        cards.wait_for(loudspeaker.loud_times)
    players.move("touch piano", "reveal")
    players.move("we pass", "turn", "turn")
    players.move("ocean, one", "clue", "ocean", "rms")
    expect(card(table, 24)).to_have_accessible_name("E5, island")
    players.move("island", "over", voice="awb")

    assert [(event["word"], event["identity"]) for event in game.events("reveal")] == [
        ("piano", "red"),
        ("island", "assassin"),
    ]
    for page in (table, key):
        expect(page.locator(".turn")).to_contain_text("Red wins")
        expect(card(page, 2)).to_contain_class("red covered")
    assert not any(json.loads(frame).get("key") for frame in devices.frames[table])

    game.stop()
    replay = hosted.run("replay", tmp_path / "à garder" / "scenes.jsonl")
    heard = [event for event in map(json.loads, replay.stdout.splitlines()) if event["t"] is not None]
    assert {event["word"] for event in heard if event["event"] == "reveal"} == {"piano", "island"}


def test_the_microphone_check_hears_and_the_game_and_the_next_one_start_by_voice(brisk, host, soundcard, wires):
    game = host(card=soundcard)
    page, players = host_wire(game, wires), Players(game, soundcard, wires)
    players.insist("ocean, two", lambda: "ocean" in sees(page, "table", bool)["heard"].lower(), voice="rms")
    assert any((json.loads(frame).get("setup") or {}).get("level") for frame in page.frames)
    assert page.state["setup"]["microphones"]
    page.ask("setup", action="try", choices={"mode": "coop"})
    players.move("start the game", "ready")
    assert sees(page, "table", lambda table: table["game"])["game"]["mode"] == "coop"

    page.ask("key_here")
    game.type("new game", "yes")
    game.prints("Same spymasters?")
    # The answer is no, as it is to any question about something else.
    players.insist("no", lambda: not sees(page, "room", bool)["key_screens"], about="nothing")
    assert not game.events("reveal", "clue")


def test_a_dead_microphone_is_spoken_of_and_the_first_words_after_it_are_heard(host, soundcard, wires, tmp_path):
    game = host("--deal", deal_file(tmp_path), card=soundcard, before=IMPATIENT)
    game.type("music 2")
    game.event("clue")
    players = Players(game, soundcard, wires)
    game.until(lambda: "microphone is silent" in game.events("say")[-1]["text"])
    with soundcard.record() as loudspeaker:
        cards.wait_for(loudspeaker.loud_times)
    assert sees(players.screen, "table", bool)["ear"] == "listening"
    assert players.move("touch piano", "reveal")["word"] == "piano"


def test_an_unplugged_microphone_is_spoken_of_though_the_server_hides_it(brisk, host, soundcard, wires, tmp_path):
    game = host("--deal", deal_file(tmp_path), card=soundcard, before=IMPATIENT)
    players = Players(game, soundcard, wires)
    with soundcard.speaking(silence(120)):
        game.type("music 2")
        game.event("clue")
    soundcard.unplug()
    sees(players.screen, "table", lambda table: "microphone is silent" in table["said"])
    soundcard.plug_in()
    players.move("touch piano", "reveal")
    assert [event["word"] for event in game.events("reveal")] == ["piano"]


def test_a_touch_is_understood_through_a_stereo_device_of_telephone_quality(brisk, host, soundcard, wires, tmp_path):
    game = host("--deal", deal_file(tmp_path), card=soundcard, before=cards.only(8000, 2))
    game.type("music 2")
    game.event("clue")
    assert Players(game, soundcard, wires).move("touch piano", "reveal")["word"] == "piano"


def test_play_goes_on_when_the_sound_comes_back_and_nothing_is_acted_on_late(brisk, host, soundcard, wires, tmp_path):
    game = host("--deal", deal_file(tmp_path), card=soundcard, before=TROUBLED)
    game.type("music 2")
    game.event("clue")
    players = Players(game, soundcard, wires)
    soundcard.stop()
    lost = sees(players.screen, "table", lambda table: table["ear"] == "off")
    assert "cannot find a microphone" in lost["notices"][0]
    soundcard.start()
    sees(players.screen, "table", lambda table: not any("cannot find" in notice for notice in table["notices"]))

    for trouble, message in (("fail", "could not make that out"), ("lag", "falling behind")):
        (tmp_path / trouble).touch()
        players.insist("touch whale", lambda: message in game.terminal)  # noqa: B023
        (tmp_path / trouble).unlink()
    assert "ALSA" not in game.terminal

    # What is said while the whole program is frozen comes too late.
    sees(players.screen, "table", lambda table: table["ear"] == "listening")
    game.process.send_signal(signal.SIGSTOP)
    try:
        soundcard.speak(talk("touch whale", 3))
    finally:
        game.process.send_signal(signal.SIGCONT)
    players.move("touch piano", "reveal")
    assert [event["word"] for event in game.events("reveal")] == ["piano"]


def test_an_objection_over_a_read_back_stops_the_touch_and_a_remark_does_not_lose_it(host, soundcard, wires, tmp_path):
    soundcard.loop_back()
    game = host("--deal", deal_file(tmp_path), card=soundcard)
    game.event("ready")
    game.type("ocean, three")
    game.event("clue")
    players = Players(game, soundcard, wires)

    def touch(card, words):
        """Return the first that the referee says after the read-back."""
        sees(players.screen, "table", lambda table: table["ear"] == "listening")
        before = len(game.events("say"))
        soundcard.speak(talk(1.5, f"touch {card}", 0.1, voice="rms"))
        assert game.event("say", before + 1)["text"] == f"{card.title()}…"
        soundcard.speak(talk(words, 0.1, voice="slt"))
        return game.event("say", before + 2)["text"]

    assert "agent" not in touch("piano", "that is a bad idea") and not game.events("reveal")
    game.type("no")
    # Where the voices cannot be told apart through the echo, the referee asks.
    if touch("piano", "this is so exciting") == "Touch piano?":
        game.type("yes")
    assert game.event("reveal")["word"] == "piano"
