"""A pack's screens.toml: what the screens show."""

import re
from functools import cache

from voice_game.language.pack import Pack, default

_SLOT = re.compile(r"\{(\w+)\}")


@cache
def texts(pack: Pack) -> dict[str, str]:
    """A user's pack may leave some or all of them to the default language."""
    packs = default(), pack
    parts = [each.read(file.stem) for each in packs for file in sorted(each.folder.glob("screens*.toml"), reverse=True)]
    return {name: str(text) for part in parts for name, text in part.items()}


def worded(pack: Pack, name: str, **slots: object) -> str:
    """One text, filled in as a page would."""
    return _SLOT.sub(lambda slot: str(slots[slot[1]]), texts(pack)[name])
