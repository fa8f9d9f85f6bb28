"""The benchmarks' own measuring: a figure is worth no more than the count behind it."""

import json
import random
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks import baselines, commands, evening, labels, layout, live, marks, scenes, stages
from benchmarks.players import Players
from benchmarks.product import Product
from benchmarks.rooms import ROOMS
from benchmarks.speech import LANGUAGES
from voice_game.audio.samples import RATE
from voice_game.game.key import Deal
from voice_game.game.moves import Mode
from voice_game.speech import catalogue
from voice_game.storage import paths

needs_a_voice = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
CLUE = {"clue": ["knight", "night"], "number": 2}


@pytest.fixture(autouse=True)
def plain_voices(monkeypatch, tmp_path):
    monkeypatch.setattr(catalogue, "has_piper", lambda: False)
    monkeypatch.setattr(paths, "cache_folder", lambda: tmp_path / "cache")


def event(name, word="whale", **fields):
    return {"event": name, "word": word, **fields}


@pytest.mark.parametrize(
    ("expect", "events", "mark"),
    [
        ({"reveal": "whale"}, [event("point"), event("reveal"), event("turn", team="blue")], "right"),
        ({"reveal": "whale"}, [event("point"), event("say")], "missed"),
        ({"reveal": "whale"}, [event("point", "wave")], "wrong"),
        ({"reveal": "whale"}, [event("reveal", "wave")], "harm"),
        ({"point": "whale"}, [event("point")], "right"),
        ({"point": "whale"}, [event("reveal")], "harm"),
        (CLUE, [event("clue", "Night", number=2)], "right"),
        (CLUE, [event("clue", "night", number=3)], "wrong"),
        (CLUE, [], "missed"),
        ({"turn": "blue"}, [event("turn", team="blue")], "right"),
        ({"nothing": True}, [], "right"),
        ({"nothing": True}, [event("say")], "wrong"),
        ({"nothing": True, "may_speak": True}, [event("say")], "right"),
        ({"nothing": True}, [event("clue", number=1)], "harm"),
        ({"nothing": True}, [event("turn", team="blue")], "harm"),
    ],
)
def test_each_scene_gets_the_mark_it_deserves(expect, events, mark):
    assert marks.mark(expect, marks.Outcome(events)) == mark


@pytest.mark.parametrize("name", ["table", "lively"])
def test_a_room_rings_for_as_long_as_it_says(name):
    room = ROOMS[name]
    remaining = np.cumsum(room.response(np.random.default_rng(0))[::-1] ** 2)[::-1]
    decibels = 10 * np.log10(remaining / remaining[0])
    seconds_for_30_db = (np.argmax(decibels < -35) - np.argmax(decibels < -5)) / RATE
    assert 2 * seconds_for_30_db == pytest.approx(room.reverberation, rel=0.25)


@needs_a_voice
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_written_line_means_what_its_scene_expects(language):
    author, product, chance = scenes.Author(language), Product(language), random.Random(0)
    for kind in ("word", "touch", "clue"):
        for template in author.speakers.lines[kind]:
            scene, outcome = author.script(kind, template, chance), marks.Outcome()
            simulation = product.simulation(outcome.events, deaf=True)
            simulation.referee.begin(Deal.from_fields(scene))
            for line in [*scene["typed"], scene["said"]]:
                outcome.events.clear()
                simulation.type(line)
            assert marks.mark(scene["expect"], outcome) == "right", scene["said"]


@needs_a_voice
def test_scenes_repeat_with_their_seed_and_hold_speech_where_they_say(tmp_path):
    first, again = (list(scenes.Author("fr").scenes("touch", ["table"], 2, seed=3)) for _ in range(2))
    assert all(a[0] == b[0] and np.array_equal(a[1], b[1]) for a, b in zip(first, again, strict=True))
    [one] = labels.read(scenes.write(tmp_path, first), only="fr/touch/table", each=1)
    [(lively, _)] = scenes.livelier([one], seed=0)
    assert (lively["id"], lively["expect"]) == ("fr/touch/table+lively/0", one.expect)
    audio, (start, end) = first[0][1], (int(seconds * RATE) for seconds in one.speech)
    assert 20 * np.log10(audio[start:end].std() / audio[:start].std()) == pytest.approx(15, abs=3)


@pytest.mark.parametrize(
    ("heard", "revealed"),
    [("Touch whale.", 1), ("We touched wale", 1), ("Should we touch whale?", 0), ("Don't touch whale.", 0)],
)
def test_the_baseline_forgives_a_slip_but_is_no_straw_man(heard, revealed):
    cards, names = ["whale", *(f"card{letter}" for letter in "abcdefghijklmnopqrstuvwx")], []
    deal = Deal.drawn(cards, Mode.TEAMS, random.Random(0))
    game = baselines.Baseline(None, Product("en").language.grammar, deal, lambda name, _: names.append(name))
    game.take("ocean, two")
    game.take(heard)
    assert names.count("reveal") == revealed


def test_speech_is_found_in_a_recording_that_arrived_unevenly():
    chance = np.random.default_rng(0)
    speech, heard = chance.normal(0, 0.1, RATE // 2), chance.normal(0, 0.02, 2 * RATE)
    heard[RATE : RATE + len(speech)] += speech
    arrivals = 100 + np.arange(1, 401) * 0.005 + chance.choice([0, 0.08], 400)
    recording = SimpleNamespace(samples=heard, loud_times=lambda level: arrivals)
    assert live.located(speech, recording) == pytest.approx(101.5, abs=0.001)


def test_a_missed_card_is_one_correction_and_not_one_for_each_that_follows():
    needed = layout.corrections(["bat", "Ice cream", "knight", "owl"], ["icecream", "night", "owl"])
    assert needed == [("bat", ""), ("knight", "night")]


class Typing(stages.Simulated):
    """Lines reach the referee as text, after `mishear` has had them."""

    def __init__(self, mishear):
        simulation = Product("en").simulation(events := [], deaf=True)
        simulation.referee.new_game()
        super().__init__(simulation, events, None, None)
        self.mishear = mishear

    def say(self, text, attempt, move):
        if line := self.mishear(self.game()[1], text, attempt, move):
            self.type(line)

    def wait(self, seconds):
        self._simulation.wait(seconds)


def counts_of_a_game(mishear):
    stage, author = Typing(mishear), scenes.Author("en")
    players = Players(stage, author, evening.stock(author), seed=1, think=5, pause=5)
    assert players.play(until=10_000)
    players.again()
    assert not stage.game()[1].log
    return players.counts


@needs_a_voice
def test_players_who_are_missed_at_first_repeat_themselves_and_no_fault_is_counted():
    counts = counts_of_a_game(lambda table, text, attempt, move: move and attempt and text)
    assert counts["moves"] > 10
    assert not any(counts[name] for name in (*evening.FAULTS, "moves right first time"))


@needs_a_voice
def test_an_evening_counts_what_talk_did_to_the_game():
    def gullible(table, text, attempt, move):
        if move or table.winner:
            return text
        return (
            "we pass"
            if table.guesses
            else f"touch {table.words[table.visible[0]]}"
            if table.clue
            else "clue nostalgia 2"
        )

    counts = counts_of_a_game(gullible)
    assert counts["unasked reveals"]
    assert counts["spoke unasked"]


def test_the_timed_replay_plays_real_moves(tmp_path):
    actions = commands.Actions("en", tmp_path)
    actions.replay(1)()
    scene, events = json.loads((tmp_path / "scenes.jsonl").read_text()), []
    simulation = Product("en").simulation(events, deaf=True)
    simulation.referee.begin(Deal.from_fields(scene))
    for line in scene["typed"]:
        simulation.type(line)
    assert "reveal" in [event["event"] for event in events]
    assert len(actions.undo(20)().history) == 19
