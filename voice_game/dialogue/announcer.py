"""Telling the table what has happened, and where the game stands."""

from voice_game.dialogue.conversation import Conversation
from voice_game.dialogue.signals import Event
from voice_game.language.phrases import Intent
from voice_game.rules.moves import (
    SIDE,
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


def announce(c: Conversation, before: Table) -> None:
    """Announce the entry that led from `before` to the table as it is."""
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
            if table.phase is Phase.GUESS:
                lines.append(_guesses_left(c))
        case Refusal(card):
            lines = [c.line("cover_refused", card=table.words[card])]
        case Undo():
            c.do(Event("undo"))
            lines = [c.line("undone", move=move_name(c, before.history[-1][1]))]
    if table.winner and not before.winner:
        c.do(Event("over", {"winner": table.winner.value} | ({"score": table.score} if table.score else {})))
        c.say(*lines, chime=chime)
        c.say(standing(c), tally(c), chime="" if table.mode is Mode.COOP and not table.score else "victory")
        return
    if table.team is not before.team:
        c.do(Event("turn", {"team": table.team.value}))
    random_cover_follows = table.penalty and c.settings.random_penalty and isinstance(entry, Foul)
    moved_on = table.team is not before.team or isinstance(entry, Undo | Cover)
    c.say(*lines, standing(c) if moved_on and not random_cover_follows else "", chime=chime)


def standing(c: Conversation) -> str:
    """Who must do what now."""
    table = c.table
    if table.winner:
        lost = table.mode is Mode.COOP and not table.score
        return c.line("loses" if lost else "wins", team=c.script.team(table.winner), score=table.score)
    if table.phase is Phase.GUESS:
        return " ".join([c.line("guessing"), the_clue(c)])
    return c.line("cover_due" if table.phase is Phase.COVER else "penalty" if table.penalty else "turn")


def the_clue(c: Conversation) -> str:
    if not c.table.clue:
        return c.line("no_clue")
    clue = c.line("the_clue", word=c.table.clue.word, number=c.script.number(c.table.clue.number))
    return f"{clue} {_guesses_left(c)}" if c.table.guesses and not c.table.winner else clue


def score(c: Conversation) -> str:
    return c.line("score", **{team.value: c.table.agents_left(team) for team in c.tally})


def tally(c: Conversation) -> str:
    if sum(c.tally.values()) < 2 or c.table.mode is Mode.COOP:
        return c.line("play_again")
    return c.line("tally", **{team.value: wins for team, wins in c.tally.items()})


def our_clues(c: Conversation) -> str:
    table, script = c.table, c.script
    team = table.starter if table.mode is Mode.COOP else table.team
    clues = [move for mover, move in table.history if mover is team and isinstance(move, Clue)]
    listed = script.listed(script.part("clue_in_list", word=x.word, number=script.number(x.number)) for x in clues)
    return c.line("clues" if clues else "no_clues", team=script.team(team), clues=listed)


def words_left(c: Conversation) -> list[str]:
    rows = [[c.table.words[card] for card in c.table.visible if card // SIDE == row] for row in range(SIDE)]
    script = c.script
    return [
        script.line("layout_row", row=script.number(row + 1), cards=script.listed(cards))
        for row, cards in enumerate(rows)
        if cards
    ]


def move_name(c: Conversation, move: Move) -> str:
    card = c.table.words[move.card] if isinstance(move, Touch | Cover) else ""
    return c.script.part(f"move_{type(move).__name__.lower()}", card=card, word=getattr(move, "word", ""))


def hints(c: Conversation) -> tuple[str, ...]:
    """Examples of what can be said now."""
    table = c.table
    if c.paused:
        intents = [Intent.WAKE]
    elif c.draft and c.draft.awaits == "ruling":
        intents = [Intent.FOUL, Intent.ALLOW, Intent.WRONG_CLUE]
    elif table.phase is Phase.GUESS:
        intents = [Intent.TOUCH, *([Intent.PASS, Intent.UNDO] if table.guesses else [Intent.WRONG_CLUE, Intent.FOUL])]
    elif table.phase is Phase.OVER:
        intents = [Intent.NEW_GAME, *([] if table.key_shown else [Intent.SHOW_KEY, Intent.UNDO])]
    else:
        intents = [Intent.COVER] * table.may_cover + [Intent.NO_COVER] * table.penalty
        intents += [Intent.CLUE, Intent.SCORE, Intent.RULES] if table.phase is Phase.CLUE else [Intent.COVER_ANY]
    # No real card is named: the referee must not seem to suggest one.
    slots = {"card": c.script.part("sample_card"), "word": c.script.part("sample_clue"), "number": c.script.number(2)}
    return tuple(c.language.grammar.example(intent, **slots) for intent in intents)


def read_backs(c: Conversation) -> list[str]:
    """What must come without a wait, to be rendered ahead."""
    return [c.line(name, card=word) for name in ("read_card", "ask_card") for word in c.table.words]


def _revealed(c: Conversation, card: int, identity: Identity) -> str:
    script, word = c.script, c.table.words[card]
    if c.settings.cards == "real":
        word = script.part("card_at", card=word, place=script.place(card))
    elif card == c.just_named:
        return c.line("revealed", identity=script.identity(identity))
    return c.line("revealed_card", card=word, identity=script.identity(identity))


def _guesses_left(c: Conversation) -> str:
    left = c.table.guesses_left
    return c.line("guesses_left", count=left) if left else c.line("go_on")


def _chime(identity: Identity, before: Table) -> str:
    if identity in (Identity.BYSTANDER, Identity.ASSASSIN):
        return identity.value
    return "agent" if identity is before.team.agent and before.phase is not Phase.COVER else "rival"
