"""Every command, declared once: when it fits, its tap, its hint, and what a mistake costs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, Flag, StrEnum, auto
from typing import Literal, Self


class When(Flag):
    """What can be true of a moment. The dialogue works these out from the ruleset and from what is pending."""

    NEVER = 0
    SET_UP = auto()
    REAL_CARDS = auto()
    CARDS_MISSING = auto()
    CARDS_COMPLETE = auto()
    GAME = auto()
    UNFINISHED = auto()
    OVER = auto()
    KEY_UNSEEN = auto()
    CLUE_DUE = auto()
    GUESSING = auto()
    FIRST_GUESS = auto()
    MAY_PASS = auto()
    MAY_COVER = auto()
    COVER_BY_NAME = auto()
    COVER_BY_CHANCE = auto()
    MAY_DECLINE = auto()
    BREAK = auto()
    LONG_ANSWER = auto()
    # Anything is pending that a "no" would end.
    PENDING = auto()
    YES_OR_NO = auto()
    CARD_NAMED = auto()
    WHICH_CARD = auto()
    HOW_MANY = auto()
    CLUE_DOUBTED = auto()
    CLUE_ASKED = auto()
    CLUE_OPEN = auto()
    CLUE_CORRECTABLE = auto()
    RULING = auto()
    SPYMASTERS_IN_DOUBT = auto()

    @classmethod
    def of(cls, facts: Mapping["When", object]) -> "When":
        return cls(sum(when.value for when, holds in facts.items() if holds))


class Cost(Enum):
    """What it costs to act on a command that nobody gave."""

    # A sentence, a mark, or a question that can be ignored.
    NOTHING = auto()
    # The table has to put it right.
    CORRECTION = auto()
    # It takes effect with no read-back, so in doubt the referee asks "Did you say…?"
    SETBACK = auto()
    # A card is revealed or a turn ends. It needs every opinion, and gets a beat even after a yes.
    CARD_OR_TURN = auto()


@dataclass(frozen=True)
class Command:
    # For the page of phrases. Empty for a variant of another command.
    meaning: str
    fits: When = When.NEVER
    # Where the referee has asked for it, so that it is likelier than talk.
    asked: When = When.NEVER
    cost: Cost = Cost.NOTHING
    # How a screen sends it, if one can.
    tap: Literal["button", "card", ""] = ""
    # Where it is offered as an example, and its place among them.
    hint: Mapping[When, int] = field(default_factory=dict)
    # Spoken out of turn, it gets a reason. The rest are too easily talk.
    explained: bool = False
    # The referee ticks as soon as it has heard it.
    tick: bool = False
    # Seconds of silence after which it is the whole of what someone had to say. Longer is safer, and slower.
    silence: float = 0.6
    # Where it is understood if it is plainly said, but too rare to be listened for.
    unlikely: When = When.NEVER


W, C = When, Cost
_ALWAYS, _GIVING = W.GAME | W.REAL_CARDS, W.CLUE_DUE | W.CLUE_ASKED


# fmt: off
class Intent(StrEnum):
    """Each name is also that of its phrases in a pack. Where a text could mean two things, the earlier one wins."""

    command: Command

    def __new__(cls, name: str, command: Command | None = None) -> Self:
        intent = str.__new__(cls, name)
        assert command
        intent._value_, intent.command = name, command
        return intent

    YES = "yes", Command("Agree", asked=W.PENDING, cost=C.CARD_OR_TURN, tap="button", hint={W.YES_OR_NO: 1},
                         tick=True, silence=0.5)
    NO = "no", Command("Refuse, or call a move off", asked=W.PENDING | W.CLUE_OPEN | W.LONG_ANSWER,
                       cost=C.CORRECTION, tap="button", hint={W.YES_OR_NO: 2}, silence=0.45)
    PASS = "pass", Command("End the turn", W.MAY_PASS, cost=C.CARD_OR_TURN, tap="button", hint={W.MAY_PASS: 2},
                           explained=True, tick=True)
    FOUL = "foul", Command("Call a foul", W.FIRST_GUESS, W.CLUE_OPEN, C.CARD_OR_TURN, "button",
                           {W.RULING: 1, W.FIRST_GUESS: 3}, tick=True)
    ALLOW = "allow", Command("Let a clue stand", W.NEVER, W.CLUE_OPEN, C.SETBACK, "button", {W.RULING: 2}, tick=True)
    COVER_ANY = "cover_any", Command("Cover an agent at random", asked=W.MAY_COVER, tap="button",
                                     hint={W.COVER_BY_CHANCE: 2})
    NO_COVER = "no_cover", Command("Decline the penalty cover", asked=W.MAY_COVER, cost=C.SETBACK, tap="button",
                                   hint={W.MAY_DECLINE: 3})
    UNDO = "undo", Command("Take back the last move", _ALWAYS, cost=C.CORRECTION, tap="button",
                           hint={W.MAY_PASS | W.KEY_UNSEEN | W.REAL_CARDS: 3})
    NEW_GAME = "new_game", Command("Deal again", _ALWAYS | W.SET_UP, tap="button", hint={W.OVER: 1})
    SHOW_KEY = "show_key", Command("See the key, at the end", W.OVER, tap="button", hint={W.KEY_UNSEEN: 2},
                                   explained=True)
    WRONG_CLUE = "wrong_clue", Command("Correct a misheard clue", W.CLUE_CORRECTABLE, cost=C.SETBACK,
                                       hint={W.FIRST_GUESS: 2, W.RULING: 3})
    NOT_A_CLUE = "not_a_clue", Command("It was only talk", W.CLUE_CORRECTABLE, cost=C.SETBACK, tap="button")
    HOW_SPELLED = "how_spelled", Command("Hear the clue spelled", W.GUESSING | W.CLUE_CORRECTABLE)
    REPEAT = "repeat", Command("Hear that again", _ALWAYS, tap="button", hint={W.YES_OR_NO: 3})
    SCORE = "score", Command("The score", W.GAME, hint={W.CLUE_DUE: 5})
    WHOSE_TURN = "whose_turn", Command("The turn", W.GAME)
    WHAT_CLUE = "what_clue", Command("The clue", W.GAME)
    OUR_CLUES = "our_clues", Command("This team's clues", W.GAME)
    THEIR_CLUES = "their_clues", Command("The other team's clues", W.GAME)
    RED_CLUES = "red_clues", Command("", W.GAME)
    BLUE_CLUES = "blue_clues", Command("", W.GAME)
    GUESSES_LEFT = "guesses_left", Command("The guesses left", W.GAME)
    TIME_LEFT = "time_left", Command("The time left", W.GAME)
    LAST_MOVE = "last_move", Command("The last move", W.GAME)
    WORDS_LEFT = "words_left", Command("The visible cards", W.GAME)
    HELP = "help", Command("What fits now", _ALWAYS)
    RULES = "rules", Command("The rules", W.GAME, cost=C.CORRECTION, hint={W.CLUE_DUE: 6})
    RULE_ZERO = "rule_zero", Command("One rule, as this table has set it", W.GAME)
    RULE_UNLIMITED = "rule_unlimited", Command("", W.GAME)
    RULE_WORDS = "rule_words", Command("", W.GAME)
    RULE_TABLE = "rule_table", Command("", W.GAME)
    RULE_GUESSES = "rule_guesses", Command("", W.GAME)
    RULE_CARDS = "rule_cards", Command("", W.GAME)
    RULE_FOUL = "rule_foul", Command("", W.GAME)
    RULE_WINNING = "rule_winning", Command("", W.GAME)
    ATTENTION = "attention", Command("Check that it hears", W.GAME)
    HOURGLASS = "hourglass", Command("Turn the hourglass", W.UNFINISHED, cost=C.SETBACK, tap="button")
    STOP_HOURGLASS = "stop_hourglass", Command("Stop the hourglass", W.UNFINISHED, cost=C.SETBACK, tap="button")
    PAUSE = "pause", Command("Take a break", _ALWAYS, cost=C.SETBACK, tap="button")
    # If it did not always fit, it would be heard as the nearest phrase that does: its opposite.
    WAKE = "wake", Command("End the break", _ALWAYS, W.BREAK, tap="button", hint={W.BREAK: 1})
    SAME_SPYMASTERS = "same_spymasters", Command("Keep the spymasters' screens", asked=W.SPYMASTERS_IN_DOUBT,
                                                 cost=C.CORRECTION, tap="button")
    NEW_SPYMASTERS = "new_spymasters", Command("Unpair them", asked=W.SPYMASTERS_IN_DOUBT, cost=C.CORRECTION,
                                               tap="button")
    BEGIN = "begin", Command("Start, or draw the key for real cards", W.SET_UP | W.REAL_CARDS, cost=C.SETBACK,
                             tap="button", hint={W.SET_UP | W.CARDS_COMPLETE: 4})
    REDO_ROW = "redo_row", Command("Read a row of real cards again", W.REAL_CARDS, cost=C.SETBACK,
                                   hint={W.CARDS_MISSING: 4})
    TOUCH = "touch", Command("Touch a card", W.GUESSING, cost=C.CARD_OR_TURN, tap="card", hint={W.GUESSING: 1},
                             explained=True, tick=True)
    # "Touch whale and wave": the second is asked about if the first was right.
    TOUCH_TWO = "touch_two", Command("", W.GUESSING, cost=C.CARD_OR_TURN, tick=True)
    # "Touch whale... no, wave": the last card named is the one meant.
    TOUCH_INSTEAD = "touch_instead", Command("", W.GUESSING, cost=C.CARD_OR_TURN, tick=True)
    TOUCH_WHAT = "touch_what", Command("", W.GUESSING, silence=1.6)
    COVER = "cover", Command("Cover an agent", asked=W.MAY_COVER, tap="card", hint={W.COVER_BY_NAME: 1},
                             explained=True, tick=True)
    COVER_WHAT = "cover_what", Command("", W.MAY_COVER)
    POINT = "point", Command("Point at a card", W.GUESSING, W.WHICH_CARD, tap="card")
    # "No, wave", as an answer to a read-back.
    POINT_INSTEAD = "point_instead", Command("", asked=W.CARD_NAMED)
    # "Row two", as an answer to a choice between two cards.
    ROW = "row", Command("", asked=W.WHICH_CARD)
    MEND = "mend", Command("Mend a real card", W.REAL_CARDS, cost=C.SETBACK, tap="card", hint={W.REAL_CARDS: 1})
    NUMBER = "number", Command("", asked=W.HOW_MANY, cost=C.CORRECTION)
    # "No, three" and "no, I said motion", about the clue that was just given.
    NEW_NUMBER = "new_number", Command("", cost=C.CORRECTION, unlikely=W.CLUE_CORRECTABLE)
    NEW_WORD = "new_word", Command("", cost=C.CORRECTION, unlikely=W.CLUE_CORRECTABLE)
    SPELL = "spell", Command("Spell a clue", _GIVING | W.FIRST_GUESS, W.CLUE_OPEN | W.CLUE_DOUBTED, C.CORRECTION,
                             silence=1.2)
    NAMED_CLUE = "named_clue", Command("Give a small word, or replace the clue", _GIVING | W.FIRST_GUESS,
                                       cost=C.CORRECTION, explained=True, tick=True)
    CLUE_WORD = "clue_word", Command("", _GIVING, cost=C.CORRECTION, silence=2.2)
    # The set-up screen's microphone check asks for one, which must be heard as well as it would be in a game.
    CLUE = "clue", Command("Give a clue", _GIVING | W.SET_UP, cost=C.CORRECTION, hint={W.CLUE_DUE: 4}, tick=True,
                           unlikely=W.GUESSING)
    # Real cards, read aloud.
    CARDS = "cards", Command("", asked=W.CARDS_MISSING, cost=C.CORRECTION)
# fmt: on


TOUCHES = frozenset({Intent.TOUCH, Intent.TOUCH_TWO, Intent.TOUCH_INSTEAD})
CLUES = frozenset({Intent.CLUE, Intent.NAMED_CLUE})
# Phrases with a word from outside the table.
OPEN_ENDED = frozenset({Intent.CLUE, Intent.CARDS})
