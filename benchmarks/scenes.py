"""Make synthetic scenes for `voice-game replay` and the benchmarks, or put existing ones through the lively room."""

import argparse
import json
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from benchmarks import labels, shell
from benchmarks.rooms import ROOMS, convolved
from benchmarks.speech import LANGUAGES, PACES, Speakers, filled
from voice_game.app.replay import read_audio
from voice_game.audio.samples import RATE, Samples
from voice_game.game.key import Deal
from voice_game.game.moves import Mode
from voice_game.language.judge import Verdict
from voice_game.language.language import Language
from voice_game.language.words import dealing
from voice_game.language.words.deck import deck
from voice_game.storage import settings

KINDS = ("word", "touch", "clue", "talk-guess", "talk-clue")
USUAL_ROOMS = ("table", "lively")
# Seconds of the room alone. What follows must outlast a read-back and its beat.
BEFORE, AFTER = 2, 4
NUMBERS = (1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 0, "unlimited")
Made = tuple[dict[str, Any], Samples]


class Author:
    """Writes scenes in one language."""

    def __init__(self, code: str) -> None:
        self.language = Language(settings.defaults().changed({"language": code}, "the command line"))
        self.speakers = Speakers(self.language.pack)
        self._deck = deck(self.language.pack)

    def scenes(self, kind: str, rooms: Sequence[str], each: int, seed: int) -> Iterator[Made]:
        """The same speech in every room, so that only the room differs."""
        code, chatter = self.language.pack.code, self.speakers.chatter()
        for name in rooms:
            chance, room = random.Random(f"{seed} {code} {kind}"), ROOMS[name]
            air = np.random.default_rng(list(f"{seed} {code} {kind} {name}".encode()))
            # Every line has its turn before any comes again.
            templates = chance.sample(self.speakers.lines[kind], len(self.speakers.lines[kind]))
            for n in range(each):
                fields = self.script(kind, templates[n % len(templates)], chance)
                voice = chance.choice(self.speakers.voices)
                speech = self.speakers.say(fields["said"], voice, chance.choice(PACES))
                audio, heard = room.noise((BEFORE + AFTER) * RATE + len(speech), chatter, air), room.carry(speech, air)
                audio[BEFORE * RATE :][: len(heard)] += heard
                about = {"voice": voice, "speech": [BEFORE, round(BEFORE + len(speech) / RATE, 3)]}
                scene = {"id": f"{code}/{kind}/{name}/{n}", "language": code, **fields, **about}
                yield scene, audio * (air.uniform(0.05, 0.6) / abs(audio).max())

    def script(self, kind: str, template: str, chance: random.Random) -> dict[str, Any]:
        language, spellings = self.language, chance.choice(self.speakers.clues)
        word, number = spellings[0], chance.choice(NUMBERS)
        cards = self.board([word], chance)
        card, other = chance.sample(cards, 2)
        expect: dict[str, Any] = {"word": {"point": card}, "touch": {"reveal": card}}.get(kind) or {"nothing": True}
        if kind == "clue":
            silent_plurals = [form for form in language.grammar.spellings(word) if language.sounds.same(word, form)]
            expect = {"clue": sorted({*map(str.lower, spellings), *silent_plurals}), "number": number}
        return {
            **Deal.drawn(cards, Mode.TEAMS, chance).to_fields(),
            "typed": [] if kind in ("clue", "talk-clue") else [self.opening(2)],
            "said": filled(template, card=card, other=other, word=word, number=self.number(number)),
            "expect": expect,
        }

    def board(self, clues: Sequence[str], chance: random.Random) -> list[str]:
        """Cards as the referee would deal them, on which these clues are legal."""
        language = self.language
        while True:
            cards = dealing.draw(self._deck, (), language.sounds, language.grammar.commands, chance)
            if not any(self.blocks(card, clue) for card in cards for clue in clues):
                return cards

    def blocks(self, card: str, clue: str) -> bool:
        ruling = self.language.judge.rule(clue, [card])
        return (ruling.verdict is Verdict.ILLEGAL and bool(ruling.card)) or self.language.sounds.same(clue, card)

    def opening(self, number: object) -> str:
        return str(self.speakers.lines["opening"].format(number=self.number(number)))

    def number(self, number: Any) -> str:
        return self.language.grammar.numbers[number][0]


def synthetic(language: str, rooms: Sequence[str], each: int, seed: int) -> Iterator[Made]:
    author = Author(language)
    for kind in KINDS:
        yield from author.scenes(kind, rooms, each, seed)


def livelier(scenes: Iterable[labels.Labelled], seed: int) -> Iterator[Made]:
    """Add the lively room's reverberation, and as much of its noise as the scene lacks."""
    room, air, chatter = ROOMS["lively"], np.random.default_rng(abs(seed)), dict[str, list[Samples]]()
    for n, one in enumerate(scenes):
        if one.language not in chatter:
            chatter[one.language] = Author(one.language).speakers.chatter()
        dry, (start, end) = read_audio(one.audio), (int(seconds * RATE) for seconds in one.speech)
        audio = convolved(dry, room.response(air))[: len(dry)]
        noise = room.noise(len(audio), chatter[one.language], air) * audio[start:end].std()
        present = audio[:start].var() if start else 0
        audio += noise * np.sqrt(max(0, 1 - present / noise.var()))
        yield {**one.fields, "id": f"{one.set}+lively/{n}"}, audio * (abs(dry).max() / abs(audio).max())


def write(folder: Path, made: Iterable[Made]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    lines = []
    for scene, audio in made:
        name = f"{scene['id'].replace('/', '-')}.flac"
        soundfile.write(folder / name, audio, RATE)
        lines.append(json.dumps({**scene, "audio": name}, ensure_ascii=False) + "\n")
    path = folder / "scenes.jsonl"
    path.write_text("".join(lines), encoding="utf-8")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder for scenes.jsonl and its audio")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--language", choices=LANGUAGES)
    parser.add_argument("--each", type=shell.positive, default=60, help="scenes in a set (default: 60)")
    parser.add_argument("--rooms", nargs="+", choices=ROOMS, default=USUAL_ROOMS)
    parser.add_argument("--lively", type=Path, metavar="SCENES", help="put these scenes through the lively room")
    parser.add_argument("--only", default="", metavar="REGEX", help="with --lively: the sets to take")
    options = parser.parse_args()
    if not options.lively:
        made = synthetic(options.language or "en", options.rooms, options.each, options.seed)
    elif options.lively.resolve().parent == options.out.resolve():
        parser.error("that would overwrite the scenes: name another folder")
    else:
        made = livelier(labels.read(options.lively, options.language, options.only, options.each), options.seed)
    print(write(options.out, made))


if __name__ == "__main__":
    shell.run(main)
