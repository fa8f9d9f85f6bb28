"""Where the game stands: the answers to what the table can ask, and examples of what it can say."""

from collections.abc import Callable

from voice_game.dialogue.dialogue import Dialogue
from voice_game.game.moves import SIDE, Clue, Cover, Move, Team, Touch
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


def move_name(d: Dialogue, move: Move) -> str:
    card = card_name(d, move.card) if isinstance(move, Touch | Cover) else ""
    return d.script.part(f"move_{type(move).__name__.lower()}", card=card, word=getattr(move, "word", ""))


def card_name(d: Dialogue, card: int) -> str:
    """A real card comes with its place, so that the right tile is laid or lifted."""
    word = d.table.words[card]
    return d.script.part("card_at", card=word, place=d.script.place(card)) if d.settings.cards == "real" else word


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


def not_understood(d: Dialogue) -> str:
    return d.line("paused") if d.state.paused else f"{d.line('not_understood')} {_one_hint(d)}"


def _one_hint(d: Dialogue) -> str:
    return d.question[0] or d.line(
        "help", hints=d.script.part("hint_separator").join(hints(d)[: 1 + (When.MAY_PASS in d.situation)])
    )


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
    score = d.line("score", **left, yours=left[d.table.starter], theirs=left[d.table.starter.other])
    return f"{standing(d)} {score}" if d.table.winner else score


def _clues(d: Dialogue, team: Team) -> str:
    script, team = d.script, team if d.table.rules.rivals else d.table.starter
    clues = [move for mover, move in d.table.history if mover is team and isinstance(move, Clue)]
    listed = script.listed(script.part("clue_in_list", word=x.word, number=script.number(x.number)) for x in clues)
    return d.line("clues" if clues else "no_clues", team=script.team(team), clues=listed)


def _guesses(d: Dialogue) -> str:
    if d.table.phase is not Phase.GUESS:
        return standing(d)
    return guesses_left(d) if d.table.guesses_left else d.line("no_limit")


def _time_left(d: Dialogue) -> str:
    left = d.seconds_left
    return (
        d.line("hourglass_warning", seconds=left)
        if left
        else d.line("time_up" if d.state.hourglass.overdue else "no_hourglass")
    )


def _last_move(d: Dialogue) -> str:
    if not d.table.history:
        return d.line("no_move")
    move = d.table.history[-1][1]
    identity = d.table.covered[move.card] if isinstance(move, Touch | Cover) else None
    return d.line(
        "last_card" if identity else "last_move",
        move=move_name(d, move),
        identity=identity and d.script.identity(identity),
    )


def _clue_words(d: Dialogue) -> str:
    rules = ("compounds", "names", "acronyms")
    allowed, others = (
        [d.script.part(f"kind_{rule}") for rule in rules if getattr(d.settings, rule) is on] for on in (True, False)
    )
    lines = {"rule_words_allowed": allowed, "rule_words_forbidden": others}
    return " ".join(
        [d.line("rule_words"), *(d.line(name, kinds=d.script.listed(kinds)) for name, kinds in lines.items() if kinds)]
    )


def _words_left(d: Dialogue) -> list[str]:
    rows = [[d.table.words[card] for card in d.table.visible if card // SIDE == row] for row in range(SIDE)]
    return [d.line("layout_row", row=n, cards=d.script.listed(cards)) for n, cards in enumerate(rows, 1) if cards]


QUESTIONS: dict[Intent, Callable[[Dialogue], str | list[str]]] = {
    Intent.SCORE: _score,
    Intent.WHOSE_TURN: standing,
    Intent.WHAT_CLUE: _the_clue,
    Intent.OUR_CLUES: lambda d: _clues(d, d.table.team),
    Intent.THEIR_CLUES: lambda d: _clues(d, d.table.team.other),
    Intent.RED_CLUES: lambda d: _clues(d, Team.RED),
    Intent.BLUE_CLUES: lambda d: _clues(d, Team.BLUE),
    Intent.GUESSES_LEFT: _guesses,
    Intent.TIME_LEFT: _time_left,
    Intent.LAST_MOVE: _last_move,
    Intent.WORDS_LEFT: _words_left,
    Intent.RULES: lambda d: d.script.speech("rules"),
    Intent.RULE_ZERO: lambda d: d.line("rule_zero"),
    Intent.RULE_UNLIMITED: lambda d: d.line("rule_unlimited"),
    Intent.RULE_WORDS: _clue_words,
    Intent.RULE_TABLE: lambda d: d.line("rule_substrings" if d.settings.substrings else "rule_table"),
    Intent.RULE_GUESSES: lambda d: d.line("rule_guesses"),
    Intent.RULE_CARDS: lambda d: d.line("rule_cards"),
    Intent.RULE_FOUL: lambda d: d.line("rule_foul_random" if d.settings.random_penalty else "rule_foul"),
    Intent.RULE_WINNING: lambda d: d.line("rule_winning"),
    Intent.HELP: lambda d: d.line("help", hints=d.script.part("hint_separator").join(hints(d))),
    Intent.ATTENTION: lambda d: f"{d.line('awake')} {_one_hint(d)}",
}
