"""Where the game stands: the answers to what the table can ask."""

from collections.abc import Callable

from voice_game.dialogue.conversation import Awaits, Conversation
from voice_game.language.phrases import Intent
from voice_game.rules.moves import SIDE, Clue, Mode
from voice_game.rules.table import Phase


def standing(c: Conversation) -> str:
    """Who must do what now."""
    table = c.table
    if table.winner:
        lost = table.mode is Mode.COOP and not table.score
        return c.line("loses" if lost else "wins", team=c.script.team(table.winner), score=table.score)
    if table.phase is Phase.GUESS:
        return " ".join([c.line("guessing"), _the_clue(c)])
    return c.line("cover_due" if table.phase is Phase.COVER else "penalty" if table.penalty else "turn")


def guesses_left(c: Conversation) -> str:
    left = c.table.guesses_left
    return c.line("guesses_left", count=left) if left else c.line("go_on")


def hints(c: Conversation) -> tuple[str, ...]:
    """Examples of what can be said now."""
    table = c.table
    if c.paused:
        intents = [Intent.WAKE]
    elif Intent.YES in c.question[1]:
        intents = [Intent.YES, Intent.NO, Intent.REPEAT]
    elif c.awaits is Awaits.RULING:
        intents = [Intent.FOUL, Intent.ALLOW, Intent.WRONG_CLUE]
    elif table.phase is Phase.GUESS:
        intents = [Intent.TOUCH, *([Intent.PASS, Intent.UNDO] if table.guesses else [Intent.WRONG_CLUE, Intent.FOUL])]
    elif table.phase is Phase.OVER:
        intents = [Intent.NEW_GAME, *([] if table.key_shown else [Intent.SHOW_KEY, Intent.UNDO])]
    else:
        intents = [Intent.COVER_ANY if table.cover_refused else Intent.COVER] * table.may_cover
        intents += [Intent.NO_COVER] * table.penalty
        intents += [Intent.CLUE, Intent.SCORE, Intent.RULES] if table.phase is Phase.CLUE else [Intent.COVER_ANY]
    # No real card is named: the referee must not seem to suggest one.
    script = c.script
    word = script.part("sample_clue") + script.part("list_separator").strip()
    slots = {"card": script.part("sample_card"), "word": word, "number": script.number(2)}
    return tuple(c.language.grammar.example(intent, **slots) for intent in dict.fromkeys(intents))


def to(c: Conversation, question: Intent) -> list[str]:
    """The sentences of the answer, between which the referee listens for "stop"."""
    answer = QUESTIONS[question](c)
    return [answer] if isinstance(answer, str) else answer


def _the_clue(c: Conversation) -> str:
    if c.given and c.awaits:
        return c.given.prompt
    if not c.table.clue:
        return c.line("no_clue")
    clue = c.line("the_clue", word=c.table.clue.word, number=c.script.number(c.table.clue.number))
    return f"{clue} {guesses_left(c)}" if c.table.guesses and not c.table.winner else clue


def _score(c: Conversation) -> str:
    table = c.table
    left = {team.value: table.agents_left(team) for team in c.tally}
    return c.line("score", **left, yours=left[table.starter], theirs=left[table.starter.other])


def _our_clues(c: Conversation) -> str:
    table, script = c.table, c.script
    team = table.starter if table.mode is Mode.COOP else table.team
    clues = [move for mover, move in table.history if mover is team and isinstance(move, Clue)]
    listed = script.listed(script.part("clue_in_list", word=x.word, number=script.number(x.number)) for x in clues)
    return c.line("clues" if clues else "no_clues", team=script.team(team), clues=listed)


def _words_left(c: Conversation) -> list[str]:
    rows = [[c.table.words[card] for card in c.table.visible if card // SIDE == row] for row in range(SIDE)]
    return [c.line("layout_row", row=n, cards=c.script.listed(cards)) for n, cards in enumerate(rows, 1) if cards]


QUESTIONS: dict[Intent, Callable[[Conversation], str | list[str]]] = {
    Intent.SCORE: _score,
    Intent.WHOSE_TURN: standing,
    Intent.WHAT_CLUE: _the_clue,
    Intent.OUR_CLUES: _our_clues,
    Intent.WORDS_LEFT: _words_left,
    Intent.RULES: lambda c: c.script.speech("rules"),
    Intent.HELP: lambda c: c.line("help", hints=c.script.part("hint_separator").join(hints(c))),
}
