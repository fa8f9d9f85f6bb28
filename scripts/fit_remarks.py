"""Fit a pack's remarks.npz to its wordings.txt, by kernel ridge regression.

python -m scripts.fit_remarks LANGUAGE MODEL
"""

import sys

import numpy as np

from scripts.wording_lines import read_lines
from voice_game.language.pack import find
from voice_game.recognition import remarks
from voice_game.storage import models

KINDS = {"remark": 1, "yes": 1, "objection": -1, "no": -1, "undo": -1}
RIDGE = 0.5


def main() -> None:
    pack, model = find(sys.argv[1]), sys.argv[2]
    encoder, card = (
        remarks.SentenceEncoder(models.folder(model, "")),
        pack.read("announcements")["lines"]["sample_clue"],
    )
    lines = [(kind, line.replace("{card}", card)) for kind, line in read_lines(pack) if kind in KINDS]
    stored = np.array([encoder.encode(line) for _, line in lines], np.float16)
    near = remarks.nearness(stored.astype(np.float32), stored.astype(np.float32))
    weights = np.linalg.solve(near + RIDGE * np.eye(len(lines)), [KINDS[kind] for kind, _ in lines])
    np.savez_compressed(pack.folder / remarks.FILE, model=model, lines=stored, weights=weights.astype(np.float32))


if __name__ == "__main__":
    main()
