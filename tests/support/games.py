"""Deals and random legal games, for the tests of the rules and saved games."""

import random

from hypothesis import HealthCheck, Phase
from hypothesis import strategies as st

from voice_game.game.key import Deal
from voice_game.game.moves import UNLIMITED, Clue, Decline, Foul, Mode, Pass, ShowKey, TimeUp, Undo

WORDS = [
    *("whale", "wave", "piano", "castle", "ladder", "tiger", "rocket", "garden", "mirror", "pepper"),
    *("anchor", "violin", "desert", "candle", "monkey", "bridge", "pillow", "forest", "button", "camera"),
    *("dragon", "lemon", "tunnel", "feather", "island"),
]
# Red's agents are cards 0 to 8, blue's 9 to 16, the bystanders 17 to 23.
KEY = "R" * 9 + "B" * 8 + "N" * 7 + "A"
BLUE, BYSTANDER, ASSASSIN = 9, 17, 24
# Hypothesis, seeded and without shrinking, which takes minutes for a whole evening.
QUICK = {"deadline": None, "derandomize": True, "database": None, "suppress_health_check": list(HealthCheck)}
QUICK["phases"] = [Phase.generate]


def laid(mode="teams"):
    return Deal.from_fields({"words": WORDS, "key": KEY, "mode": mode})


def attempt(deal, table, chance):
    """Any entry that agrees with the key, legal or not. Own agents are favoured, so that games run long."""
    own = [card for card in table.visible if deal.key[card] is table.team.agent]
    card = chance.choice(own) if own and chance.random() < 0.6 else chance.randrange(25)
    clue = Clue("océan", chance.choice([0, 1, 1, 2, 3, 9, UNLIMITED]))
    common = [clue, deal.touch(card), deal.cover(table, card)]
    return chance.choice([*common * 3, Pass(), TimeUp(), Foul(), Decline(), Undo(), ShowKey()])


def played(seed, mode, attempts):
    chance = random.Random(seed)
    deal = Deal.drawn(WORDS, mode, chance)
    table = deal.table()
    for _ in range(attempts):
        entry = attempt(deal, table, chance)
        if not table.objection(type(entry), getattr(entry, "card", None)):
            table = table.after(entry)
    return deal, table


seeds = st.integers(0, 2**32)
modes = st.sampled_from(Mode)
games = st.builds(played, seeds, modes, st.integers(0, 150))
