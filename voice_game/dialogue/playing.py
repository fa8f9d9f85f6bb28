"""The stage of a game: what fits now, who deals with each command, and what follows a move."""

from collections.abc import Callable, Sequence

from voice_game.dialogue import announcements, answers, clues, guesses, hourglass, moves, pending, spymasters
from voice_game.dialogue.dialogue import Dialogue, Stage
from voice_game.dialogue.signals import Play, Played, Tap
from voice_game.dialogue.state import Beat, ClueDoubted, Draft, HowMany, Question, Ruling, SpymastersAsked, WhichCard
from voice_game.game.moves import Clue, Cover, CoverRequest, Decline, Foul, Pass, ShowKey, Touch, TouchRequest, Undo
from voice_game.game.seats import Role
from voice_game.game.table import Unsettled
from voice_game.language.commands import CLUES, TOUCHES, Cost, Intent, When
from voice_game.language.phrases import Heard, Phrase
from voice_game.understanding import typed

# A yes tapped within these seconds of talk changing the question was aimed at the one before.
FINGER_ON_ITS_WAY = 0.8
_Handlers = dict[Intent, Callable[[Dialogue, Heard], Dialogue]]
# These depend on what is pending, and close it themselves. Any other command closes it first.
_REPLIES: _Handlers = {
    **dict.fromkeys([*CLUES, Intent.CLUE_WORD, Intent.SPELL], clues.give),
    Intent.POINT: guesses.point,
    Intent.POINT_INSTEAD: guesses.point_instead,
    Intent.ROW: guesses.row,
    Intent.NEW_NUMBER: clues.correct,
    Intent.NEW_WORD: clues.correct,
    Intent.NUMBER: clues.number,
    Intent.WRONG_CLUE: clues.wrong,
    Intent.NOT_A_CLUE: clues.not_a_clue,
    Intent.HOW_SPELLED: clues.how_spelled,
    Intent.YES: pending.yes,
    Intent.NO: pending.no,
    Intent.REPEAT: pending.repeat,
}
_OTHERS: _Handlers = {
    **dict.fromkeys(TOUCHES, guesses.touch),
    **dict.fromkeys(answers.QUESTIONS, answers.answer),
    Intent.TOUCH_WHAT: guesses.touch_what,
    Intent.ALLOW: clues.allow,
    Intent.PASS: moves.end_turn,
    Intent.FOUL: moves.foul,
    Intent.COVER: moves.cover,
    Intent.COVER_ANY: moves.cover,
    Intent.COVER_WHAT: moves.cover_what,
    Intent.NO_COVER: moves.decline,
    Intent.UNDO: moves.undo,
    Intent.NEW_GAME: moves.new_game,
    Intent.SHOW_KEY: moves.show_key,
    Intent.SAME_SPYMASTERS: spymasters.same,
    Intent.NEW_SPYMASTERS: spymasters.changed,
    Intent.HOURGLASS: hourglass.turn,
    Intent.STOP_HOURGLASS: hourglass.stop,
    Intent.PAUSE: hourglass.pause,
    Intent.WAKE: hourglass.wake,
}


def begin(d: Dialogue, warnings: Sequence[str], saved: Unsettled | None) -> Dialogue:
    d = hourglass.follow(clues.with_note(d), None)
    d = hourglass.set_to(d, saved.hourglass, saved.overdue) if saved else d
    if _random_cover_due(d):
        return d.do(Play(CoverRequest()))
    if saved and saved.ruling:
        d = clues.judge_again(d.say(d.line("resumed")), saved.ruling)
    else:
        d = d.say(*([d.line("resumed"), answers.standing(d)] if d.table.log else [*warnings, d.line("starts")]))
    return d.say(d.line("paused")) if d.state.paused else spymasters.ask(d)


def to_save(d: Dialogue) -> Unsettled:
    return Unsettled(clues.awaiting_ruling(d), d.seconds_left, d.state.hourglass.overdue)


def played(d: Dialogue, signal: Played) -> Dialogue:
    table, before, entry, then = d.table, signal.before, d.table.log[-1], signal.play.then
    if signal.play.silently:
        corrected = before.allows(Touch) and (d.open_clue or d.state.standing)
        return hourglass.keep_for_correction(d) if corrected else hourglass.follow(d, before)
    d = d.remember(marked=(), last_named=None, turn_in_doubt=False)
    if not isinstance(entry, Clue):
        d = d.remember(pending=None, standing=None)
    if table.turn != before.turn or not table.clue:
        d = d.remember(ignored=0, note="")
    undone = before.history[-1][1] if isinstance(entry, Undo) else None
    ruled_out = undone.clue if isinstance(undone, Foul) else None
    d = announcements.announce(clues.with_note(d) if undone else d, signal, bool(ruled_out) or _random_cover_due(d))
    if then and then.cards and table.allows(Touch, *then.cards) and not d.state.hourglass.overdue:
        d = guesses.ask_touch(d, then.cards[0])
    if then and then.words and clues.due(d):
        return clues.judge(hourglass.follow(d, before), Draft(then))
    if _random_cover_due(d):
        d = d.do(Play(CoverRequest()))
    return hourglass.follow(clues.judge_again(d, ruled_out) if ruled_out else d, before)


def _random_cover_due(d: Dialogue) -> bool:
    return d.table.penalty and d.settings.random_penalty


def _situation(d: Dialogue) -> When:
    table, may_cover = d.table, d.table.allows(Cover)
    return When.GAME | When.of(
        {
            When.UNFINISHED: not table.winner,
            When.OVER: table.allows(ShowKey),
            When.KEY_UNSEEN: table.allows(ShowKey) and not table.key_shown,
            When.CLUE_DUE: clues.due(d),
            When.GUESSING: table.allows(Touch),
            When.FIRST_GUESS: clues.correctable(d),
            When.MAY_PASS: table.allows(Pass),
            When.MAY_COVER: may_cover,
            When.COVER_BY_NAME: may_cover and not table.cover_refused,
            When.COVER_BY_CHANCE: may_cover and (table.cover_refused or not table.allows(Decline)),
            When.MAY_DECLINE: table.allows(Decline),
            When.CARD_NAMED: d.timed and d.timed.phrase.intent is Intent.TOUCH and not isinstance(d.timed, WhichCard),
            When.WHICH_CARD: isinstance(d.pending, WhichCard),
            When.HOW_MANY: isinstance(d.pending, HowMany),
            When.CLUE_DOUBTED: isinstance(d.pending, ClueDoubted),
            When.CLUE_ASKED: clues.invited(d),
            When.CLUE_OPEN: d.open_clue,
            When.CLUE_CORRECTABLE: clues.draft(d),
            When.RULING: isinstance(d.open_clue, Ruling),
            When.SPYMASTERS_IN_DOUBT: d.spymasters_in_doubt,
            When.PENDING: spymasters.awaited(d) and d.state.spymasters is not SpymastersAsked.BEFORE_ANOTHER_QUESTION,
        }
    )


def _read(d: Dialogue, text: str) -> Heard:
    given = clues.draft(d)
    return typed.read(d.language, text, d.expected, given.clue.word if given else "")


def _understood(d: Dialogue, heard: Heard) -> Dialogue:
    heard, intent = pending.said_again(d, heard), heard.phrase.intent
    d = d if intent is Intent.POINT else d.remember(last_named=None)
    d = d if intent is Intent.YES else spymasters.after_talk(d)
    if (
        not (heard.sure or intent in d.expected.fitting | d.expected.unlikely)
        or guesses.only_talk(d, heard)
        or clues.only_talk(d, heard)
    ):
        return pending.talk(d)
    if not heard.sure and intent.command.cost is Cost.SETBACK:
        return d.close().ask(Question(heard.phrase, d.line("ask_command", phrase=answers.wording(d, heard.phrase))))
    if intent in TOUCHES and d.timed and clues.offered(d) and (reason := d.objection(Touch)):
        # The table took the question about the clue for its read-back.
        return d.say(reason).ask(d.timed)
    if intent in _REPLIES:
        return _REPLIES[intent](d, heard)
    return _OTHERS[intent](d.close(), heard) if intent in _OTHERS else d.close()


def _tapped(d: Dialogue, tap: Tap) -> Dialogue:
    intent, card = tap.intent, tap.card
    if intent.command.tap == "button":
        return d.hush().as_if_said(Phrase(intent), tap.source) if _answers_what_is_open(d, tap) else d
    if card is None or intent is Intent.MEND or (intent is Intent.POINT and not d.table.allows(Touch, card)):
        return d
    if intent is Intent.POINT:
        return (d.hush() if isinstance(d.pending, Beat) else d).close().mark(card)
    if intent is Intent.COVER and tap.source.role is not Role.SPYMASTER:
        return d.hush().as_if_said(Phrase(intent, (card,)), tap.source)
    # The screen has asked for its own confirmation.
    d, touch = d.hush().close(), intent is Intent.TOUCH
    reason = d.objection(Touch if touch else Cover, card)
    return d.say(reason) if reason else d.do(Play(TouchRequest(card) if touch else CoverRequest(card)))


def _answers_what_is_open(d: Dialogue, tap: Tap) -> bool:
    prompt, taps = d.question
    if tap.intent is Intent.YES:
        return tap.intent in taps and tap.text in ("", prompt) and d.now - d.state.question_changed >= FINGER_ON_ITS_WAY
    return tap.intent in taps if tap.intent is Intent.NO else tap.intent is not Intent.BEGIN


PLAYING = Stage("play", _situation, _read, _understood, _tapped)
