"""How well the referee hears a player over its own voice, and whether it ever hears itself."""

import argparse
import csv
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import soxr
from numpy.random import Generator

from benchmarks import shell
from benchmarks.rooms import Room, convolved
from voice_game.app.replay import read_audio
from voice_game.audio.echo import Echo
from voice_game.audio.samples import RATE, Samples
from voice_game.audio.segmenter import End, Fragment, Segmenter
from voice_game.audio.vad import BLOCK, Vad
from voice_game.errors import UserError
from voice_game.language.grammar import words_of
from voice_game.language.pack import find
from voice_game.speech.chimes import chime
from voice_game.speech.voice import Voice

OPENING = "Red starts. Spymaster, your clue."
CARDS = ("Whale", "Helicopter", "Ice cream", "Piano", "Snow", "Dragon", "Note", "Berlin", "Fish", "Telescope")
RESULTS = ("Red agent. Go on.", "A bystander. Blue, your clue.", "Ocean, two.")
# Who talks over each read-back of a game, by the kind of clip.
TURNS = ("no", "", "no", "objection", "", "no", "remark", "no")
# The player's level at the microphone.
PLAYER = 0.03
# Each sentence's time is off by up to this many seconds, and the two clocks differ by up to this share.
JITTER, DRIFT = 0.03, 1e-4


@dataclass(frozen=True)
class Turn:
    """A stretch of the microphone, what the referee was told that it played, and what a player said meanwhile."""

    microphone: Samples
    played: list[tuple[Samples, float]]
    kind: str = ""
    text: str = ""


class Table:
    """The even clips and simulated rooms are for tuning. The odd clips and measured rooms are for reporting."""

    def __init__(self, folder: Path, say: Callable[[str], Samples], tuning: bool) -> None:
        self._say, self._tuning = say, tuning
        self._clips: dict[str, list[tuple[Samples, str]]] = {}
        rows = [row for file in sorted(folder.glob("*.tsv")) for row in _rows(file) if row["lang"] in ("en", "any")]
        speakers = sorted({row["speaker"] for row in rows})[not tuning :: 2]
        for kind in filter(None, {*TURNS, "room", "noise"}):
            found = [r for r in rows if r["kind"] == kind and (r["lang"] == "any" or r["speaker"] in speakers)]
            if not found:
                raise UserError(f'No .tsv file in {folder} lists a clip of the kind "{kind}". See --help.')
            self._clips[kind] = [(read_audio(folder / row["path"]), row["text"]) for row in found]

    def game(self, echo: float, delay: float, noise: float, chance: Generator) -> Iterator[Turn]:
        """`echo` and `noise` are in dB beside the player."""
        path, drift = self._room(chance), chance.uniform(-DRIFT, DRIFT)
        opening, background = self._say(OPENING), self._pick("noise", chance)[0]
        path = path * PLAYER * 10 ** (echo / 20) / _loudspeaker(opening, path, 0)[: len(opening)].std()
        background = background * PLAYER * 10 ** (noise / 20) / background.std()

        def turn(sounds: list[tuple[Samples, float]], kind: str = "") -> Turn:
            last, starts = sounds[-1]
            length = round((starts + delay + 1.6) * RATE + len(last)) // BLOCK * BLOCK + 32 * BLOCK * bool(kind)
            microphone = background.take(chance.integers(len(background)) + np.arange(length), mode="wrap")
            microphone += chance.normal(0, background.std() / 3, length)
            off = chance.uniform(-JITTER, JITTER)
            for sound, at in sounds:
                late = (at + delay + off + chance.uniform(0, 0.002)) * RATE
                _add(microphone, _loudspeaker(sound, path, drift, late % 1), int(late))
            if not kind:
                return Turn(microphone, sounds)
            speech, text = self._pick(kind, chance)
            speech = _word(speech) if kind == "no" else speech
            heard = convolved(speech, self._room(chance))
            at = round((starts + delay) * RATE + chance.uniform(-0.1, 0.6) * len(last))
            _add(microphone, heard * PLAYER / heard[: len(speech)].std(), at)
            return Turn(microphone, sounds, kind, text)

        yield turn([(opening, 2.0)])
        for number, kind in enumerate(TURNS):
            yield turn([(chime("tick"), 1.0), (self._say(str(chance.choice(CARDS))), 1.3)], kind)
            if number % 3 == 2:
                bell = chime(str(chance.choice(["agent", "rival", "bystander"])))
                yield turn([(bell, 0.5), (self._say(str(chance.choice(RESULTS))), 0.5 + len(bell) / RATE)])

    def _pick(self, kind: str, chance: Generator) -> tuple[Samples, str]:
        return self._clips[kind][chance.integers(len(self._clips[kind]))]

    def _room(self, chance: Generator) -> Samples:
        if self._tuning:
            return Room(chance.uniform(0.25, 0.6), 0).response(chance)
        response = self._pick("room", chance)[0]
        return response[max(0, int(abs(response).argmax()) - 30) :]


def listen(game: Iterator[Turn], transcribe: Callable[[Samples], str] | None) -> Counter[str]:
    echo, segmenter, now = Echo(), Segmenter(Vad()), 0.0
    counts: Counter[str] = Counter()
    for number, turn in enumerate(game):
        for sound, at in turn.played:
            echo.played(sound, now + at)
        last, at = turn.played[-1]
        speaks, stops = now + turn.played[0][1], now + at + len(last) / RATE
        fragments: list[Fragment] = []
        noticed, trusted = False, True
        for block in turn.microphone.reshape(-1, BLOCK):
            now += BLOCK / RATE
            began = time.process_time()
            cleaned = echo.clean(block, now)
            if speaks < now < stops + echo.tail:
                counts.update(blocks=1, microseconds=round(1e6 * (time.process_time() - began)))
                noticed, trusted = noticed or echo.somebody_spoke, trusted and echo.trusted
            cue = segmenter.feed(cleaned, now)
            if isinstance(cue, End) and cue.fragment.ends > speaks and cue.fragment.starts < stops + echo.tail + 0.2:
                fragments.append(cue.fragment)
        if number:
            kind = turn.kind or "alone"
            counts.update({kind: 1, f"{kind} noticed": noticed, f"{kind} fragment": bool(fragments)})
            counts.update(turns=1, trusted=trusted)
            if transcribe and turn.kind:
                words = [word for fragment in fragments for word in words_of(transcribe(fragment.audio))]
                counts[f"{kind} words"] += set(words_of(turn.text)) <= set(words)
    return counts


def moonshine() -> Callable[[Samples], str]:
    from voice_game.recognition.onnx.networks import Network
    from voice_game.recognition.onnx.search import Transcript, search
    from voice_game.recognition.onnx.whisper_window import LEVEL

    network = Network.load("moonshine-base", "en", "")

    def transcribe(audio: Samples) -> str:
        transcript, sound = Transcript(network, 16), network.encode(audio * np.float32(LEVEL / audio.std()))
        search(network.listen(sound, "", None), [], transcript)
        return network.text(transcript.tokens)

    return transcribe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    about = "holds .tsv files with the columns path, lang, kind (no, objection, remark, room, noise), text and speaker"
    parser.add_argument("speech", type=Path, help=f"a folder that {about}")
    parser.add_argument("--games", type=shell.positive, default=8, help="for each row")
    parser.add_argument("--noise", type=float, default=-15, help="in dB beside the player")
    parser.add_argument("--tuning", action="store_true", help="use the other speakers and simulated rooms")
    parser.add_argument("--no-words", action="store_true", help="do not transcribe")
    given = parser.parse_args()
    transcribe = None if given.no_words else moonshine()
    columns = ["no noticed", "no fragment", "no words", "objection fragment", "objection words", "remark words"]
    columns += ["alone noticed", "alone fragment"]
    rows: list[list[object]] = [["echo", *columns, "trusted", "core"]]
    with Voice(find("en"), "", 1, 1) as voice:
        table = Table(given.speech, cache(lambda text: voice.render(text).result()), given.tuning)
        for level, delay in [(-np.inf, 0.03), *product((-10, 0, 10), (0.03, 0.3))]:
            games = (table.game(level, delay, given.noise, np.random.default_rng(n)) for n in range(given.games))
            counts = sum((listen(game, transcribe) for game in games), Counter[str]())
            shares = [f"{counts[column]}/{counts[column.split()[0]]}" for column in columns]
            core = counts["microseconds"] / 1e6 / (counts["blocks"] * BLOCK / RATE)
            name = f"{level:+} dB, {delay * 1000:.0f} ms" if level > -np.inf else "none"
            rows.append([name, *shares, f"{counts['trusted']}/{counts['turns']}", f"{core:.0%}"])
    shell.print_table(rows)


def _rows(file: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(file.read_text(encoding="utf-8").splitlines(), delimiter="\t"))


def _word(clip: Samples) -> Samples:
    """The word in a clip, without the noise around it."""
    power = np.convolve(clip**2, np.ones(RATE // 25), "same")
    peak, quiet = power.argmax(), np.flatnonzero(power < power.max() / 50)
    first, last = quiet[quiet < peak].max(initial=peak - RATE // 3), quiet[quiet > peak].min(initial=peak + RATE // 3)
    return clip[max(0, first - RATE // 20) : last + RATE // 20]


def _loudspeaker(sound: Samples, path: Samples, drift: float, fraction: float = 0) -> Samples:
    """It distorts, has no bass, and runs on a clock of its own."""
    heard = soxr.resample(convolved(np.tanh(1.5 * sound) + 0.1 * sound**2, path), RATE, RATE * (1 + drift))
    size = 1 << len(heard).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    colour = (1j * hertz / (1j * hertz + 200)) ** 2 * np.exp(-2j * np.pi * hertz * fraction / RATE)
    return np.fft.irfft(np.fft.rfft(heard, size) * colour)[: len(heard)].astype(np.float32)


def _add(microphone: Samples, sound: Samples, at: int) -> None:
    microphone[at : at + len(sound)] += sound[: len(microphone) - at]


if __name__ == "__main__":
    shell.run(main)
