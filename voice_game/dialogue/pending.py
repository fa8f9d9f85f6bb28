"""What a yes, a no, talk and time do to whatever is pending. state.py has the table."""

from dataclasses import replace

from voice_game.dialogue import clues, guesses, moves, spymasters
from voice_game.dialogue.dialogue import Dialogue
from voice_game.dialogue.state import Beat, Marked, Misheard, Proposal, Question, ReadBack, SpymastersAsked
from voice_game.language.commands import Cost
from voice_game.language.phrases import Heard


def yes(d: Dialogue, heard: Heard) -> Dialogue:
    if spymasters.awaited(d):
        return spymasters.same(d, heard)
    match d.pending:
        case Beat() if not heard.sure:
            return hold(d)
        case Marked() as marked:
            return guesses.ask_about(d, marked)
        case Question() as question if not heard.sure:
            return d.ask(question)
        case Question() as question if question.phrase.intent.command.cost is Cost.CARD_OR_TURN:
            return guesses.restart_beat(d, question)
        case Question() as question:
            return moves.carry_out(d, question)
    return d


def no(d: Dialogue, heard: Heard) -> Dialogue:
    if spymasters.awaited(d):
        return spymasters.changed(d, heard)
    if isinstance(d.pending, Misheard | None):
        return d
    if not d.timed or isinstance(d.timed, ReadBack) or (isinstance(d.timed, Question) and d.timed.draft):
        return clues.offer_another(d)
    return _drop(d).remember(marked=())


def repeat(d: Dialogue, heard: Heard) -> Dialogue:
    if isinstance(d.pending, Beat):
        return hold(d)
    if isinstance(d.pending, Marked):
        return guesses.ask_about(d, d.pending)
    if d.timed and d.timed.prompt:
        return spymasters.ask(d) if spymasters.awaited(d) else d.ask(d.timed)
    return d.say_at_length([d.open_clue.prompt] if d.open_clue else d.speech.last_said)


def talk(d: Dialogue, text: str = "") -> Dialogue:
    """People said something that was not for the referee."""
    d = spymasters.after_talk(d.remember(last_named=None))
    asked = spymasters.awaited(d) and d.state.spymasters is SpymastersAsked.BEFORE_TALK and not d.state.paused
    if asked and d.language.grammar.starts_with_no(text):
        return spymasters.changed(d, Heard())
    survives = isinstance(d.pending, ReadBack) or (isinstance(d.pending, Question) and d.pending.survives_talk)
    return _drop(guesses.unanswered(d)) if d.timed and not survives else d


def hold(d: Dialogue) -> Dialogue:
    """Turn a move that someone may be objecting to into a question."""
    if not isinstance(beat := d.pending, Beat):
        return d
    prompt = d.line(f"ask_{beat.phrase.intent}", card="".join(d.table.words[card] for card in beat.phrase.cards))
    return d.ask(Question(beat.phrase, prompt, survives_talk=True, then=beat.then))


def lapse(d: Dialogue) -> Dialogue:
    if isinstance(d.pending, Beat):
        return moves.carry_out(d, d.pending) if d.quiet else hold(d)
    if isinstance(d.pending, Marked) and d.quiet:
        return guesses.ask_about(d, d.pending)
    return guesses.unanswered(d).close()


def said_again(d: Dialogue, heard: Heard) -> Heard:
    """Saying a move again answers the question that talk turned it into, even if the talk goes on."""
    asked = d.pending.phrase if isinstance(d.pending, Proposal) and d.pending.survives_talk else None
    again = asked and (asked.intent, asked.cards) == (heard.intent, heard.phrase.cards)
    return replace(heard, sure=True) if again and not heard.close else heard


def _drop(d: Dialogue) -> Dialogue:
    return d.close().hush().say(d.line("called_off")) if isinstance(d.pending, Beat) else d.close()
