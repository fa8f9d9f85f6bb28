"""Ruling on a clue: first against each visible card, then against the house rules."""

import re
import threading
from collections.abc import Sequence
from copy import copy

from voice_game.language.judge.comparison import compare
from voice_game.language.judge.dictionary import PHRASES, Kind
from voice_game.language.judge.roots import RootFinder
from voice_game.language.judge.ruling import Ruling, Verdict
from voice_game.language.pack import MAX_PACK_BYTES, Pack
from voice_game.storage.files import read_text
from voice_game.storage.settings import Settings
from voice_game.text import loose_fold, loose_squash

# Longer than any word or name; such a clue is refused without being looked at.
MAX_LETTERS = 100
_SEVERITY = list(Verdict)
_DIRECTNESS = ["same", "form", "contains", "part", "shares", "substring"]
# An apostrophe does not part two words.
_WORD_BREAK = re.compile(r"[\s,;/_+\-\u2010-\u2015]+")
_LEGAL = Ruling(Verdict.LEGAL)
_UNKNOWN = Ruling(Verdict.DOUBTFUL, "unknown")
_SEVERAL_WORDS = Ruling(Verdict.ILLEGAL, "several_words")


class Judge:
    def __init__(self, pack: Pack, settings: Settings) -> None:
        self._pack = pack
        self._settings = settings
        self._loading = threading.Lock()
        self._loaded: RootFinder | None = None

    def warm(self) -> None:
        """Load the dictionary ahead of the first clue. Any thread may call this."""
        self._finder()

    def rule(self, clue: str, visible: Sequence[str]) -> Ruling:
        """Return the worst ruling. At the same verdict, a relation to a card comes before a house rule."""
        if len(clue) > MAX_LETTERS or not loose_squash(clue):
            return _SEVERAL_WORDS
        return min([*(self._against(clue, card) for card in visible), self._by_itself(clue)], key=_rank)

    def house_rule_for(self, clue: str, visible: Sequence[str]) -> str:
        """The setting that would let this illegal clue stand, if one would."""
        self._finder()
        for name in ("compounds", "names", "acronyms"):
            lenient = copy(self)
            lenient._settings = self._settings.changed({name: True}, "the judge")
            if lenient.rule(clue, visible).verdict is not Verdict.ILLEGAL:
                return name
        return ""

    def several_word_clues(self) -> list[str]:
        """Return the compounds and names of several words that the house rules allow, commonest first."""
        path = self._pack.folder / PHRASES
        phrases = read_text(path, MAX_PACK_BYTES).splitlines() if path.exists() else []
        return [phrase for phrase in phrases if phrase and self._allows(name=phrase[0].isupper())]

    def _finder(self) -> RootFinder:
        with self._loading:
            if self._loaded is None:
                self._loaded = RootFinder(self._pack)
            return self._loaded

    def _allows(self, *, name: bool) -> bool:
        return self._settings.names if name else self._settings.compounds

    def _against(self, clue: str, card: str) -> Ruling:
        short, long = sorted((loose_squash(clue), loose_squash(card)), key=len)
        if not short:
            return _LEGAL
        ruling = compare(clue, card, self._finder())
        # A letter is a clue of its own kind, and is inside some card on every board.
        letter = len(short) == 1 and short.isascii()
        if self._settings.substrings and ruling.verdict is not Verdict.ILLEGAL and short in long and not letter:
            return Ruling(Verdict.ILLEGAL, "substring", card)
        return ruling

    def is_number(self, clue: str) -> bool:
        return loose_squash(clue).isdigit() or self._finder().morphology.numbers.issuperset(loose_fold(clue).split())

    def _by_itself(self, clue: str) -> Ruling:
        finder = self._finder()
        words = loose_fold(clue).split()
        if len(loose_squash(clue)) == 1 or self.is_number(clue):
            return _LEGAL
        kinds = [entry.kind for entry in finder.readings(clue)]
        initials = all(len(word) == 1 and word.isascii() for word in words)
        if initials or kinds == [Kind.ACRONYM]:
            return _LEGAL if self._settings.acronyms else Ruling(Verdict.ILLEGAL, "acronym")
        written = [word for word in _WORD_BREAK.split(clue) if loose_fold(word)]
        if len(written) > 1:
            return self._several(written, kinds, spaced=len(clue.split()) > 1)
        # Past an elided article or a possessive, the longest piece is the word.
        known = kinds or finder.readings(max(words, key=len)) or self._plainly_built(clue)
        return _LEGAL if known or not finder.dictionary else _UNKNOWN

    def _plainly_built(self, clue: str) -> bool:
        """Tables leave out the rarer inflections."""
        finder = self._finder()
        bases = finder.morphology.unsuffixed(loose_squash(clue), finder.morphology.inflections)
        return any(entry.kind is Kind.WORD for base in bases for entry in finder.readings(base))

    def _several(self, words: list[str], kinds: list[Kind], *, spaced: bool) -> Ruling:
        finder = self._finder()
        if not kinds:
            bases = finder.morphology.unsuffixed(loose_fold(" ".join(words)), finder.morphology.inflections)
            kinds = [entry.kind for base in bases for entry in finder.readings(base)]
        if kinds:
            return _LEGAL if any(self._allows(name=kind is Kind.NAME) for kind in kinds) else _SEVERAL_WORDS
        # No list has every name or compound: what is written like one stands, with a doubt.
        capitalised = words[0].istitle() and words[-1].istitle()
        name = capitalised or any(all(e.kind is not Kind.WORD for e in finder.readings(word)) for word in words)
        compound = not spaced or not finder.dictionary
        allowed = (name and self._settings.names) or (compound and self._settings.compounds)
        return _UNKNOWN if allowed else _SEVERAL_WORDS


def _rank(ruling: Ruling) -> tuple[int, int]:
    directness = _DIRECTNESS.index(ruling.reason) if ruling.reason in _DIRECTNESS else len(_DIRECTNESS)
    return -_SEVERITY.index(ruling.verdict), directness
