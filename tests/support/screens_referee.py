"""A stand-in for the referee's loop, with the real rules and the real screens, and a page without a browser."""

import json
import random
import threading
import uuid
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import replace

import pytest
from websockets.sync.client import connect

from voice_game.dialogue.signals import Typed
from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.game.moves import CARDS, Clue, Decline, Foul, Pass, ShowKey, Undo
from voice_game.game.table import IllegalMove
from voice_game.language import pack
from voice_game.language.words import lists
from voice_game.screens.server import Screens
from voice_game.screens.status import Secrets, Setup, Status
from voice_game.storage import paths, settings

WORDS = (
    *("whale", "lantern", "piano", "ice cream", "comet", "anchor", "velvet", "tiger", "bridge", "orchard"),
    *("mirror", "glacier", "fork", "hippopotamus", "crown", "rocket", "saddle", "ink", "volcano", "button"),
    *("compass", "ghost", "ladder", "honey", "submarine"),
)
KEY = "RBNRBNRABRNBRNBRRNBRBNRBN"
# The first three cards are the same, and so is the team that starts.
OTHER_KEY = KEY[:3] + KEY[:2:-1]
# Stands in for the Wi-Fi, so that no test listens beyond this computer.
GUEST_ADDRESS = "127.0.0.2"
PLAIN_MOVES = {"pass": Pass(), "foul": Foul(), "undo": Undo(), "show_key": ShowKey(), "no_cover": Decline()}


class Referee:
    def __init__(self, port=0, addresses=(GUEST_ADDRESS,)):
        self.status = Status(pack.find("en"), settings.defaults(), "setup", ear="listening")
        self.deal, self.game_id, self.note = None, "", ""
        self.requests, self.announced = [], []
        self.lock = threading.RLock()
        self.screens = Screens(port, self.send, self.check_clue, self.announced.append, lambda: list(addresses))
        self.guest_url = f"http://{GUEST_ADDRESS}:{self.screens.port}/"

    def __enter__(self):
        self.screens.__enter__()
        self.show()
        return self

    def __exit__(self, *_):
        self.screens.__exit__()

    def show(self, **changes):
        with self.lock:
            self.status = replace(self.status, **changes)
            self.screens.publish(self.status, self.deal and Secrets(self.deal.key, self.game_id, self.note))

    def start(self, key=KEY, words=WORDS, mode="teams", resuming=""):
        self.game_id = resuming or uuid.uuid4().hex
        self.deal = Deal.from_fields({"words": list(words), "key": key, "mode": mode})
        self.show(stage="play", deal_number=self.status.deal_number + 1, table=self.deal.table(), marked=())

    def play(self, *entries, **changes):
        """A number is a touch of that card."""
        for entry in entries:
            move = self.deal.touch(entry) if isinstance(entry, int) else entry
            self.show(table=self.status.table.after(move), marked=(), **changes)

    def check_clue(self, text):
        return ("illegal", f"{text.upper()} is on the table.") if text in self.deal.words else ("legal", "")

    def send(self, request):
        self.requests.append(request)
        answer = Future()
        try:
            {Setup: self.set_up, Typed: self.read}.get(type(request), self.take)(request)
            answer.set_result("")
        except (UserError, IllegalMove) as error:
            answer.set_result(str(error))
        return answer

    def set_up(self, setup):
        chosen = self.status.settings.changed(setup.choices, "the set-up screen")
        self.show(settings=chosen, pack=pack.find(chosen.language))
        if setup.action == "open":
            self.show(stage="setup")
        elif setup.action == "start" and chosen.cards == "real":
            self.show(stage="layout", layout=("",) * CARDS)
        elif setup.action == "start":
            self.start(words=setup.words.splitlines() or WORDS, mode=chosen.mode)

    def take(self, tap):
        layout = self.status.layout
        if tap.intent == "mend":
            cards = lists.cells(tap.text, self.status.pack) or [""]
            self.show(layout=(*layout[: tap.card], *cards, *layout[tap.card + len(cards) :]))
        elif tap.intent == "begin":
            self.start(words=layout)
        elif tap.intent == "point":
            self.show(marked=(tap.card,))
        elif self.deal is None:
            return
        elif tap.intent in ("same_spymasters", "new_spymasters"):
            if tap.source.for_table:
                self.screens.settle_spymasters(tap.intent == "same_spymasters")
        elif tap.intent == "new_game":
            self.start(words=random.Random(self.status.deal_number).sample(WORDS, CARDS))
        elif tap.intent == "touch":
            self.play(tap.card)
        elif tap.intent == "cover":
            self.play(self.deal.cover(self.status.table, tap.card))
        elif tap.intent in PLAIN_MOVES:
            self.play(PLAIN_MOVES[tap.intent])

    def read(self, typed):
        if self.deal and typed.text[-1:] in list("0123456789") and "," in typed.text:
            self.play(Clue(typed.text.split(",")[0].removeprefix("clue "), int(typed.text[-1])))


class Wire:
    """Speaks to the server as a page does."""

    def __init__(self, socket, **passes):
        self.socket, self.state, self.frames, self.number = socket, {}, [], 0
        self.entry = self.ask("enter", **passes)

    def read(self):
        self.frames.append(self.socket.recv(timeout=20))
        news = json.loads(self.frames[-1])
        self.state.update(news)
        return news

    def ask(self, do, **fields):
        self.number += 1
        self.socket.send(json.dumps({**fields, "do": do, "id": self.number}))
        while True:
            for reply in self.read().get("replies", []):
                if reply["id"] == self.number:
                    return reply

    def tap(self, intent, **fields):
        return self.ask("tap", intent=intent, saw=self.now("table")["saw"], **fields)

    def now(self, part):
        """That part, once everything published so far has arrived."""
        self.ask("nothing")
        return self.state[part]

    def invite(self):
        self.ask("invite")
        return self.state["you"]["invitation"]["code"]

    def open_key(self):
        return self.ask("open", deal=self.now("table")["saw"][0])


class Wires(ExitStack):
    def socket(self, url, **options):
        options = {"origin": url.rstrip("/"), "proxy": None, "close_timeout": 0.1, **options}
        return self.enter_context(connect(url.replace("http", "ws") + "live", **options))

    def page(self, url, **passes):
        return Wire(self.socket(url), **passes)

    def host(self, referee):
        return self.page(referee.screens.url, ticket=referee.screens.host_url.split("=")[1])

    def phone(self, referee, host):
        """A key screen, paired over the network."""
        host.ask("share")
        phone = self.page(referee.guest_url)
        phone.key_token = phone.ask("pair", code=host.invite())["key"]
        return phone


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "data_folder", lambda: tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture
def referee(home):
    with Referee() as running:
        yield running


@pytest.fixture
def wires():
    with Wires() as opened:
        yield opened
