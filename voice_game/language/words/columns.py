"""Telling the columns of cards from those of numbers, categories and remarks."""

from collections import defaultdict
from statistics import median

from voice_game.game.moves import SIDE
from voice_game.language.words.rows import Row, most

# A row wider than this is a run of cards, and no part of a sheet.
MAX_COLUMNS = 40
# Categories repeat: a column of them has less than this share of the variety of a column of cards.
VARIETY = 0.85
# A column whose usual cell has this many words is prose, if another column has far fewer.
PROSE = 3


def columns(body: list[Row]) -> dict[int, list[str]]:
    """The filled cells of each column. Empty unless the rows make a sheet."""
    wide = sum(1 < len(row.cells) <= MAX_COLUMNS for row in body)
    # Nor is it a sheet if one line holds most of the cells.
    if not most(wide, len(body)) or most(max(widths := [len(row.filled) for row in body]) - 1, sum(widths)):
        return {}
    found = defaultdict(list)
    for row in body:
        for index, cell in enumerate(row.cells[:MAX_COLUMNS]):
            if cell:
                found[index].append(cell)
    return dict(found)


def remark_columns(sheet: dict[int, list[str]]) -> set[int]:
    """The columns that do not look like cards, beside one that does."""
    height = max(map(len, sheet.values()), default=0)
    worded = {index: cells for index, cells in sheet.items() if 2 * sum(map(is_number, cells)) <= len(cells)}
    length = {index: median(len(cell.split()) for cell in cells) for index, cells in worded.items()}
    variety = {index: len(set(cells)) / len(cells) for index, cells in worded.items()}
    full = [index for index, cells in worded.items() if most(len(cells), height)]
    if not full:
        return set()
    varied = VARIETY * max(variety[index] for index in full)
    # One word typed twice does not make a category.
    cards = [index for index in worded if variety[index] >= varied or len(set(worded[index])) + 1 >= len(worded[index])]
    shortest = min(length[index] for index in cards if index in full)
    grid = [index for index in cards if len(worded[index]) == height == SIDE and length[index] == shortest]
    if len(grid) == SIDE:
        return set(sheet) - set(grid)
    return set(sheet) - {index for index in cards if length[index] < (PROSE if index in full else 2) * shortest}


def is_number(cell: str) -> bool:
    """True of dates and prices too."""
    return sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))
