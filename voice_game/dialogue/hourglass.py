"""The hourglass and breaks: turning, pausing, the warning, and what happens when it runs out."""

from dataclasses import replace

from voice_game.dialogue import spymasters
from voice_game.dialogue.dialogue import Dialogue
from voice_game.dialogue.signals import Play
from voice_game.dialogue.state import Hourglass
from voice_game.game.moves import Clue, Pass, TimeUp, Touch
from voice_game.game.table import Table
from voice_game.language.phrases import Heard

# Seconds before the end, unless that is more than half of the hourglass.
WARNING = 15
# The referee lets a move under way finish first, and gives talk this many seconds to end.
COURTESY = 3.0


def turn(d: Dialogue, heard: Heard) -> Dialogue:
    if d.table.winner:
        return d.say(d.line("game_is_over"))
    seconds = d.settings.hourglass_seconds
    return set_to(d, seconds).say(d.line("hourglass", seconds=seconds))


def stop(d: Dialogue, heard: Heard) -> Dialogue:
    return set_to(d, None).say(d.line("hourglass_stopped"))


def pause(d: Dialogue, heard: Heard) -> Dialogue:
    return _running_on(d.remember(paused=True)).say(d.line("paused"))


def wake(d: Dialogue, heard: Heard) -> Dialogue:
    return spymasters.ask(_running_on(d.remember(paused=False)).say(d.line("awake")))


def set_to(d: Dialogue, seconds: float | None, overdue: bool = False) -> Dialogue:
    ends, left = (None, seconds) if d.state.paused or seconds is None else (d.now + seconds, None)
    return d.remember(hourglass=Hourglass(ends, left, seconds is not None and seconds <= _warning(d), overdue))


def keep_for_correction(d: Dialogue) -> Dialogue:
    return set_to(d.remember(kept_time=(d.seconds_left, d.state.hourglass.overdue)), None)


def follow(d: Dialogue, before: Table | None) -> Dialogue:
    """Keep in step with the table after a move, or at the start of a game."""
    kept, table, d = d.state.kept_time, d.table, d.remember(kept_time=None)
    if kept and table.allows(Touch):
        return set_to(d, *kept)
    if before is None or (table.turn, table.phase) != (before.turn, before.phase):
        runs = d.settings.hourglass_every_turn and (table.allows(Clue) or table.allows(Touch))
        return set_to(d, d.settings.hourglass_seconds if runs else None)
    return d.do(Play(TimeUp())) if d.state.hourglass.overdue and table.allows(Pass) else d


def deadline(d: Dialogue) -> float | None:
    hourglass = d.state.hourglass
    if hourglass.ends is None or not d.interruptible:
        return None
    return hourglass.ends - (0 if hourglass.warned else _warning(d)) + (0 if d.quiet else COURTESY)


def run_out(d: Dialogue) -> Dialogue:
    hourglass = d.state.hourglass
    assert hourglass.ends is not None
    if not hourglass.warned:
        d, in_time = d.remember(hourglass=replace(hourglass, warned=True)), d.now <= hourglass.ends - COURTESY
        return d.say(d.line("hourglass_warning", seconds=round(hourglass.ends - d.now))) if in_time else d
    enforced = d.settings.hourglass_enforced and d.table.allows(Touch)
    if enforced and d.table.allows(Pass):
        return set_to(d, None).do(Play(TimeUp()))
    return set_to(d, None, enforced).say(d.line("time_up_guess" if enforced else "time_up"), chime="hourglass")


def _running_on(d: Dialogue) -> Dialogue:
    """After a break has begun or ended."""
    changed = d.state.hourglass.ends if d.state.paused else d.state.hourglass.left
    return d if changed is None else set_to(d, d.sand)


def _warning(d: Dialogue) -> float:
    return min(WARNING, d.settings.hourglass_seconds / 2)
