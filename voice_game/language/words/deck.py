"""A language's own cards."""

from voice_game.errors import UserError
from voice_game.language.pack import Pack
from voice_game.language.words import lists


def deck(pack: Pack) -> list[str]:
    path = pack.folder / "deck.txt"
    if not path.exists():
        raise UserError(f"The {pack.name} pack has no deck. Write {path}, one word a line, or play with --words FILE.")
    return lists.read(path, pack).words
