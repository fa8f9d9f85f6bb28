"""Reading a user's own words."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from voice_game.errors import UserError
from voice_game.files import read_text
from voice_game.language.pack import Pack
from voice_game.language.texts import worded
from voice_game.rules.moves import CARDS, MAX_CARD_LENGTH
from voice_game.text import fold, squash
from voice_game.words.lore import lore
from voice_game.words.rows import CROWDED, Row, rows, spaced

MAX_BYTES = 2_000_000
# How many lines at the top may be a title, a subtitle and a header.
TITLE_LINES = 4
# How many rows show what an ordinary row of this list looks like.
SAMPLE = 200
EXAMPLES = 3


@dataclass(frozen=True)
class WordList:
    words: list[str]
    # What was left out or had to be guessed, as sentences for the user.
    notes: list[str]


def read(path: Path, pack: Pack, at_least: int = CARDS) -> WordList:
    return parse(read_text(path, MAX_BYTES), pack, str(path), at_least)


def parse_bytes(content: bytes, pack: Pack, source: str, at_least: int = CARDS) -> WordList:
    """Like `parse`, for an uploaded file."""
    try:
        return parse(content.decode("utf-8-sig"), pack, source, at_least)
    except UnicodeDecodeError:
        raise UserError(worded(pack, "list_not_text", source=source)) from None


def cells(text: str) -> list[str]:
    """Return the cards of a typed or pasted piece of text, in order, as written and with any repeats."""
    found = [row for row in rows(text) if row.cells]
    return [cell for row in spaced(found) or found for cell in row.cells]


def parse(text: str, pack: Pack, source: str, at_least: int = CARDS) -> WordList:
    """Return the distinct cards in `text`, in order and in lower case. `source` names it in messages."""
    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        raise UserError(worded(pack, "words_too_large"))
    if "\0" in text:
        raise UserError(worded(pack, "list_not_text", source=source))
    found = [row for row in rows(text) if row.cells]
    cut = spaced(found)
    headings = {fold(word) for word in lore(pack).get("headings", [])}
    titles, body = _titles_and_body(cut or found, headings)
    # Under a header such as "Word, Remarks", the other columns are not cards.
    remarks = not cut and any(_heads_first_column(row, headings) for row in titles)
    words, notes = _cards([row._replace(cells=row.cells[:1]) for row in body] if remarks else body, pack)
    if remarks:
        notes.append(worded(pack, "list_first_column"))
    if titles:
        notes.insert(0, worded(pack, "list_title", examples=_examples(titles, pack)))
    if cut and len(words) != CARDS:
        notes.append(worded(pack, "list_spaces"))
    if len(words) < at_least:
        counts = {"count": len(words), "least": at_least, "missing": at_least - len(words)}
        raise UserError(" ".join([worded(pack, "list_too_short", source=source, **counts), *notes]))
    # Nothing tells a title such as "Animals" from a card, so a first line that could be one is always named.
    if words and not titles and len(body) > 1 and (len(body[0].cells) == 1 or len(words) > CARDS):
        notes.append(worded(pack, "list_first_card", word=words[0]))
    return WordList(words, notes)


def _titles_and_body(found: list[Row], headings: Collection[str]) -> tuple[list[Row], list[Row]]:
    top = 0
    while top < min(TITLE_LINES, len(found) - 1) and _is_title(found[top], found[top + 1 : top + SAMPLE], headings):
        top += 1
    # A subtitle can hide the header below it, and a title of one word the header that follows.
    for index in range(top + 1, min(TITLE_LINES, len(found) - 1)):
        if found[index - 1].apart and _is_header(found[index], headings):
            top = index + 1
    titles = found[:top]
    body: list[Row] = []
    for row in found[top:]:
        marked = row.cells[0].startswith(("# ", "##")) or row.cells[-1].endswith(":")
        (titles if marked else body).append(row)
    return titles, body


def _is_title(row: Row, below: list[Row], headings: Collection[str]) -> bool:
    first = row.cells[0]
    if first.startswith("#") or row.cells[-1].endswith(":") or _is_header(row, headings):
        return True
    width, count = Counter(len(other.cells) for other in below).most_common(1)[0]
    if len(row.cells) < width and count > max(1, len(below) - TITLE_LINES, len(below) / 2):
        return len(row.cells) == 1 or any(word in headings for word in fold(" ".join(row.cells)).split())
    if len(row.cells) > 1:
        return False
    words = first.split()
    cells = [cell for other in below for cell in other.cells]
    longer = sum(len(cell.split()) >= len(words) for cell in cells) <= len(cells) / 10
    set_apart = row.apart and sum(other.apart for other in below) <= len(below) / 10
    cased = sum(_case(cell) == _case(first) for cell in cells) <= len(cells) / 10
    named = len(words) > 1 and any(word in headings for word in fold(first).split())
    return named or (longer and len(words) > 2) or (set_apart and (longer or cased))


def _is_header(row: Row, headings: Collection[str]) -> bool:
    """A spreadsheet's names for its columns: "Word", "Column 1" or "A, B, C"."""
    names = [re.sub(r"\d", "", fold(cell)).strip() for cell in row.cells]
    named = any(name in headings for name in names)
    if len(names) == 1:
        return named
    return all(name in headings or len(name) <= 1 for name in names) or (len(names) < CROWDED and named)


def _heads_first_column(row: Row, headings: Collection[str]) -> bool:
    first, *others = map(fold, row.cells)
    return first in headings and bool(others) and not any(name.rstrip(" 0123456789") in headings for name in others)


def _case(cell: str) -> tuple[bool, bool]:
    return cell.islower(), cell.isupper()


def _cards(body: list[Row], pack: Pack) -> tuple[list[str], list[str]]:
    cards: dict[str, str] = {}
    too_long: list[Row] = []
    unreadable: list[Row] = []
    repeated: list[Row] = []
    for row in body:
        for cell in row.cells:
            word = " ".join(cell.lower().split())
            if len(word) > MAX_CARD_LENGTH:
                left_out = too_long
            elif not (name := squash(word)) or not word.isprintable():
                left_out = unreadable
            elif name in cards:
                left_out = repeated
            else:
                cards[name] = word
                continue
            left_out.append(Row(row.line, [cell], row.apart))
    reasons = {"list_too_long": too_long, "list_unreadable": unreadable, "list_repeated": repeated}
    return list(cards.values()), [
        worded(pack, reason, examples=_examples(left_out, pack), letters=MAX_CARD_LENGTH)
        for reason, left_out in reasons.items()
        if left_out
    ]


def _examples(found: list[Row], pack: Pack) -> str:
    named = []
    for row in found[:EXAMPLES]:
        text = " ".join(row.cells)
        shown = "".join(letter if letter.isprintable() else "?" for letter in text[:MAX_CARD_LENGTH])
        named.append(worded(pack, "list_example", text=shown + "…" * (len(text) > MAX_CARD_LENGTH), line=row.line))
    examples, more = ", ".join(named), len(found) - EXAMPLES
    return worded(pack, "list_more", examples=examples, count=more) if more > 0 else examples
