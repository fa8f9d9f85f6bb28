"""Naming and touching cards."""

from dataclasses import replace

from voice_game.dialogue.conversation import Conversation, Matter, Stage, Topic
from voice_game.dialogue.floor import SETTLE
from voice_game.language.phrases import Heard, Intent
from voice_game.rules.moves import SIDE, Touch

# Seconds of silence before "Whale?", and for the answer to it.
BEFORE_ASKING = 1.0
FOR_THE_ANSWER = 5.0
# After this many "Whale?" go unanswered in a turn, the referee stops being a parrot.
IGNORED_ENOUGH = 2


def touch(c: Conversation, heard: Heard) -> None:
    phrase = heard.readings[0]
    card = phrase.cards[-1 if phrase.intent is Intent.TOUCH_INSTEAD else 0]
    c.close()
    if c.refuses(Touch, card):
        return
    c.next_card = phrase.cards[1] if phrase.intent is Intent.TOUCH_TWO else None
    rivals = [other for other in heard.readings[1].cards if other not in phrase.cards] if heard.close else []
    if rivals and rivals[0] in c.table.visible:
        _either(c, (card, rivals[0]))
    elif heard.sure:
        c.mark(card)
        c.read_back(Topic.TOUCH, c.line("read_card", card=c.table.words[card]), (card,))
    else:
        ask_touch(c, card)


def ask_touch(c: Conversation, card: int) -> None:
    c.mark(card)
    c.ask(Topic.TOUCH, c.line("ask_touch", card=c.table.words[card]), (card,))


def touch_what(c: Conversation, heard: Heard) -> None:
    if not c.refuses(Touch):
        c.ask(Topic.WHICH_CARD, c.line("ask_which"))


def point(c: Conversation, heard: Heard) -> None:
    card, matter = heard.readings[0].cards[0], c.matter
    if c.table.objection(Touch, card):
        c.talk()
        return
    if matter and matter.topic is Topic.WHICH_CARD:
        # Saying the same doubtful word again settles nothing, so then the referee asks about one of the two.
        doubt = heard.close or bool(matter.cards and card not in matter.cards)
        touch(c, replace(heard, sure=heard.sure and not doubt, close=False))
        return
    if matter and matter.stage is Stage.BEAT:
        if matter.cards == (card,) and heard.sure:
            c.begin_beat(matter)
        else:
            c.close()
            ask_touch(c, card)
        return
    if c.settings.touch == "word":
        touch(c, heard)
        return
    again, c.last_named = c.last_named == card, card
    if not again:
        went_unanswered(c)
    c.close()
    c.mark(card)
    if c.settings.touch == "confirm" and (again or c.ignored_questions < IGNORED_ENOUGH):
        wait = BEFORE_ASKING - SETTLE
        c.matter = Matter(Topic.TOUCH, Stage.MARKED, wait, (card,), ends=c.now + wait, bare=True)


def point_instead(c: Conversation, heard: Heard) -> None:
    card = heard.readings[0].cards[0]
    # "No, whale", about whale, is a refusal.
    if c.table.objection(Touch, card) or (c.matter and card in c.matter.cards):
        c.talk()
    else:
        c.hush()
        c.close()
        ask_touch(c, card)


def ask_about_mark(c: Conversation, marked: Matter) -> None:
    question = c.line("ask_card", card=c.table.words[marked.cards[0]])
    c.raise_matter(replace(marked, stage=Stage.ASKED, seconds=FOR_THE_ANSWER, prompt=question))


def went_unanswered(c: Conversation) -> None:
    if c.matter and c.matter.bare and c.matter.stage is Stage.ASKED:
        c.ignored_questions += 1


def _either(c: Conversation, cards: tuple[int, int]) -> None:
    script, words = c.script, c.table.words
    if cards[0] // SIDE == cards[1] // SIDE:
        first, second = (script.part("card_at", card=words[card], place=script.place(card)) for card in cards)
    else:
        first, second = (script.part("choice", card=words[n], row=n // SIDE + 1) for n in cards)
    c.marked = cards
    c.ask(Topic.WHICH_CARD, c.line("ask_either", first=first, second=second), cards)


def row(c: Conversation, heard: Heard) -> None:
    """The answer "row two" to a choice between two cards."""
    named = heard.readings[0].cards[0] // SIDE
    cards = [card for card in (c.matter.cards if c.matter else ()) if card // SIDE == named]
    if len(cards) == 1:
        touch(c, replace(heard, readings=(replace(heard.readings[0], cards=(cards[0],)),), close=False))
    else:
        c.close()
        touch_what(c, heard)
