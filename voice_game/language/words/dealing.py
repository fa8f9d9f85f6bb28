"""Choosing 25 cards that the referee can tell apart."""

import random
from collections.abc import Collection, Sequence
from itertools import combinations

from voice_game.game.moves import CARDS
from voice_game.language.words.sounds import Sounds
from voice_game.text import squash

# Looking at no more words than this keeps a deal quick, whatever the list.
CANDIDATES = 150


def draw(
    words: Sequence[str], used: Collection[str], sounds: Sounds, commands: Collection[str], chance: random.Random
) -> list[str]:
    """Deal from 25 or more words. Used ones return only when the fresh ones cannot fill a clear table."""
    spent, distinct = set(used), dict.fromkeys(words)
    fresh, stale = [word for word in distinct if word not in spent], [word for word in distinct if word in spent]
    # A word list and the deck may spell one card in two ways.
    by_card: dict[str, str] = {}
    for pile in (fresh, stale):
        for word in chance.sample(pile, min(CANDIDATES, len(pile))):
            by_card.setdefault(squash(word), word)
    pool = list(by_card.values())
    commanding = sounds.namesakes(pool, commands)
    cards = _clear(pool, sounds, commanding)
    if len(cards) < CARDS:
        # A tight list: the words with the fewest neighbours leave the most room.
        pool.sort(key=lambda word: (word in spent, sum(sounds.alike(word, other) for other in by_card.values())))
        cards = _clear(pool, sounds, commanding)
    if len(cards) < CARDS:
        clear = set(cards)
        cards = sorted(pool, key=lambda word: (word in commanding, word in spent, word not in clear))
    return chance.sample(cards[:CARDS], CARDS)


def hard_to_name(cards: Sequence[str], sounds: Sounds, commands: Collection[str]) -> list[tuple[str, str]]:
    """(card, "") for each card that is a command, or sounds just like one; (card, other) for two easily confused."""
    commanding = sounds.namesakes(cards, commands)
    pairs = [pair for pair in combinations(cards, 2) if sounds.confusable(*pair)]
    return [(card, "") for card in cards if card in commanding] + pairs


def _clear(pool: list[str], sounds: Sounds, commanding: Collection[str]) -> list[str]:
    cards: list[str] = []
    for word in pool:
        if word not in commanding and not any(sounds.alike(word, card) for card in cards):
            cards.append(word)
            if len(cards) == CARDS:
                break
    return cards
