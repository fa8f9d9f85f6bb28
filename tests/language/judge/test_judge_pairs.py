"""The judge's accuracy on model-labelled pairs. docs/judge.md has the figures."""

from collections import Counter
from pathlib import Path

import pytest

from benchmarks.judge import read_pairs
from voice_game.language.judge import Judge
from voice_game.language.pack import find
from voice_game.storage import settings

FOLDER = Path(__file__).with_name("clue_pairs")


def shares(language, label, folder=FOLDER):
    judge = Judge(find(language), settings.defaults())
    labelled = [pair for path in folder.glob("*.tsv") for pair in read_pairs(path)]
    pairs = [pair for pair in labelled if (pair["lang"], pair["verdict"]) == (language, label)]
    called = Counter(judge.rule(pair["clue"], [pair["card"]]).verdict for pair in pairs)
    return Counter({verdict: count / len(pairs) for verdict, count in called.items()})


@pytest.mark.parametrize(("language", "caught", "missed"), [("en", 0.9, 0.03), ("fr", 0.8, 0.06)])
def test_illegal_clues_are_caught(language, caught, missed):
    called = shares(language, "illegal")
    assert called["illegal"] >= caught
    assert called["legal"] <= missed


@pytest.mark.parametrize("language", ["en", "fr"])
def test_legal_clues_are_cleared(language):
    called = shares(language, "legal")
    assert called["legal"] >= 0.85
    assert called["illegal"] <= 0.01


@pytest.mark.parametrize(("language", "caught", "refused"), [("en", 0.85, 0.07), ("fr", 0.6, 0.02)])
def test_word_families_are_told_from_distant_relatives(language, caught, refused):
    assert shares(language, "illegal", FOLDER / "families")["illegal"] >= caught
    assert shares(language, "legal", FOLDER / "families")["illegal"] <= refused
