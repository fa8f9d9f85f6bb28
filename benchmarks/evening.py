"""Play an evening of games by voice, with talk and noise between the moves, and count what goes wrong."""

import argparse
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import live, shell, stages, transcribers
from benchmarks.marks import Event
from benchmarks.players import Players, Stuck
from benchmarks.product import Product
from benchmarks.rooms import ROOMS, Room
from benchmarks.scenes import Author
from benchmarks.speech import LANGUAGES, PACES, Speakers
from voice_game.audio.samples import RATE, Samples
from voice_game.language.pack import find

# Games are dealt from this few cards, so that most lines are synthesised once and then read from disk.
STOCK = 40
LEVEL = 0.04
NOISE_SECONDS = 60
# Mean seconds before a move, and between lines of talk. Live play is brisker, to fit several games.
SIMULATED_PACE, LIVE_PACE = (60.0, 50.0), (5.0, 4.0)
FAULTS = ("unasked reveals", "unasked ends of turn", "clues taken from talk", "moves typed in the end", "stuck states")


@cache
def _speakers(language: str) -> Speakers:
    return Speakers(find(language))


def _speech(language: str, text: str, attempt: int) -> Samples:
    speakers, chance = _speakers(language), random.Random(f"{text} {attempt}")
    return speakers.say(text, chance.choice(speakers.voices), chance.choice(PACES))


def _noise(language: str, room: Room, seed: int) -> Samples:
    return room.noise(NOISE_SECONDS * RATE, _speakers(language).chatter(), np.random.default_rng(seed)) * LEVEL


def stock(author: Author) -> list[str]:
    cards, chance = list[str](), random.Random(0)
    while len(cards) < STOCK:
        cards += [card for card in author.board([], chance) if card not in cards]
    return cards[:STOCK]


def play(stage: stages.Stage, players: Players, seconds: float, megabytes: Callable[[], float], answer: str) -> None:
    rows: list[list[object]] = [["game", "minutes", "moves", "right first time", "lines of talk", answer, "MB"]]
    start, whole = stage.now, 0
    while stage.now < start + seconds and not players.counts["stuck states"]:
        began, before, finished = stage.now, Counter(players.counts), False
        try:
            finished = players.play(start + seconds)
            if finished:
                players.again()
        except Stuck as stuck:
            players.counts["stuck states"] += 1
            print(f"Stuck: {stuck}")
        counts, whole = players.counts - before, whole + finished
        median = round(1000 * statistics.median(stage.answers)) if stage.answers else "-"
        row = [counts["moves"], counts["moves right first time"], counts["lines of talk"], median, round(megabytes())]
        rows.append([f"{len(rows)}{'' if finished else ' (cut short)'}", f"{(stage.now - began) / 60:.1f}", *row])
        print(f"Game {len(rows) - 1} ended after {(stage.now - start) / 60:.0f} minutes.", file=sys.stderr)
        stage.answers.clear()
    shell.print_table(rows)
    counts, games = players.counts, len(rows) - 1
    totals = [[name, counts[name], f"{counts[name] / games:.2f}"] for name in (*FAULTS, "spoke unasked")]
    shell.print_table([[f"{games} games, {whole} of them whole", "in all", "a game"], *totals])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=4, help="on the simulated clock (default: 4)")
    parser.add_argument("--live", type=float, metavar="MINUTES", help="play in real time, on a virtual sound card")
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--room", choices=ROOMS, default="table")
    parser.add_argument("--think", type=shell.positive, metavar="SECONDS", help="the mean time before a move")
    parser.add_argument("--pause", type=shell.positive, metavar="SECONDS", help="the mean gap between lines of talk")
    parser.add_argument("--seed", type=shell.positive, default=1)
    options = parser.parse_args()
    if (options.hours if options.live is None else options.live) <= 0:
        parser.error("the evening must last longer than that")
    transcribers.need("psutil")
    import psutil

    author, room, air = Author(options.language), ROOMS[options.room], np.random.default_rng(options.seed)
    think, pause = LIVE_PACE if options.live else SIMULATED_PACE
    cards = stock(author)
    # The players' voices have a process of their own, so that the memory measured is the referee's.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool, tempfile.TemporaryDirectory() as folder:
        words = Path(folder, "words.txt")
        words.write_text("\n".join(cards), encoding="utf-8")
        noise = pool.submit(_noise, options.language, room, options.seed).result()

        def voice(text: str, attempt: int) -> tuple[Samples, int]:
            speech = pool.submit(_speech, options.language, text, attempt).result()
            return room.carry(speech, air) * LEVEL, len(speech)

        def players(stage: stages.Stage) -> Players:
            stage.wait(3)
            return Players(stage, author, cards, options.seed, options.think or think, options.pause or pause)

        stage: stages.Stage
        if options.live:
            command, chosen = [*live.PLAY, "--words", str(words)], {"language": options.language}
            with (
                live.sound_card() as card,
                card.speaking(np.resize(noise, int((options.live + 3) * 60 * RATE))),
                live.hosted(card, command, {**chosen, "engine": options.engine}) as referee,
            ):
                stage = stages.Live(card, referee, voice)
                play(stage, players(stage), options.live * 60, referee.megabytes, "answer, median ms")
            return
        events: list[Event] = []
        simulation = Product(options.language, options.engine).simulation(
            events, str(options.seed), {"words": str(words)}
        )
        simulation.referee.new_game()
        stage, own = stages.Simulated(simulation, events, noise, voice), psutil.Process()
        play(stage, players(stage), options.hours * 3600, lambda: own.memory_info().rss / 1e6, "CPU a move, median ms")
        print(f"The referee took {time.process_time() / 60:.1f} minutes of processor time.")


if __name__ == "__main__":
    shell.run(main)
