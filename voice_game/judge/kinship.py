"""What ties a clue to one card. Illegal needs a dictionary's word for it; spelling alone gives doubtful."""

import unicodedata
from os.path import commonprefix

from voice_game.judge.roots import Route, Tracer
from voice_game.judge.ruling import Ruling, Verdict
from voice_game.text import squash

# Letters that two words must have in common before their spelling alone raises a doubt.
MIN_INSIDE = 4
MIN_SAME_START = 6
# Derivations between two words of which neither is simply made from the other.
MAX_SIDEWAYS = 2


def kinship(clue: str, card: str, tracer: Tracer) -> Ruling:
    ours, theirs = tracer.roots(clue), tracer.roots(card)
    alike = squash(clue) == squash(card)
    if alike and not _told_apart_by_accents(clue, card, tracer):
        return Ruling(Verdict.ILLEGAL, "same", card)
    meetings = [(ours[root], theirs[root]) for root in ours if root in theirs]
    if sure := [(up, down) for up, down in meetings if _plain(up, down)]:
        return _refusal(card, *min(sure, key=_distance))
    if alike or any(_suggestive(up, down) for up, down in meetings) or _look_related(clue, card, tracer):
        return Ruling(Verdict.DOUBTFUL, "resembles", card)
    return Ruling(Verdict.LEGAL)


def _told_apart_by_accents(clue: str, card: str, tracer: Tracer) -> bool:
    ours, theirs = set(tracer.readings(clue)), set(tracer.readings(card))
    one_word = all(len(entry.word) == len(squash(entry.word)) for entry in ours | theirs)
    return bool(ours and theirs and one_word and not ours & theirs)


def _plain(from_clue: Route, from_card: Route) -> bool:
    """Whether every step is sure, and the two words are near enough for a player to hear it."""
    if from_clue.unsure or from_card.unsure:
        return False
    sideways = from_clue.part or from_card.part or (from_clue.derivations and from_card.derivations)
    return not sideways or from_clue.derivations + from_card.derivations <= MAX_SIDEWAYS


def _distance(routes: tuple[Route, Route]) -> tuple[int, int, tuple[Route, Route]]:
    return sum(bool(route.part) for route in routes), sum(route.derivations for route in routes), routes


def _refusal(card: str, from_clue: Route, from_card: Route) -> Ruling:
    if from_clue.part and from_card.part:
        return Ruling(Verdict.ILLEGAL, "shares", card, from_card.part)
    if from_card.part:
        return Ruling(Verdict.ILLEGAL, "part", card, from_card.part)
    if from_clue.part:
        return Ruling(Verdict.ILLEGAL, "contains", card)
    return Ruling(Verdict.ILLEGAL, "same" if from_clue == from_card == Route() else "form", card)


def _suggestive(from_clue: Route, from_card: Route) -> bool:
    """Two guesses that meet are mostly chance, unless both are halves of compounds."""
    return not (from_clue.unsure and from_card.unsure) or bool(from_clue.part and from_card.part)


def _look_related(clue: str, card: str, tracer: Tracer) -> bool:
    """The last resort, for a word that the dictionary cannot speak for."""
    if tracer.readings(clue) and tracer.readings(card):
        return False
    # Decomposed, a syllable block counts for the letters in it.
    short, long = sorted((unicodedata.normalize("NFD", squash(text)) for text in (clue, card)), key=len)
    at_an_end = len(short) >= MIN_INSIDE and (long.startswith(short) or long.endswith(short))
    return at_an_end or len(commonprefix([short, long])) >= MIN_SAME_START  # noqa: RUF071
