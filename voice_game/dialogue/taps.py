"""Moves made on a screen."""

from voice_game.dialogue.conversation import Conversation
from voice_game.dialogue.moment import ANY_TIME
from voice_game.dialogue.signals import AskCover, AskTouch
from voice_game.language.phrases import Intent, Phrase
from voice_game.rules.moves import CARDS, Cover, Touch
from voice_game.status import Tap

# A yes this many seconds after talk changed the question was aimed at the one before.
FINGER_ON_ITS_WAY = 0.8
_AS_IF_SAID = frozenset(
    {*ANY_TIME, Intent.YES, Intent.NO, Intent.PASS, Intent.FOUL, Intent.ALLOW, Intent.COVER_ANY, Intent.NO_COVER}
    | {Intent.SHOW_KEY, Intent.HOURGLASS, Intent.STOP_HOURGLASS, Intent.WAKE, Intent.NOT_A_CLUE}
    | {Intent.SAME_SPYMASTERS, Intent.NEW_SPYMASTERS}
)


def take(c: Conversation, tap: Tap) -> None:
    if tap.intent in _AS_IF_SAID and _answers_what_is_open(c, tap):
        c.hush()
        c.as_if_said(Phrase(Intent(tap.intent)), tap.for_table)
    elif tap.card is not None and tap.card in range(CARDS):
        _on_card(c, tap, tap.card)


def _answers_what_is_open(c: Conversation, tap: Tap) -> bool:
    """A screen may send the question that it showed as the tap's text."""
    prompt, answers = c.question
    if tap.intent == Intent.YES:
        return tap.intent in answers and tap.text in ("", prompt) and c.now - c.question_changed >= FINGER_ON_ITS_WAY
    return tap.intent != Intent.NO or tap.intent in answers


def _on_card(c: Conversation, tap: Tap, card: int) -> None:
    if tap.intent == Intent.POINT and not c.table.objection(Touch, card):
        if c.in_beat:
            c.hush()
        c.close()
        c.mark(card)
    elif tap.intent == Intent.COVER and not tap.from_key_screen:
        c.hush()
        c.as_if_said(Phrase(Intent.COVER, (card,)))
    elif tap.intent in (Intent.TOUCH, Intent.COVER):
        # The screen has asked for its own confirmation.
        touch = tap.intent == Intent.TOUCH
        c.hush()
        c.close()
        if not c.refuses(Touch if touch else Cover, card):
            c.do(AskTouch(card) if touch else AskCover(card))
