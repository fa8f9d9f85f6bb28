"""What the set-up screen is sent, and which settings it may change."""

from functools import cache
from pathlib import Path
from typing import Any

from voice_game.language import pack
from voice_game.settings import RANGES
from voice_game.status import Status

MAX_WORDS_BYTES = 2_000_000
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


def view(status: Status) -> dict[str, Any] | None:
    if status.stage != "setup":
        return None
    bundled = next((name for name, found in languages().items() if found == status.pack), "")
    return {
        # A user's own pack has no name to choose it by: "" keeps it.
        "choices": {name: getattr(status.settings, name) for name in CHOICES} | {"language": bundled},
        "languages": {name: found.name for name, found in {**languages(), bundled: status.pack}.items()},
        "word_list": Path(status.settings.words).name,
        "max_words_bytes": MAX_WORDS_BYTES,
        "hourglass_range": RANGES["hourglass_seconds"],
        "microphones": status.microphones,
        "level": round(status.level, 2),
        "resumable": status.resumable,
    }
