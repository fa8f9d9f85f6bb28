"""What a yes, a no, talk and time do to whatever is pending. state.py has the table."""

from dataclasses import replace

from voice_game.dialogue import answers, clues, guesses, moves, spymasters
from voice_game.dialogue.dialogue import Dialogue
from voice_game.dialogue.state import Beat, Marked, Misheard, Proposal, Question, ReadBack, SpymastersAsked
from voice_game.language.commands import Cost, Intent
from voice_game.language.phrases import Heard, Phrase
from voice_game.text import fold, words_of

# The same words twice within these seconds are an attempt to be heard.
TRYING_AGAIN = 15.0


def yes(d: Dialogue, heard: Heard) -> Dialogue:
    if spymasters.awaited(d):
        return spymasters.same(d, heard)
    if heard.phrase.cards and heard.phrase.cards != (d.timed.phrase.cards if isinstance(d.timed, Proposal) else ()):
        # "Yes, wave" is no answer to a question about something else.
        return d.stage.understood(d, replace(heard, readings=(Phrase(Intent.TOUCH, heard.phrase.cards),), sure=False))
    match d.pending:
        case Beat() if not heard.sure:
            return hold(d)
        case Marked() as marked:
            return guesses.ask_about(d, marked)
        case Question() as question if not (heard.sure or (heard.likely and question.half_answered)):
            return d.ask(replace(question, half_answered=heard.likely))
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
    if not d.timed or isinstance(d.timed, ReadBack) or clues.offered(d):
        return clues.offer_another(d)
    # The table has said that the turn goes on.
    in_doubt = d.state.turn_in_doubt and d.timed.phrase.intent not in (Intent.PASS, Intent.NEW_WORD)
    d = d.remember(marked=(), turn_in_doubt=in_doubt)
    return d.close() if isinstance(d.pending, Marked) else d.close().hush().utter(d.line("called_off"))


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
    if isinstance(d.pending, Beat):
        return d.close().hush().say(d.line("called_off"))
    return _let_pass(guesses.unanswered(d).close() if d.timed and not survives else d, fold(text))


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


def _let_pass(d: Dialogue, words: str) -> Dialogue:
    """An attempt never meets silence twice. Small words alone are only an echo of agreement."""
    last, when = d.state.let_pass
    if all(map(d.language.grammar.everyday, words_of(words))) or not (d.game and d.interruptible) or d.state.paused:
        return d
    if words == last and d.now - when < TRYING_AGAIN:
        return d.remember(let_pass=("", 0.0)).say(answers.not_understood(d))
    return d.remember(let_pass=(words, d.now))
