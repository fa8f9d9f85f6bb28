"""Reading a typed line. It counts as said, but its marks and its spelling are evidence that speech does not give."""

import unicodedata
from dataclasses import replace

import regex

from voice_game.game.moves import UNLIMITED
from voice_game.language import tagger
from voice_game.language.commands import CLUES, Intent
from voice_game.language.grammar import Grammar
from voice_game.language.language import Language
from voice_game.language.phrases import Expected, Heard, Phrase
from voice_game.text import words_of
from voice_game.understanding import wordings

# Nobody types by accident, so any move out of turn gets its reason.
_IN_A_GAME = frozenset(Intent) - {Intent.CARDS, Intent.MEND, Intent.BEGIN, Intent.REDO_ROW, Intent.ROW}
# "Lord of the Rings, two" and "can 2".
_SET_APART = regex.compile(r"(.*)(?:[,:]\s*|\s(?=\d))(\w+)\W*")
MAX_LINE = 1000


def read(language: Language, text: str, expected: Expected, heard_clue: str) -> Heard:
    if len(text) > MAX_LINE or not text.strip():
        return Heard(noise=not text.strip())
    text = unicodedata.normalize("NFC", text.strip()).replace("∞", f" {language.grammar.numbers[UNLIMITED][0]} ")
    phrase = _phrase(language, text, expected, heard_clue)
    if phrase and phrase.words and regex.search(r"\p{So}", text):
        # An emoji cannot be said, and the rest of the line would give another clue.
        return Heard(text)
    if phrase and "?" in text and wordings.is_move(phrase.intent):
        phrase = None
    if phrase and phrase.intent in (Intent.YES, Intent.NO) and phrase.intent not in expected.fitting:
        # It answers nothing, so it may be something else: "we'll stop".
        return _in_own_words(language, text, expected, None) or Heard(text, (phrase,), sure=True)
    if phrase and not _may_be_other_words(language, phrase, text):
        return Heard(text, (phrase,), sure=True)
    return _in_own_words(language, text, expected, phrase) or _nearly(language.grammar, text, expected) or Heard(text)


def _phrase(language: Language, text: str, expected: Expected, heard_clue: str) -> Phrase | None:
    """The one of the pack's phrases that the line is."""
    # In a break, nothing else counts.
    if expected.fitting != {Intent.WAKE}:
        expected = replace(expected, misplaced=_IN_A_GAME - expected.fitting)
    phrase = language.grammar.parse(text, expected, typed=True)
    if Intent.CLUE not in expected.fitting:
        return phrase
    # "A, 1" is also a card's label, "well, two" a number, and "clue, two" a clue with no number.
    if phrase is None or phrase.intent in {Intent.POINT, Intent.NUMBER} - expected.fitting | {Intent.CLUE_WORD}:
        phrase = _clue(language.grammar, text) or phrase
    if phrase is None and heard_clue and language.sounds.same(text, heard_clue):
        # The spelling of the clue that was heard.
        return Phrase(Intent.CLUE_WORD, words=tuple(words_of(text)), spelled=True)
    return phrase


def _may_be_other_words(language: Language, phrase: Phrase, text: str) -> bool:
    """A phrase's {word} takes anything: talk, as in "twenty one", or the words around a clue."""
    if language.tagger is None or not phrase.words or phrase.intent is Intent.SPELL:
        return False
    if " " in phrase.word:
        return not (phrase.word in language.long_names or (phrase.word.title() in text))
    if phrase.intent is not Intent.CLUE or _set_apart(language.grammar, text):
        return False
    # The tagger takes any word of small talk, such as "food", for a sign of talk, so a plain clue is not put to it.
    plain = len(words_of(text)) == 2 and language.grammar.written_number(words_of(text)[1])
    counted = language.tagger.familiar(["talk"], [f"{tagger.plain(tagger.Token(phrase.word))} {{number}}"])
    return not plain or counted or language.judge.is_number(phrase.word)


def _in_own_words(language: Language, text: str, expected: Expected, phrase: Phrase | None) -> Heard | None:
    """`phrase` is a clue that the line would be, word for word."""
    grammar, wording = language.grammar, wordings.read(language, text, expected)
    marked = phrase and (phrase.intent is not Intent.CLUE or (_set_apart(grammar, text) and text.count(",") < 2))
    if phrase and marked and not (wording and wording.sure):
        # It is written as a clue, and its other words are not those that people put around one.
        said = wording or not any(map(grammar.everyday, phrase.word.split())) or not text.islower()
        return Heard(text, (phrase,) if said or phrase.intent is not Intent.CLUE else (), sure=True)
    if wording is None:
        return None
    meant = replace(wording.phrase, spelled=bool(wording.phrase.words))
    if "{card}" in wording.pattern and not meant.cards:
        card = grammar.card_with_one_slip(words_of(text), expected.cards)
        return None if card is None else Heard(text, (replace(meant, cards=(card,)),))
    if meant.intent in CLUES and not any(map(grammar.written_number, words_of(text))):
        # "Beer too" has only the sound of a number.
        return None
    return Heard(text, (meant,), wording.sure)


def _nearly(grammar: Grammar, text: str, expected: Expected) -> Heard | None:
    """An attempt at a move, which is asked about and never acted on."""
    *start, last = words_of(text) or [""]
    if "?" in text:
        return None
    if (card := grammar.card_with_one_slip([last], expected.cards)) is not None:
        mended = " ".join([*start, expected.cards[card]])
        phrase = grammar.parse(mended, replace(expected, misplaced=_IN_A_GAME), typed=True)
        if phrase and phrase.cards and phrase.intent is not Intent.POINT:
            return Heard(text, (phrase,))
    no_card = Intent.TOUCH_WHAT in expected.fitting and _is_word(grammar, last)
    if no_card and (phrase := _as(grammar, " ".join(start), Intent.TOUCH_WHAT)):
        return Heard(text, (phrase,), sure=True)
    if Intent.CLUE in expected.fitting and len(start) == 1 and _set_apart(grammar, text):
        # A small word, such as "under".
        return Heard(text, (Phrase(Intent.CLUE, words=(start[0],), number=grammar.number(last), spelled=True),))
    return None


def _set_apart(grammar: Grammar, text: str) -> bool:
    parts = _SET_APART.fullmatch(text)
    return bool(parts and grammar.written_number(parts[2].lower()))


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
    named = _as(grammar, grammar.example(Intent.NAMED_CLUE, word=word, number=number), Intent.NAMED_CLUE)
    return replace(named, intent=Intent.CLUE) if named and _set_apart(grammar, text) else None


def _is_word(grammar: Grammar, word: str) -> bool:
    """Whether it means something by itself, as a card, a letter or a number does."""
    return len(word) == 1 or _as(grammar, word, Intent.CARDS, Intent.NUMBER) is not None


def _as(grammar: Grammar, text: str, *intents: Intent) -> Phrase | None:
    return grammar.parse(text, Expected((), frozenset(intents)), typed=True)
