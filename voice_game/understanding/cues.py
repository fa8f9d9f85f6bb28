"""What the microphone tells before anything is understood."""

from dataclasses import dataclass

from voice_game.language.phrases import Heard


class Voices:
    """Someone has started to speak. A `Heard` follows, unless the referee speaks first."""


@dataclass(frozen=True)
class Glimpse:
    """A first impression of speech that may not be over. It can earn the tick and nothing else."""

    heard: Heard


class Objection:
    """Someone talked over the referee."""


Cue = Voices | Glimpse | Objection | Heard
