"""The dialogue during a game: who deals with each phrase, and what follows a move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from voice_game.dialogue import announcer, answers, clues, guesses, matters, moment, taps, typed
from voice_game.dialogue.conversation import Conversation, Language, Stage, Topic
from voice_game.dialogue.hourglass import Hourglass
from voice_game.dialogue.signals import AskCover, Effect
from voice_game.language.phrases import CLUES, TOUCHES, Heard, Intent, Moment
from voice_game.rules.moves import Clue, Team, Touch, Undo
from voice_game.rules.table import Table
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


class GameDialogue(Conversation):
    def __init__(self, language: Language, settings: Settings, table: Table, tally: Mapping[Team, int]) -> None:
        super().__init__(language, settings, table, tally)
        self.hourglass = Hourglass(self)

    def open(self, now: float, warnings: Sequence[str], ask_spymasters: bool) -> list[Effect]:
        self.now, self.note = now, clues.doubt(self)
        self.hourglass.follow(None)
        if self.random_cover_due:
            self.do(AskCover(None))
            return self.effects()
        resumed = [self.line("resumed"), answers.standing(self)]
        self.say(*(resumed if self.table.log else [*warnings, self.line("starts")]))
        if ask_spymasters:
            self.ask(Topic.SPYMASTERS, self.line("ask_spymasters"))
        return self.effects()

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
        self.hourglass.follow(before)
        return self.effects()

    @property
    def moment(self) -> Moment:
        return moment.of(self)

    @property
    def hints(self) -> tuple[str, ...]:
        return answers.hints(self)

    def takes(self, text: str) -> bool:
        """In a beat only an objection is taken, and at once; other lines wait their turn."""
        if not self.in_beat:
            return super().takes(text) and not (self.matter and self.matter.stage is Stage.MARKED)
        readings = self.read(text).readings
        return not readings or readings[0].intent in (Intent.NO, Intent.POINT_INSTEAD)

    def read(self, text: str) -> Heard:
        return typed.read(self, text)

    def understood(self, heard: Heard) -> None:
        heard = matters.in_context(self, heard)
        intent = heard.readings[0].intent
        if intent is not Intent.POINT:
            self.last_named = None
        if not heard.sure and intent not in self.moment.fitting:
            self.talk()
        elif not heard.sure and intent in _AT_ONCE:
            matters.did_you_say(self, intent)
        elif intent in _REPLIES:
            _REPLIES[intent](self, heard)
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

    def tapped(self, tap: Tap) -> None:
        taps.take(self, tap)

    def talk(self) -> None:
        matters.talk(self)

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
