"""What the set-up screen is sent, and which settings it may change."""

from functools import cache
from pathlib import Path
from typing import Any

from voice_game.game.moves import Team
from voice_game.language import pack
from voice_game.screens.status import Preview, Resumable, Status
from voice_game.storage.settings import RANGES

MAX_WORDS_BYTES = 2_000_000
# The view is sent again whenever the microphone's level moves, so a long list is shown in part.
MOST_CARDS_SHOWN = 500
LONGEST_TEXT_SHOWN = 20_000
WORDS_OF_A_GAME = 4
CHOICES = (
    "language",
    "mode",
    "cards",
    "mix_words",
    "touch",
    "compounds",
    "names",
    "acronyms",
    "substrings",
    "random_penalty",
    "hourglass_seconds",
    "hourglass_every_turn",
    "hourglass_enforced",
    "microphone",
)


@cache
def languages() -> dict[str, pack.Pack]:
    return pack.bundled()


def may_choose(name: str, choice: object) -> bool:
    """No choice may name a path: a page can choose between the deck and the host's list, but cannot open a file."""
    if name == "language":
        return choice in languages()
    return choice in ("", "own") if name == "words" else name in CHOICES


def view(status: Status) -> dict[str, Any] | None:
    if status.stage != "setup":
        return None
    bundled = next((name for name, found in languages().items() if found == status.pack), "")
    return {
        # A user's own pack has no name to choose it by: "" keeps it.
        "choices": {name: getattr(status.settings, name) for name in CHOICES} | {"language": bundled},
        "languages": {name: found.name for name, found in {**languages(), bundled: status.pack}.items()},
        "word_list": Path(status.preview.kept or status.settings.words).name,
        "own": _own(status.preview),
        "max_words_bytes": MAX_WORDS_BYTES,
        "hourglass_range": RANGES["hourglass_seconds"],
        "microphones": status.microphones,
        "level": round(status.level, 2),
        "resumable": bool(status.games or status.preview.entered),
        "games": list(map(_game, status.games)),
    }


def _own(preview: Preview) -> dict[str, Any]:
    return {
        "wanted": preview.wanted,
        "text": preview.text if len(preview.text) <= LONGEST_TEXT_SHOWN else None,
        "file": preview.file,
        "cards": preview.cards[:MOST_CARDS_SHOWN],
        "count": len(preview.cards),
        "notes": preview.notes,
        "problem": preview.problem,
        "entered": preview.entered,
    }


def _game(game: Resumable) -> dict[str, Any]:
    table = game.table
    return {
        "id": game.id,
        "time": game.time,
        "words": table.words[:WORDS_OF_A_GAME],
        "left": {team.value: table.agents_left(team) for team in Team},
        "stage": "over" if table.winner else "begun" if table.log else "dealt",
    }
