"""What pages need in order to find the game again after a restart."""

import time
from contextlib import suppress
from pathlib import Path

import msgspec

from voice_game.errors import UserError
from voice_game.storage import paths
from voice_game.storage.files import read_bytes, write_whole

# Longer than an evening, shorter than the wait for the next one.
KEPT_SECONDS = 12 * 3600
MAX_PAIRING_BYTES = 100_000


class SavedPairing(msgspec.Struct):
    # Digests of the tokens, with the time at which each was given. The tokens themselves are in the browsers alone.
    hosts: dict[str, float] = {}
    key_screens: dict[str, float] = {}
    # The id of the game whose key each key screen may see. An earlier release's tokens have none.
    trusted_for: dict[str, str] = {}
    # The id of the latest game, and the address at which the host shared it.
    game: str = ""
    shared: str = ""
    # It was shared for a game that had no key yet: at set-up, or while real cards were entered.
    shared_early: bool = False

    @classmethod
    def load(cls, port: int) -> "SavedPairing":
        """A missing or damaged file only means pairing again."""
        with suppress(OSError):
            for file in _file(port).parent.glob("*.json"):
                if not _fresh(file.stat().st_mtime):
                    file.unlink()
        try:
            saved = msgspec.json.decode(read_bytes(_file(port), MAX_PAIRING_BYTES), type=cls)
        except (UserError, msgspec.DecodeError, UnicodeError, RecursionError):
            return cls()
        hosts, keys = ({d: at for d, at in given.items() if _fresh(at)} for given in (saved.hosts, saved.key_screens))
        trusted_for = {d: game for d, game in saved.trusted_for.items() if d in keys}
        return cls(hosts, keys, trusted_for, saved.game, saved.shared, saved.shared_early)

    def save(self, port: int) -> None:
        # With a read-only home the evening goes on, and phones pair again after a restart.
        with suppress(OSError):
            write_whole(_file(port), msgspec.json.encode(self))


def _fresh(moment: float) -> bool:
    return time.time() - moment < KEPT_SECONDS


def _file(port: int) -> Path:
    """One file a port: a browser keeps its tokens by port, and a second copy of the program has another."""
    return paths.data_folder() / "screens" / f"{port}.json"
