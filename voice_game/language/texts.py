"""A pack's screens.toml: what the screens show."""

import re
from functools import cache

from voice_game.language.pack import Pack, default

_SLOT = re.compile(r"\{(\w+)\}")


@cache
def texts(pack: Pack) -> dict[str, str]:
    """A user's pack may leave some or all of them to the default language."""
    own = pack.read("screens") if (pack.folder / "screens.toml").is_file() else {}
    return {name: str(each) for name, each in (default().read("screens") | own).items()}


def worded(pack: Pack, name: str, **slots: object) -> str:
    """One text, filled in as a page would."""
    return _SLOT.sub(lambda slot: str(slots[slot[1]]), texts(pack)[name])
