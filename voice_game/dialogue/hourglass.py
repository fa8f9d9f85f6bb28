"""The hourglass: its warning, and what happens when it runs out."""

import math

from voice_game.dialogue.conversation import Conversation
from voice_game.dialogue.signals import Play
from voice_game.rules.moves import TimeUp
from voice_game.rules.table import Phase, Table
from voice_game.status import Countdown

# Seconds before the end, unless that is more than half of the hourglass.
WARNING = 15
# The referee lets a move under way finish first, and gives talk this many seconds to end.
COURTESY = 3.0


class Hourglass:
    def __init__(self, conversation: Conversation) -> None:
        self._c = conversation
        self.countdown: Countdown | None = None
        self._warned = False
        # It ran out before the one required guess, so the turn ends after that.
        self.overdue = False
        self._paused_with: float | None = None
        # The guessers' seconds and whether they are overdue, while their clue is being corrected.
        self._kept: tuple[int | None, bool] | None = None

    @property
    def seconds_left(self) -> int | None:
        left = self.countdown.ends - self._c.now if self.countdown else self._paused_with
        return None if left is None else max(math.ceil(left), 0)

    def restore(self, seconds: int | None, overdue: bool) -> None:
        self.stop()
        if seconds is not None:
            self.turn(seconds)
        self.overdue = overdue

    def end_correction(self) -> None:
        self._kept = None

    def keep_for_correction(self) -> None:
        self._kept = self.seconds_left, self.overdue
        self.stop()

    @property
    def deadline(self) -> float | None:
        c = self._c
        if self.countdown is None or not c.interruptible:
            return None
        return self.countdown.ends - (0 if self._warned else self._warning) + (0 if c.quiet else COURTESY)

    @property
    def _warning(self) -> float:
        return min(WARNING, self._c.settings.hourglass_seconds / 2)

    def turn(self, seconds: float | None = None) -> None:
        full = self._c.settings.hourglass_seconds
        seconds = full if seconds is None else seconds
        self.countdown = Countdown(self._c.now + seconds, full)
        self._warned, self.overdue = seconds <= self._warning, False
        if self._c.paused:
            self.pause()

    def stop(self) -> None:
        self.countdown, self.overdue, self._paused_with = None, False, None

    def pause(self) -> None:
        if self.countdown:
            self._paused_with, self.countdown = self.countdown.ends - self._c.now, None

    def wake(self) -> None:
        if self._paused_with is not None:
            self.turn(self._paused_with)
            self._paused_with = None

    def follow(self, before: Table | None) -> None:
        """Keep in step with the table after a move, or at the start of a game."""
        table = self._c.table
        kept, self._kept = self._kept, None
        if kept and table.phase is Phase.GUESS:
            self.restore(*kept)
        elif before is None or (table.turn, table.phase) != (before.turn, before.phase):
            self.stop()
            if self._c.settings.hourglass_every_turn and table.phase in (Phase.CLUE, Phase.GUESS):
                self.turn()
        elif self.overdue and table.guesses:
            self._c.do(Play(TimeUp()))

    def timer(self) -> None:
        c, deadline = self._c, self.deadline
        if deadline is None or self.countdown is None or c.now < deadline:
            return
        if not self._warned:
            self._warned = True
            if c.now <= self.countdown.ends - COURTESY:
                c.say(c.line("hourglass_warning", seconds=round(self.countdown.ends - c.now)))
            return
        self.countdown = None
        enforced = c.settings.hourglass_enforced and c.table.phase is Phase.GUESS
        if enforced and c.table.guesses:
            c.do(Play(TimeUp()))
        else:
            self.overdue = enforced
            c.say(c.line("time_up_guess" if enforced else "time_up"), chime="hourglass")
