"""A saved game, and its format on disk. It holds the key."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property, reduce
from typing import Annotated, Any, get_args

from msgspec import Meta, Struct, ValidationError, convert

from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.game.moves import CARDS, MAX_CARD_LENGTH, Clue, Cover, Entry, Foul, Refusal, Team, Touch
from voice_game.game.table import IllegalMove, Table, Unsettled
from voice_game.storage import settings

# Raise it when an older release could misread the file. tests/storage/saved/ keeps a game of each format.
FORMAT = 2
MAX_SAVE_BYTES = 2_000_000
MAX_ENTRIES = 10_000
_KINDS = {kind.__name__.lower(): kind for kind in get_args(Entry)}
_UNREADABLE = (ValidationError, ValueError, TypeError, KeyError, RecursionError, UserError, IllegalMove)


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

    cards: Annotated[tuple[Annotated[str, Meta(max_length=MAX_CARD_LENGTH)], ...], Meta(max_length=CARDS)]
    rules: Mapping[str, object]


class _File(Struct):
    """What a game's file holds beside its deal."""

    format: Annotated[int, Meta(gt=0)]
    log: Annotated[list[dict[str, Any]], Meta(max_length=MAX_ENTRIES)]
    rules: dict[str, Any]
    tally: dict[Team, int]
    used: tuple[str, ...]
    id: str | None = None
    unsettled: Unsettled | None = None


def encode_layout(layout: Layout) -> bytes:
    return json.dumps(asdict(layout)).encode() + b"\n"


def decode_layout(content: bytes) -> Layout:
    try:
        layout = convert(json.loads(content), Layout)
        _require("".join(layout.cards).isprintable())
        return Layout(layout.cards, _rules(layout.rules))
    except _UNREADABLE:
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
        if convert(found["format"], int) > FORMAT:
            raise Newer
        file = convert(found, _File)
        log = tuple(convert(entry, _KINDS[entry["kind"]]) for entry in file.log)
        game_id = hashlib.sha256(content).hexdigest()[:32] if file.id is None else file.id
        saved = Saved(Deal.from_fields(found), log, _rules(file.rules), file.tally, file.used, game_id, file.unsettled)
        _check(saved)
    except _UNREADABLE:
        raise Damaged from None
    return saved


def _rules(found: Mapping[str, object]) -> dict[str, object]:
    # A later release may have added a setting.
    rules = {name: value for name, value in found.items() if name in settings.KINDS}
    settings.defaults().changed(rules, "a saved game")
    return rules


def _check(saved: Saved) -> None:
    """The log must agree with the key, and every clue will be printed and spoken."""
    table = saved.deal.table()
    clues = [entry.clue if isinstance(entry, Foul) else entry for entry in saved.log]
    clues.append(saved.unsettled.ruling if saved.unsettled else None)
    _require(all(clue.word.isprintable() for clue in clues if isinstance(clue, Clue)))
    for entry in saved.log:
        if isinstance(entry, Touch):
            _require(entry == saved.deal.touch(entry.card))
        elif isinstance(entry, Cover | Refusal):
            _require(entry == saved.deal.cover(table, entry.card))
        table = table.after(entry)


def _require(sound: bool) -> None:
    if not sound:
        raise Damaged
