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
def languages() -> dict[str, str]:
    return {name: found.name for name, found in pack.bundled().items()}


def view(status: Status) -> dict[str, Any] | None:
    if status.stage != "setup":
        return None
    bundled = next((name for name in languages() if status.pack.folder == pack.find(name).folder), "")
    return {
        # A user's own pack has no name to choose it by: "" keeps it.
        "choices": {name: getattr(status.settings, name) for name in CHOICES} | {"language": bundled},
        "languages": languages() if bundled else {**languages(), "": status.pack.name},
        "word_list": Path(status.settings.words).name,
        "max_words_bytes": MAX_WORDS_BYTES,
        "hourglass_range": RANGES["hourglass_seconds"],
        "microphones": status.microphones,
        "level": round(status.level, 2),
        "resumable": status.resumable,
    }
