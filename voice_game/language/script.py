"""A pack's announcements.toml: what the referee says."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from voice_game.errors import UserError
from voice_game.game.moves import SIDE, Identity, Number, Team
from voice_game.language.pack import Pack, default


@cache
def _lines(pack: Pack) -> dict[str, Any]:
    """A user's pack may leave the optional lines to the default language."""
    own = pack.read("announcements")
    return {**default().read("announcements")["optional_lines"], **own.get("optional_lines", {}), **own["lines"]}


class Script:
    def __init__(self, pack: Pack, mode: str = "", move: int = 0) -> None:
        """The move's number picks among variants, so that a replay repeats exactly."""
        self._pack, self._mode, self._move = pack, mode, move
        self._data, self._phrases = pack.read("announcements"), pack.read("phrases")

    def line(self, name: str, **slots: object) -> str:
        text = self.part(name, **slots)
        return text[:1].upper() + text[1:]

    def part(self, name: str, **slots: object) -> str:
        """A line to go inside another. A small number is written out, as it is said."""
        words = {slot: self.number(value) if isinstance(value, int) else value for slot, value in slots.items()}
        try:
            return str(self._entry(name, slots.get("count")).format(**words))
        except (KeyError, IndexError, ValueError, AttributeError):
            cure = f"It can use {', '.join(f'{{{slot}}}' for slot in slots) or 'no braces'}."
            raise UserError(f'The line "{name}" in {self._file} cannot be filled in. {cure}') from None

    def speech(self, name: str) -> list[str]:
        return list(self._entry(name, None))

    def team(self, team: Team) -> str:
        return str(self._data["teams"][team])

    def identity(self, identity: Identity) -> str:
        return str(self._variant(self._data["identities"][identity]))

    def number(self, number: Number) -> str:
        return str(self._phrases["numbers"].get(str(number), [number])[0])

    def place(self, card: int) -> str:
        row, column = divmod(card, SIDE)
        return self.part("place", row=row + 1, column=self.ordinal(column + 1))

    def ordinal(self, number: int) -> str:
        return str(self._phrases["ordinals"][str(number)][0])

    def listed(self, items: Iterable[str]) -> str:
        return self.part("list_separator").join(items)

    @property
    def _file(self) -> Path:
        return self._pack.folder / "announcements.toml"

    def _entry(self, name: str, count: object) -> Any:
        lines = _lines(self._pack)
        entry = lines.get(f"{name}_{self._mode}", lines.get(name))
        if entry is None:
            raise UserError(f'{self._file} has no line "{name}". Add it.')
        return self._variant(entry.get(str(count), entry["other"]) if isinstance(entry, dict) else entry)

    def _variant(self, entry: Any) -> Any:
        return entry[self._move % len(entry)] if isinstance(entry, list) else entry
