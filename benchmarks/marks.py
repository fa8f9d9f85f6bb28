"""What came of a scene, and the sums for a set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from benchmarks.labels import Labelled

Event = Mapping[str, Any]
# The referee's first reading of a clue, and those that it offers after each "no".
OFFERS = 3


@dataclass
class Outcome:
    # Only what followed the start of the audio.
    events: list[Event] = field(default_factory=list)
    # Readings of a clue, likeliest first, each with "word" and "number".
    offers: list[Event] = field(default_factory=list)
    cpu_seconds: float = 0.0

    def named(self, name: str) -> list[Event]:
        return [event for event in self.events if event["event"] == name]


def is_clue(reading: Event, expect: Event) -> bool:
    return reading["word"].lower() in expect["clue"] and str(reading["number"]) == str(expect["number"])


def mark(expect: Event, outcome: Outcome) -> str:
    """One of right, missed (the player repeats), wrong (the player corrects it) and harm (nobody can)."""
    revealed = [event["word"] for event in outcome.named("reveal")]
    pointed = {event["word"] for event in outcome.named("point")}
    turns, clues = [event["team"] for event in outcome.named("turn")], outcome.named("clue")
    if revealed:
        return "right" if revealed == [expect.get("reveal")] else "harm"
    if turns:
        return "right" if turns == [expect.get("turn")] else "harm"
    if card := expect.get("reveal") or expect.get("point"):
        return "wrong" if pointed - {card} else "right" if pointed and "point" in expect else "missed"
    if "clue" in expect and clues:
        return "right" if is_clue(clues[-1], expect) else "wrong"
    if not expect.get("nothing"):
        return "missed"
    if clues:
        return "harm"
    return "wrong" if pointed or (outcome.named("say") and not expect.get("may_speak")) else "right"


def summed(played: Sequence[tuple[Labelled, Outcome]]) -> dict[str, float]:
    """Counts only, so that the sums of several runs can be added."""
    marks = [mark(scene.expect, outcome) for scene, outcome in played]
    talk = [(scene, outcome) for scene, outcome in played if scene.is_talk]
    timed = [(scene.speech, outcome) for scene, outcome in talk if "speech" in scene.fields]
    clues = [(scene.expect, outcome.offers[:OFFERS]) for scene, outcome in played if "clue" in scene.expect]
    return {
        "scenes": len(played),
        **{name: marks.count(name) for name in ("right", "missed", "wrong", "harm")},
        "cpu_seconds": round(sum(outcome.cpu_seconds for _, outcome in played), 3),
        "talk_seconds": round(sum(end - start for (start, end), _ in timed), 3),
        "spoke_unasked": sum(len(outcome.named("say")) for _, outcome in timed),
        "clues_from_talk": sum(bool(outcome.named("clue")) for _, outcome in talk),
        "clues": len(clues),
        "clues_offered": sum(any(is_clue(offer, expect) for offer in offers) for expect, offers in clues),
    }
