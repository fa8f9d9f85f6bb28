"""A pack's announcements.toml: what the referee says."""

from collections.abc import Iterable
from typing import Any

from voice_game.errors import UserError
from voice_game.language.pack import Pack
from voice_game.rules.moves import SIDE, Identity, Number, Team


class Script:
    def __init__(self, pack: Pack, mode: str = "", move: int = 0) -> None:
        """The move's number picks among variants, so that a replay repeats exactly."""
        self._pack, self._mode, self._move = pack, mode, move
        self._data, self._phrases = pack.read("announcements"), pack.read("phrases")

    def line(self, name: str, **slots: object) -> str:
        text = self.part(name, **slots)
        return text[:1].upper() + text[1:]

    def part(self, name: str, **slots: object) -> str:
        """A line to go inside another."""
        return str(self._entry(name, slots.get("count")).format(**slots))

    def speech(self, name: str) -> list[str]:
        return list(self._entry(name, None))

    def team(self, team: Team) -> str:
        return str(self._data["teams"][team])

    def identity(self, identity: Identity) -> str:
        return str(self._variant(self._data["identities"][identity]))

    def number(self, number: Number) -> str:
        return str(self._phrases["numbers"][str(number)][0])

    def place(self, card: int) -> str:
        row, column = divmod(card, SIDE)
        return self.part("place", row=self.number(row + 1), column=self.ordinal(column + 1))

    def ordinal(self, number: int) -> str:
        return str(self._phrases["ordinals"][str(number)][0])

    def listed(self, items: Iterable[str]) -> str:
        return self.part("list_separator").join(items)

    def _entry(self, name: str, count: object) -> Any:
        lines = self._data["lines"]
        entry = lines.get(f"{name}_{self._mode}", lines.get(name))
        if entry is None:
            raise UserError(f'{self._pack.folder / "announcements.toml"} has no line "{name}". Add it.')
        return self._variant(entry.get(str(count), entry["other"]) if isinstance(entry, dict) else entry)

    def _variant(self, entry: Any) -> Any:
        return entry[self._move % len(entry)] if isinstance(entry, list) else entry
