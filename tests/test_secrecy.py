"""Nothing public depends on the part of the key that is still hidden."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games import KEY
from tests.table import Players
from tests.test_dialogue_machine import QUICK, Watched, acts, choices
from voice_game.live import view
from voice_game.rules.moves import Cover, Refusal, Touch


def twin_key(log, chance):
    """Another key that agrees with all that the table has learnt. A random cover is picked among one team's agents."""
    known = {entry.card for entry in log if isinstance(entry, Touch | Cover | Refusal)}
    covered = {KEY[entry.card] for entry in log if isinstance(entry, Cover)}
    hidden = [card for card in range(25) if card not in known and KEY[card] not in covered]
    moved = dict(zip(hidden, chance.sample(hidden, len(hidden)), strict=True))
    return "".join(KEY[moved.get(card, card)] for card in range(25))


@settings(max_examples=30, **QUICK)
@given(choices, st.lists(acts, min_size=30, max_size=60), st.integers(0, 999))
def test_two_games_that_differ_only_in_hidden_identities_look_and_sound_the_same(chosen, script, seed):
    first, log = Watched(KEY, chosen), ()
    for act in script:
        first.act(act)
        tables = [status.table for status in first.public[-1:] if status.deal_number == 1]
        log = tables[0].log if tables else log
    second = Watched(twin_key(log, random.Random(seed)), chosen)
    for act in script:
        second.act(act)
    assert first.public == second.public


def test_a_cover_is_asked_about_in_the_same_words_whoever_the_card_belongs_to():
    lines = ("ocean, two", "foul")
    own, others = (Players(*lines, key=key).type("cover pepper", "no") for key in (KEY, KEY[::-1]))
    assert own.events == others.events != []


def test_a_refused_cover_says_only_that_the_card_is_not_that_teams():
    keys = (KEY, "A" + KEY[1:-1] + "R", "N" + KEY[1:17] + "R" + KEY[18:])
    heard = [Players("ocean, two", "foul", key=key).type("cover whale", "yes").events for key in keys]
    assert heard[0] == heard[1] == heard[2]
    assert "not a Blue agent" in heard[0][-1]["text"]


def test_the_note_on_a_doubtful_clue_is_for_the_key_screen_alone():
    players = Players().type("zorblat, two")
    note = view.secrets(players.referee).note
    assert players.said == ["Zorblat, two."]
    assert "dictionary" in note and note not in repr(players.status)
