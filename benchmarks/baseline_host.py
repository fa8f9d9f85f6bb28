"""The faster-whisper baseline on the product's own sound devices, for benchmarks.answer_time to start."""

import argparse
import functools
import queue
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks import shell, transcribers
from benchmarks.baselines import Baseline
from voice_game.app.live.terminal import Terminal, read_lines
from voice_game.app.scenes import read_deal
from voice_game.audio.devices import Devices
from voice_game.audio.samples import RATE
from voice_game.language.grammar import Grammar
from voice_game.language.pack import find
from voice_game.language.phrases import Expected
from voice_game.speech.chimes import chime
from voice_game.storage import settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deal", type=Path, required=True)
    parser.add_argument("--events", type=Path, required=True)
    transcribers.add_option(parser)
    options = parser.parse_args()
    pack = find(settings.load({}).language)
    whisper, grammar = transcribers.Whisper(options.whisper, pack.code), Grammar(pack)
    # The first transcription is slower than the rest.
    whisper.transcribe(np.zeros(RATE, np.float32), Expected((), frozenset()))
    inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()

    def emit(name: str, fields: Mapping[str, object]) -> None:
        if name == "say":
            devices.play(chime("tick"), RATE)
        else:
            terminal.event(name, fields)

    game = Baseline(whisper, grammar, read_deal(options.deal).deal, emit)
    devices = Devices("", lambda block, _: inbox.put(functools.partial(game.hear, block)))
    with closing(Terminal(options.events)) as terminal, devices:
        read_lines(lambda line: inbox.put(functools.partial(game.take, line)))
        terminal.event("ready", {})
        while True:
            inbox.get()()


if __name__ == "__main__":
    shell.run(main)
