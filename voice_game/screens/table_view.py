"""What every screen is sent. It is built from Status alone, field by field, and holds no reading of a clock."""

import os
from pathlib import Path
from typing import Any

from voice_game.game.moves import Clue, Cover, Decline, Foul, Move, Pass, ShowKey, Team, TimeUp, Touch, Undo
from voice_game.game.table import Table
from voice_game.language.commands import Intent
from voice_game.screens.status import Status
from voice_game.storage import paths

# The tap that asks for each kind of move. The ruleset says which of them are on offer.
_OFFERS = {
    Intent.TOUCH: Touch,
    Intent.PASS: Pass,
    Intent.FOUL: Foul,
    Intent.COVER: Cover,
    Intent.NO_COVER: Decline,
    Intent.UNDO: Undo,
    Intent.SHOW_KEY: ShowKey,
}
_KINDS = {Pass: "pass", TimeUp: "time_up", Decline: "decline"}


def table_in_play(status: Status) -> Table | None:
    return status.table if status.stage == "play" else None


def view(status: Status) -> dict[str, Any]:
    table = table_in_play(status)
    return {
        "stage": status.stage,
        "saw": [status.deal_number, len(status.table.log) if status.table else 0],
        "game": _game(table) if table else None,
        "layout": status.layout,
        "marked": status.marked,
        "prompt": status.prompt,
        "answers": status.answers,
        "beat": status.beat.seconds if status.beat else None,
        "hourglass": status.hourglass.seconds if status.hourglass else None,
        "ear": status.ear,
        "paused": status.paused,
        "heard": status.heard,
        "said": status.said,
        "hints": status.hints,
        "tally": {team: status.tally.get(team, 0) for team in Team},
        "notices": [_without_folders(notice, status) for notice in status.notices],
        "recording": status.recording,
    }


def _game(table: Table) -> dict[str, Any]:
    return {
        "words": table.words,
        "covered": table.covered,
        "seen": table.seen,
        "mode": table.mode,
        "starter": table.starter,
        "team": table.team,
        "phase": table.phase,
        "clue": _move(table.clue) if table.clue else None,
        "guesses_left": table.guesses_left,
        "agents_left": {team: table.agents_left(team) for team in Team},
        "winner": table.winner,
        "score": table.score,
        "turns": _turns(table),
        "offers": [name for name, kind in _OFFERS.items() if table.allows(kind)],
        "cover_refused": table.cover_refused,
        "key_shown": table.key_shown,
    }


def _turns(table: Table) -> list[dict[str, Any]]:
    turns: list[dict[str, Any]] = []
    for team, move in table.history:
        if not turns or turns[-1]["team"] is not team:
            turns.append({"team": team, "moves": []})
        turns[-1]["moves"].append(_move(move))
    return turns


def _move(move: Move) -> dict[str, Any]:
    match move:
        case Clue(word, number):
            return {"kind": "clue", "word": word, "number": number}
        case Touch(card):
            return {"kind": "touch", "card": card}
        case Cover(card, at_random):
            return {"kind": "cover", "card": card, "at_random": at_random}
        case Foul(clue):
            return {"kind": "foul", "clue": _move(clue) if clue else None}
        case _:
            return {"kind": _KINDS[type(move)]}


def _without_folders(notice: str, status: Status) -> str:
    """Guests' phones have no need to know how the host's disk is arranged."""
    for path in filter(None, (status.settings.words, status.settings.models, status.settings.language)):
        notice = notice.replace(path, Path(path).name)
    return notice.replace(f"{paths.data_folder()}{os.sep}", "")
