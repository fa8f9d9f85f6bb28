"""Where the game stands: the answers to what the table can ask, and examples of what it can say."""

from collections.abc import Callable

from voice_game.dialogue.dialogue import Dialogue
from voice_game.game.moves import SIDE, Clue, Team
from voice_game.game.table import Phase
from voice_game.language.commands import Intent, When
from voice_game.language.phrases import Heard, Phrase

# While one of these holds, the hints are about it alone.
_PRESSING = When.YES_OR_NO, When.RULING


def answer(d: Dialogue, heard: Heard) -> Dialogue:
    return d.say_at_length(to(d, heard.phrase.intent))


def to(d: Dialogue, question: Intent) -> list[str]:
    sentences = QUESTIONS[question](d)
    return [sentences] if isinstance(sentences, str) else sentences


def standing(d: Dialogue) -> str:
    """Who must do what now."""
    table = d.table
    if table.winner:
        return d.line("loses" if lost(d) else "wins", team=d.script.team(table.winner), score=table.score)
    if table.phase is Phase.GUESS:
        return f"{d.line('guessing')} {_the_clue(d)}"
    return d.line("cover_due" if table.phase is Phase.COVER else "penalty" if table.penalty else "turn")


def lost(d: Dialogue) -> bool:
    """Whether a finished game went to the simulated team."""
    return not (d.table.rules.rivals or d.table.score)


def guesses_left(d: Dialogue) -> str:
    left = d.table.guesses_left
    return d.line("guesses_left", count=left) if left else d.line("go_on")


def hints(d: Dialogue) -> tuple[str, ...]:
    situation = d.situation
    situation = next((when for when in _PRESSING if when in situation), situation)
    places = {intent: place for intent in Intent for when, place in intent.command.hint.items() if when & situation}
    return tuple(wording(d, Phrase(intent)) for intent in sorted(places, key=places.__getitem__))


def wording(d: Dialogue, phrase: Phrase) -> str:
    """A command in its first form, with samples for what it lacks. No sample is a real card, which would be a hint."""
    script = d.script
    row, column = divmod(phrase.cards[0], SIDE) if phrase.cards else (1, 2)
    comma = script.part("list_separator").strip() if phrase.intent is Intent.CLUE else ""
    slots = {"card": script.part("sample_card"), "word": (phrase.word or script.part("sample_clue")) + comma}
    slots |= {"number": script.number(2), "row": script.number(row + 1), "column": script.ordinal(column + 1)}
    return d.language.grammar.example(phrase.intent, **slots)


def _the_clue(d: Dialogue) -> str:
    if d.open_clue:
        return d.open_clue.prompt
    if not d.table.clue:
        return d.line("no_clue")
    clue = d.line("the_clue", word=d.table.clue.word, number=d.script.number(d.table.clue.number))
    return f"{clue} {guesses_left(d)}" if d.table.guesses and not d.table.winner else clue


def _score(d: Dialogue) -> str:
    left = {team.value: d.table.agents_left(team) for team in Team}
    return d.line("score", **left, yours=left[d.table.starter], theirs=left[d.table.starter.other])


def _our_clues(d: Dialogue) -> str:
    table, script = d.table, d.script
    team = table.team if table.rules.rivals else table.starter
    clues = [move for mover, move in table.history if mover is team and isinstance(move, Clue)]
    listed = script.listed(script.part("clue_in_list", word=x.word, number=script.number(x.number)) for x in clues)
    return d.line("clues" if clues else "no_clues", team=script.team(team), clues=listed)


def _words_left(d: Dialogue) -> list[str]:
    rows = [[d.table.words[card] for card in d.table.visible if card // SIDE == row] for row in range(SIDE)]
    return [d.line("layout_row", row=n, cards=d.script.listed(cards)) for n, cards in enumerate(rows, 1) if cards]


QUESTIONS: dict[Intent, Callable[[Dialogue], str | list[str]]] = {
    Intent.SCORE: _score,
    Intent.WHOSE_TURN: standing,
    Intent.WHAT_CLUE: _the_clue,
    Intent.OUR_CLUES: _our_clues,
    Intent.WORDS_LEFT: _words_left,
    Intent.RULES: lambda d: d.script.speech("rules"),
    Intent.HELP: lambda d: d.line("help", hints=d.script.part("hint_separator").join(hints(d))),
}
