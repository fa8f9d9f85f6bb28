"""Reading a user's own words."""

import json
from dataclasses import dataclass
from pathlib import Path

from voice_game.errors import UserError
from voice_game.game.moves import CARDS, MAX_CARD_LENGTH, SIDE
from voice_game.language.pack import Pack
from voice_game.language.texts import worded
from voice_game.language.words.layout import layout
from voice_game.language.words.rows import Row
from voice_game.storage.files import decode, read_bytes
from voice_game.text import squash

MAX_LIST_BYTES = 2_000_000
EXAMPLES = 3
# How documents start that may hold nothing but printable characters.
DOCUMENTS = {"{\\rtf": "list_rich_text", **dict.fromkeys(["%pdf-", "<!doctype", "<html", "<?xml"], "list_document")}


@dataclass(frozen=True)
class WordList:
    words: list[str]
    # What was left out or had to be guessed, as sentences for the user.
    notes: list[str]


def read(path: Path, pack: Pack, at_least: int = CARDS) -> WordList:
    return parse_bytes(read_bytes(path, MAX_LIST_BYTES), pack, str(path), at_least)


def parse_bytes(content: bytes, pack: Pack, source: str, at_least: int = CARDS) -> WordList:
    """Like `parse`, for the content of a file."""
    if len(content) > MAX_LIST_BYTES:
        raise UserError(worded(pack, "words_too_large"))
    text = decode(content)
    if text is None:
        raise UserError(worded(pack, "list_document", source=source))
    return parse(text, pack, source, at_least)


def parse(text: str, pack: Pack, source: str, at_least: int = CARDS) -> WordList:
    """Return the distinct cards in `text`, in order and in lower case. `source` names it in messages."""
    if len(text) > MAX_LIST_BYTES or len(text.encode(errors="replace")) > MAX_LIST_BYTES:
        raise UserError(worded(pack, "words_too_large"))
    for start, refusal in DOCUMENTS.items():
        if text.lstrip()[: len(start)].lower() == start:
            raise UserError(worded(pack, refusal, source=source))
    found = layout(text, pack)
    if found.paired:
        raise UserError(worded(pack, "list_two_columns", source=source, examples=_examples(found.cards[:1], pack)))
    words, left_out = _cards(found.cards)
    noted = {"list_title": found.titles, "list_remarks": found.remarks, "list_last_two": found.parted, **left_out}
    examples = {note: _examples(rows, pack) for note, rows in noted.items() if rows}
    notes = [worded(pack, note, examples=shown, letters=MAX_CARD_LENGTH) for note, shown in examples.items()]
    if found.spaced and len(words) != CARDS:
        notes.append(worded(pack, "list_spaces"))
    if len(words) < at_least:
        counts = {"count": len(words), "least": at_least, "missing": at_least - len(words)}
        raise UserError(" ".join([worded(pack, "list_too_short", source=source, **counts), *notes]))
    # Nothing tells a title such as "Animals" from a card, so a first line that could be one is always named.
    if words and not found.titles and len(found.cards) > 1 and (len(found.cards[0].cells) == 1 or len(words) > CARDS):
        notes.append(worded(pack, "list_first_card", word=words[0]))
    return WordList(words, notes)


def cells(text: str, pack: Pack | None = None) -> list[str]:
    """Return the cards of a typed or pasted piece of text, in order, as written and with any repeats.

    A single line is never a title, and no card has as many words as a row has cards.
    """
    found = (cell for row in layout(text, pack).cards for cell in row.cells)
    return [card for cell in found for card in (cell.split() if len(cell.split()) >= SIDE else [cell])]


def written(words: list[str], pack: Pack) -> str:
    """Return text that reads back as exactly `words`: one a line, unless one would pass for a title or for two."""
    text = "\n".join(words)
    return text if cells(text, pack) == words else json.dumps(words, ensure_ascii=False, indent=0)


def _cards(body: list[Row]) -> tuple[list[str], dict[str, list[Row]]]:
    """The distinct cards, and what was left out, under the name of the note that says why."""
    cards: dict[str, str] = {}
    left_out: dict[str, list[Row]] = {"list_too_long": [], "list_unreadable": [], "list_repeated": []}
    for row in body:
        for cell in row.cells:
            word = " ".join(cell.lower().split())
            if len(word) > MAX_CARD_LENGTH:
                left_out["list_too_long"].append(row.holding(cell))
            elif not (name := squash(word)) or not word.isprintable():
                left_out["list_unreadable"].append(row.holding(cell))
            elif name in cards:
                left_out["list_repeated"].append(row.holding(cell))
            else:
                cards[name] = word
    return list(cards.values()), left_out


def _examples(found: list[Row], pack: Pack) -> str:
    named = []
    for row in found[:EXAMPLES]:
        text = " ".join(row.filled)
        shown = "".join(letter if letter.isprintable() else "?" for letter in text[:MAX_CARD_LENGTH])
        named.append(worded(pack, "list_example", text=shown + "…" * (len(text) > MAX_CARD_LENGTH), line=row.line))
    examples, more = ", ".join(named), len(found) - EXAMPLES
    return worded(pack, "list_more", examples=examples, count=more) if more > 0 else examples
