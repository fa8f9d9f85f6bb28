"""The dialogue during a game: who deals with each phrase, and what follows a move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from voice_game.dialogue import announcer, answers, clues, guesses, matters, moment, spymasters, taps, typed
from voice_game.dialogue.conversation import Conversation, Language, Stage
from voice_game.dialogue.hourglass import Hourglass
from voice_game.dialogue.signals import AskCover, Effect, Typed
from voice_game.language.phrases import CLUES, TOUCHES, Heard, Intent, Moment
from voice_game.rules.moves import Clue, Team, Touch, Undo
from voice_game.rules.table import Phase, Table, Unsettled
from voice_game.settings import Settings
from voice_game.status import Tap

_Handlers = dict[Intent, Callable[[Conversation, Heard], None]]
# These depend on the open matter, and close it themselves. Any other phrase closes it first.
_REPLIES: _Handlers = {
    **dict.fromkeys([*CLUES, Intent.CLUE_WORD, Intent.SPELL], clues.give),
    Intent.POINT: guesses.point,
    Intent.POINT_INSTEAD: guesses.point_instead,
    Intent.ROW: guesses.row,
    Intent.NUMBER: clues.number,
    Intent.WRONG_CLUE: clues.wrong,
    Intent.NOT_A_CLUE: clues.not_a_clue,
    Intent.HOW_SPELLED: clues.how_spelled,
    Intent.YES: matters.yes,
    Intent.NO: matters.no,
    Intent.REPEAT: matters.repeat,
}
_MOVES: _Handlers = {
    **dict.fromkeys(TOUCHES, guesses.touch),
    Intent.TOUCH_WHAT: guesses.touch_what,
    Intent.ALLOW: clues.allow,
    Intent.SAME_SPYMASTERS: spymasters.same,
    Intent.NEW_SPYMASTERS: spymasters.changed,
    Intent.PASS: matters.end_turn,
    Intent.FOUL: matters.foul,
    Intent.COVER: matters.cover,
    Intent.COVER_ANY: matters.cover,
    Intent.NO_COVER: matters.decline,
    Intent.UNDO: matters.undo,
    Intent.NEW_GAME: matters.new_game,
    Intent.SHOW_KEY: matters.show_key,
}
# These take effect with no read-back, so one that was not heard clearly is asked about.
_AT_ONCE = frozenset(
    {Intent.ALLOW, Intent.NO_COVER, Intent.WRONG_CLUE, Intent.NOT_A_CLUE}
    | {Intent.PAUSE, Intent.HOURGLASS, Intent.STOP_HOURGLASS}
)
_RAISE_NOTHING = frozenset(
    {*answers.QUESTIONS, Intent.REPEAT, Intent.HOW_SPELLED, Intent.YES, Intent.NUMBER}
    | {Intent.PAUSE, Intent.WAKE, Intent.HOURGLASS, Intent.STOP_HOURGLASS}
)
# Nobody types a reaction in fewer seconds, so a quicker line was typed ahead.
REACTION = 0.2


class GameDialogue(Conversation):
    def __init__(self, language: Language, settings: Settings, table: Table, tally: Mapping[Team, int]) -> None:
        super().__init__(language, settings, table, tally)
        self.hourglass = Hourglass(self)

    def open(self, now: float, warnings: Sequence[str], unsettled: Unsettled | None) -> list[Effect]:
        self.now, self.note = now, clues.doubt(self)
        self.hourglass.follow(None)
        if unsettled:
            self.hourglass.restore(unsettled.hourglass, unsettled.overdue)
        if self.random_cover_due:
            self.do(AskCover(None))
            return self.effects()
        if unsettled and unsettled.ruling:
            self.say(self.line("resumed"))
            clues.ask_for_ruling_again(self, unsettled.ruling)
        else:
            resumed = [self.line("resumed"), answers.standing(self)]
            self.say(*(resumed if self.table.log else [*warnings, self.line("starts")]))
        if self.paused:
            self.say(self.line("paused"))
        elif self.spymasters_in_doubt:
            spymasters.ask(self)
        return self.effects()

    @property
    def to_save(self) -> Unsettled:
        return Unsettled(clues.awaiting_ruling(self), self.hourglass.seconds_left, self.hourglass.overdue)

    def played(self, table: Table, silently: bool) -> list[Effect]:
        """Learn what came of a move."""
        before, self.table, entry = self.table, table, table.log[-1]
        if not silently:
            next_card, self.next_card, self.marked, self.last_named = self.next_card, None, (), None
            if not isinstance(entry, Clue):
                self.matter = self.given = None
            if table.turn != before.turn or not table.clue:
                self.ignored_questions, self.note = 0, ""
            if isinstance(entry, Undo):
                self.note = clues.doubt(self)
            announcer.announce(self, before, turn_ends=self.hourglass.overdue)
            self.just_named = None
            if next_card is not None and not table.objection(Touch, next_card) and not self.hourglass.overdue:
                guesses.ask_touch(self, next_card)
            if self.random_cover_due:
                self.do(AskCover(None))
            if clue := announcer.ruled_out(before, table):
                clues.ask_for_ruling_again(self, clue)
        if silently and self.given and before.phase is Phase.GUESS:
            self.hourglass.keep_for_correction()
        else:
            self.hourglass.follow(before)
        return self.effects()

    @property
    def moment(self) -> Moment:
        return moment.of(self)

    @property
    def hints(self) -> tuple[str, ...]:
        return answers.hints(self)

    def takes(self, text: str) -> bool:
        return super().takes(text) and not (self.matter and self.matter.stage is Stage.MARKED)

    def next_line(self, waiting: Sequence[Typed]) -> Typed | None:
        """An objection overtakes the lines before it, unless it was typed ahead and one of them could be its cause."""
        claimed = False
        for line in waiting if self.in_beat else ():
            heard = self.read(line.text)
            intent = heard.readings[0].intent if heard.readings else None
            objects = intent in (Intent.NO, Intent.POINT_INSTEAD, None) and not heard.noise
            if objects and (not claimed or line.at > self.beat_began + REACTION):
                return line
            claimed = claimed or not (intent is None or intent in _RAISE_NOTHING)
        return None if self.in_beat else super().next_line(waiting)

    def read(self, text: str) -> Heard:
        return typed.read(self, text)

    def understood(self, heard: Heard) -> None:
        heard = matters.in_context(self, heard)
        intent = heard.readings[0].intent
        if intent is not Intent.POINT:
            self.last_named = None
        if intent is not Intent.YES:
            self.talked_since_question = True
        if not heard.sure and intent not in self.moment.fitting:
            self.talk()
        elif not heard.sure and intent in _AT_ONCE:
            matters.did_you_say(self, intent)
        elif intent in _REPLIES:
            _REPLIES[intent](self, heard)
            if self.given is None:
                self.hourglass.end_correction()
        else:
            self.close()
            if intent in _MOVES:
                _MOVES[intent](self, heard)
            elif intent in answers.QUESTIONS:
                self.lecture(answers.to(self, intent))
            else:
                self._keep_time(intent)

    def _keep_time(self, intent: Intent) -> None:
        match intent:
            case Intent.HOURGLASS if self.table.winner:
                self.say(self.line("game_is_over"))
            case Intent.HOURGLASS:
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
                if self.spymasters_in_doubt:
                    spymasters.ask(self)

    def tapped(self, tap: Tap) -> None:
        taps.take(self, tap)

    def talk(self, text: str = "") -> None:
        matters.talk(self, text)

    def objection(self) -> None:
        matters.hold(self)

    def finished(self) -> None:
        if self.matter and self.matter.ends is None:
            self.matter = replace(self.matter, ends=self.now + self.matter.seconds)

    def deadlines(self) -> list[float]:
        return [deadline for deadline in (self.matter_ends, self.hourglass.deadline) if deadline is not None]

    def timer(self) -> None:
        if self.matter is None:
            self.hourglass.timer()
        elif self.matter_ends is not None and self.now >= self.matter_ends:
            matters.time_passed(self, self.matter)
