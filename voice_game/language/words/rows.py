"""Cutting pasted text into rows of cells, without its bullets, numbers and emphasis."""

import json
import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from voice_game.text import fold

# Not the csv module: it takes one separator, and a stray quote makes it swallow the rest of the list.
_CELL = re.compile(r'[,;\t|](?: ?"((?:[^"]|""){0,200})" ?(?=[,;\t|]|$)|([^,;\t|]*))')
_BROKEN_CELL = re.compile(r'(?<=[,;\t])"[^"\n]{1,200}\n[^"]{0,400}"(?=[,;\t]|$)', re.MULTILINE)
# Blank lines and rules, a spreadsheet's name for its separator, and the fences of a chat's code block.
_NO_CARDS = re.compile(r"""[\s,;|"'=_:*+\[\]{}—-]*+|sep=.|```\w*""")
_NUMBER = r"\(?(?:\d{1,6}[.)](?=\s+\S|[^\W\d])|(?:[a-zA-Z]{1,2}|[ivxl]{1,7})\)(?=\s+\w))"
# Any symbol that stands alone is a bullet.
_BULLET = re.compile(rf"""\s*+(?:(?:\[[ xX\d]{{0,4}}\]|[•◦▪·●]|[^\w\s,;|"'#]{{1,3}}\s|o\t|{_NUMBER})\s*+)+""")
# These also start "7 up", "T. rex" and "#hashtag", so they are bullets only where most lines have one.
_DOUBTFUL_BULLET = re.compile(
    r"\s*+(?:#?\d{1,6}\.?(?: ?[:/–-](?!\d) ?| +)|(?:[a-zA-Z]{1,2}|[IVXivx]{1,6})\.\s+|[-*](?=\w[^*]*$))"
)
# Between the cards of one line.
_INNER_BULLET = re.compile(rf"(?<=[,;])\s?{_NUMBER}|\s(?=\(?\d|[b-z]\)){_NUMBER}|\s[•·●]\s")
_STAMP = r"(?:[\d/.-]{3,10},? (?:à )?)?\d\d?:\d\d(?::\d\d)?(?: ?[APap]\.?[Mm]\.?)?(?:, [\d/.-]{3,10})?"
# "04/01/2027, 18:10 - Anna: whale", "[18:10] Anna: whale", or the chat's own line, which has no sender.
_MESSAGE = re.compile(rf"^(?:\[{_STAMP}\]|{_STAMP} [-–]) ([^:\n]{{1,60}}:(?: |$))?", re.MULTILINE)
_AND_SO_ON = re.compile(r"(?:, ?etc\.{0,3}|\.{3}|…) ?$")
_DASH = re.compile(r" [-–—/] ")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,2}|`)(?=[^\s*])([^*_`]{1,200})\1(?![\w*])")
_BRACKETS = re.compile(r"""^(?:[\w ]{1,40}= ?)?[\[{](?=\s*(?:["']|$|[^\]}]*,))|(?<=["'])[\]}][,;]?\s*$""")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\xad\x1a", "")
    | dict.fromkeys("\xa0\u2009\u202f\u3000", " ")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("，、；", ",")
)


class Row(NamedTuple):
    line: int
    # Empty cells are kept, so that columns line up.
    cells: list[str]
    # A blank line or an underline follows.
    apart: bool = False
    bulleted: bool = False

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def holding(self, *cells: str) -> "Row":
        return self._replace(cells=list(cells))


def json_rows(text: str, headings: Collection[str]) -> list[Row]:
    """The items, numbered as lines. Empty unless `text` is JSON."""
    try:
        items = _items(json.loads(text, parse_int=str, parse_float=str), headings)
    except (ValueError, RecursionError):
        return []
    found = [Row(n, [_plain(cell).strip() for cell in cells]) for n, cells in enumerate(items, 1)]
    return [row for row in found if any(row.cells)]


def most(count: int, total: int) -> bool:
    """Whether `count` of `total` lines show a habit of the list. One line may be its title."""
    return 2 * count > max(total - 1, 2)


def _items(value: object, headings: Collection[str]) -> list[list[str]]:
    if isinstance(value, dict):
        # A deal file has its key beside its words.
        named = [each for name, each in value.items() if fold(name) in headings and isinstance(each, list)]
        inner = [row for each in named or value.values() for row in _items(each, headings)]
        return inner or [[name] for name in value]
    if not isinstance(value, list):
        return []
    names = list(value[0]) if value and isinstance(value[0], dict) else []
    table = [list(map(each.get, names[:20])) if isinstance(each, dict) else each for each in value]
    table = [each if isinstance(each, list) else [each] for each in [names, *table] if each]
    return [[cell if isinstance(cell, str) else "" for cell in cells] for cells in table]


def _plain(text: str) -> str:
    return text if text.isascii() and text.isalpha() else unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)


def rows(text: str) -> list[Row]:
    """The lines that hold something."""
    text = "\n".join(_plain(text).splitlines())
    if any(_MESSAGE.findall(text)):
        text = _MESSAGE.sub(lambda message: "" if message[1] else "# ", text)
    lines = _BROKEN_CELL.sub(_on_one_line, text).split("\n")
    filled = [not _NO_CARDS.fullmatch(line) for line in lines] + [True]
    habit = most(sum(map(bool, map(_DOUBTFUL_BULLET.match, lines))), sum(filled) - 1)
    found = []
    for index, line in enumerate(lines):
        if line.isalpha():
            found.append(Row(index + 1, [line], not filled[index + 1]))
        elif filled[index]:
            line = _EMPHASIS.sub(r"\2", line)
            bullet = _BULLET.match(line) or (_DOUBTFUL_BULLET.match(line) if habit else None)
            cells = _cells(line[bullet.end() :] if bullet else line)
            found.append(Row(index + 1, cells, not filled[index + 1], bool(bullet)))
    return [row for row in found if any(row.cells)]


def _on_one_line(cell: re.Match[str]) -> str:
    return cell[0].replace("\n", " ")


def _cells(line: str) -> list[str]:
    line, opened = _BRACKETS.subn("", _AND_SO_ON.sub("", line))
    line = _INNER_BULLET.sub(",", line.rstrip("]} ") if opened else line)
    # One dash sets off a remark; a run of them separates cards.
    if len(pieces := _DASH.split(line)) > 3:
        line = ",".join(pieces)
    return [_bare(quoted.replace('""', '"') or plain) for quoted, plain in _CELL.findall("," + line)]


def _bare(cell: str) -> str:
    cell = cell.strip()
    # The full stop that ends a sentence, but not those of "u.s.a.".
    if cell.count(".") == 1:
        cell = cell.removesuffix(".")
    if cell.startswith(("'", '"')) and cell.endswith(cell[0]):
        cell = cell[1:-1].strip()
    return cell.strip('" ') if cell.count('"') == 1 else cell
