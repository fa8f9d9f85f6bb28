"""What the screens are told about the referee."""

from typing import Final

from voice_game.app.referee import Referee
from voice_game.dialogue import answers, clues, real_cards
from voice_game.dialogue.state import Beat
from voice_game.game.seats import Role
from voice_game.screens.status import Countdown, Secrets, Status


def status(referee: Referee) -> Status:
    d, state, speech = referee.dialogue, referee.state, referee.state.speech
    beat, turn_ends = d.pending, state.hourglass.ends
    ear: Final = "speaking" if speech.speaking else "hearing" if speech.voices else "listening"
    return Status(
        pack=d.language.pack,
        settings=d.settings,
        stage=d.stage.name,
        deal_number=referee.deal_number,
        table=d.game,
        layout=real_cards.cards(d) if d.stage is real_cards.REAL_CARDS else (),
        marked=state.marked,
        prompt=d.question[0] if d.game else "",
        answers=d.question[1] if d.game else (),
        beat=Countdown(beat.ends, beat.seconds) if isinstance(beat, Beat) and beat.ends else None,
        hourglass=None if turn_ends is None else Countdown(turn_ends, d.settings.hourglass_seconds),
        ear="paused" if state.paused else ear,
        paused=state.paused,
        heard=speech.heard,
        said=speech.said or (answers.standing(d) if d.game else ""),
        hints=answers.hints(d),
        tally=d.tally,
        notices=tuple(referee.warnings),
    )


def secrets(referee: Referee) -> Secrets | None:
    view = referee.dealer.view(Role.SPYMASTER)
    return Secrets(view.key, referee.dealer.game_id, referee.state.note) if view else None


def check_clue(referee: Referee, word: str) -> tuple[str, str]:
    """A spymaster's private check. It changes nothing, so any thread may ask."""
    if (d := referee.dialogue).game is None:
        return "", ""
    ruling = clues.rule(d, word)
    return ruling.verdict.value, clues.explanation(d, word, ruling)
