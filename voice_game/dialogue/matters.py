"""Raising a pass, a foul, a cover or an undo; and what a yes, a no, talk or time does to any open matter."""

from dataclasses import replace

from voice_game.dialogue import announcer, clues, guesses
from voice_game.dialogue.conversation import Conversation, Matter, Stage, Topic
from voice_game.dialogue.signals import AskCover, AskTouch, NewGame, Play, SameSpymasters
from voice_game.language.phrases import Heard
from voice_game.rules.moves import Cover, Decline, Foul, Pass, ShowKey, Undo
from voice_game.rules.table import Phase

# These get a beat even after a yes.
COSTLY = (Topic.TOUCH, Topic.PASS, Topic.FOUL)


def end_turn(c: Conversation, heard: Heard) -> None:
    if not c.refuses(Pass):
        _propose(c, Topic.PASS, heard.sure)


def foul(c: Conversation, heard: Heard) -> None:
    if c.table.phase is Phase.CLUE and not (c.draft and c.draft.awaits):
        c.say(c.line("no_clue"))
    elif not c.refuses(Foul):
        _propose(c, Topic.FOUL, heard.sure)


def cover(c: Conversation, heard: Heard) -> None:
    cards = heard.readings[0].cards
    if c.refuses(Cover, *cards):
        return
    if not cards:
        c.ask(Topic.COVER, c.line("ask_cover_any"))
    elif c.table.cover_refused:
        c.say(c.line("cover_by_screen"))
    else:
        c.mark(cards[0])
        c.ask(Topic.COVER, c.line("ask_cover", card=c.table.words[cards[0]]), cards)


def decline(c: Conversation, heard: Heard) -> None:
    if not c.refuses(Decline):
        c.do(Play(Decline()))


def undo(c: Conversation, heard: Heard) -> None:
    if not c.refuses(Undo):
        c.ask(Topic.UNDO, c.line("ask_undo", move=announcer.move_name(c, c.table.history[-1][1])))


def new_game(c: Conversation, heard: Heard) -> None:
    if c.table.winner and heard.sure:
        c.do(NewGame())
    else:
        c.ask(Topic.NEW_GAME, c.line("ask_play_again" if c.table.winner else "ask_new_game"))


def show_key(c: Conversation, heard: Heard) -> None:
    if c.refuses(ShowKey) or c.table.key_shown:
        return
    if heard.sure:
        c.do(Play(ShowKey()))
    else:
        c.ask(Topic.SHOW_KEY, c.line("ask_show_key"))


def yes(c: Conversation, heard: Heard) -> None:
    matter = c.matter
    if matter is None or matter.topic in (Topic.READ_BACK, Topic.HOW_MANY, Topic.WHICH_CARD):
        return
    if matter.stage is Stage.BEAT:
        if not heard.sure:
            hold(c)
    elif matter.stage is Stage.MARKED:
        guesses.ask_about_mark(c, matter)
    elif not heard.sure:
        c.matter = replace(matter, ends=None)
        c.say(matter.prompt)
    elif matter.topic in COSTLY:
        c.begin_beat(matter)
    else:
        carry_out(c, matter)


def no(c: Conversation, heard: Heard) -> None:
    matter = c.matter
    if matter.topic in (Topic.READ_BACK, Topic.CLUE) if matter else c.draft and c.draft.awaits:
        clues.misheard(c, heard)
    elif matter:
        if matter.topic is Topic.SPYMASTERS:
            c.do(SameSpymasters(False))
        guesses.went_unanswered(c)
        _drop(c, matter)


def talk(c: Conversation) -> None:
    matter = c.matter
    if matter is None:
        return
    if matter.stage is Stage.BEAT or not (matter.survives_talk or matter.topic is Topic.READ_BACK):
        guesses.went_unanswered(c)
        _drop(c, matter)


def hold(c: Conversation) -> None:
    """Turn a move that someone may be objecting to into a question."""
    matter = c.matter
    if matter and matter.stage is Stage.BEAT:
        card = c.table.words[matter.cards[0]] if matter.cards else ""
        c.ask(matter.topic, c.line(f"ask_{matter.topic.name.lower()}", card=card), matter.cards)
        c.matter = replace(c.matter or matter, survives_talk=True)


def time_passed(c: Conversation, matter: Matter) -> None:
    if matter.stage is Stage.BEAT:
        if c.quiet:
            carry_out(c, matter)
        else:
            hold(c)
    elif matter.stage is Stage.MARKED and c.quiet:
        guesses.ask_about_mark(c, matter)
    else:
        guesses.went_unanswered(c)
        _drop(c, matter)


def carry_out(c: Conversation, matter: Matter) -> None:
    c.matter = None
    match matter.topic:
        case Topic.TOUCH:
            c.just_named = matter.cards[0]
            c.do(AskTouch(matter.cards[0]))
        case Topic.COVER:
            c.do(AskCover(matter.cards[0] if matter.cards else None))
        case Topic.CLUE if c.draft:
            clues.weigh(c, c.draft)
        case Topic.NEW_GAME:
            c.do(NewGame())
        case Topic.SPYMASTERS:
            c.do(SameSpymasters(True))
        case Topic.PASS:
            c.do(Play(Pass()))
        case Topic.FOUL:
            c.do(Play(Foul()))
        case Topic.UNDO:
            c.do(Play(Undo()))
        case Topic.SHOW_KEY:
            c.do(Play(ShowKey()))


def _propose(c: Conversation, topic: Topic, sure: bool) -> None:
    if sure:
        c.read_back(topic, c.line(f"read_{topic.name.lower()}"))
    else:
        c.ask(topic, c.line(f"ask_{topic.name.lower()}"))


def _drop(c: Conversation, matter: Matter) -> None:
    c.matter = c.next_card = None
    if matter.topic in (Topic.CLUE, Topic.HOW_MANY):
        c.draft = None
    if not matter.bare or matter.stage is Stage.BEAT:
        c.marked = ()
    if matter.stage is Stage.BEAT:
        c.say(c.line("called_off"))
