"""What a sentence in the player's own words means, where it is none of the pack's phrases."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

from voice_game.language import tagger
from voice_game.language.commands import CLUES, Cost, Intent
from voice_game.language.language import Language
from voice_game.language.phrases import Expected, Phrase
from voice_game.language.tagger import Tagged, Token
from voice_game.language.templates import Pattern
from voice_game.text import tokens_of

# Any other kind of line is talk.
_KINDS = {intent.value: intent for intent in Intent} | {"pass_proposal": Intent.PASS, "new_clue": Intent.CLUE}
_WITH_CARD = frozenset({Intent.TOUCH, Intent.POINT, Intent.POINT_INSTEAD, Intent.COVER})
_WITH_WORD = frozenset({Intent.CLUE, Intent.CLUE_WORD, Intent.NEW_WORD})
_WITH_NUMBER = frozenset({Intent.CLUE, Intent.NEW_NUMBER})
# How much likelier than in the pack's lines a kind is when it was asked for, is unlikely, and does not fit.
ASKED, UNLIKELY, UNFITTING = 6.0, 0.4, 0.1
# To be answered or asked about, a kind needs this share of the chances, this many times that of talk, and, where little
# else fits, this much in itself.
WORTH_ASKING, OVER_TALK, LEAST = 0.4, 2.5, 0.2
# From which it acts on a familiar wording: the chance with its proposals, and without. A pass or a foul names no card,
# so far more talk is like one.
SURE = {None: (0.85, 0.85), Intent.TOUCH: (0.97, 0.55), Intent.PASS: (0.995, 0.995), Intent.FOUL: (0.995, 0.995)}
SURE_IF_APART = 0.97
# A word and a number, while a clue is awaited, are worth a question from a lower chance: "love for two".
BARE_CLUE = 0.1
MOST_TOKENS = 40


class Wording(NamedTuple):
    # A card that was misheard or mistyped is missing from it.
    phrase: Phrase
    # It may be acted on without a question.
    sure: bool
    # The sentence with its slots masked.
    pattern: Pattern
    # That it is of this kind, or a proposal of it.
    chance: float


class _Kind(NamedTuple):
    intent: Intent
    chance: float
    # The kinds of line that say it outright, and their chance.
    outright: dict[str, float]


def tag(language: Language, text: str, cards: tuple[str, ...]) -> Tagged | None:
    words, grammar = tokens_of(text), language.grammar
    if language.tagger is None or not 0 < len(words) <= MOST_TOKENS:
        return None
    named = grammar.cards_in(words, cards)
    return language.tagger.tag(
        [Token(word, n in named, grammar.number(word) is not None) for n, word in enumerate(words)]
    )


def read(language: Language, text: str, expected: Expected) -> Wording | None:
    """None for talk."""
    if (tagged := tag(language, text, expected.cards)) is None:
        return None
    grammar, tokens, words = language.grammar, tagged.tokens, tokens_of(text)
    cards = grammar.cards_in(words, expected.cards)
    kind = _likeliest(tagged, expected)
    bare_clue = len(words) in (2, 3) and grammar.written_number(words[-1]) and Intent.CLUE in expected.fitting
    if kind is None and bare_clue and tagged.kinds[Intent.CLUE] >= BARE_CLUE:
        kind = _Kind(Intent.CLUE, tagged.kinds[Intent.CLUE], {})
    if kind is None or (words[-1] == "?" and is_move(kind.intent)):
        return None
    intent = kind.intent
    number = _number(tagged, tokens) if intent in _WITH_NUMBER else None
    slot = _word(tagged, tokens, number) if intent in _WITH_WORD else _card(tagged, cards, intent)
    named = tuple(dict.fromkeys(cards.values())) if intent in (*_WITH_CARD, Intent.YES) else ()
    if (intent in _WITH_NUMBER and number is None) or (intent in _WITH_WORD and not slot) or len(named) > 1:
        return None
    word = grammar.without_article(" ".join(words[n] for n in slot)) if intent in _WITH_WORD else ""
    phrase = Phrase(intent, named, (word,) * bool(word), None if number is None else grammar.number(words[number]))
    sure = _sure(language, kind, tokens, slot) and not grammar.everyday(word, phrase.number)
    return Wording(phrase, sure, _pattern(words, slot, number, word), kind.chance)


def is_move(intent: Intent) -> bool:
    """Whether, with a question mark, it is a question to the other players."""
    return intent.command.cost is Cost.CARD_OR_TURN or intent in (*_WITH_CARD, *CLUES)


def _likeliest(tagged: Tagged, expected: Expected) -> _Kind | None:
    answering = Intent.YES in expected.asked
    families: dict[Intent | None, float] = defaultdict(float)
    outright: dict[Intent | None, dict[str, float]] = defaultdict(dict)
    for kind, chance in tagged.kinds.items():
        intent = _KINDS.get(kind)
        if intent in expected.asked:
            chance *= ASKED
        elif kind in ("remark", "unfinished") or (kind == "objection" and not answering):
            # Those are said just before or after a move.
            chance *= UNFITTING
        elif intent and intent not in expected.fitting:
            chance *= UNLIKELY if intent in expected.unlikely else UNFITTING
            intent = intent if intent in expected.unlikely | expected.misplaced else None
        # To name the card again answers the question about it.
        intent = Intent.YES if answering and intent is Intent.TOUCH else intent
        # A touch and its proposal are one family.
        families[Intent.POINT if intent is Intent.TOUCH and Intent.POINT in expected.fitting else intent] += chance
        outright[intent] |= {} if kind == "pass_proposal" else {kind: chance}
    best, total = max(families, key=families.__getitem__), sum(families.values())
    if best is None or families[best] < max(WORTH_ASKING * total, OVER_TALK * families[None], LEAST):
        return None
    touched = best is Intent.POINT and sum(outright[Intent.TOUCH].values()) > families[best] / 2
    intent = Intent.TOUCH if touched else best
    return _Kind(intent, families[best] / total, {kind: chance / total for kind, chance in outright[intent].items()})


def _sure(language: Language, kind: _Kind, tokens: list[Token], slot: list[int]) -> bool:
    """One strange word may be the one that matters. Before a reveal or the end of a turn, so may a strange order."""
    assert language.tagger
    familiar, intent = partial(language.tagger.familiar, kind.outright), kind.intent
    if intent.command.cost is Cost.NOTHING:
        # These ask for themselves when they are not sure.
        return intent not in (*_WITH_CARD, Intent.NEW_GAME, Intent.SHOW_KEY)
    likely, outright = SURE.get(intent, SURE[None])
    if kind.chance < likely or sum(kind.outright.values()) < outright or tokens[-1].text == "?":
        return False
    words, pairs = tagger.wording(tokens, slot)
    if intent.command.cost is Cost.CARD_OR_TURN:
        return familiar(pairs) and not language.grammar.doubts(" ".join(token.text for token in tokens))
    # Whatever is said around a clue, it is plain where it stands apart with its number.
    before, after = tokens[: slot[0]][-1:] if slot else [], tokens[slot[-1] + 1 :][:2] if slot else []
    apart = before == [Token(",")] and [token.text == "," or token.number for token in after] == [True, True]
    return familiar(words) or (intent is Intent.CLUE and apart and kind.chance >= SURE_IF_APART)


def _number(tagged: Tagged, tokens: list[Token]) -> int | None:
    return max((n for n, token in enumerate(tokens) if token.number), key=lambda n: tagged.number[n], default=None)


def _card(tagged: Tagged, cards: dict[int, int], intent: Intent) -> list[int]:
    if cards and intent in (*_WITH_CARD, Intent.YES):
        return list(cards)
    return [int(tagged.slot.argmax())] if intent in _WITH_CARD else []


def _word(tagged: Tagged, tokens: list[Token], number: int | None) -> list[int]:
    """The likeliest word, and those beside it that belong to it."""
    free = [n for n, token in enumerate(tokens) if token.text not in ",?" and n != number]
    slot = [max(free, key=lambda n: tagged.slot[n])] if free else []
    for end, step in ((0, -1), (-1, 1)) if slot else ():
        while (n := slot[end] + step) in free and tagged.slot[n] > 0.5 and tokens[n] != tokens[slot[end]]:
            slot = sorted([*slot, n])
    return slot


def _pattern(words: list[str], slot: list[int], number: int | None, word: str) -> Pattern:
    name = "{word}" if word else "{card}"
    masked = ["{number}" if n == number else name if n in slot else each for n, each in enumerate(words)]
    return tuple(each for n, each in enumerate(masked) if each not in ",?" and not (n in slot and n - 1 in slot))
