"""Checking a clue against the visible cards. The judge knows only words."""

from voice_game.language.judge.judge import Judge
from voice_game.language.judge.ruling import Ruling, Verdict

__all__ = ["Judge", "Ruling", "Verdict"]
