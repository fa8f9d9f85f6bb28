"""Which phrases fit the game as it stands."""

from voice_game.dialogue import clues, spymasters
from voice_game.dialogue.conversation import Conversation, Topic
from voice_game.language.phrases import CLUES, TOUCHES, Intent, Moment
from voice_game.rules.table import Phase

ANY_TIME = frozenset(
    {Intent.SCORE, Intent.WHOSE_TURN, Intent.WHAT_CLUE, Intent.OUR_CLUES, Intent.WORDS_LEFT, Intent.HELP}
    | {Intent.REPEAT, Intent.RULES, Intent.UNDO, Intent.NEW_GAME}
    # If "start listening" did not fit, it would be heard as the nearest phrase that does: its opposite.
    | {Intent.PAUSE, Intent.WAKE}
)
# Spoken out of turn, these get a reason. The rest are too easily talk.
_EXPLAINED = frozenset({Intent.TOUCH, Intent.PASS, Intent.NAMED_CLUE, Intent.COVER, Intent.SHOW_KEY})
# What answers a matter, besides yes and no.
_ANSWERS = {
    Topic.TOUCH: {Intent.POINT_INSTEAD},
    Topic.WHICH_CARD: {Intent.POINT, Intent.ROW},
    Topic.HOW_MANY: {Intent.NUMBER},
    Topic.CLUE_AGAIN: {Intent.SPELL},
}


def of(c: Conversation) -> Moment:
    if c.paused:
        return Moment(c.table.words, frozenset({Intent.WAKE}), asked=frozenset({Intent.WAKE}))
    asked = frozenset(_asked(c))
    fitting = ANY_TIME | _moves(c) | asked
    return Moment(c.table.words, fitting, _EXPLAINED - fitting, asked)


def _moves(c: Conversation) -> set[Intent]:
    table = c.table
    moves = {Intent.SHOW_KEY} if table.winner else {Intent.HOURGLASS, Intent.STOP_HOURGLASS}
    if table.phase is Phase.CLUE or clues.invited(c):
        moves |= {*CLUES, Intent.CLUE_WORD, Intent.SPELL}
    if table.phase is Phase.GUESS:
        moves |= {*TOUCHES, Intent.TOUCH_WHAT, Intent.POINT, Intent.HOW_SPELLED}
        moves |= {Intent.PASS} if table.guesses else {Intent.NAMED_CLUE, Intent.SPELL, Intent.FOUL}
    if c.draft:
        moves |= {Intent.WRONG_CLUE, Intent.NOT_A_CLUE, Intent.HOW_SPELLED}
    return moves


def _asked(c: Conversation) -> set[Intent]:
    asked = {Intent.NO} if c.lecturing else set()
    if c.table.may_cover:
        asked |= {Intent.COVER, Intent.COVER_ANY, Intent.NO_COVER}
    if c.awaits:
        asked |= {Intent.NO, Intent.SPELL, Intent.FOUL, Intent.ALLOW}
    if c.spymasters_in_doubt:
        asked |= {Intent.SAME_SPYMASTERS, Intent.NEW_SPYMASTERS}
    if spymasters.awaited(c) and c.last_topic is Topic.SPYMASTERS:
        asked |= {Intent.YES, Intent.NO}
    if c.matter:
        asked |= {Intent.YES, Intent.NO, *_ANSWERS.get(c.matter.topic, ())}
    return asked
