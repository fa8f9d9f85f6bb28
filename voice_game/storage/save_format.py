"""A saved game, and its format on disk. It holds the key."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import cached_property, reduce
from typing import Any, get_args

from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.game.moves import CARDS, MAX_CARD_LENGTH, UNLIMITED, Clue, Cover, Entry, Identity, Refusal, Team, Touch
from voice_game.game.table import IllegalMove, Table, Unsettled
from voice_game.storage import settings

# Raise it when an older release could misread the file. tests/storage/saved/ keeps a game of each format.
FORMAT = 2
MAX_BYTES = 2_000_000
MAX_ENTRIES = 10_000
# No typed line is longer.
MAX_CLUE_LENGTH = 1000
_KINDS = {kind.__name__.lower(): kind for kind in get_args(Entry)}
_SETTINGS = {field.name for field in fields(settings.Settings)}


class Damaged(Exception):
    """It carries no detail, since a detail could be part of the key."""


class Newer(Exception):
    """The file was written by a later release."""


@dataclass(frozen=True)
class Saved:
    deal: Deal
    log: tuple[Entry, ...]
    # The settings in force for this game, by name.
    rules: Mapping[str, object]
    # Games won this evening, and the words already dealt.
    tally: Mapping[Team, int]
    used: tuple[str, ...]
    # New with every deal.
    id: str = ""
    # None in format 1.
    unsettled: Unsettled | None = None

    def table(self) -> Table:
        return self._table

    @cached_property
    def _table(self) -> Table:
        return reduce(Table.after, self.log, self.deal.table())


@dataclass(frozen=True)
class Layout:
    """Real cards that are still being entered, with "" for each gap."""

    cards: tuple[str, ...]
    rules: Mapping[str, object]


def encode_layout(layout: Layout) -> bytes:
    return json.dumps(asdict(layout)).encode() + b"\n"


def decode_layout(content: bytes) -> Layout:
    try:
        found = json.loads(content)
        cards = tuple(_exactly(str, card) for card in _exactly(list, found["cards"]))
        _require(len(cards) <= CARDS and all(card.isprintable() and len(card) <= MAX_CARD_LENGTH for card in cards))
        return Layout(cards, _rules(found["rules"]))
    except (ValueError, TypeError, KeyError, RecursionError, UserError):
        raise Damaged from None


def encode(saved: Saved) -> bytes:
    log = [{"kind": type(entry).__name__.lower(), **asdict(entry)} for entry in saved.log]
    about: dict[str, object] = {"rules": dict(saved.rules), "tally": dict(saved.tally), "used": saved.used}
    about |= {"id": saved.id, "unsettled": saved.unsettled and asdict(saved.unsettled)}
    return json.dumps({"format": FORMAT, **saved.deal.to_fields(), "log": log, **about}).encode() + b"\n"


def decode(content: bytes) -> Saved:
    """Return a game that the rules and its own key allow, or raise `Damaged` or `Newer`."""
    try:
        found = json.loads(content)
        if _exactly(int, found["format"]) > FORMAT:
            raise Newer
        _require(found["format"] > 0 and len(found["log"]) <= MAX_ENTRIES)
        saved = Saved(
            Deal.from_fields(found),
            tuple(_entry(**entry) for entry in _exactly(list, found["log"])),
            _rules(found["rules"]),
            {Team(team): _exactly(int, wins) for team, wins in _exactly(dict, found["tally"]).items()},
            tuple(_exactly(str, word) for word in _exactly(list, found["used"])),
            _exactly(str, found.get("id", hashlib.sha256(content).hexdigest()[:32])),
            _unsettled(**found["unsettled"]) if found.get("unsettled") else None,
        )
        _check(saved)
    except (ValueError, TypeError, KeyError, RecursionError, UserError, IllegalMove):
        raise Damaged from None
    return saved


def _rules(found: Any) -> dict[str, object]:
    # A later release may have added a setting.
    rules = {name: value for name, value in _exactly(dict, found).items() if name in _SETTINGS}
    settings.defaults().changed(rules, "a saved game")
    return rules


def _unsettled(ruling: Any, hourglass: Any, overdue: Any) -> Unsettled:
    clue = _entry("clue", **ruling) if ruling else None
    assert clue is None or isinstance(clue, Clue)
    return Unsettled(clue, None if hourglass is None else _exactly(int, hourglass), _exactly(bool, overdue))


def _entry(kind: str, **parts: Any) -> Entry:
    if "card" in parts:
        _require(0 <= _exactly(int, parts["card"]) < CARDS)
    if "identity" in parts:
        parts["identity"] = Identity(parts["identity"])
    if parts.get("clue") is not None:
        parts["clue"] = _entry("clue", **parts["clue"])
    entry: Entry = _KINDS[kind](**parts)
    if isinstance(entry, Clue):
        # It will be printed and spoken.
        _require(_exactly(str, entry.word).isprintable() and 0 < len(entry.word) <= MAX_CLUE_LENGTH)
        _require(entry.number == UNLIMITED or 0 <= _exactly(int, entry.number) <= CARDS)
    return entry


def _check(saved: Saved) -> None:
    table = saved.deal.table()
    for entry in saved.log:
        if isinstance(entry, Touch):
            _require(entry == saved.deal.touch(entry.card))
        elif isinstance(entry, Cover | Refusal):
            _require(entry == saved.deal.cover(table, entry.card))
        table = table.after(entry)


def _exactly(kind: type, value: Any) -> Any:
    _require(type(value) is kind)
    return value


def _require(sound: bool) -> None:
    if not sound:
        raise Damaged
