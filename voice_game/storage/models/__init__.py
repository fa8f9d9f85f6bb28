"""The speech models: finding them on disk, and downloading them once."""

from voice_game.storage.models.command import run
from voice_game.storage.models.copies import present, progress, verify
from voice_game.storage.models.store import folder, mend, rebuilt

__all__ = ["folder", "mend", "present", "progress", "rebuilt", "run", "verify"]
