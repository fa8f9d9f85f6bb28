"""Telling a list's cards from the titles above them and the remarks beside them."""

import re
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from voice_game.game.moves import CARDS, MAX_CARD_LENGTH, SIDE
from voice_game.language.pack import Pack
from voice_game.language.words.columns import columns, is_number, remark_columns
from voice_game.language.words.rows import Row, json_rows, most, rows
from voice_game.text import fold

# How many lines at the top may be a title, a subtitle and a header.
TITLE_LINES = 4
# How many lines at the end may be a sign-off and a signature.
SIGNATURE_LINES = 10
# How many rows show what an ordinary row of this list looks like.
SAMPLE = 200
# Lines of this many words are rows of cards; with fewer, each could be one card.
CROWDED = 4
_GAP = re.compile(" {2,}")
_RECORDS = re.compile(r"\[\s*+\{")
_LABEL = re.compile(r"(.*)(?::(?![\d/])| [-–—] )(.*)")
_REMARK = re.compile(r": | (?:[-–—=→/]|->) |[–—]| (?=\(|\d+$)")


class Terms(NamedTuple):
    """A language's words for the parts of a list."""

    headings: set[str]
    card_columns: set[str]
    other_columns: set[str]
    conjunctions: set[str]
    greetings: set[str]
    sign_offs: set[str]


@dataclass
class Layout:
    cards: list[Row]
    titles: list[Row] = field(default_factory=list)
    remarks: list[Row] = field(default_factory=list)
    # The "piano and zebra" that ended a sentence.
    parted: list[Row] = field(default_factory=list)
    # Spaces were taken to separate the cards.
    spaced: bool = False
    # Two long columns without a header: more cards, or a translation of each?
    paired: bool = False


def layout(text: str, pack: Pack | None) -> Layout:
    known = pack.read_optional("words") if pack else {}
    terms = Terms(*({fold(word) or word for word in known.get(name, [])} for name in Terms._fields))
    items = json_rows(text, terms.headings)
    found = Layout(items or rows(text))
    # A plain array leaves nothing to guess.
    if items and not _RECORDS.search(text) and all(len(item.cells) == 1 for item in items):
        return found
    if found.cards and not _is_table(found.cards):
        _drop_sign_off(found, terms, greeted=_drop_greeting(found, terms))
    _drop_marked_titles(found)
    _drop_section_titles(found)
    _drop_labels(found)
    _cut_at_spaces(found)
    header = _drop_top(found, terms)
    _drop_columns(found, header, terms)
    _drop_trailing_remarks(found)
    _part_last_two(found, terms)
    found.titles.sort()
    return found


def _drop_greeting(found: Layout, terms: Terms) -> bool:
    """Leave out "Hi Sam," or the start of "Hi all, here it is: whale, tiger". Return whether there was one."""
    row = found.cards[0]
    if not _starts_with(row, terms.greetings):
        return False
    colon = next((index for index, cell in enumerate(row.cells[:CROWDED]) if ": " in cell), None)
    if colon is not None and len(row.filled) > colon + 2:
        # Joined, it is a label like any other.
        found.cards[0] = row.holding(", ".join(row.cells[: colon + 1]), *row.cells[colon + 1 :])
    elif len(row.filled) < CROWDED and len(found.cards) > 1 and _set_off(found.cards, 0, 1):
        found.titles.append(found.cards.pop(0))
    else:
        return False
    return True


def _drop_sign_off(found: Layout, terms: Terms, greeted: bool) -> None:
    """Leave out "Thanks," and all below it. After a greeting, a closing sentence counts as one."""
    body = found.cards
    for index in range(max(1, len(body) - SIGNATURE_LINES), len(body)):
        row = body[index]
        sentence = greeted and len(row.cells[0].split()) >= CROWDED
        closes = len(row.filled) < 3 and (sentence or _starts_with(row, terms.sign_offs))
        # The cards must come before it: "Thanks for asking" can open a message too.
        if closes and _set_off(body, index, index - 1) and _size(body[:index]) > _size(body[index:]):
            found.titles += body[index:]
            found.cards = body[:index]
            return


def _starts_with(row: Row, phrases: set[str]) -> bool:
    return f"{fold(row.cells[0])} ".startswith(tuple(f"{phrase} " for phrase in phrases))


def _set_off(body: list[Row], index: int, beside: int) -> bool:
    """Whether a short line differs from its neighbour, as "Hello Kitty" in a column of cards does not."""
    punctuated = [body[each].cells[-1][-1:] in ("", "!") for each in (index, beside)]
    gap = body[min(index, beside)].apart and sum(row.apart for row in body) < SIGNATURE_LINES
    return gap or punctuated == [True, False] or len(body[beside].filled) >= CROWDED


def _drop_marked_titles(found: Layout) -> None:
    """Anywhere in the list: "# Animals", "Animals:", and the lines of a bulleted list that have no bullet."""
    everything, found.cards = found.cards, []
    bulleted = [index for index, row in enumerate(everything) if row.bulleted]
    end = bulleted[-1] + 1 if most(len(bulleted), len(everything)) else 0
    # Lines straight after the last bullet are cards added to the list.
    if end and everything[end - 1].apart:
        end = len(everything)
    for index, row in enumerate(everything):
        line = ",".join(row.cells).strip(",")
        marked = line.startswith(("# ", "##", "//")) or line.endswith(":") or (index < end and not row.bulleted)
        (found.titles if marked else found.cards).append(row)


def _drop_section_titles(found: Layout) -> None:
    """Blank lines part the list into sections, and each opens with a line unlike the next."""
    body = found.cards
    starts = {index for index in range(len(body) - 1) if not index or body[index - 1].apart}
    if len(starts) > 1 and not _is_table(body) and all(_opens(body[start], body[start + 1]) for start in starts):
        found.titles += [body[start] for start in starts]
        found.cards = [row for index, row in enumerate(body) if index not in starts]


def _opens(row: Row, below: Row) -> bool:
    first, *others = row.filled
    return not others and not row.apart and (len(below.filled) >= CROWDED or _cased(first, [below]))


def _drop_labels(found: Layout) -> None:
    """A label leads several cards, as in "Animals: whale, tiger". "Mission: Impossible" has none."""
    few = len(found.cards) < CARDS
    labelled = {index: match for index, row in enumerate(found.cards) if (match := _LABEL.match(row.cells[0]))}
    leading = [
        index
        for index, match in labelled.items()
        if len(found.cards[index].filled) > (1 if few else 2) or (few and len(match[2].split()) >= SIDE)
    ]
    # Where most lines have one, a comma here and there belongs to a definition.
    if most(len(labelled), len(found.cards)) and not (few and most(len(leading), len(labelled))):
        return
    for index in leading:
        row, (label, first) = found.cards[index], labelled[index].groups()
        found.titles.append(row.holding(label.strip()))
        found.cards[index] = row.holding(first.strip(' "'), *row.cells[1:])


def _cut_at_spaces(found: Layout) -> None:
    widths = [len(row.filled) for row in found.cards]
    # Only a title may have a comma.
    if not widths or widths[0] >= CROWDED or max(widths[1:] or widths) > 1:
        return
    lines = [" ".join(row.filled) for row in found.cards]
    first, *others = counts = [len(line.split()) for line in lines]
    grid = set(others) == {SIDE}
    short = len(lines) < CARDS or grid or median(map(len, lines)) > MAX_CARD_LENGTH
    if not short or median(counts) < (CROWDED if others else SIDE) or _remarked(found.cards):
        return
    found.spaced = True
    # A first line unlike the rest stays whole, to be judged as a title.
    unlike = sum(others) >= CARDS and (first != SIDE if grid else 2 * first <= others[0])
    for index in range(unlike, len(lines)):
        # Wide gaps between the cards keep a card of two words whole.
        wide = _GAP.split(lines[index])
        cells = wide if len(wide) >= (SIDE if others or len(wide) * 2 > first else CARDS) else lines[index].split()
        found.cards[index] = found.cards[index].holding(*cells)


def _drop_top(found: Layout, terms: Terms) -> list[str]:
    """Leave out the titles and the header at the top, and return the header's names."""
    top = 0
    header: list[str] = []
    for index, row in enumerate(found.cards[: min(TITLE_LINES, len(found.cards) - 1)]):
        below = found.cards[index + 1 : index + SAMPLE]
        above = found.cards[top:index]
        # A title that passes for a card can stand above a header, if it is narrower or set apart.
        reached = all(each.apart or len(each.filled) < len(row.filled) for each in above)
        if reached and not _card_columns(header, terms) and _is_header(row, below, terms):
            top, header = index + 1, row.cells
        elif not above and len(header) < 2 and _is_title(row, below, terms):
            top = index + 1
    found.titles += found.cards[:top]
    # Sheets pasted one after another repeat their header.
    found.cards = [row for row in found.cards[top:] if len(header) < 2 or row.cells != header]
    return header


def _is_header(row: Row, below: list[Row], terms: Terms) -> bool:
    """A sheet's names for its columns: "Word", "id, word, category", "Column 1" or "A, B, C"."""
    names = [_name(cell) for cell in row.filled]
    cards = sum(name in terms.headings or name in terms.card_columns for name in names)
    if len(names) == 1:
        # Over the remarks beside a grid, it may be the only name.
        over_remarks = names[0] in terms.other_columns and not row.cells[0]
        return over_remarks or names[0] in terms.headings or (bool(cards) and not _is_table([row, *below]))
    known = cards + sum(name in terms.other_columns for name in names)
    short = sum(len(name) <= 1 for name in names)
    if known + short == len(names) and not all(map(is_number, row.filled)):
        return True
    sheet = columns(below)
    remarks = remark_columns(sheet)
    # Above numbers or categories, a header has a word that they lack.
    unlike = any(
        not is_number(cell) and (is_number(sheet[index][0]) or (known and cell not in sheet[index]))
        for index, cell in enumerate(row.cells)
        if cell and index in remarks and len(sheet[index]) > SIDE
    )
    cased = len(row.cells) == len(below[0].cells) and bool(sheet) and all(_cased(cell, below) for cell in row.filled)
    named = bool(cards) and (len(names) < CROWDED or known > 1 or bool(remarks))
    return unlike or ((cased or named) and not _is_table([row, *below]))


def _is_title(row: Row, below: list[Row], terms: Terms) -> bool:
    """One sure sign makes a title, or two that a card might show."""
    line = " ".join(row.filled)
    words = fold(line).split()
    cells = [cell for other in below for cell in other.filled]
    narrower = len(row.filled) < median(len(other.filled) for other in below)
    named = len(words) > 1 and not terms.headings.isdisjoint(words)
    if line.startswith("#") and not cells[0].startswith("#"):
        return True
    length = max(len(cell.split()) for cell in row.cells)
    longer = sum(len(cell.split()) >= length for cell in cells) <= len(cells) / 5
    if len(row.filled) > 1:
        sentence = longer and length >= CROWDED and len(below[0].filled) == 1
        return sentence or (narrower and (named or len(cells) == CARDS))
    apart = row.apart and sum(other.apart for other in below) <= len(below) / 10
    signs = longer + (longer and length > 2) + apart + _cased(line, below) + narrower * (1 + (len(cells) >= CARDS))
    return named or (signs >= 2 and not _is_table([row, *below]))


def _drop_columns(found: Layout, header: list[str], terms: Terms) -> None:
    sheet = columns(found.cards)
    if chosen := _card_columns(header, terms):
        dropped = set(sheet) - chosen
    else:
        others = {index for index, cell in enumerate(header) if index in sheet and _name(cell) in terms.other_columns}
        others = set() if others == set(sheet) else others
        dropped = others | remark_columns({index: sheet[index] for index in sheet if index not in others})
        kept = [len(sheet[index]) for index in sheet if index not in dropped]
        found.paired = len(kept) == 2 and min(kept) >= CARDS and not header and not _remarked(found.cards)
    for position, row in enumerate(found.cards):
        # A word added on a line of its own is a card, whichever column it falls in.
        beside = dropped if len(row.cells) > 1 else set()
        cells = [(cell, index in beside) for index, cell in enumerate(row.cells) if cell]
        if remarks := [cell for cell, remark in cells if remark and not cell.isdigit()]:
            found.remarks.append(row.holding(*remarks))
        if len(cards := [cell for cell, remark in cells if not remark]) < len(row.cells):
            found.cards[position] = row.holding(*cards)
    found.cards = [row for row in found.cards if row.cells]


def _card_columns(header: list[str], terms: Terms) -> set[int]:
    """The columns that a header names as cards. A lone "Words" above a grid names none: it is a title."""
    names = {index: _name(cell) for index, cell in enumerate(header) if cell}
    # In "Name, Word", the name is that of whoever added the word.
    known = terms.card_columns if terms.headings.isdisjoint(names.values()) else terms.headings
    return {index for index, name in names.items() if name in known and len(names) > 1}


def _drop_trailing_remarks(found: Layout) -> None:
    """Where most lines read "whale - animal", "whale (animal)" or "animal: whale", keep the side that varies."""
    cut = {index: _REMARK.split(", ".join(found.cards[index].cells), 1) for index in _remarked(found.cards)}
    sheet = columns([Row(0, sides) for sides in cut.values()])
    side = int(remark_columns(sheet) == {0} and len(set(sheet[0])) < len(sheet[0]))
    # "Apollo 11" and "Apollo 13" would become one card.
    if not most(len(set(sheet.get(side, []))), len(cut)):
        return
    for index, sides in cut.items():
        if card := sides[side].strip(' "'):
            found.remarks.append(found.cards[index].holding(sides[1 - side].strip()))
            found.cards[index] = found.cards[index].holding(card)


def _part_last_two(found: Layout, terms: Terms) -> None:
    """A sentence ends "piano, and zebra" or "piano and zebra". On a full table, "salt and pepper" is one card."""
    for row in found.cards:
        words = row.cells[-1].split()
        joins = [index for index, word in enumerate(words[:-1]) if word.lower() in terms.conjunctions]
        if joins[:1] == [0] and (len(row.cells) > 1 or (row is found.cards[-1] and len(found.cards) > 1)):
            row.cells[-1] = " ".join(words[1:]).strip('"') or row.cells[-1]
        elif joins and row is found.cards[-1] and len(found.cards[0].cells) > SIDE and not _is_table(found.cards):
            found.parted.append(row.holding(row.cells[-1]))
            row.cells[-1:] = " ".join(words[: joins[0]]), " ".join(words[joins[0] + 1 :])


def _remarked(body: list[Row]) -> list[int]:
    """Which rows go on after their card with a remark, if most do."""
    found = [index for index, row in enumerate(body) if _REMARK.search(row.cells[0])]
    return found if most(len(found), len(body)) else []


def _is_table(body: list[Row]) -> bool:
    """Exactly 25 cells need no guess."""
    return _size(body) == CARDS


def _size(body: list[Row]) -> int:
    return sum(len(row.filled) for row in body)


def _cased(cell: str, below: list[Row]) -> bool:
    """Whether `cell` has capitals where hardly any cell below does."""
    cells = [other for row in below[:CARDS] for other in row.cells[:CARDS] if other and not is_number(other)]
    alike = sum((other.islower(), other.isupper()) == (cell.islower(), cell.isupper()) for other in cells)
    return not cell.islower() and not is_number(cell) and alike <= len(cells) / 10


def _name(cell: str) -> str:
    return fold(cell).strip(" 0123456789")
