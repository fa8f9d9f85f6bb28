"""Naming and touching cards."""

from dataclasses import replace

from voice_game.dialogue.dialogue import Dialogue
from voice_game.dialogue.state import BEAT, FOR_A_CARD, Beat, Marked, Proposal, Question, WhichCard
from voice_game.game.moves import SIDE, Touch
from voice_game.language.commands import Intent
from voice_game.language.phrases import Heard, Phrase

# Seconds of silence before "Whale?"
BEFORE_ASKING = 1.0
# After this many go unanswered in a turn, the referee stops asking.
IGNORED_ENOUGH = 2


def touch(d: Dialogue, heard: Heard) -> Dialogue:
    d, cards = d.close(), heard.phrase.cards
    card, then = cards[-1 if heard.intent is Intent.TOUCH_INSTEAD else 0], None
    if reason := d.objection(Touch, card):
        return d.say(reason)
    if heard.intent is Intent.TOUCH_TWO:
        then = _touch(cards[1])
    rivals = [other for other in heard.readings[1].cards if other not in cards] if heard.close else []
    if rivals and rivals[0] in d.table.visible:
        return _either(d, (card, rivals[0]))
    if not heard.sure or d.state.turn_in_doubt:
        return ask_touch(d, card, then)
    read_back = d.line("read_card", card=d.table.words[card])
    return d.mark(card).ask(Beat(_touch(card), read_back, BEAT, then=then, began=d.now))


def ask_touch(d: Dialogue, card: int, then: Phrase | None = None) -> Dialogue:
    return d.mark(card).ask(Question(_touch(card), _question(d, "ask_touch", card), then=then))


def touch_what(d: Dialogue, heard: Heard) -> Dialogue:
    return d.say(reason) if (reason := d.objection(Touch)) else d.ask(WhichCard(_touch(), d.line("ask_which")))


def point(d: Dialogue, heard: Heard) -> Dialogue:
    card, pending = heard.phrase.cards[0], d.pending
    if isinstance(pending, WhichCard):
        # Saying the same doubtful word again settles nothing, so then the referee asks about one of the two.
        doubt = heard.close or card not in (pending.phrase.cards or [card])
        return touch(d, replace(heard, sure=heard.sure and not doubt, close=False))
    if isinstance(pending, Beat):
        return (
            restart_beat(d, pending) if pending.phrase.cards == (card,) and heard.sure else ask_touch(d.close(), card)
        )
    if d.settings.touch == "word":
        return touch(d, heard)
    again = d.state.last_named == card
    d = (d if again else unanswered(d)).close().mark(card).remember(last_named=card)
    if d.settings.touch == "confirm" and (again or d.state.ignored < IGNORED_ENOUGH):
        wait = BEFORE_ASKING - Intent.POINT.command.silence
        return d.wait_for(Marked(_touch(card), seconds=wait, ends=d.now + wait))
    return d


def point_instead(d: Dialogue, heard: Heard) -> Dialogue:
    return ask_touch(d.hush().close(), heard.phrase.cards[0])


def row(d: Dialogue, heard: Heard) -> Dialogue:
    """The answer "row two" to a choice between two cards."""
    choices = d.timed.phrase.cards if d.timed else ()
    cards = tuple(card for card in choices if card // SIDE == heard.phrase.cards[0] // SIDE)
    if len(cards) == 1:
        return touch(d, replace(heard, readings=(_touch(*cards),), close=False))
    return touch_what(d.close(), heard)


def only_talk(d: Dialogue, heard: Heard) -> bool:
    """Whether a card's name asks for nothing: it cannot be touched, or it is refused, as in "no, whale" about whale."""
    if heard.intent not in (Intent.POINT, Intent.POINT_INSTEAD):
        return False
    card = heard.phrase.cards[0]
    refused = heard.intent is Intent.POINT_INSTEAD and d.timed is not None and card in d.timed.phrase.cards
    return refused or not d.table.allows(Touch, card)


def ask_about(d: Dialogue, marked: Marked) -> Dialogue:
    prompt = _question(d, "ask_card", marked.phrase.cards[0])
    return d.ask(Question(marked.phrase, prompt, FOR_A_CARD, unprompted=True))


def restart_beat(d: Dialogue, move: Proposal) -> Dialogue:
    """After a yes there is nothing to read back."""
    ends = None if d.speech.speaking else d.now + BEAT
    beat = Beat(move.phrase, move.prompt, BEAT, ends, survives_talk=move.survives_talk, then=move.then, began=d.now)
    return d.wait_for(beat)


def unanswered(d: Dialogue) -> Dialogue:
    return d.remember(ignored=d.state.ignored + (isinstance(d.pending, Question) and d.pending.unprompted))


def _question(d: Dialogue, name: str, card: int) -> str:
    return d.line("ask_touch_for" if d.state.turn_in_doubt else name, card=d.table.words[card])


def _touch(*cards: int) -> Phrase:
    return Phrase(Intent.TOUCH, cards)


def _either(d: Dialogue, cards: tuple[int, int]) -> Dialogue:
    script, words = d.script, d.table.words
    if cards[0] // SIDE == cards[1] // SIDE:
        first, second = (script.part("card_at", card=words[card], place=script.place(card)) for card in cards)
    else:
        first, second = (script.part("choice", card=words[card], row=card // SIDE + 1) for card in cards)
    return d.remember(marked=cards).ask(WhichCard(_touch(*cards), d.line("ask_either", first=first, second=second)))
