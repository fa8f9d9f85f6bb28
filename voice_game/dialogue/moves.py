"""Proposing a pass, a foul, a cover, an undo or a new game, and carrying out what was proposed."""

from voice_game.dialogue import answers, clues
from voice_game.dialogue.dialogue import Dialogue
from voice_game.dialogue.signals import Event, NewGame, Play
from voice_game.dialogue.state import BEAT, Beat, Proposal, Question
from voice_game.game.moves import Cover, CoverRequest, Decline, Foul, Pass, ShowKey, TouchRequest, Undo
from voice_game.language.commands import Intent
from voice_game.language.phrases import Heard, Phrase


def end_turn(d: Dialogue, heard: Heard) -> Dialogue:
    return _propose(d, heard, d.objection(Pass))


def foul(d: Dialogue, heard: Heard) -> Dialogue:
    no_clue = clues.due(d) and not d.open_clue
    return _propose(d, heard, d.line("no_clue") if no_clue else d.objection(Foul))


def cover(d: Dialogue, heard: Heard) -> Dialogue:
    cards = heard.phrase.cards
    if reason := d.objection(Cover, *cards):
        return d.say(reason)
    if not cards:
        return d.ask(Question(heard.phrase, d.line("ask_cover_any")))
    if d.table.cover_refused:
        return d.say(d.line("cover_by_screen"))
    return d.mark(cards[0]).ask(Question(heard.phrase, d.line("ask_cover", card=d.table.words[cards[0]])))


def cover_what(d: Dialogue, heard: Heard) -> Dialogue:
    return d.say(d.objection(Cover) or d.line("cover_by_screen" if d.table.cover_refused else "cover_what"))


def decline(d: Dialogue, heard: Heard) -> Dialogue:
    return d.say(reason) if (reason := d.objection(Decline)) else d.do(Play(Decline()))


def undo(d: Dialogue, heard: Heard) -> Dialogue:
    if clue := clues.awaiting_ruling(d):
        # To the table, the last move is the clue that waits for a ruling.
        return d.ask(Question(Phrase(Intent.NOT_A_CLUE), d.line("ask_undo", move=answers.move_name(d, clue))))
    if reason := d.objection(Undo):
        return d.say(reason)
    last = Foul() if _after_random_cover(d) else d.table.history[-1][1]
    return d.ask(Question(heard.phrase, d.line("ask_undo", move=answers.move_name(d, last))))


def new_game(d: Dialogue, heard: Heard) -> Dialogue:
    if d.table.winner and heard.sure:
        return d.do(NewGame())
    return d.ask(Question(heard.phrase, d.line("ask_play_again" if d.table.winner else "ask_new_game")))


def show_key(d: Dialogue, heard: Heard) -> Dialogue:
    if reason := d.objection(ShowKey) or (d.line("key_shown") if d.table.key_shown else ""):
        return d.say(reason)
    return d.do(Play(ShowKey())) if heard.sure else d.ask(Question(heard.phrase, d.line("ask_show_key")))


def carry_out(d: Dialogue, proposal: Proposal) -> Dialogue:
    d, cards = d.remember(pending=proposal.behind), proposal.phrase.cards
    if proposal.draft:
        return clues.judge(d, proposal.draft)
    match proposal.phrase.intent:
        case Intent.TOUCH:
            return d.do(Play(TouchRequest(cards[0]), named=True, then=proposal.then))
        case Intent.COVER | Intent.COVER_ANY:
            return d.do(Play(CoverRequest(*cards)))
        case Intent.PASS:
            return d.do(Play(Pass(), then=proposal.then))
        case Intent.FOUL:
            return d.do(Play(Foul(clues.awaiting_ruling(d))))
        case Intent.UNDO if _after_random_cover(d):
            return d.do(Play(Undo(), silently=True), Event("undo"), Play(Undo()))
        case Intent.UNDO:
            return d.do(Play(Undo()))
        case Intent.NEW_GAME:
            return d.do(NewGame())
    return d.as_if_said(proposal.phrase)


def _propose(d: Dialogue, heard: Heard, objection: str) -> Dialogue:
    if objection:
        return d.say(objection)
    if heard.sure:
        return d.ask(Beat(heard.phrase, d.line(f"read_{heard.intent}"), BEAT, began=d.now))
    return d.ask(Question(heard.phrase, d.line(f"ask_{heard.intent}")))


def _after_random_cover(d: Dialogue) -> bool:
    """The referee's own pick is part of the foul, and is taken back with it."""
    earlier = d.table.earlier
    return d.settings.random_penalty and bool(earlier and earlier.penalty) and type(d.table.history[-1][1]) is Cover
