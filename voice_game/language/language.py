"""Everything that knows about one language's words."""

from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from voice_game.language.grammar import Grammar
from voice_game.language.judge import Judge
from voice_game.language.pack import find
from voice_game.language.tagger import FILE, Tagger
from voice_game.language.words.sounds import Sounds
from voice_game.storage.settings import Settings


class Language:
    def __init__(self, settings: Settings) -> None:
        self._settings, self.pack = settings, find(settings.language)
        self.grammar, self.sounds, self.judge = Grammar(self.pack), Sounds(self.pack), Judge(self.pack, settings)

    @cached_property
    def tagger(self) -> Tagger | None:
        """Without one, a pack understands its phrases alone."""
        return _tagger(self.pack.folder / FILE)

    @cached_property
    def long_names(self) -> set[str]:
        """Names of several words, whatever the house rules, since a real card may be one."""
        lenient = Judge(self.pack, replace(self._settings, compounds=True, names=True))
        return {name.lower() for name in lenient.several_word_clues()}


@cache
def _tagger(path: Path) -> Tagger | None:
    return Tagger(path) if path.exists() else None
