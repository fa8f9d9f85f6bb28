"""Telling the table what has happened."""

from collections.abc import Sequence

from voice_game.dialogue import answers
from voice_game.dialogue.dialogue import Dialogue
from voice_game.dialogue.signals import Event, Played
from voice_game.game.moves import Clue, Cover, Decline, Foul, Identity, Refusal, ShowKey, TimeUp, Touch, Undo
from voice_game.game.table import Phase, Table
from voice_game.language.words.dealing import hard_to_name

_PLAIN = {Foul: "foul_stands", TimeUp: "time_up", Decline: "declined", ShowKey: "key_shown"}
WARNINGS_ALOUD = 3


def announce(d: Dialogue, played: Played, more_follows: bool) -> Dialogue:
    table, before, entry = d.table, played.before, d.table.log[-1]
    lines, chime = [d.line(_PLAIN[type(entry)])] if type(entry) in _PLAIN else [], ""
    match entry:
        case Clue(word, number):
            d = d.do(Event("clue", {"word": word, "number": number}))
            lines = [d.line("clue", word=word, number=d.script.number(number))]
        case Touch(card) | Cover(card):
            identity = table.covered[card]
            assert identity
            d, chime = (
                d.do(Event("reveal", {"word": table.words[card], "identity": identity.value})),
                _chime(identity, before),
            )
            name = "revealed" if played.play.named and d.settings.cards != "real" else "revealed_card"
            lines = [d.line(name, card=answers.card_name(d, card), identity=d.script.identity(identity))]
            if table.phase is Phase.GUESS and not d.state.hourglass.overdue:
                lines.append(answers.guesses_left(d))
        case Refusal(card):
            lines = [d.line("cover_refused", card=table.words[card])]
        case Undo():
            d, lines = d.do(Event("undo")), [d.line("undone", move=answers.move_name(d, before.history[-1][1]))]
    if table.winner and not before.winner:
        d = d.do(Event("over", {"winner": table.winner.value} | ({"score": table.score} if table.score else {})))
        return d.say(*lines, chime=chime).say(
            answers.standing(d), _tally(d), chime="" if answers.lost(d) else "victory"
        )
    if table.team is not before.team:
        d = d.do(Event("turn", {"team": table.team.value}))
    moved_on = table.team is not before.team or isinstance(entry, Undo | Cover)
    return d.say(*lines, answers.standing(d) if moved_on and not more_follows else "", chime=chime)


def read_backs(d: Dialogue) -> list[str]:
    """What must come without a wait, to be rendered ahead."""
    return [d.line(name, card=word) for name in ("read_card", "ask_card") for word in d.table.words]


def card_warnings(d: Dialogue, unknown: Sequence[str]) -> tuple[list[str], list[str]]:
    """Those for the screen, and those to say: only what changes how a card must be named is worth the time."""
    cards, sounds, alike = d.table.words, d.language.sounds, []
    urgent = [d.line("card_unknown", card=card, place=d.script.place(cards.index(card))) for card in unknown]
    for card, other in hard_to_name(cards, sounds, d.language.grammar.commands):
        if not other:
            urgent.append(d.line("card_is_command", card=card))
        elif sounds.same(card, other):
            urgent.append(d.line("cards_same", card=card, other=other))
        else:
            alike.append(d.line("cards_alike", card=card, other=other))
    return urgent + alike, urgent[:WARNINGS_ALOUD] + [d.line("more_on_screen")] * (len(urgent) > WARNINGS_ALOUD)


def _tally(d: Dialogue) -> str:
    if sum(d.tally.values()) < 2:
        return d.line("play_again")
    return d.line("tally", **{team.value: wins for team, wins in d.tally.items()})


def _chime(identity: Identity, before: Table) -> str:
    if identity in (Identity.BYSTANDER, Identity.ASSASSIN):
        return identity.value
    return "agent" if identity is before.team.agent and before.phase is not Phase.COVER else "rival"
