"""After a new deal, which key screens see the new key, and who may say so."""

import json
import time

import pytest

from tests.support import screens_referee
from tests.support.screens_referee import OTHER_KEY, Referee
from voice_game.game.moves import Clue
from voice_game.game.seats import Role
from voice_game.screens.pairing import digest

home, referee, wires = screens_referee.home, screens_referee.referee, screens_referee.wires


def sees_key(page):
    page.open_key()
    return page.state["key"] is not None


def asking(referee, page):
    in_doubt = referee.screens.in_doubt(referee.game_id)
    assert page.now("room")["asking"] is in_doubt
    return in_doubt


@pytest.fixture
def host(referee, wires):
    return wires.host(referee)


@pytest.fixture
def phone(referee, wires, host):
    """Paired during a first game, with the key open."""
    referee.start()
    paired = wires.phone(referee, host)
    assert sees_key(paired)
    return paired


def test_a_phone_has_no_powers_in_a_new_deal_until_the_table_says_yes(referee, host, phone):
    referee.start(OTHER_KEY)
    referee.play(Clue("ocean", 2), 0)
    assert phone.now("key") is None
    for request in ("open", "check", "invite", "revoke", "same"):
        assert phone.ask(request, deal=2, text="sky")["refused"] == "not_allowed"
    phone.tap("repeat")
    assert referee.requests[-1].source.role is Role.OPERATIVE
    assert asking(referee, host)

    host.tap("same_spymasters")
    assert not asking(referee, host)
    assert phone.ask("open", deal=1)["refused"] == "not_allowed"
    assert phone.state["key"] is None
    assert sees_key(phone)
    assert phone.state["key"]["identities"] == list(referee.deal.key)


@pytest.mark.parametrize("intent", ["same_spymasters", "new_spymasters", "yes", "say"])
def test_only_the_host_and_this_computer_speak_for_the_table(referee, wires, host, phone, intent):
    laptop_token = host.ask("key_here")["key"]
    referee.start(OTHER_KEY)
    referee.take = lambda tap: None
    here, there = referee.screens.url, referee.guest_url
    pages = {
        phone: False,
        wires.page(there): False,
        wires.phone(referee, host): False,
        wires.page(here, key=phone.key_token): False,
        wires.page(here, stored=phone.key_token): False,
        wires.page(here): True,
        wires.page(here, key=laptop_token, host=host.entry["host"]): True,
        host: True,
    }
    for page in pages:
        page.tap(intent, text="yes", for_table=True)
    assert [tap.source.for_table for tap in referee.requests] == list(pages.values())


def test_a_no_drops_only_the_phones_from_before_the_deal(referee, wires, host, phone):
    referee.start(OTHER_KEY)
    newcomer = wires.phone(referee, host)
    assert sees_key(newcomer)
    code = host.invite()
    referee.screens.settle_spymasters(same=False)
    assert not asking(referee, host)
    assert not phone.now("you")["paired"]
    assert not wires.page(referee.guest_url, key=phone.key_token).state["you"]["paired"]
    assert newcomer.now("key")
    assert newcomer.state["room"]["key_screens"] == 1
    assert "key" in wires.page(referee.guest_url).ask("pair", code=code)


def test_pairing_again_replaces_the_old_token(referee, host, phone):
    referee.start(OTHER_KEY)
    phone.ask("pair", code=host.invite())
    assert sees_key(phone)
    assert not asking(referee, host)
    assert host.state["room"]["key_screens"] == 1


def test_a_phone_cannot_carry_its_own_code_into_the_next_deal(referee, wires, phone):
    code, second_tab = phone.invite(), wires.page(referee.guest_url)
    referee.show(stage="setup")
    assert phone.ask("invite")["refused"] == "not_allowed"
    for then in (lambda: None, lambda: referee.start(OTHER_KEY), lambda: referee.screens.settle_spymasters(False)):
        then()
        assert second_tab.ask("pair", code=code)["refused"] == "wrong_code"


def test_a_phone_paired_at_set_up_is_for_the_coming_game_only(referee, wires, host):
    early = wires.phone(referee, host)
    assert not referee.screens.in_doubt("not yet published")
    referee.start()
    assert sees_key(early)
    assert not asking(referee, host)
    referee.show(stage="setup")
    referee.start(OTHER_KEY)
    assert not sees_key(early)


def test_an_answer_counts_at_once_and_for_that_deal_alone(referee, host, phone):
    assert referee.screens.in_doubt("second")
    referee.screens.settle_spymasters(same=True)
    assert not referee.screens.in_doubt("second")
    referee.start(OTHER_KEY, resuming="second")
    assert sees_key(phone)

    referee.start()
    referee.screens.settle_spymasters(same=True)
    referee.start(OTHER_KEY)
    assert asking(referee, host)
    assert not sees_key(phone)


def test_resuming_is_no_new_deal_unless_another_game_came_between(referee, host, phone):
    first = referee.game_id
    referee.show(stage="setup")
    referee.start(resuming=first)
    assert sees_key(phone)
    referee.start(OTHER_KEY)
    host.tap("same_spymasters")
    referee.start(resuming=first)
    assert not sees_key(phone)


def test_a_later_yes_does_not_bring_back_a_spymaster_who_was_replaced(referee, wires, host, phone):
    referee.start(OTHER_KEY)
    successor = wires.phone(referee, host)
    referee.start()
    referee.start(OTHER_KEY)
    host.tap("same_spymasters")
    assert sees_key(successor)
    assert not sees_key(phone)


@pytest.mark.parametrize("answer", [None, True, False])
def test_the_question_and_its_answer_outlive_a_restart(home, wires, answer):
    with Referee() as first:
        first.start()
        key_token = wires.phone(first, wires.host(first)).key_token
        first.start(OTHER_KEY)
        if answer is not None:
            first.screens.settle_spymasters(answer)
    with Referee(first.screens.port) as again:
        again.start(OTHER_KEY, resuming=first.game_id)
        phone = wires.page(again.screens.url, key=key_token)
        assert asking(again, phone) is (answer is None)
        assert sees_key(phone) is (answer is True)


def test_a_token_from_the_release_that_kept_no_game_with_it_is_doubted(home, wires):
    with Referee() as first:
        file = home / "screens" / f"{first.screens.port}.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"hosts": {}, "key_screens": {digest("old"): time.time()}, "game": "x", "shared": ""}))
    with Referee(first.screens.port) as again:
        again.start()
        phone = wires.page(again.screens.url, key="old")
        assert not sees_key(phone)
        wires.host(again).tap("same_spymasters")
        assert sees_key(phone)
