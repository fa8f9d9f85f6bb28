"""A pack's screens.toml: what the screens show."""

from functools import cache

from voice_game.language.pack import Pack, default
from voice_game.language.templates import SLOT


@cache
def texts(pack: Pack) -> dict[str, str]:
    """A user's pack may leave some or all of them to the default language."""
    return default().read("screens") | pack.read_optional("screens")


def worded(pack: Pack, name: str, **slots: object) -> str:
    """One text, filled in as a page would."""
    return SLOT.sub(lambda slot: str(slots[slot[1]]), texts(pack)[name])
