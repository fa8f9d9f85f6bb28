"""A pack's words.toml, which it need not have."""

from typing import Any

from voice_game.language.pack import Pack


def lore(pack: Pack) -> dict[str, Any]:
    return pack.read("words") if (pack.folder / "words.toml").exists() else {}
