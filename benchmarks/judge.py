"""Score the clue judge on labelled pairs, and time it.

Each file is tab-separated, with a header and the columns lang, card, clue, verdict and kind.
"""

import argparse
import csv
import statistics
import time
import tracemalloc
from collections import Counter
from pathlib import Path

from voice_game.language.judge import Judge, Verdict, dictionary
from voice_game.language.pack import find
from voice_game.storage import settings

BOARD = 25


def read_pairs(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def score(judge: Judge, pairs: list[dict[str, str]], *, misses: bool) -> None:
    counts: dict[str, Counter[Verdict]] = {verdict: Counter() for verdict in Verdict}
    for pair in pairs:
        ruling = judge.rule(pair["clue"], [pair["card"]])
        counts[pair["verdict"]][ruling.verdict] += 1
        if misses and pair["verdict"] not in (ruling.verdict, Verdict.DOUBTFUL):
            print(f"    {pair['clue']} with {pair['card']}: {pair['verdict']}, called {ruling.verdict} {ruling.reason}")
    for label, called in counts.items():
        if total := called.total():
            shares = ", ".join(f"{called[verdict] / total:.1%} {verdict} ({called[verdict]})" for verdict in Verdict)
            print(f"  {total} {label} pairs called {shares}")


def measure(language: str, pairs: list[dict[str, str]]) -> None:
    pack = find(language)
    dictionary.load.cache_clear()
    judge = Judge(pack, settings.defaults())
    tracemalloc.start()
    start = time.perf_counter()
    judge.warm()
    print(f"  loads in {time.perf_counter() - start:.2f} s and keeps {tracemalloc.get_traced_memory()[0] / 1e6:.1f} MB")
    tracemalloc.stop()
    cards = list(dict.fromkeys(pair["card"] for pair in pairs))[:BOARD]
    times = []
    for pair in pairs:
        # Processor time, so that other programs do not count.
        start = time.thread_time()
        judge.rule(pair["clue"], cards)
        times.append(1000 * (time.thread_time() - start))
    median, worst = statistics.median(times), max(times)
    print(f"  a clue against {len(cards)} cards: first {times[0]:.1f} ms, median {median:.2f} ms, worst {worst:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true", help="list the pairs that were called wrongly")
    arguments = parser.parse_args()
    pairs = [pair for path in arguments.files for pair in read_pairs(path)]
    for language in sorted({pair["lang"] for pair in pairs}):
        print(language)
        own = [pair for pair in pairs if pair["lang"] == language]
        score(Judge(find(language), settings.defaults()), own, misses=arguments.misses)
        measure(language, own)


if __name__ == "__main__":
    main()
