"""The sound card's faults: which of them hold, and when to speak of one."""

from voice_game.app.referee import Referee

DEAFENING = frozenset({"no_portaudio", "no_microphone"})
SILENT = "microphone_silent"
# A microphone that is back within this many seconds, as when the lid is opened, is not spoken of.
SHORTEST_LOSS = 1.0
# Some headsets give exact zeros whenever nobody talks. So silence is spoken of these seconds after it shows on the
# screen, and each further time only after so many times as long.
FIRST_SILENCE = 15.0
LONGER_SILENCE = 8
# Sound that comes within these seconds of speaking of silence is the referee's own: in place of a microphone that is
# gone, a sound server may offer what the loudspeaker plays.
OWN_ECHO = 0.7


class DeviceFaults:
    """They go by the names of their announcements."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._holding: set[str] = set()
        # When to speak of each.
        self._due: dict[str, float] = {}
        self._silence, self._called = FIRST_SILENCE, -OWN_ECHO

    @property
    def deaf(self) -> bool:
        return bool(self._holding & DEAFENING)

    @property
    def names(self) -> list[str]:
        """The gravest first."""
        return sorted(self._holding, key=lambda name: (name not in DEAFENING, name))

    def began(self, name: str, now: float) -> None:
        self._holding.add(name)
        if name in DEAFENING:
            self._referee.lose_audio(announce=False)
            self._due[name] = now + SHORTEST_LOSS
        elif name == SILENT:
            self._due[name] = now + self._silence

    def ended(self, name: str, now: float) -> None:
        self._holding.discard(name)
        self._due.pop(name, None)
        if name == SILENT:
            self._referee.playback.stop_calling(now)
            if now - self._called < OWN_ECHO:
                self._referee.aside(name)

    def announce(self, now: float) -> None:
        for name in [name for name, due in self._due.items() if due <= now]:
            if name != SILENT:
                self._referee.aside(name)
            elif self._referee.dialogue.busy or self._referee.state.paused:
                # Whoever paused the game may well have muted it too.
                continue
            else:
                self._referee.call_out(name)
                self._silence, self._called = self._silence * LONGER_SILENCE, now
            del self._due[name]
