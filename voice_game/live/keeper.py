"""Which game can be gone back to."""

from voice_game.journal import Journal
from voice_game.saved import Saved


class Keeper:
    """Remembers what it hands to the journal, so that a visit to set-up loses no game when the disk is full."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._latest: Saved | None = None

    def save(self, saved: Saved) -> None:
        if saved.log or not (self._latest and self._latest.log and not self._latest.table().winner):
            self._latest = saved
        self.journal.save(saved)

    def unfinished(self) -> Saved | None:
        """As in the journal, a game with a move beats one without."""
        latest, on_disk = self._latest, self.journal.unfinished()
        if latest is None:
            return on_disk
        if latest.table().winner:
            return None if on_disk and on_disk.deal == latest.deal else on_disk
        return on_disk if on_disk and on_disk.log and not latest.log else latest
