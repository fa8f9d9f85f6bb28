"""Draw the counts that `benchmarks.accuracy --json` saved."""

import argparse
import json
import re
from pathlib import Path

from benchmarks import shell, transcribers
from voice_game.errors import UserError
from voice_game.storage.files import read_text

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#999999")


def draw(results: dict[str, dict[str, dict[str, float]]], out: Path) -> None:
    transcribers.need("matplotlib")
    from matplotlib.figure import Figure

    systems = list(dict.fromkeys(system for by_system in results.values() for system in by_system))
    figure = Figure(figsize=(8, 0.9 + len(results) * (0.1 + 0.13 * len(systems))), dpi=110, layout="constrained")
    panels = figure.subplots(1, 2, sharey=True, width_ratios=(5, 3))
    height = 0.8 / len(systems)
    titles = {"right": "Right the first time, %", "harm": "Harm: moves nobody made, %"}
    for panel, (count, title) in zip(panels, titles.items(), strict=True):
        for n, system in enumerate(systems):
            rows = {row: by_system[system] for row, by_system in enumerate(results.values()) if system in by_system}
            places = [row - 0.4 + height * (n + 0.5) for row in rows]
            shares = [100 * sums[count] / sums["scenes"] for sums in rows.values()]
            bars = panel.barh(places, shares, height, color=COLOURS[n % len(COLOURS)], label=system)
            # Rare harm must not round to none.
            figures = [f"{share:.1f}" if 0 < share < 1 else f"{share:.0f}" for share in shares]
            panel.bar_label(bars, figures, fontsize=7, padding=2)
        panel.set_title(title, fontsize=10, loc="left")
        panel.set(xlim=(0, 110), xticks=[])
        panel.tick_params(length=0)
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    panels[0].set_yticks(range(len(results)), list(results), fontsize=9)
    panels[0].set_ylim(len(results) - 0.5, -0.5)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("accuracy", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", default="", type=re.compile, metavar="REGEX", help="the sets to draw")
    options = parser.parse_args()
    results = json.loads(read_text(options.accuracy, 1_000_000))
    chosen = {name: by_system for name, by_system in results.items() if options.only.search(name)}
    if not chosen:
        raise UserError(f"No set fits --only. Choose from: {', '.join(results)}.")
    draw(chosen, options.out)


if __name__ == "__main__":
    shell.run(main)
