"""Cutting pasted text into rows of cells, however it was laid out."""

import re
import unicodedata
from statistics import median
from typing import NamedTuple

from voice_game.rules.moves import CARDS, MAX_CARD_LENGTH, SIDE

# Not the csv module: it takes one separator, and a stray quote makes it swallow the rest of the list.
_CELL = re.compile(r' ?"((?:[^"]|""){0,200})" ?(?=[,;\t|]|$)|([^,;\t|]+)')
# Blank lines and rules, a spreadsheet's name for its separator, and the fences of a chat's code block.
_NO_CARDS = re.compile(r"""[\s,;|"'=_:*+-]*+|sep=.|```\w*""")
_GAP = re.compile(" {2,}")
_BULLET = re.compile(r"^\s*(?:[-*+–—]\s|[•◦▪·])")
_ITEM_NUMBER = re.compile(r"(?:^|(?<=[\s,;]))\(?\d{1,6}[.)](?=\s+\S|[^\W\d])")
_ROW_NUMBER = re.compile(r'^[\s,;|]*+"?#?\d{1,6}"?\.?[\s,;|:–-]++(?=.*?[^\W\d])')
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\xad", "")
    | dict.fromkeys("\xa0\u2009\u202f\u3000", " ")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("，、；", ",")
)
# Lines of this many words are rows of cards; with fewer, each could be one card.
CROWDED = 4


class Row(NamedTuple):
    line: int
    cells: list[str]
    # A blank line or an underline follows.
    apart: bool


def rows(text: str) -> list[Row]:
    """The lines that hold something, without their bullets and numbers."""
    lines = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).splitlines()
    filled = [not _NO_CARDS.fullmatch(line) for line in lines] + [True]
    # "7 up" is a card, unless most lines start with a number.
    if 2 * sum(map(bool, map(_ROW_NUMBER.match, lines))) > max(sum(filled) - 1, 2):
        lines = [_ROW_NUMBER.sub("", line) for line in lines]
    return [Row(index + 1, _cells(line), not filled[index + 1]) for index, line in enumerate(lines) if filled[index]]


def spaced(found: list[Row]) -> list[Row] | None:
    """The same rows cut at their spaces, if that is what separates their cards."""
    if not found or any(len(row.cells) != 1 for row in found[1:] or found):
        return None
    lines = [" ".join(row.cells) for row in found]
    counts = [len(line.split()) for line in lines]
    grids = set(counts[1:]) == {SIDE}
    if median(counts) < CROWDED or not (len(found) < CARDS or grids or median(map(len, lines)) > MAX_CARD_LENGTH):
        return None
    cut = []
    for row, line in zip(found, lines, strict=True):
        # Wide gaps between the cards keep a card of two words whole.
        wide = _GAP.split(line)
        by_gaps = len(wide) >= (SIDE if len(found) > 1 else CARDS) or line.endswith(":") or line.startswith("#")
        cut.append(row._replace(cells=wide if by_gaps else line.split()))
    return cut


def _cells(line: str) -> list[str]:
    if line.isalpha():
        return [line]
    line = _ITEM_NUMBER.sub(",", _BULLET.sub("", line))
    cells = (_bare(quoted.replace('""', '"') or plain) for quoted, plain in _CELL.findall(line))
    return [cell for cell in cells if cell]


def _bare(cell: str) -> str:
    cell = cell.strip()
    if cell.startswith(("'", '"')) and cell.endswith(cell[0]):
        cell = cell[1:-1].strip()
    if cell.count('"') == 1:
        cell = cell.strip('" ')
    # The full stop that ends a sentence, but not those of "u.s.a.".
    return cell.removesuffix(".") if cell.count(".") == 1 else cell
