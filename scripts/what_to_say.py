"""Write docs/what-to-say.md from the language packs: python -m scripts.what_to_say"""

from pathlib import Path

from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack, bundled
from voice_game.language.phrases import Intent
from voice_game.language.script import Script

PAGE = Path(__file__).parent.parent / "docs" / "what-to-say.md"
SECTIONS = {
    "Clues": {
        Intent.CLUE: "Give a clue",
        Intent.NAMED_CLUE: "Give a small word, or replace the clue",
        Intent.SPELL: "Spell it",
        Intent.HOW_SPELLED: "Hear it spelled",
        Intent.WRONG_CLUE: "Correct a mishearing",
        Intent.NOT_A_CLUE: "It was only talk",
        Intent.FOUL: "Call a foul",
        Intent.ALLOW: "Let it stand",
    },
    "Cards": {
        Intent.POINT: "Point at a card",
        Intent.TOUCH: "Touch it",
        Intent.YES: "Agree",
        Intent.NO: "Refuse, or call a move off",
        Intent.PASS: "End the turn",
        Intent.COVER: "Cover an agent",
        Intent.COVER_ANY: "Cover one at random",
        Intent.NO_COVER: "Decline the penalty cover",
    },
    "Questions": {
        Intent.REPEAT: "Hear that again",
        Intent.SCORE: "The score",
        Intent.WHOSE_TURN: "The turn",
        Intent.WHAT_CLUE: "The clue",
        Intent.OUR_CLUES: "This team's clues",
        Intent.WORDS_LEFT: "The visible cards",
        Intent.RULES: "The rules",
        Intent.HELP: "What fits now",
    },
    "The evening": {
        Intent.UNDO: "Take back the last move",
        Intent.HOURGLASS: "Turn the hourglass",
        Intent.STOP_HOURGLASS: "Stop it",
        Intent.PAUSE: "Take a break",
        Intent.WAKE: "End the break",
        Intent.SHOW_KEY: "See the key, at the end",
        Intent.NEW_GAME: "Deal again",
    },
    "Real cards": {
        Intent.MEND: "Mend a card",
        Intent.REDO_ROW: "Read a row again",
        Intent.BEGIN: "Draw the key",
    },
}


def slots(pack: Pack) -> dict[str, str]:
    script = Script(pack)
    word = script.part("sample_clue")
    return {
        "card": script.part("sample_card"),
        "word": word,
        "letters": " ".join(word.upper()),
        "number": script.number(2),
        "row": script.number(2),
        "column": script.ordinal(3),
    }


def page() -> str:
    packs = [(pack, Grammar(pack), slots(pack)) for pack in bundled().values()]
    lines = [
        "# What to say",
        "",
        "Say a phrase by itself, with no wake word. Italics are examples. [Playing](playing.md) has the details.",
        "",
        f"| | {' | '.join(pack.name for pack, _, _ in packs)} |",
        "|---" * (len(packs) + 1) + "|",
    ]
    for section, intents in SECTIONS.items():
        lines.append(f"| **{section}** |" + " |" * len(packs))
        for intent, meaning in intents.items():
            cells = [
                grammar.example(intent, **{slot: f"*{text}*" for slot, text in filled.items()})
                for _, grammar, filled in packs
            ]
            lines.append(f"| {meaning} | {' | '.join(cells)} |")
    lines += [
        "",
        "`python -m scripts.what_to_say` writes this page from `grammars/*/phrases.toml`, which has every phrase.",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
