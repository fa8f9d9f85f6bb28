"""Run scenes through the referee, and with --baselines through faster-whisper and PocketSphinx too."""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks import baselines, labels, marks, product, scenes, shell, transcribers
from benchmarks.labels import Labelled
from benchmarks.transcribers import Sphinx, Whisper
from voice_game.app.scenes import Scene

SYNTHETIC_EACH = 20
Systems = dict[str, Callable[[Scene], marks.Outcome]]
# The sums of marks.summed, by set and then by system.
Results = dict[str, dict[str, dict[str, float]]]


def systems_for(language: str, options: argparse.Namespace) -> Systems:
    ours = product.Product(language, options.engine)
    systems: Systems = {product.NAME: ours.play}
    if options.baselines:
        grammar, code = ours.language.grammar, ours.language.pack.code
        systems[Whisper.name] = baselines.player(Whisper(options.whisper, code), grammar)
        if code == Sphinx.language:
            systems[Sphinx.name] = baselines.player(Sphinx(grammar), grammar)
    return systems


def measure(chosen: Sequence[Labelled], systems: Systems, failures: bool = False) -> Results:
    results: Results = {}
    for name in dict.fromkeys(one.set for one in chosen):
        print(f"{name}…", file=sys.stderr)
        for system, play in systems.items():
            played = [(one, play(one.scene)) for one in chosen if one.set == name]
            results.setdefault(name, {})[system] = marks.summed(played)
            for one, outcome in played if failures else ():
                if (mark := marks.mark(one.expect, outcome)) != "right":
                    answers = [event["text"] for event in outcome.named("say")]
                    print(f"{mark}: {system}, {one.scene.id}, {one.fields.get('said')!r}: {answers}")
    return results


def report(results: Results) -> None:
    rows: list[list[object]] = [["set", "system", "scenes", "right %", "missed", "wrong", "harm", "CPU ms a scene"]]
    talk: list[list[object]] = [["talk", "system", "minutes", "speaks unasked, a minute", "clues taken"]]
    clues: list[list[object]] = [["clues", "system", "right %", f"in the first {marks.OFFERS} offered, %"]]
    for name, by_system in results.items():
        for system, sums in by_system.items():
            right, cpu = f"{100 * sums['right'] / sums['scenes']:.1f}", 1000 * sums["cpu_seconds"] / sums["scenes"]
            rows.append([name, system, sums["scenes"], right, sums["missed"], sums["wrong"], sums["harm"], round(cpu)])
            if minutes := sums["talk_seconds"] / 60:
                rate = sums["spoke_unasked"] / minutes
                talk.append([name, system, f"{minutes:.1f}", f"{rate:.2f}", sums["clues_from_talk"]])
            if sums["clues"]:
                clues.append([name, system, right, f"{100 * sums['clues_offered'] / sums['clues']:.1f}"])
    for table in (rows, talk, clues):
        if table[1:]:
            shell.print_table(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path, nargs="?", help="a scenes file (default: make synthetic ones)")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--language")
    parser.add_argument("--only", default="", metavar="REGEX", help="the sets to run, such as en/touch")
    parser.add_argument("--each", type=shell.positive, metavar="N", help="the most scenes from a set")
    parser.add_argument("--baselines", action="store_true")
    parser.add_argument("--failures", action="store_true", help="list each scene that was not right")
    parser.add_argument("--json", type=Path, metavar="OUT", help="save the counts, for benchmarks.plot")
    transcribers.add_option(parser)
    options = parser.parse_args()
    results: Results = {}
    with tempfile.TemporaryDirectory() as folder:
        made = scenes.synthetic(options.language or "en", scenes.USUAL_ROOMS, options.each or SYNTHETIC_EACH, seed=0)
        path = options.scenes or scenes.write(Path(folder), made)
        chosen = labels.read(path, options.language, options.only, options.each)
        for language in dict.fromkeys(one.language for one in chosen):
            own = [one for one in chosen if one.language == language]
            results |= measure(own, systems_for(language, options), options.failures)
    report(results)
    if options.json:
        options.json.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    shell.run(main)
