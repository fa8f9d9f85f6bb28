"""Who may have the key, and who may not."""

import json
import socket
from http.client import HTTPConnection

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support import screens_referee
from tests.support.screens_referee import GUEST_ADDRESS, KEY, OTHER_KEY, WORDS
from voice_game.game.moves import Clue, ShowKey, Undo
from voice_game.game.seats import Role
from voice_game.language.commands import Intent
from voice_game.screens import messages, pairing
from voice_game.screens.status import Upload

home, referee, wires = screens_referee.home, screens_referee.referee, screens_referee.wires
ASSASSIN = KEY.index("A")


def get(referee, path, **headers):
    connection = HTTPConnection("127.0.0.1", referee.screens.port)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.read()
    connection.close()
    return response


def test_the_key_goes_only_to_a_paired_screen_that_confirmed(referee, wires):
    referee.start()
    host = wires.host(referee)
    phone = wires.phone(referee, host)
    assert referee.announced == ["key_screen_paired"]
    assert phone.now("key") is None
    phone.open_key()
    assert phone.state["key"]["identities"] == list(referee.deal.key)
    assert host.now("key") is None
    assert (host.state["room"]["key_screens"], host.state["room"]["open"]) == (1, 1)
    phone.ask("hide")
    assert phone.state["key"] is None


@pytest.mark.parametrize(
    "request_", ["open", "check", "invite", "key_here", "share", "unshare", "setup", "claim", "revoke"]
)
def test_a_table_screen_has_no_powers_whatever_it_claims(referee, wires, request_):
    referee.start()
    wires.host(referee)
    table = wires.page(referee.screens.url, host="guess", key="guess", ticket="guess")
    reply = table.ask(request_, deal=1, action="open", text="whale", role="key", paired=True, local=True)
    assert reply["refused"] == "not_allowed"
    assert table.state["key"] is table.state["setup"] is None
    assert not referee.requests


def test_the_server_decides_whether_a_tap_is_from_a_key_screen(referee, wires):
    referee.start()
    host = wires.host(referee)
    for page in (wires.page(referee.screens.url), host, wires.phone(referee, host)):
        page.tap("repeat", role="spymaster")
    assert [tap.source.role for tap in referee.requests] == [Role.OPERATIVE, Role.OPERATIVE, Role.SPYMASTER]


def test_the_doubtful_note_and_the_private_check_stay_on_the_key_screen(referee, wires):
    referee.start()
    host = wires.host(referee)
    phone = wires.phone(referee, host)
    phone.open_key()
    assert phone.ask("check", text="whale")["explanation"] == "WHALE is on the table."
    referee.note = "it looks like a card"
    referee.play(Clue("ocean", 2), ASSASSIN, ShowKey())
    assert phone.now("key")["note"] == referee.note
    assert host.now("key") == {"identities": list(referee.deal.key), "note": ""}
    assert not any(referee.note in frame or "WHALE" in frame for frame in host.frames)


@pytest.mark.parametrize("clue", ["", " \u00a0\u200b", "?!", "🌊", "ocean 🌊", "👍🏽", "1️⃣", "ℹ️", "🇫🇷"])
def test_a_blank_or_an_emoji_is_neither_checked_nor_said(referee, wires, clue):
    referee.start()
    phone = wires.phone(referee, wires.host(referee))
    assert phone.ask("check", text=clue)["refused"] == phone.tap("say", text=clue)["refused"] == "not_sayable"
    assert {phone.ask("check", text=word)["verdict"] for word in ("aujourd’hui", "R2-D2", "바다")} == {"legal"}


def test_an_emoji_is_no_clue_in_the_public_box_either(referee, wires):
    referee.start()
    assert wires.page(referee.screens.url).tap("say", text="clue 🌊, 2")["refused"] == "not_sayable"
    assert not referee.requests


def test_the_end_of_the_game_and_undo_do_not_show_the_key(referee, wires):
    referee.start()
    table = wires.page(referee.screens.url)
    for entry in (Clue("ocean", 2), ASSASSIN, Undo(), ASSASSIN):
        referee.play(entry)
        assert table.now("key") is None
    table.tap("show_key")
    assert table.now("key")
    referee.start(OTHER_KEY)
    assert table.now("key") is None


def test_a_pairing_code_is_shown_to_its_asker_and_works_once(referee, wires):
    host, table, late = wires.host(referee), wires.page(referee.screens.url), wires.page(referee.screens.url)
    host.ask("invite")
    code = host.state["you"]["invitation"]["code"]
    assert table.now("you")["invitation"] is None
    assert "key" in table.ask("pair", code=f"{code[:3]} {code[3:]}")
    assert late.ask("pair", code=code)["refused"] == late.ask("pair", code="")["refused"] == "wrong_code"
    assert host.now("you")["invitation"] is None


def test_codes_expire_and_wrong_ones_are_rationed(home):
    now = [0.0]
    codes = pairing.Pairing(1, lambda: now[0])

    def refusal(code, device):
        with pytest.raises(messages.Refused) as raised:
            codes.pair(code, device)
        return str(raised.value)

    codes.new_code()
    code = codes.code
    assert {refusal("nope", "a") for _ in range(pairing.TRIES_A_MINUTE)} == {"wrong_code"}
    assert refusal(code, "a") == "too_many_tries"
    now[0] += pairing.CODE_SECONDS
    assert refusal(code, "a") == "wrong_code"

    codes.new_code()
    code = codes.code
    for device in range(pairing.TRIES_A_CODE):
        refusal("nope", str(device))
    assert refusal(code, "b") == "wrong_code"
    codes.new_code()
    assert codes.pair(codes.code, "b")


def test_the_hosts_address_works_once_and_only_on_this_computer(referee, wires):
    host = wires.host(referee)
    host.ask("share")
    ticket = referee.screens.host_url.split("=")[1]
    assert not wires.page(referee.guest_url, ticket=ticket, host=host.entry["host"]).state["you"]["host"]
    assert [wires.page(referee.screens.url, ticket=ticket).state["you"]["host"] for _ in range(2)] == [True, False]
    assert wires.page(referee.screens.url, host=host.entry["host"]).state["you"]["host"]


def test_without_a_browser_only_the_first_claim_makes_a_host(referee, wires):
    referee.start()
    first, second = wires.page(referee.screens.url), wires.page(referee.screens.url)
    assert "host" in first.ask("claim")
    assert second.ask("claim")["refused"] == "not_allowed"
    given = first.ask("key_here")["key"]
    assert "key" not in first.ask("key_here", key=given)
    assert referee.announced == ["key_screen_paired"]
    assert second.now("room")["key_screens"] == 1


def test_nothing_else_listens_until_the_host_shares(referee, wires):
    def refuses():
        with socket.socket() as probe:
            return probe.connect_ex((GUEST_ADDRESS, referee.screens.port)) != 0

    host = wires.host(referee)
    assert refuses()
    assert host.ask("share", address="127.0.0.3")["refused"] == "no_network"
    host.ask("share")
    guest = wires.page(referee.guest_url)
    assert guest.state["room"]["shared"]["url"] == referee.guest_url
    host.ask("unshare")
    assert refuses()
    with pytest.raises(ConnectionClosed):
        guest.now("table")


def test_host_and_origin_are_checked_and_nothing_is_cached(referee, wires):
    assert get(referee, "/", Host="elsewhere.example").status == 403
    assert get(referee, "/", Origin="http://elsewhere.example").status == 403
    for origin in ("http://elsewhere.example", "http://127.0.0.1", None):
        with pytest.raises(InvalidStatus):
            wires.socket(referee.screens.url, origin=origin)
    for path, status in {"/": 200, "/key": 200, "/main.js": 200, "/../pairing.py": 404, "/key.json": 404}.items():
        response = get(referee, path)
        assert (response.status, response.getheader("Cache-Control")) == (status, "no-store")


def test_only_the_host_may_send_a_large_message(referee, wires):
    host = wires.host(referee)
    host.ask("share")
    for url in (referee.screens.url, referee.guest_url):
        with pytest.raises(ConnectionClosed):
            wires.page(url).ask("setup", action="try", words="x" * messages.MAX_MESSAGE_BYTES)
    assert host.ask("setup", action="try", words="\t" * 2_000_000)["message"] == ""
    assert host.ask("setup", action="try", words="é" * 1_000_001)["refused"] == "words_too_large"
    assert host.ask("setup", action="try", words="\ud800")["refused"] == "words_not_utf8"


@pytest.mark.parametrize("choices", [{"words": "list.txt"}, {"language": "grammars/en"}, {"models": "x"}, {"mode": []}])
def test_set_up_cannot_name_a_file(referee, wires, choices):
    assert wires.host(referee).ask("setup", action="try", choices=choices)["refused"] == "unreadable"


def test_folders_from_the_settings_reach_no_screen(referee, wires):
    chosen = referee.status.settings.changed({"words": "/private/folder/list.txt"}, "a test")
    referee.show(settings=chosen, notices=("/private/folder/list.txt has a title line.",))
    assert wires.host(referee).state["setup"]["word_list"] == "list.txt"
    table = wires.page(referee.screens.url)
    assert table.state["table"]["notices"] == ["list.txt has a title line."]
    assert "private" not in json.dumps({**table.state, "texts": None})


def test_a_refusal_is_told_to_that_screen_alone(referee, wires):
    host, table = wires.host(referee), wires.page(referee.screens.url)
    reply = host.ask("setup", action="start", words="\n".join(WORDS[:3]))
    assert "25 words" in reply["message"]
    table.now("table")
    assert not any("25 words" in frame for frame in table.frames)


def test_only_an_intent_that_declares_a_tap_can_be_tapped(referee, wires):
    page = wires.page(referee.screens.url)
    referee.take = lambda tap: None
    refusals = {intent: page.tap(intent, card=3).get("refused") for intent in Intent}
    assert refusals == {intent: None if intent.command.tap else "unreadable" for intent in Intent}
    assert {tap.intent for tap in referee.requests if tap.card == 3} == {i for i in Intent if i.command.tap == "card"}


@pytest.mark.parametrize(
    "fields", [{}, {"card": 25}, {"card": -1}, {"card": True}, {"card": "1"}, {"card": 1, "saw": [1]}]
)
def test_a_malformed_tap_is_refused(referee, wires, fields):
    reply = wires.page(referee.screens.url).ask("tap", **{"intent": "touch", "saw": [0, 0], **fields})
    assert reply["refused"] == "unreadable"
    assert not referee.requests


def test_an_upload_arrives_as_its_bytes_or_is_refused(referee, wires):
    host = wires.host(referee)
    assert host.ask("setup", action="give", file="a.txt", content="!")["refused"] == "unreadable"
    assert host.ask("setup", action="give", file="a.txt")["refused"] == "unreadable"
    assert host.ask("setup", action="give", file="a" * 501, content="")["refused"] == "too_long"
    host.ask("setup", action="give", file="a.txt", content="/wA=")
    assert [request.upload for request in referee.requests] == [Upload("a.txt", b"\xff\0")]
