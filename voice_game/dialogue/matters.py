"""Raising a pass, a foul, a cover or an undo; and what a yes, a no, talk or time does to any open matter."""

from dataclasses import replace

from voice_game.dialogue import announcer, clues, guesses, spymasters
from voice_game.dialogue.conversation import NOT_YES_OR_NO, PATIENCE, Awaits, Conversation, Matter, Stage, Topic
from voice_game.dialogue.signals import AskCover, AskTouch, Event, NewGame, Play
from voice_game.language.phrases import Heard, Intent, Phrase
from voice_game.rules.moves import Cover, Decline, Foul, Mode, Pass, ShowKey, Undo
from voice_game.rules.table import Phase

# These get a beat even after a yes.
COSTLY = {Topic.TOUCH: Intent.TOUCH, Topic.PASS: Intent.PASS, Topic.FOUL: Intent.FOUL}


def end_turn(c: Conversation, heard: Heard) -> None:
    if not c.refuses(Pass):
        _propose(c, Topic.PASS, heard.sure)


def foul(c: Conversation, heard: Heard) -> None:
    if c.table.phase is Phase.CLUE and not c.awaits:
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
    if clue := clues.awaiting_ruling(c):
        # To the table, the last move is the clue that waits for a ruling.
        move = announcer.move_name(c, clue)
        _ask_about(c, Intent.NOT_A_CLUE, c.line("ask_undo", move=move))
    elif not c.refuses(Undo):
        last = Foul() if _after_random_cover(c) else c.table.history[-1][1]
        c.ask(Topic.UNDO, c.line("ask_undo", move=announcer.move_name(c, last)))


def new_game(c: Conversation, heard: Heard) -> None:
    if c.table.winner and heard.sure:
        c.do(NewGame())
    else:
        c.ask(Topic.NEW_GAME, c.line("ask_play_again" if c.table.winner else "ask_new_game"))


def show_key(c: Conversation, heard: Heard) -> None:
    if c.refuses(ShowKey):
        return
    if c.table.key_shown:
        c.say(c.line("key_shown"))
    elif heard.sure:
        c.do(Play(ShowKey()))
    else:
        c.ask(Topic.SHOW_KEY, c.line("ask_show_key"))


def did_you_say(c: Conversation, intent: Intent) -> None:
    c.close()
    _ask_about(c, intent, c.line("ask_command", phrase=c.language.grammar.example(intent)))


def in_context(c: Conversation, heard: Heard) -> Heard:
    """Saying a move again answers the question that talk turned it into, even if the talk goes on."""
    matter, phrase = c.matter, heard.readings[0]
    again = matter and matter.survives_talk and (COSTLY[matter.topic], matter.cards) == (phrase.intent, phrase.cards)
    return replace(heard, sure=True) if again and not heard.close else heard


def yes(c: Conversation, heard: Heard) -> None:
    matter = c.matter
    if spymasters.awaited(c):
        spymasters.same(c, heard)
    elif matter is None or matter.topic in NOT_YES_OR_NO:
        return
    elif matter.stage is Stage.BEAT:
        if not heard.sure:
            hold(c)
    elif matter.stage is Stage.MARKED:
        guesses.ask_about_mark(c, matter)
    elif not heard.sure:
        c.raise_matter(matter)
    elif matter.topic in COSTLY:
        c.begin_beat(matter)
    else:
        carry_out(c, matter)


def no(c: Conversation, heard: Heard) -> None:
    matter = c.matter
    if spymasters.awaited(c):
        spymasters.changed(c, heard)
    elif matter.topic in (Topic.READ_BACK, Topic.CLUE) if matter else c.awaits in (Awaits.RULING, Awaits.SPELLING):
        clues.offer_another(c)
    elif matter:
        _drop(c)
        c.marked = ()


def repeat(c: Conversation, heard: Heard) -> None:
    if c.in_beat:
        hold(c)
    elif c.matter and c.matter.stage is Stage.MARKED:
        guesses.ask_about_mark(c, c.matter)
    elif c.matter and c.matter.prompt:
        c.raise_matter(c.matter)
    else:
        c.lecture([c.given.prompt] if c.given and c.awaits else c.last_said)


def talk(c: Conversation, text: str) -> None:
    matter, c.last_named, c.talked_since_question = c.matter, None, True
    just_asked = spymasters.awaited(c) and c.last_topic is Topic.SPYMASTERS and not c.paused
    if just_asked and c.language.grammar.starts_with_no(text):
        spymasters.changed(c, Heard())
    elif matter and (c.in_beat or not (matter.survives_talk or matter.topic is Topic.READ_BACK)):
        guesses.went_unanswered(c)
        _drop(c)


def hold(c: Conversation) -> None:
    """Turn a move that someone may be objecting to into a question."""
    if (matter := c.matter) and c.in_beat:
        card = c.table.words[matter.cards[0]] if matter.cards else ""
        question = c.line(f"ask_{matter.topic.name.lower()}", card=card)
        c.raise_matter(Matter(matter.topic, Stage.ASKED, PATIENCE, matter.cards, question, survives_talk=True))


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
        _drop(c)


def carry_out(c: Conversation, matter: Matter) -> None:
    c.matter = None
    match matter.topic:
        case Topic.TOUCH:
            c.just_named = matter.cards[0]
            c.do(AskTouch(matter.cards[0]))
        case Topic.COVER:
            c.do(AskCover(matter.cards[0] if matter.cards else None))
        case Topic.CLUE if matter.draft:
            clues.weigh(c, matter.draft)
        case Topic.COMMAND if matter.intent:
            c.as_if_said(Phrase(matter.intent))
        case Topic.NEW_GAME:
            c.do(NewGame())
        case Topic.PASS:
            c.do(Play(Pass()))
        case Topic.FOUL:
            c.do(Play(Foul(clues.awaiting_ruling(c))))
        case Topic.UNDO:
            if _after_random_cover(c):
                c.do(Play(Undo(), silently=True))
                c.do(Event("undo"))
            c.do(Play(Undo()))
        case Topic.SHOW_KEY:
            c.do(Play(ShowKey()))


def _propose(c: Conversation, topic: Topic, sure: bool) -> None:
    if sure:
        c.read_back(topic, c.line(f"read_{topic.name.lower()}"))
    else:
        c.ask(topic, c.line(f"ask_{topic.name.lower()}"))


def _ask_about(c: Conversation, intent: Intent, question: str) -> None:
    c.raise_matter(Matter(Topic.COMMAND, Stage.ASKED, PATIENCE, prompt=question, intent=intent))


def _after_random_cover(c: Conversation) -> bool:
    """The referee's own pick is part of the foul, and is taken back with it."""
    last = [type(move) for _, move in c.table.history[-2:]]
    return c.settings.random_penalty and c.table.mode is not Mode.COOP and last == [Foul, Cover]


def _drop(c: Conversation) -> None:
    called_off = c.in_beat
    c.close()
    if called_off:
        c.hush()
        c.say(c.line("called_off"))
