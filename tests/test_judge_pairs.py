"""The judge's accuracy on model-labelled pairs. docs/judge.md has the figures."""

from collections import Counter
from pathlib import Path

import pytest

from benchmarks.judge import read_pairs
from voice_game import settings
from voice_game.judge import Judge
from voice_game.language.pack import find

PAIRS = [pair for path in sorted(Path(__file__).with_name("clue_pairs").glob("*.tsv")) for pair in read_pairs(path)]


def shares(language, label):
    judge = Judge(find(language), settings.defaults())
    pairs = [pair for pair in PAIRS if (pair["lang"], pair["verdict"]) == (language, label)]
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
