"""The secret. An import contract keeps hearing, dialogue and the table screen away from this file."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from voice_game.errors import UserError
from voice_game.game.moves import (
    CARDS,
    MAX_CARD_LENGTH,
    Cover,
    CoverRequest,
    Entry,
    Identity,
    Mode,
    Refusal,
    Request,
    Team,
    Touch,
    TouchRequest,
)
from voice_game.game.rulesets import RULESETS
from voice_game.game.table import Table
from voice_game.text import squash
from voice_game.validation import described, require

LETTERS = {"R": Identity.RED, "B": Identity.BLUE, "N": Identity.BYSTANDER, "A": Identity.ASSASSIN}
_KEY_CURE = "Write 25 letters: nine R and eight B (or the reverse), seven N and one A"
_FIELDS = {
    "words": described(list[str], f"Write a list of {CARDS} words", min_length=CARDS, max_length=CARDS),
    "mode": described(Mode, f"Write one of {', '.join(Mode)}"),
    "key": described(str, _KEY_CURE),
}


@dataclass(frozen=True)
class Deal:
    words: tuple[str, ...]
    # Kept out of repr, and so out of logs and tracebacks.
    key: tuple[Identity, ...] = field(repr=False)
    mode: Mode

    @classmethod
    def drawn(cls, words: Sequence[str], mode: Mode, chance: random.Random) -> "Deal":
        key = RULESETS[mode].identities(chance.choice(list(Team)))
        return cls(tuple(words), tuple(chance.sample(key, CARDS)), mode)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Deal":
        """Read the `words`, `key` and `mode` of a scene, a deal file or a saved game."""
        mode = str(fields.get("mode") or Mode.TEAMS).lower()
        require({**fields, "mode": mode}, _FIELDS)
        check_cards(fields["words"])
        key = tuple(LETTERS.get(letter) for letter in fields["key"].strip().upper())
        if not any(sorted(map(str, key)) == sorted(RULESETS[Mode(mode)].identities(team)) for team in Team):
            raise UserError(f'"key" is not valid. {_KEY_CURE}.')
        return cls(tuple(fields["words"]), tuple(filter(None, key)), Mode(mode))

    def to_fields(self) -> dict[str, object]:
        letter = {identity: letter for letter, identity in LETTERS.items()}
        return {"words": list(self.words), "key": "".join(letter[i] for i in self.key), "mode": self.mode.value}

    def table(self) -> Table:
        starter = max(Team, key=lambda team: self.key.count(team.agent))
        return Table(self.words, starter, RULESETS[self.mode], team=starter)

    def answer(self, table: Table, request: Request, chance: random.Random) -> Entry:
        match request:
            case TouchRequest(card):
                return self.touch(card)
            case CoverRequest(card):
                return self.cover_any(table, chance) if card is None else self.cover(table, card)
        return request

    def touch(self, card: int) -> Touch:
        return Touch(card, self.key[card])

    def cover(self, table: Table, card: int) -> Cover | Refusal:
        return Cover(card) if self.key[card] is table.team.agent else Refusal(card)

    def cover_any(self, table: Table, chance: random.Random) -> Cover:
        """A cover that was taken back is made again, so that undo cannot draw out one agent after another."""
        # Shuffling the whole grid draws the same numbers whatever the key is.
        grid = chance.sample(range(CARDS), CARDS)
        grid.sort(key=lambda card: Cover(card) not in table.log)
        agents = (card for card in grid if self.key[card] is table.team.agent and not table.covered[card])
        return Cover(next(agents), at_random=True)


def check_cards(words: Sequence[str]) -> None:
    """Raise unless these words can lie on one table."""
    names = [squash(word) for word in words]
    for word, name in zip(words, names, strict=True):
        if not name or len(word) > MAX_CARD_LENGTH or not word.isprintable():
            raise UserError(f"{word[:MAX_CARD_LENGTH]!r} cannot be a card: use 1 to {MAX_CARD_LENGTH} letters.")
        if names.count(name) > 1:
            raise UserError(f'"{word}" is on the table twice. Change one of them.')
