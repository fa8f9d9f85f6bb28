"""What every benchmark's command line shares."""

import argparse
import sys
from collections.abc import Callable, Sequence

from voice_game.errors import UserError


def run(main: Callable[[], object]) -> None:
    try:
        main()
    except UserError as error:
        sys.exit(f"benchmark: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("give a whole number from 1 up")
    return int(text)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """The first column to the left, and the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *rest in cells:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")
    print(flush=True)
