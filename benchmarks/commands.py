"""Time the commands and the screens' actions, at their usual size and at ten times that."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import wordfreq

from benchmarks import live, shell
from benchmarks.product import Product
from voice_game.app.dealer import Dealer
from voice_game.app.live import view
from voice_game.app.referee import Referee
from voice_game.dialogue.signals import Tap
from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.game.moves import CARDS, Clue, Entry, Foul, Mode, Undo
from voice_game.game.seats import Device, Source
from voice_game.language.commands import Intent
from voice_game.language.language import Language
from voice_game.language.words.deck import deck
from voice_game.screens import table_view
from voice_game.storage.save_format import Saved
from voice_game.storage.saved_games import SavedGames

Action = Callable[[], object]
# An action is repeated until it has had this many runs, or seconds.
RUNS, SECONDS = 7, 3.0


class Took(NamedTuple):
    """What an action returns if only a part of it counts."""

    seconds: float


class Actions:
    """Each method prepares an action of a given size, and returns it."""

    def __init__(self, language: str, folder: Path) -> None:
        # What an action keeps running while it is timed.
        self.stack = ExitStack()
        self._product, self._folder, self._chance = Product(language), folder, random.Random(0)
        self._deck, self._code = deck(self._product.language.pack), self._product.language.pack.code

    def help(self, _: int) -> Action:
        return lambda: _command("--help")

    def models(self, _: int) -> Action:
        return lambda: _command("models")

    def voices(self, _: int) -> Action:
        return lambda: _command("voices", "--language", self._product.settings.language)

    def start(self, words: int) -> Action:
        card, command = self.stack.enter_context(live.sound_card()), [*live.PLAY, "--words", self._list(words)]

        def start() -> Took:
            with live.hosted(card, command, {"language": self._product.settings.language, "port": 0}) as game:
                return Took(game.since(0, "ready")[0]["at"] - game.started)

        # The first start may have to download the models.
        start()
        return start

    def choice(self, _: int) -> Action:
        return lambda: Language(self._product.settings)

    def tap(self, moves: int) -> Action:
        referee = self._referee()
        referee.resume(game := self._long_game(moves + 1))

        def tap() -> str:
            referee.tap(Tap(Intent.POINT, Source(Device.SCREEN), (referee.deal_number, len(game.log)), card=0))
            return json.dumps(table_view.view(view.status(referee)))

        return tap

    def deal(self, words: int) -> Action:
        referee = self._referee(words=self._list(words))
        referee.new_game()
        return referee.new_game

    def word_list(self, words: int) -> Action:
        path = self._list(words)
        return lambda: self._referee(words=path).new_game()

    def undo(self, moves: int) -> Action:
        product, games = self._product, SavedGames(self._folder / f"undo-{moves}")
        dealer = Dealer(product.language, product.settings, self._chance, games.save)
        dealer.resume(self._long_game(moves))

        def undo() -> object:
            dealer.play(Undo())
            return dealer.table

        return undo

    def resume(self, moves: int) -> Action:
        folder, referee = self._folder / f"resume-{moves}", self._referee()
        with SavedGames(folder) as games:
            games.save(self._long_game(moves))

        def resume() -> None:
            with SavedGames(folder) as games:
                game = games.resume()
                assert isinstance(game, Saved)
                referee.resume(game)

        return resume

    def check(self, letters: int) -> Action:
        referee = self._referee()
        referee.new_game()
        # A new word each time, since verdicts may be remembered.
        clues = ("".join(self._chance.sample(self._deck, letters))[:letters] for _ in range(RUNS))
        referee.dealer.language.judge.warm()
        return lambda: view.check_clue(referee, next(clues))

    def replay(self, scenes: int) -> Action:
        path, example = self._folder / "scenes.jsonl", self._product.language.grammar.example
        lines = []
        for n in range(scenes):
            clue, *cards = self._chance.sample(self._deck, CARDS + 1)
            touches = [example(Intent.TOUCH, card=card) for card in cards[:2]]
            typed = [example(Intent.NAMED_CLUE, word=clue, number="2"), *touches, example(Intent.PASS)]
            deal = Deal.drawn(cards, Mode.TEAMS, self._chance).to_fields()
            lines.append(json.dumps({"id": n, "language": self._code, **deal, "typed": typed}))
        path.write_text("\n".join(lines), encoding="utf-8")
        return lambda: _command("replay", str(path))

    def _referee(self, **changes: str) -> Referee:
        return self._product.simulation([], changes=changes, deaf=True).referee

    def _list(self, words: int) -> str:
        path = self._folder / f"words-{words}.txt"
        common = (word for word in wordfreq.iter_wordlist(self._code) if word.isalpha() and len(word) > 3)
        path.write_text("\n".join(islice(common, words)), encoding="utf-8")
        return str(path)

    def _long_game(self, moves: int) -> Saved:
        """Only fouls let a game go on for ever. One move in ten is taken back and made again."""
        deal = Deal.drawn(self._deck[:CARDS], Mode.TEAMS, self._chance)
        log: list[Entry] = []
        for n in range(moves):
            move = Foul() if n % 2 else Clue(self._deck[CARDS], 2)
            log += [move, Undo(), move] if n % 10 == 5 else [move]
        return Saved(deal, tuple(log), {}, {}, ())


def _command(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "voice_game", *arguments], stdout=subprocess.DEVNULL, check=True)


def _cpu_seconds() -> float:
    return time.process_time() + sum(os.times()[2:4])


def timed(action: Action) -> list[object]:
    """A row's figures. Processor time, unlike the others, holds on a busy machine."""
    times: list[float] = []
    cpu = _cpu_seconds()
    while len(times) < RUNS and sum(times) < SECONDS:
        began = time.perf_counter()
        result = action()
        times.append(result.seconds if isinstance(result, Took) else time.perf_counter() - began)
    figures = statistics.median(times), max(times), (_cpu_seconds() - cpu) / len(times)
    return [len(times), *(f"{1000 * seconds:.1f}" for seconds in figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", default="en")
    options = parser.parse_args()
    rows: list[list[object]] = [["action", "runs", "median ms", "slowest ms", "processor ms"]]
    with tempfile.TemporaryDirectory() as folder:
        actions = Actions(options.language, Path(folder))
        for title, prepare, usual in (
            ("voice-game --help", actions.help, 0),
            ("voice-game models", actions.models, 0),
            ("voice-game voices", actions.voices, 0),
            ("start to listening, with a list of {:,} words", actions.start, 10_000),
            ("a choice on the set-up screen", actions.choice, 0),
            ("a tap and the screens' message, after {:,} moves", actions.tap, 60),
            ("a new deal from {:,} words", actions.deal, 600),
            ("reading and dealing from {:,} words", actions.word_list, 10_000),
            ("undo after {:,} moves, saved", actions.undo, 60),
            ("resuming after {:,} moves", actions.resume, 60),
            ("a private check of a clue of {} letters", actions.check, 8),
            ("voice-game replay of {:,} typed scenes", actions.replay, 100),
        ):
            for size in sorted({usual, 10 * usual}):
                try:
                    with actions.stack:
                        rows.append([title.format(size), *timed(prepare(size))])
                except UserError as error:
                    print(f"Not timed: {title.format(size)}. {error}", file=sys.stderr)
    shell.print_table(rows)


if __name__ == "__main__":
    shell.run(main)
