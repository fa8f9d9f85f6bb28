"""Comparing a clue with one card. Illegal needs a link in the dictionary; spelling alone gives doubtful."""

import unicodedata
from itertools import starmap
from os.path import commonprefix

from voice_game.language.judge.roots import Chain, RootFinder
from voice_game.language.judge.ruling import Ruling, Verdict
from voice_game.text import loose_squash, squash

# Letters that two words must have in common before their spelling alone raises a doubt.
MIN_INSIDE = 4
MIN_SAME_START = 6
# Derivations between two words of which neither is simply made from the other.
MAX_INDIRECT = 2


def compare(clue: str, card: str, finder: RootFinder) -> Ruling:
    ours, theirs = finder.roots(clue), finder.roots(card)
    alike = loose_squash(clue) == loose_squash(card)
    if alike and not _told_apart_by_accents(clue, card, finder):
        return Ruling(Verdict.ILLEGAL, "same", card)
    particles = finder.morphology.particles
    shared = [(ours[root], theirs[root]) for root in ours if root in theirs]
    if sure := [chains for chains in shared if _surely_related(*chains) and not _only_a_particle(chains, particles)]:
        return _refusal(card, *min(sure, key=_distance))
    # A particle is worth a doubt where both words begin with it.
    if loose_squash(clue)[:2] != loose_squash(card)[:2]:
        shared = [chains for chains in shared if not _only_a_particle(chains, particles)]
    if alike or any(starmap(_possibly_related, shared)) or _look_related(clue, card, finder):
        return Ruling(Verdict.DOUBTFUL, "resembles", card)
    return Ruling(Verdict.LEGAL)


def _told_apart_by_accents(clue: str, card: str, finder: RootFinder) -> bool:
    if not finder.dictionary:
        return squash(clue) != squash(card)
    ours, theirs = set(finder.readings(clue)), set(finder.readings(card))
    one_word = all(len(entry.word) == len(loose_squash(entry.word)) for entry in ours | theirs)
    return bool(ours and theirs and one_word and not ours & theirs)


def _only_a_particle(chains: tuple[Chain, Chain], particles: frozenset[str]) -> bool:
    """A particle inside a word counts only against that particle by itself."""
    return any(loose_squash(c.part) in particles for c in chains) and all(c.part or c.derivations for c in chains)


def _surely_related(from_clue: Chain, from_card: Chain) -> bool:
    """Whether every step is sure, and the two words are near enough for a player to hear it."""
    for one, other in ((from_clue, from_card), (from_card, from_clue)):
        if one.unsure or (one.irregular and other.part) or (one.homograph and (other.part or other.derivations)):
            return False
    indirect = from_clue.part or from_card.part or (from_clue.derivations and from_card.derivations)
    return not indirect or from_clue.derivations + from_card.derivations <= MAX_INDIRECT


def _distance(chains: tuple[Chain, Chain]) -> tuple[int, int, tuple[Chain, Chain]]:
    return sum(bool(chain.part) for chain in chains), sum(chain.derivations for chain in chains), chains


def _refusal(card: str, from_clue: Chain, from_card: Chain) -> Ruling:
    if from_card.part:
        return Ruling(Verdict.ILLEGAL, "shares" if from_clue.part else "part", card, from_card.part)
    if from_clue.part:
        return Ruling(Verdict.ILLEGAL, "contains", card)
    return Ruling(Verdict.ILLEGAL, "same" if from_clue == from_card == Chain() else "form", card)


def _possibly_related(from_clue: Chain, from_card: Chain) -> bool:
    """Two unsure chains to one root are mostly chance, unless both are halves of compounds."""
    return not (from_clue.unsure and from_card.unsure) or bool(from_clue.part and from_card.part)


def _look_related(clue: str, card: str, finder: RootFinder) -> bool:
    """The last resort, for a word that is not in the dictionary."""
    if finder.readings(clue) and finder.readings(card):
        return False
    # Decomposed, a syllable block counts for the letters in it.
    short, long = sorted((unicodedata.normalize("NFD", loose_squash(text)) for text in (clue, card)), key=len)
    at_an_end = len(short) >= MIN_INSIDE and (long.startswith(short) or long.endswith(short))
    return at_an_end or len(commonprefix([short, long])) >= MIN_SAME_START  # noqa: RUF071
