"""Telling the table what has happened."""

from voice_game.dialogue import answers
from voice_game.dialogue.conversation import Conversation
from voice_game.dialogue.signals import Event
from voice_game.rules.moves import (
    Clue,
    Cover,
    Decline,
    Foul,
    Identity,
    Mode,
    Move,
    Refusal,
    ShowKey,
    TimeUp,
    Touch,
    Undo,
)
from voice_game.rules.table import Phase, Table

_PLAIN = {Foul: "foul_stands", TimeUp: "time_up", Decline: "declined", ShowKey: "key_shown"}


def announce(c: Conversation, before: Table, turn_ends: bool) -> None:
    """Announce the entry that led from `before` to the table as it is. The hourglass may be about to end the turn."""
    table, entry = c.table, c.table.log[-1]
    lines, chime = [c.line(_PLAIN[type(entry)])] if type(entry) in _PLAIN else [], ""
    match entry:
        case Clue(word, number):
            c.do(Event("clue", {"word": word, "number": number}))
            lines = [c.line("clue", word=word, number=c.script.number(number))]
        case Touch(card) | Cover(card):
            identity = table.covered[card]
            assert identity
            c.do(Event("reveal", {"word": table.words[card], "identity": identity.value}))
            lines, chime = [_revealed(c, card, identity)], _chime(identity, before)
            if table.phase is Phase.GUESS and not turn_ends:
                lines.append(answers.guesses_left(c))
        case Refusal(card):
            lines = [c.line("cover_refused", card=table.words[card])]
        case Undo():
            c.do(Event("undo"))
            lines = [c.line("undone", move=move_name(c, before.history[-1][1]))]
    if table.winner and not before.winner:
        c.do(Event("over", {"winner": table.winner.value} | ({"score": table.score} if table.score else {})))
        c.say(*lines, chime=chime)
        c.say(answers.standing(c), _tally(c), chime="" if table.mode is Mode.COOP and not table.score else "victory")
        return
    if table.team is not before.team:
        c.do(Event("turn", {"team": table.team.value}))
    moved_on = table.team is not before.team or isinstance(entry, Undo | Cover)
    more_follows = c.random_cover_due or ruled_out(before, table)
    c.say(*lines, answers.standing(c) if moved_on and not more_follows else "", chime=chime)


def ruled_out(before: Table, table: Table) -> Clue | None:
    """The clue that needs a ruling again, because its foul has just been taken back."""
    undone = before.history[-1][1] if isinstance(table.log[-1], Undo) else None
    return undone.clue if isinstance(undone, Foul) else None


def move_name(c: Conversation, move: Move) -> str:
    card = _card(c, move.card) if isinstance(move, Touch | Cover) else ""
    return c.script.part(f"move_{type(move).__name__.lower()}", card=card, word=getattr(move, "word", ""))


def read_backs(c: Conversation) -> list[str]:
    """What must come without a wait, to be rendered ahead."""
    return [c.line(name, card=word) for name in ("read_card", "ask_card") for word in c.table.words]


def _tally(c: Conversation) -> str:
    if sum(c.tally.values()) < 2:
        return c.line("play_again")
    return c.line("tally", **{team.value: wins for team, wins in c.tally.items()})


def _card(c: Conversation, card: int) -> str:
    """A real card comes with its place, so that the right tile is laid or lifted."""
    word = c.table.words[card]
    return c.script.part("card_at", card=word, place=c.script.place(card)) if c.settings.cards == "real" else word


def _revealed(c: Conversation, card: int, identity: Identity) -> str:
    named = card == c.just_named and c.settings.cards != "real"
    return c.line("revealed" if named else "revealed_card", card=_card(c, card), identity=c.script.identity(identity))


def _chime(identity: Identity, before: Table) -> str:
    if identity in (Identity.BYSTANDER, Identity.ASSASSIN):
        return identity.value
    return "agent" if identity is before.team.agent and before.phase is not Phase.COVER else "rival"
