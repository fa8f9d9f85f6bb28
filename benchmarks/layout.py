"""Read recorded words to the referee as real cards, and count the corrections that 25 of them need."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks import labels, shell
from benchmarks.labels import Labelled
from benchmarks.product import Product
from benchmarks.stages import LONGEST_SPEECH, Microphone
from voice_game.app.replay import read_audio
from voice_game.audio.samples import RATE, Samples
from voice_game.dialogue import real_cards
from voice_game.errors import UserError
from voice_game.game.moves import CARDS, SIDE
from voice_game.text import squash

WAYS = {"one by one": 1, "five to a breath": SIDE}
LEVEL = 0.04
# Seconds: of the scene kept after each word, and of silence after each breath.
GAP, PAUSE = 0.15, 1.5


def boards(scenes: Sequence[Labelled]) -> Iterator[list[Labelled]]:
    """Groups of 25 different words. A card is read as it is printed, so a word with an article will not do."""
    board: dict[str, Labelled] = {}
    for one in scenes:
        if (card := squash(one.expect["point"])) == squash(one.fields.get("said", "")):
            board.setdefault(card, one)
        if len(board) == CARDS:
            yield list(board.values())
            board = {}


def corrections(meant: Sequence[str], heard: Sequence[str]) -> list[tuple[str, str]]:
    """The fewest (meant, heard) changes that mend a row. Either is empty for a word missed or added."""
    return [
        ("" if edit.tag == "insert" else meant[edit.src_pos], "" if edit.tag == "delete" else heard[edit.dest_pos])
        for edit in Levenshtein.editops([*map(squash, meant)], [*map(squash, heard)])
    ]


def read_out(product: Product, board: Sequence[Labelled], at_once: int) -> list[tuple[str, str]]:
    simulation = product.simulation([], changes={"cards": "real"})
    referee, cards = simulation.referee, [one.expect["point"] for one in board]
    referee.new_game()
    clips, noise = [_clip(one)[0] for one in board], _clip(board[0])[1]
    microphone, needed = Microphone(simulation, np.concatenate([noise, noise[::-1]])), []
    for first in range(0, CARDS, at_once):
        microphone.until(lambda: not referee.dialogue.busy, LONGEST_SPEECH)
        microphone.wait(PAUSE if first % SIDE == 0 else 0)
        microphone.hear(np.concatenate(clips[first : first + at_once]), has_noise=True)
        microphone.wait(PAUSE)
        heard = [card for card in real_cards.cards(referee.dialogue)[first:] if card]
        needed += corrections(cards[first : first + at_once], heard)
        # As if mended at once, so that one slip is not counted again in every later place.
        referee.state = replace(referee.state, cards=tuple(enumerate(cards[: first + at_once])))
    return needed


def _clip(one: Labelled) -> tuple[Samples, Samples]:
    """The word, and the noise before it."""
    audio, (start, end) = read_audio(one.audio), (int(seconds * RATE) for seconds in one.speech)
    audio *= LEVEL / audio[start:end].std()
    return audio[start : end + int(GAP * RATE)], audio[:start]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--only", default="", metavar="REGEX", help="the sets to draw from")
    parser.add_argument("--boards", type=shell.positive, default=4, help="the most from a set (default: 4)")
    parser.add_argument("--failures", action="store_true", help="list each correction")
    options = parser.parse_args()
    scenes = [one for one in labels.read(options.scenes, options.language, options.only) if "point" in one.expect]
    product = Product(options.language, options.engine)
    kinds = ("missed", "added", "other spelling", "misheard")
    rows: list[list[object]] = [["set", "read", "boards", "corrections for 25 cards", *kinds]]
    for name in dict.fromkeys(one.set for one in scenes):
        chosen = list(boards([one for one in scenes if one.set == name]))[: options.boards]
        for way, at_once in WAYS.items() if chosen else ():
            counts: Counter[str] = Counter()
            for meant, heard in (change for board in chosen for change in read_out(product, board, at_once)):
                same = meant and heard and product.language.sounds.same(meant, heard)
                kind = "missed" if not heard else "added" if not meant else "other spelling" if same else "misheard"
                counts[kind] += 1
                if options.failures:
                    print(f"{name}, {way}, {kind}: {meant!r} as {heard!r}")
            means = [f"{count / len(chosen):.1f}" for count in (counts.total(), *(counts[kind] for kind in kinds))]
            rows.append([name, way, len(chosen), *means])
    if not rows[1:]:
        raise UserError(f"No set has {CARDS} different words said alone. Make more scenes, or widen --only.")
    shell.print_table(rows)


if __name__ == "__main__":
    shell.run(main)
