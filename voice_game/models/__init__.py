"""The speech models: finding them on disk, and fetching them once."""

from voice_game.models.command import run
from voice_game.models.shelf import folder, mend, present, progress, verify

__all__ = ["folder", "mend", "present", "progress", "run", "verify"]
