"""Write docs/what-to-say.md from the language packs: python -m scripts.what_to_say"""

from pathlib import Path

from voice_game.language.commands import Intent
from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack, bundled
from voice_game.language.script import Script

PAGE = Path(__file__).parent.parent / "docs" / "what-to-say.md"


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
    for intent in (intent for intent in Intent if intent.command.meaning):
        cells = [
            grammar.example(intent, **{slot: f"*{text}*" for slot, text in filled.items()})
            for _, grammar, filled in packs
        ]
        lines.append(f"| {intent.command.meaning} | {' | '.join(cells)} |")
    lines += [
        "",
        "`python -m scripts.what_to_say` writes this page from `grammars/*/phrases.toml`, which has every phrase.",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
