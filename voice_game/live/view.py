"""What the screens are told about the referee."""

from dataclasses import replace

from voice_game.dialogue import clues
from voice_game.dialogue.answers import standing
from voice_game.dialogue.game import GameDialogue
from voice_game.dialogue.layout import LayoutDialogue
from voice_game.referee import Referee
from voice_game.status import Secrets, Status


def status(referee: Referee) -> Status:
    dialogue, evening = referee.dialogue, referee.evening
    shown = Status(
        pack=evening.language.pack,
        settings=evening.settings,
        stage="setup",
        deal_number=referee.deal_number,
        ear="speaking" if dialogue.speaking else "listening" if dialogue.voices is None else "hearing",
        heard=dialogue.caption,
        said=dialogue.said,
        hints=dialogue.hints,
        tally=dict(evening.tally),
        notices=tuple(referee.warnings),
    )
    if dialogue.paused:
        shown = replace(shown, ear="paused", paused=True)
    if isinstance(dialogue, LayoutDialogue):
        return replace(shown, stage="layout", layout=tuple(dialogue.cards))
    if not isinstance(dialogue, GameDialogue):
        return shown
    prompt, answers = dialogue.question
    return replace(
        shown,
        stage="play",
        table=dialogue.table,
        marked=dialogue.marked,
        said=dialogue.said or standing(dialogue),
        prompt=prompt,
        answers=answers,
        beat=dialogue.beat,
        hourglass=dialogue.hourglass.countdown,
        tally=dialogue.tally,
    )


def secrets(referee: Referee) -> Secrets | None:
    dialogue, deal, game_id = referee.dialogue, referee.evening.deal, referee.evening.game_id
    return Secrets(deal.key, game_id, dialogue.note) if deal and isinstance(dialogue, GameDialogue) else None


def check_clue(referee: Referee, word: str) -> tuple[str, str]:
    """A spymaster's private check. It changes nothing, so any thread may ask."""
    table = referee.evening.table
    if table is None:
        return "", ""
    ruling = clues.rule(referee.evening.language.judge, table, word)
    return ruling.verdict.value, clues.explanation(referee.script, word, ruling)
