"""Pointing out the cards that will be hard to name."""

from collections.abc import Sequence

from voice_game.dialogue.conversation import Language
from voice_game.language.script import Script
from voice_game.words.dealing import awkward

MOST_ALOUD = 3


def warnings(language: Language, cards: Sequence[str], unknown: Sequence[str]) -> tuple[list[str], list[str]]:
    """Those for the screen, and those to say: only what changes how a card must be named is worth the time."""
    script, alike = Script(language.pack), []
    urgent = [script.line("card_unknown", card=card, place=script.place(cards.index(card))) for card in unknown]
    for card, other in awkward(cards, language.sounds, language.grammar.commands):
        if not other:
            urgent.append(script.line("card_is_command", card=card))
        elif language.sounds.same(card, other):
            urgent.append(script.line("cards_same", card=card, other=other))
        else:
            alike.append(script.line("cards_alike", card=card, other=other))
    return urgent + alike, urgent[:MOST_ALOUD] + [script.line("more_on_screen")] * (len(urgent) > MOST_ALOUD)
