"""What pages need in order to find the game again after a restart."""

import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from voice_game.errors import UserError
from voice_game.storage import paths
from voice_game.storage.files import read_text, write_whole

# Longer than an evening, shorter than the wait for the next one.
KEPT_SECONDS = 12 * 3600
MAX_BYTES = 100_000


@dataclass
class Memory:
    # Digests of the passes, with the time at which each was given. The passes themselves are in the browsers alone.
    hosts: dict[str, float] = field(default_factory=dict)
    key_screens: dict[str, float] = field(default_factory=dict)
    # The id of the game whose key each key screen may see. An earlier release's passes have none.
    trusted_for: dict[str, str] = field(default_factory=dict)
    # The id of the latest game, and the address at which the host shared it.
    game: str = ""
    shared: str = ""

    @classmethod
    def recalled(cls, port: int) -> "Memory":
        """A missing or damaged file only means pairing again."""
        with suppress(OSError):
            for file in _file(port).parent.glob("*.json"):
                if not _fresh(file.stat().st_mtime):
                    file.unlink()
        try:
            saved = json.loads(read_text(_file(port), MAX_BYTES))
            hosts, keys = ({d: at for d, at in saved[kind].items() if _fresh(at)} for kind in ("hosts", "key_screens"))
            trusted_for = {d: str(game) for d, game in saved.get("trusted_for", {}).items() if d in keys}
            return cls(hosts, keys, trusted_for, str(saved["game"]), str(saved["shared"]))
        except (UserError, ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
            return cls()

    def keep(self, port: int) -> None:
        # With a read-only home the evening goes on, and phones pair again after a restart.
        with suppress(OSError):
            write_whole(_file(port), json.dumps(asdict(self)).encode())


def _fresh(moment: float) -> bool:
    return time.time() - moment < KEPT_SECONDS


def _file(port: int) -> Path:
    """One file a port: a browser keeps its passes by port, and a second copy of the program has another."""
    return paths.data_folder() / "screens" / f"{port}.json"
