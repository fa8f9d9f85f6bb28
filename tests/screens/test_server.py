"""Restarts, stalled phones, bad messages, and the wording."""

import json
import re
import socket
import threading
import time
from concurrent.futures import Future
from dataclasses import replace
from types import SimpleNamespace

import ifaddr
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import screens_referee
from tests.support.screens_referee import OTHER_KEY, WORDS, Referee
from voice_game.dialogue.signals import Tap, Typed
from voice_game.game.moves import CARDS
from voice_game.language import pack
from voice_game.screens import network, requests, web
from voice_game.screens.saved_pairing import KEPT_SECONDS, SavedPairing
from voice_game.screens.server import Screens
from voice_game.screens.status import Countdown

home, referee, wires = screens_referee.home, screens_referee.referee, screens_referee.wires


def paired_evening(wires):
    with Referee() as first:
        first.start()
        host = wires.host(first)
        return first, host.entry["host"], wires.phone(first, host).key_token


def test_a_taken_port_falls_back_to_a_free_one(referee, wires):
    with Referee(referee.screens.port) as second:
        assert second.screens.port != referee.screens.port
        assert wires.page(second.screens.url).state["table"]["stage"] == "setup"


def test_stopping_leaves_no_thread_and_later_publishing_is_harmless(home, wires):
    with Referee() as running:
        wires.phone(running, wires.host(running))
    running.show(said="Too late.")
    assert "screens" not in [thread.name for thread in threading.enumerate()]


def test_a_resumed_game_takes_its_phones_back_covered(home, wires):
    first, host_token, key_token = paired_evening(wires)
    saved = next(home.rglob("*.json")).read_text()
    assert key_token not in saved and host_token not in saved
    with Referee(first.screens.port) as again:
        again.start(resuming=first.game_id)
        assert wires.page(again.screens.url).now("room")["shared"]
        phone = wires.page(again.guest_url, key=key_token)
        assert phone.state["key"] is None
        assert phone.ask("claim")["refused"] == "not_allowed"
        phone.open_key()
        assert phone.state["key"]
        assert wires.page(again.screens.url, host=host_token).state["you"]["host"]


@pytest.mark.parametrize("words", [WORDS, WORDS[::-1]])
def test_another_game_starts_unshared_and_doubts_old_key_screens(home, wires, words):
    first, _, key_token = paired_evening(wires)
    with Referee(first.screens.port) as again:
        again.start(OTHER_KEY, words)
        page = wires.page(again.screens.url, key=key_token)
        assert page.now("room")["shared"] is None
        assert page.open_key()["refused"] == "not_allowed"


def test_tokens_do_not_last_until_the_next_evening(home):
    tokens = {"old": time.time() - KEPT_SECONDS, "new": time.time()}
    SavedPairing(key_screens=tokens).save(1)
    assert list(SavedPairing.load(1).key_screens) == ["new"]


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff", b'{"hosts": {"a": "b"}}', b'{"hosts": 1}', b"[" * 9999])
def test_a_damaged_file_only_means_pairing_again(home, content):
    SavedPairing(game="x").save(1)
    next(home.rglob("*.json")).write_bytes(content)
    assert SavedPairing.load(1) == SavedPairing()


def test_pairing_works_where_nothing_can_be_written(home, wires):
    home.write_text("A file stands where the folder should be.")
    assert all(paired_evening(wires))


def test_sharing_without_a_network_says_so(home, wires):
    with Referee(addresses=()) as alone:
        assert wires.host(alone).ask("share")["refused"] == "no_network"


def test_a_home_network_is_preferred_and_a_public_address_never_offered(monkeypatch):
    addresses = ["127.0.0.1", "172.17.0.1", "1.2.3.4", "169.254.3.3", "10.0.0.4", "192.168.1.9", ("fe80::1", 0, 0)]
    adapter = SimpleNamespace(ips=[ifaddr.IP(address, 24, "wifi") for address in addresses])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    assert network.home_addresses() == ["192.168.1.9", "10.0.0.4", "172.17.0.1"]


def test_a_stalled_phone_delays_nobody_and_skips_to_the_latest(referee, wires):
    line = socket.socket()
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    line.connect(("127.0.0.1", referee.screens.port))
    stalled = screens_referee.Wire(wires.socket(referee.screens.url, sock=line, max_queue=1))
    awake = wires.page(referee.screens.url)
    for change in range(60):
        referee.show(said=f"{change} " + "x" * 500_000)
        assert awake.now("table")["said"] == referee.status.said
    assert stalled.now("table")["said"] == referee.status.said
    assert len(stalled.frames) < 60


def test_a_busy_referee_does_not_block_a_page(referee, wires):
    answers = []
    with Screens(0, lambda _: answers.append(Future()) or answers[-1], referee.check_clue, print) as screens:
        screens.publish(referee.status, None)
        page = wires.page(screens.url)
        for number in range(requests.MAX_WAITING):
            page.socket.send(json.dumps({"do": "tap", "intent": "repeat", "saw": [0, 0], "id": -1 - number}))
        assert page.tap("repeat")["refused"] == "busy"
        answers[0].set_exception(ValueError("Not for a page's eyes."))
        assert page.read()["replies"] == [{"id": -1, "refused": "failed"}]
    answers[1].set_result("")


def test_the_hourglass_is_sent_as_time_left_and_only_when_turned(referee, wires):
    referee.start()
    referee.show(hourglass=Countdown(time.monotonic() + 600, 900))
    page = wires.page(referee.screens.url)
    assert 0 < page.state["sand"] <= 600
    referee.show(said="Still thinking?")
    assert set(page.read()) == {"table"}


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)
LIKELY = {
    "intent": ["point", "say", "yes", "mend", "touch"],
    "saw": [[1, 0], [True, 0], [1]],
    "card": [0, 25, -1, True, 1.0],
    "text": ["a\nb\x1b[2J", "\ud800", "x" * 501],
    "deal": [1],
    "action": ["try"],
    "choices": [{"language": {}}, {"touch": 3}, {"microphone": "\ud800"}],
    **{name: ["", "\ud800"] for name in ("code", "key", "host", "ticket", "words", "address")},
}
REQUESTS = st.fixed_dictionaries(
    {name: st.sampled_from(likely) | ANYTHING for name, likely in LIKELY.items()}
    | {"do": st.sampled_from(["tap", "tap", "enter", "pair", "open", "check", "pulse", "setup", "share", "hide"])}
)


def test_no_message_breaks_the_server_or_draws_out_the_key(referee, wires, caplog):
    referee.start()
    host, table = wires.host(referee), wires.page(referee.screens.url)

    @settings(max_examples=120, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(REQUESTS.map(json.dumps) | ANYTHING.map(json.dumps) | st.text() | st.just("[" * 4000))
    def survives(frame):
        for page in (host, table):
            page.socket.send(frame)
            assert page.now("key") is None

    survives()
    taps = [request for request in referee.requests if isinstance(request, Tap)]
    typed = [request.text for request in referee.requests if isinstance(request, Typed)]
    assert taps
    texts = [re.sub("[\n\t]", "", tap.text) if tap.intent == "mend" else tap.text for tap in taps]
    assert all(map(str.isprintable, texts + typed)) and all(tap.card in (None, *range(CARDS)) for tap in taps)
    assert not caplog.records


@pytest.mark.parametrize("language", pack.bundled())
def test_every_language_has_every_text_with_the_same_blanks(language):
    def blanks(texts):
        return {name: set(re.findall(r"\{(\w+)\}", text)) for name, text in texts.items()}

    assert blanks(pack.find(language).read("screens")) == blanks(pack.find("en").read("screens"))


def test_every_text_that_the_code_names_exists():
    files = *web.PAGES.glob("*.js"), *web.PAGES.parents[1].rglob("*.py")
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    named = set(re.findall(r'\b(?:(?:t|item|move|checkbox|Refused)\(|worded\([\w.]+, )"(\w+)"', code))
    assert named and named <= set(pack.find("en").read("screens"))


def test_a_users_pack_may_leave_out_the_screens(tmp_path, referee, wires):
    (tmp_path / "language.toml").write_text('code = "ko"\nname = "Mine"')
    referee.status = replace(referee.status, pack=pack.Pack(tmp_path))
    referee.show()
    state = wires.host(referee).state
    assert state["texts"] == pack.find("en").read("screens") | {"code": "ko"}
    assert state["setup"]["languages"][state["setup"]["choices"]["language"]] == "Mine"
