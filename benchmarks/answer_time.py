"""Time the referee and the faster-whisper baseline through a virtual sound card, from the player's last sound."""

import argparse
import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from benchmarks import labels, live, marks, product, shell, transcribers
from benchmarks.labels import Labelled
from benchmarks.scenes import Author
from tests.support.soundcard import SoundCard
from voice_game.app.replay import read_audio
from voice_game.audio.samples import RATE, Samples
from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.game.moves import CARDS, UNLIMITED
from voice_game.language.commands import Intent

# A game's first cards are the red agents. One is left over, so that the game never ends.
KEY = "R" * 9 + "B" * 8 + "N" * 7 + "A"
TOUCHES_A_GAME = 8
SPEECH_LEVEL = 0.04
# Seconds to wait for an answer, and for the reveal that follows it.
PATIENCE = 3.0
IDLE_SECONDS = 15
IDLE_LEVEL = 0.0005


@dataclass
class System:
    name: str
    command: Sequence[str]
    # Seconds of a scene's noise before its speech. The product follows a room's level, and each scene is a new room.
    lead: float
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    right: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    starts: list[float] = field(default_factory=list)
    megabytes: float = 0.0
    idle: float = 0.0


class Bench:
    def __init__(self, card: SoundCard, author: Author, chosen: dict[str, object]) -> None:
        self._card, self._author, self._chosen = card, author, chosen

    def touches(self, system: System, scenes: Sequence[Labelled]) -> None:
        cards = [one.expect["reveal"] for one in scenes]
        with self._game(system, self._deal(cards, []), self._author.opening(UNLIMITED)) as game:
            for one in scenes:
                outcome = self._trial(system, game, one, "touch")
                if {event["word"] for event in outcome.named("reveal")} - {one.expect["reveal"]}:
                    self._type(game, self._example(Intent.UNDO), self._example(Intent.YES))

    def clues(self, system: System, scenes: Sequence[Labelled]) -> None:
        with self._game(system, self._deal([], [word for one in scenes for word in one.expect["clue"]])) as game:
            with self._card.speaking(np.random.default_rng(0).normal(0, IDLE_LEVEL, (IDLE_SECONDS + 3) * RATE)):
                time.sleep(2)
                before = game.cpu_seconds()
                time.sleep(IDLE_SECONDS)
                system.idle = (game.cpu_seconds() - before) / IDLE_SECONDS
            for one in scenes:
                self._trial(system, game, one, "clue")

    @contextmanager
    def _game(self, system: System, deal: Deal, *typed: str) -> Iterator[live.Hosted]:
        with live.hosted(self._card, system.command, self._chosen, deal) as game:
            system.starts.append(game.since(0, "ready")[0]["at"] - game.started)
            self._type(game, *typed)
            yield game
            system.megabytes = max(system.megabytes, game.megabytes(peak=True))

    def _trial(self, system: System, game: live.Hosted, one: Labelled, kind: str) -> marks.Outcome:
        stream, speech = _stream(one, system.lead)
        with self._card.record("mic") as microphone, self._card.record() as loudspeaker, self._card.speaking(stream):
            time.sleep(system.lead + len(speech) / RATE)
            spoken = time.monotonic() - len(speech) / RATE
            live.until(lambda: game.since(spoken, "say", "reveal", "clue"), PATIENCE)
            if kind == "touch" and game.since(spoken, "point"):
                live.until(lambda: game.since(spoken, "reveal"), PATIENCE + 1)
            time.sleep(0.2)
            outcome = marks.Outcome(game.since(spoken, "say", "point", "reveal", "clue"))
            # Leave no clue standing and no question open. Typed lines wait until the referee has spoken.
            if outcome.events and not outcome.named("reveal"):
                game.type(self._example(Intent.NOT_A_CLUE if kind == "clue" else Intent.NO))
            live.until(lambda: not game.speaking(loudspeaker), 20)
        ended = live.located(speech, microphone)
        if (answered := live.first_sound(loudspeaker, ended)) and outcome.events:
            system.times[kind].append(answered - ended)
        system.times["reveal"] += [event["at"] - ended for event in outcome.named("reveal")]
        mark = marks.mark(one.expect, outcome)
        system.right[kind] += mark == "right"
        delay = f"{1000 * (answered - ended):.0f} ms" if answered else "no sound"
        heard = [event.get("text") or event["word"] for event in outcome.events]
        print(f"{system.name}, {one.fields.get('said')!r}: {mark}, {delay}, {heard}", file=sys.stderr)
        return outcome

    def _type(self, game: live.Hosted, *lines: str) -> None:
        with self._card.record() as loudspeaker:
            for line in lines:
                game.type(line)
            time.sleep(live.FINISHED)
            live.until(lambda: not game.speaking(loudspeaker), 30)

    def _example(self, intent: Intent) -> str:
        return self._author.language.grammar.example(intent)

    def _deal(self, cards: list[str], clues: list[str]) -> Deal:
        chance, alike = random.Random(0), self._author.language.sounds.alike
        while len(cards) < CARDS:
            for card in self._author.board([], chance):
                if not any(alike(card, other) for other in cards) and not any(
                    self._author.blocks(card, clue) for clue in clues
                ):
                    cards = [*cards, card]
        return Deal.from_fields({"words": cards[:CARDS], "key": KEY})


def _stream(one: Labelled, lead: float) -> tuple[Samples, Samples]:
    """The scene, with its own noise drawn out on both sides; and the speech in it."""
    audio, (start, end) = read_audio(one.audio), (int(seconds * RATE) for seconds in one.speech)
    audio = np.clip(audio * np.float32(SPEECH_LEVEL / audio[start:end].std()), -1, 1)
    # Mirrored, so that it has no seam.
    return np.concatenate(
        [
            np.pad(audio[:start], (int(lead * RATE), 0), "reflect")[-int(lead * RATE) :],
            audio[start:],
            np.pad(audio[:start], (0, 20 * RATE), "reflect"),
        ]
    ), audio[start:end]


def report(systems: Sequence[System], trials: dict[str, int]) -> None:
    rows: list[list[object]] = [["from the last sound", "system", "said", "right", "timed", "median ms", "95th ms"]]
    titles = {
        "touch": "touch, to the first sound",
        "reveal": "touch, to the reveal",
        "clue": "clue, to the first sound",
    }
    for kind, title in titles.items():
        for system in systems:
            times, move = system.times[kind], "clue" if kind == "clue" else "touch"
            spread = [round(1000 * time) for time in np.percentile(times, [50, 95])] if times else ["-", "-"]
            rows.append([title, system.name, trials[move], system.right[move], len(times), *spread])
    shell.print_table(rows)
    costs = [[s.name, f"{np.median(s.starts):.2f}", f"{100 * s.idle:.1f}", round(s.megabytes)] for s in systems]
    shell.print_table([["system", "start to listening, s", "idle, % of a core", "peak MB"], *costs])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("--each", type=shell.positive, default=20, metavar="N", help="touches, and clues (default: 20)")
    parser.add_argument("--language", default="en")
    parser.add_argument("--only", default="/(touch|clue)/table$", metavar="REGEX", help="the sets to draw from")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--voice", default="", help="the referee's, such as piper:en_US-ljspeech-medium")
    parser.add_argument("--no-baseline", action="store_true")
    transcribers.add_option(parser)
    options = parser.parse_args()
    scenes = labels.read(options.scenes, options.language, options.only)
    touches = list({one.expect["reveal"]: one for one in scenes if "reveal" in one.expect}.values())[: options.each]
    clues = [one for one in scenes if "clue" in one.expect][: options.each]
    if not touches or not clues:
        raise UserError("Those sets need both touches and clues. Widen --only.")
    baseline = System(transcribers.Whisper.name, ["benchmarks.baseline_host", "--whisper", options.whisper], lead=1)
    systems = [*[baseline] * (not options.no_baseline), System(product.NAME, live.PLAY, lead=6)]
    chosen = {"language": options.language, "engine": options.engine, "voice": options.voice}
    with live.sound_card() as card:
        bench = Bench(card, Author(options.language), chosen)
        # They take turns, so that a slow spell of the machine falls on both.
        for first in range(0, len(touches), TOUCHES_A_GAME):
            for system in systems:
                bench.touches(system, touches[first : first + TOUCHES_A_GAME])
        for system in systems:
            bench.clues(system, clues)
    report(systems[::-1], {"touch": len(touches), "clue": len(clues)})


if __name__ == "__main__":
    shell.run(main)
