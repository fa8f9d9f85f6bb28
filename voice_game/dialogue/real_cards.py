"""The stage at which someone reads real cards aloud, before there is a key."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from voice_game.dialogue import answers, hourglass
from voice_game.dialogue.dialogue import Dialogue, Stage
from voice_game.dialogue.signals import Chime, NewGame, Tap
from voice_game.dialogue.state import Question
from voice_game.game.moves import CARDS, MAX_CARD_LENGTH, SIDE
from voice_game.language.commands import OPEN_ENDED, Cost, Intent, When
from voice_game.language.phrases import Expected, Heard, Phrase
from voice_game.language.words import lists
from voice_game.text import squash

# Phrases of the game itself, which are no cards when they have several words.
_IN_PLAY = Expected((), frozenset(Intent) - {*OPEN_ENDED, Intent.SPELL, Intent.CLUE_WORD})
_ANSWERS = Expected((), frozenset({Intent.YES, Intent.NO}))
# Words of a typed line that are looked at: more than a table holds, even if each card has two.
MOST_WORDS = 3 * CARDS
MOST_WORDS_IN_A_CARD = 3


def begin(d: Dialogue, known: Sequence[str]) -> Dialogue:
    d = d.remember(cards=tuple((place, name) for place, name in enumerate(known[:CARDS]) if name))
    missing = cards(d).count("")
    name = "layout_begin" if missing == CARDS else "layout_missing" if missing else "layout_full"
    return d.say(d.line(name, count=missing), d.line("paused") if d.state.paused else "")


def cards(d: Dialogue) -> tuple[str, ...]:
    """Row by row, with "" for those still missing."""
    names = dict(d.state.cards)
    return tuple(names.get(place, "") for place in range(CARDS))


def _situation(d: Dialogue) -> When:
    return When.REAL_CARDS | (When.CARDS_COMPLETE if all(cards(d)) else When.CARDS_MISSING)


def _read(d: Dialogue, text: str) -> Heard:
    grammar, names, spaced = d.language.grammar, lists.cells(text, d.language.pack), not set(text) & set(",;\t|")
    phrase = grammar.parse(text, Expected((), d.expected.fitting - {Intent.CARDS}), typed=True)
    if phrase or d.state.paused:
        return Heard(text, (phrase,) if phrase else (), sure=True)
    names = _joined(d, " ".join(names).lower().split()[:MOST_WORDS]) if spaced else names
    too_early = spaced and grammar.parse(text, _IN_PLAY if len(names) > 1 else _ANSWERS)
    phrase = Phrase(Intent.HELP) if too_early else Phrase(Intent.CARDS, words=tuple(names), spelled=True)
    return Heard(text, (phrase,), sure=True)


def _understood(d: Dialogue, heard: Heard) -> Dialogue:
    phrase = d.pending.phrase if heard.intent is Intent.YES and isinstance(d.pending, Question) else heard.phrase
    phrase = replace(phrase, intent=Intent.BEGIN) if phrase.intent is Intent.NEW_GAME else phrase
    costly = phrase.intent.command.cost is not Cost.NOTHING and phrase.intent not in (
        Intent.CARDS,
        Intent.YES,
        Intent.NO,
    )
    d, read = d.close(), d.state.cards
    if costly and not heard.sure:
        return d.ask(Question(phrase, d.line("ask_command", phrase=answers.wording(d, phrase))))
    match phrase.intent:
        case Intent.CARDS:
            return _add(d, list(phrase.words) if phrase.spelled else _joined(d, list(phrase.words)))
        case Intent.MEND:
            return _mend(d, phrase.cards[0], phrase.word, aloud=True)
        case Intent.UNDO if read:
            return d.remember(cards=read[:-1]).say(d.line("layout_removed", card=read[-1][1]))
        case Intent.REDO_ROW if phrase.cards or read:
            row = (phrase.cards or read[-1])[0] // SIDE
            d = d.remember(cards=tuple(card for card in read if card[0] // SIDE != row))
            return d.say(d.line("layout_redo", row=row + 1))
        case Intent.UNDO | Intent.REDO_ROW:
            return d.say(d.line("nothing_to_undo"))
        case Intent.BEGIN:
            missing = cards(d).count("")
            return d.say(d.line("layout_missing", count=missing)) if missing else d.do(NewGame(cards(d)))
        case Intent.PAUSE | Intent.WAKE:
            return (hourglass.pause if phrase.intent is Intent.PAUSE else hourglass.wake)(d, heard)
        case Intent.REPEAT:
            return d.say_at_length(d.speech.last_said)
        case Intent.HELP:
            return d.say_at_length(answers.to(d, Intent.HELP))
    return d


def _tapped(d: Dialogue, tap: Tap) -> Dialogue:
    if tap.intent is Intent.MEND and tap.card is not None:
        return _fill(d, tap.card, lists.cells(tap.text, d.language.pack) or [""])
    return d.as_if_said(Phrase(tap.intent)) if tap.intent in (Intent.BEGIN, Intent.PAUSE, Intent.WAKE) else d


def _fill(d: Dialogue, first: int, names: list[str]) -> Dialogue:
    """Cards that were typed on the grid go in from that place on, unless they would run off its end."""
    if first + len(names) > CARDS:
        return d.say(d.line("layout_extra", card=_tidy(names[CARDS - first])[:MAX_CARD_LENGTH]))
    for place, name in enumerate(names, first):
        d = _mend(d, place, name, aloud=False)
    return d


def _joined(d: Dialogue, words: list[str]) -> list[str]:
    """Join "ice" and "cream", unless that would leave the row short."""
    room = SIDE - cards(d).index("") % SIDE if "" in cards(d) else 0
    for size in range(MOST_WORDS_IN_A_CARD, 1, -1):
        for n in reversed(range(len(words) - size + 1)):
            name, short = " ".join(words[n : n + size]), len(words) - size + 1 < room <= len(words)
            if name in d.language.long_names and name.count(" ") == size - 1 and not short:
                words[n : n + size] = [name]
    return words


def _add(d: Dialogue, names: list[str]) -> Dialogue:
    lines = []
    for name in filter(None, map(_tidy, names)):
        place = cards(d).index("") if "" in cards(d) else None
        if refusal := _refusal(d, place, name):
            # The rest would land one place too early.
            lines.append(refusal)
            break
        assert place is not None
        d = _put(d, place, name)
        if all(row := cards(d)[place - place % SIDE :][:SIDE]):
            lines.append(d.line("layout_row", row=place // SIDE + 1, cards=d.script.listed(row)))
    return d.say_at_length([*lines, *[d.line("layout_full")] * all(cards(d))]) if lines else d.do(Chime("tick"))


def _mend(before: Dialogue, place: int, text: str, aloud: bool) -> Dialogue:
    if refusal := _refusal(before, place, name := _tidy(text)):
        return before.say(refusal)
    d = _put(before, place, name)
    full = d.line("layout_full") if all(cards(d)) and not all(cards(before)) else ""
    return d.say(d.line("layout_mended", place=d.script.place(place), card=name), full) if aloud else d


def _refusal(d: Dialogue, place: int | None, name: str) -> str:
    if len(name) > MAX_CARD_LENGTH:
        return d.line("layout_too_long", letters=MAX_CARD_LENGTH)
    if place is None:
        return d.line("layout_extra", card=name)
    twice = any(squash(name) == squash(other) for at, other in d.state.cards if at != place)
    return d.line("layout_twice", card=name) if twice else ""


def _put(d: Dialogue, place: int, name: str) -> Dialogue:
    return d.remember(cards=(*(card for card in d.state.cards if card[0] != place), *[(place, name)] * bool(name)))


def _tidy(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in unicodedata.normalize("NFC", text))
    name = " ".join(printable.lower().split()).strip(". ")
    return name if squash(name) else ""


REAL_CARDS = Stage("layout", _situation, _read, _understood, _tapped)
