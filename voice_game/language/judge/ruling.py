"""What the judge says about a clue."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    LEGAL = "legal"
    DOUBTFUL = "doubtful"
    ILLEGAL = "illegal"


@dataclass(frozen=True)
class Ruling:
    """`reason` names an announcement, `card` is spelled as it was given, and `part` is what the two share."""

    verdict: Verdict
    reason: str = ""
    card: str = ""
    part: str = ""
