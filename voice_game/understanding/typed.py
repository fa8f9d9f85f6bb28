"""Reading a typed line. It counts as said, but its commas and its spelling are evidence that speech does not give."""

import re
import unicodedata
from dataclasses import replace

from voice_game.language.commands import Intent
from voice_game.language.grammar import Grammar
from voice_game.language.language import Language
from voice_game.language.phrases import Expected, Heard, Phrase
from voice_game.text import words_of

# Nobody types by accident, so any move out of turn gets its reason.
_IN_A_GAME = frozenset(Intent) - {Intent.CARDS, Intent.MEND, Intent.BEGIN, Intent.REDO_ROW, Intent.ROW}
# "Lord of the Rings, two" and "can 2".
_SET_APART = re.compile(r"(.*)(?:[,:]\s*|\s(?=\d))([^\W_]+)\W*")
LONGEST_LINE = 1000


def read(language: Language, text: str, expected: Expected, heard_clue: str) -> Heard:
    if len(text) > LONGEST_LINE or not text.strip():
        return Heard(noise=not text.strip())
    grammar, text = language.grammar, unicodedata.normalize("NFC", text.strip())
    # In a break, nothing else counts.
    if expected.fitting != {Intent.WAKE}:
        expected = replace(expected, misplaced=_IN_A_GAME - expected.fitting)
    phrase = grammar.parse(text, expected, typed=True)
    # "A, 1" is also a card's label, "well, two" a number, and "clue, two" a clue with no number.
    mistaken = {Intent.POINT, Intent.NUMBER} - expected.fitting | {Intent.CLUE_WORD}
    if Intent.CLUE in expected.fitting and (phrase is None or phrase.intent in mistaken):
        phrase = _clue(grammar, text) or phrase
    if phrase is None and Intent.CLUE in expected.fitting and heard_clue and language.sounds.same(text, heard_clue):
        # The spelling of the clue that was heard.
        phrase = Phrase(Intent.CLUE_WORD, words=tuple(words_of(text)), spelled=True)
    if phrase is None and (mended := grammar.with_card_mended(text, expected)):
        # A slip in a card's name is asked about, never acted on.
        return Heard(text, (mended,))
    if phrase is None and Intent.TOUCH_WHAT in expected.fitting:
        phrase = _touch_of_no_card(grammar, text)
    return Heard(text, (phrase,) if phrase else (), sure=True)


def _clue(grammar: Grammar, text: str) -> Phrase | None:
    """A clue that could be talk if it were spoken, but is written the way that only a clue is."""
    if not (parts := _SET_APART.fullmatch(text)):
        return None
    word, number = parts.groups()
    if not any(_is_word(grammar, each) for each in words_of(word)):
        return None
    if number.isdecimal() and len(number) > 1:
        # No clue has such a number, so the referee asks how many.
        bare = _as(grammar, word, Intent.CLUE_WORD)
        return bare or _as(grammar, grammar.example(Intent.CLUE_WORD, word=word), Intent.CLUE_WORD)
    # "Me, too" has only the sound of a number.
    if not any(number.lower() in names[:2] for names in grammar.numbers.values()):
        return None
    named = _as(grammar, grammar.example(Intent.NAMED_CLUE, word=word, number=number), Intent.NAMED_CLUE)
    return named and replace(named, intent=Intent.CLUE)


def _touch_of_no_card(grammar: Grammar, text: str) -> Phrase | None:
    *start, last = words_of(text) or [""]
    return _as(grammar, " ".join(start), Intent.TOUCH_WHAT) if _is_word(grammar, last) else None


def _is_word(grammar: Grammar, word: str) -> bool:
    """Whether it means something by itself, as a card, a letter or a number does."""
    return len(word) == 1 or _as(grammar, word, Intent.CARDS, Intent.NUMBER) is not None


def _as(grammar: Grammar, text: str, *intents: Intent) -> Phrase | None:
    return grammar.parse(text, Expected((), frozenset(intents)), typed=True)
