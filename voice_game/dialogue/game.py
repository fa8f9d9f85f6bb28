"""The dialogue during a game: which phrases fit, and who deals with each."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from voice_game.dialogue import announcer, clues, guesses, matters
from voice_game.dialogue.conversation import Conversation, Language, Stage, Topic
from voice_game.dialogue.floor import LONGEST_HOLD
from voice_game.dialogue.hourglass import Hourglass
from voice_game.dialogue.signals import AskCover, AskTouch, Effect
from voice_game.language.phrases import CLUES, TOUCHES, Heard, Intent, Moment, Phrase
from voice_game.rules.moves import CARDS, Clue, Cover, Foul, Team, Touch
from voice_game.rules.table import Phase, Table
from voice_game.settings import Settings
from voice_game.status import Countdown, Tap

_MOVES: dict[Intent, Callable[[Conversation, Heard], None]] = {
    **dict.fromkeys(TOUCHES, guesses.touch),
    **dict.fromkeys([*CLUES, Intent.CLUE_WORD, Intent.SPELL], clues.give),
    Intent.TOUCH_WHAT: guesses.touch_what,
    Intent.POINT: guesses.point,
    Intent.POINT_INSTEAD: guesses.point_instead,
    Intent.ROW: guesses.row,
    Intent.NUMBER: clues.number,
    Intent.ALLOW: clues.allow,
    Intent.WRONG_CLUE: clues.misheard,
    Intent.NOT_A_CLUE: clues.not_a_clue,
    Intent.YES: matters.yes,
    Intent.NO: matters.no,
    Intent.PASS: matters.end_turn,
    Intent.FOUL: matters.foul,
    Intent.COVER: matters.cover,
    Intent.COVER_ANY: matters.cover,
    Intent.NO_COVER: matters.decline,
    Intent.UNDO: matters.undo,
    Intent.NEW_GAME: matters.new_game,
    Intent.SHOW_KEY: matters.show_key,
}
_ANSWERS: dict[Intent, Callable[[Conversation], str]] = {
    Intent.SCORE: announcer.score,
    Intent.WHOSE_TURN: announcer.standing,
    Intent.WHAT_CLUE: announcer.the_clue,
    Intent.OUR_CLUES: announcer.our_clues,
    Intent.HELP: lambda c: c.line("help", hints=c.script.listed(announcer.hints(c))),
}
_ANY_TIME = frozenset(
    {*_ANSWERS, Intent.REPEAT, Intent.WORDS_LEFT, Intent.RULES, Intent.PAUSE, Intent.UNDO, Intent.NEW_GAME}
)
# These continue a matter; any other phrase closes it first.
_REPLIES = {Intent.YES, Intent.NO, Intent.POINT, Intent.POINT_INSTEAD, Intent.ROW, Intent.NUMBER, Intent.WRONG_CLUE}
# Spoken out of turn, these get a reason. The rest are too easily talk.
_EXPLAINED = frozenset({Intent.TOUCH, Intent.PASS, Intent.NAMED_CLUE, Intent.COVER, Intent.SHOW_KEY})
_TYPED = frozenset(Intent) - {Intent.CARDS, Intent.MEND, Intent.BEGIN, Intent.REDO_ROW, Intent.ROW}


class GameDialogue(Conversation):
    def __init__(self, language: Language, settings: Settings, table: Table, tally: Mapping[Team, int]) -> None:
        super().__init__(language, settings, table, tally)
        self.hourglass = Hourglass(self)

    def open(self, now: float, ask_spymasters: bool) -> list[Effect]:
        self.now = now
        self.say(*([self.line("resumed"), announcer.standing(self)] if self.table.log else [self.line("starts")]))
        if ask_spymasters:
            self.ask(Topic.SPYMASTERS, self.line("ask_spymasters"))
        self.hourglass.follow(None)
        return self.effects()

    def played(self, table: Table, silently: bool) -> list[Effect]:
        """Learn what came of a move."""
        before, self.table, entry = self.table, table, table.log[-1]
        if not silently:
            next_card, self.next_card, self.marked = self.next_card, None, ()
            if not isinstance(entry, Clue):
                self.matter = self.draft = None
            if table.turn != before.turn or not table.clue:
                self.ignored_questions, self.note = 0, ""
            announcer.announce(self, before)
            self.just_named = None
            if isinstance(entry, Touch) and next_card is not None and not table.objection(Touch, next_card):
                guesses.ask_touch(self, next_card)
            if isinstance(entry, Foul) and table.penalty and self.settings.random_penalty:
                self.do(AskCover(None))
        self.hourglass.follow(before)
        return self.effects()

    @property
    def moment(self) -> Moment:
        table, matter = self.table, self.matter
        if self.paused:
            return Moment(table.words, frozenset({Intent.WAKE}), asked=frozenset({Intent.WAKE}))
        fitting, asked = set(_ANY_TIME), {Intent.NO} if self.lecturing else set()
        if table.phase is Phase.CLUE:
            fitting |= {*CLUES, Intent.CLUE_WORD, Intent.SPELL}
        if table.phase is Phase.GUESS:
            fitting |= {*TOUCHES, Intent.TOUCH_WHAT, Intent.POINT, Intent.HOW_SPELLED}
            fitting |= {Intent.PASS} if table.guesses else {Intent.NAMED_CLUE, Intent.SPELL, Intent.FOUL}
        if clues.correctable(table) or self.draft:
            fitting |= {Intent.WRONG_CLUE, Intent.NOT_A_CLUE, Intent.HOW_SPELLED}
        if table.may_cover and not table.winner:
            asked |= {Intent.COVER, Intent.COVER_ANY, Intent.NO_COVER}
        fitting |= {Intent.SHOW_KEY} if table.winner else {Intent.HOURGLASS, Intent.STOP_HOURGLASS}
        if self.draft and self.draft.awaits:
            asked |= {Intent.NO, Intent.SPELL, Intent.FOUL} | (
                {Intent.ALLOW} if self.draft.awaits == "ruling" else set()
            )
        if matter:
            asked |= {Intent.YES, Intent.NO}
            asked |= {Intent.POINT_INSTEAD} if matter.topic is Topic.TOUCH else set()
            asked |= {Intent.POINT, Intent.ROW} if matter.topic is Topic.WHICH_CARD else set()
            asked |= {Intent.NUMBER} if matter.topic is Topic.HOW_MANY else set()
        return Moment(table.words, frozenset(fitting | asked), _EXPLAINED - fitting - asked, frozenset(asked))

    @property
    def hints(self) -> tuple[str, ...]:
        return announcer.hints(self)

    @property
    def unsettled(self) -> bool:
        matter = self.matter
        return self.busy or (
            matter is not None and (matter.stage is not Stage.ASKED or matter.topic is Topic.READ_BACK)
        )

    @property
    def interruptible(self) -> bool:
        return not self.busy and self.matter is None

    @property
    def beat(self) -> Countdown | None:
        matter = self.matter
        return Countdown(matter.ends, matter.seconds) if matter and matter.stage is Stage.BEAT and matter.ends else None

    @property
    def question(self) -> tuple[str, tuple[str, ...]]:
        """What is open, and the taps that would answer it."""
        matter, draft = self.matter, self.draft
        if matter and matter.stage is not Stage.MARKED and matter.topic is not Topic.READ_BACK:
            takes_yes = matter.stage is Stage.ASKED and matter.topic not in (Topic.WHICH_CARD, Topic.HOW_MANY)
            return matter.prompt, ("yes", "no") if takes_yes else ("no",)
        if draft and draft.awaits:
            return draft.prompt, ("foul", "allow", "no") if draft.awaits == "ruling" else ()
        return "", ()

    def takes(self, text: str) -> bool:
        """Whether a typed line should be taken now. In a beat only an objection is; the rest wait their turn."""
        if not self.matter or self.matter.stage is Stage.ASKED:
            return not self.speaking
        readings = self.read(text).readings
        objects = not readings or readings[0].intent in (Intent.NO, Intent.POINT_INSTEAD)
        return objects and self.matter.stage is Stage.BEAT

    def read(self, text: str) -> Heard:
        moment = self.moment
        if not self.paused:
            moment = replace(moment, misplaced=_TYPED - moment.fitting)
        phrase = self.language.grammar.parse(text, moment, typed=True)
        if phrase is None and (mended := self.language.grammar.with_card_mended(text, moment)):
            # A slip in a card's name is asked about, never acted on.
            return Heard(text, (mended,), ends=self.now)
        return Heard(text, (phrase,) if phrase else (), sure=True, ends=self.now)

    def understood(self, heard: Heard) -> None:
        intent = heard.readings[0].intent
        if intent is Intent.REPEAT and not (self.matter and self.matter.stage is Stage.BEAT):
            self.matter = self.matter and replace(self.matter, ends=None)
            self.lecture(self.last_said)
            return
        if self.matter and (
            intent not in _REPLIES or (self.matter.stage is Stage.BEAT and intent is Intent.WRONG_CLUE)
        ):
            if self.matter.topic in (Topic.CLUE, Topic.HOW_MANY) and intent not in (Intent.SPELL, Intent.NOT_A_CLUE):
                self.draft = None
            self.matter, self.marked, self.next_card = None, (), None
        if self.draft and self.draft.awaits == "ruling" and intent in (*TOUCHES, Intent.PASS):
            self.say(self.line("ruling_first"))
        elif intent in _MOVES:
            _MOVES[intent](self, heard)
        elif intent in _ANSWERS:
            self.say(_ANSWERS[intent](self))
        else:
            self._attend(intent, heard)

    def _attend(self, intent: Intent, heard: Heard) -> None:
        match intent:
            case Intent.HOW_SPELLED:
                clues.how_spelled(self, heard)
            case Intent.REPEAT:
                self.say(self.line("called_off"))
            case Intent.WORDS_LEFT:
                self.lecture(announcer.words_left(self))
            case Intent.RULES:
                self.lecture(self.script.speech("rules"))
            case Intent.HOURGLASS if not self.table.winner:
                self.hourglass.turn()
                self.say(self.line("hourglass", seconds=self.settings.hourglass_seconds))
            case Intent.STOP_HOURGLASS:
                self.hourglass.stop()
                self.say(self.line("hourglass_stopped"))
            case Intent.PAUSE:
                self.paused = True
                self.hourglass.pause()
                self.say(self.line("paused"))
            case Intent.WAKE:
                self.paused = False
                self.hourglass.wake()
                self.say(self.line("awake"))

    def tapped(self, tap: Tap) -> None:
        card = tap.card if tap.card in range(CARDS) else None
        if tap.intent == Intent.POINT:
            if card is not None and not self.table.objection(Touch, card):
                if self.matter and self.matter.stage is Stage.BEAT:
                    self.hush()
                self.matter = None
                self.mark(card)
        elif tap.intent == Intent.TOUCH:
            # The screen has asked for its own confirmation.
            if card is not None and not self.refuses(Touch, card):
                self.hush()
                self.matter = self.next_card = None
                self.do(AskTouch(card))
        elif tap.intent == Intent.COVER and tap.from_key_screen:
            if card is not None and not self.refuses(Cover, card):
                self.do(AskCover(card))
        elif tap.intent in _TAPS and (card is not None or tap.intent != Intent.COVER):
            self.hush()
            cards = (card,) if card is not None and tap.intent == Intent.COVER else ()
            self.understood(Heard(readings=(Phrase(Intent(tap.intent), cards),), sure=True, ends=self.now))

    def talk(self) -> None:
        matters.talk(self)

    def objection(self) -> None:
        if self.matter and self.matter.stage is Stage.BEAT:
            matters.hold(self)

    def finished(self) -> None:
        if self.matter and self.matter.ends is None:
            self.matter = replace(self.matter, ends=self.now + self.matter.seconds)

    def deadlines(self) -> list[float]:
        return [deadline for deadline in (self._matter_ends, self.hourglass.deadline) if deadline is not None]

    def timer(self) -> None:
        if self.matter and self._matter_ends is not None and self.now >= self._matter_ends:
            matters.time_passed(self, self.matter)
        self.hourglass.timer()

    @property
    def _matter_ends(self) -> float | None:
        if self.matter is None or self.matter.ends is None or self.speaking:
            return None
        return self.matter.ends + (0 if self.quiet else LONGEST_HOLD)


_TAPS = frozenset(
    {*_ANY_TIME, Intent.YES, Intent.NO, Intent.PASS, Intent.FOUL, Intent.ALLOW, Intent.COVER, Intent.COVER_ANY}
    | {Intent.NO_COVER, Intent.SHOW_KEY, Intent.HOURGLASS, Intent.STOP_HOURGLASS, Intent.WAKE, Intent.NOT_A_CLUE}
)
