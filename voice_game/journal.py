"""Keeping the game on disk. Each running copy of the program locks a slot, and writes only that slot's files."""

import os
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

from filelock import BaseFileLock, FileLock, Timeout

from voice_game.files import write_whole
from voice_game.saved import MAX_BYTES, Damaged, Newer, Saved, decode, encode

# A game with no move yet has a file of its own, so that a deal made by mistake costs nobody their game.
PLAYED, DEALT = "played", "dealt"


class _Slot(NamedTuple):
    number: int
    # None where the folder cannot be written: the game can still be read.
    lock: BaseFileLock | None
    game: Saved | None
    # The best game to offer has the greatest.
    rank: tuple[bool, int]


class Journal:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._slot: _Slot | None = None
        self._written = False
        # Sentences for the user about files that could not be used.
        self.notices: list[str] = []

    def __enter__(self) -> Self:
        self.unfinished()
        return self

    def __exit__(self, *_: object) -> None:
        if self._slot and self._slot.lock:
            self._slot.lock.release()
        self._slot, self._written = None, False

    def unfinished(self) -> Saved | None:
        """The latest unfinished game that no other running copy holds. One with a move beats one without."""
        with suppress(OSError):
            if not self._written or self._slot is None:
                return self._choose().game
            return self._read(self._slot.number, self._slot.lock).game
        return None

    def save(self, saved: Saved) -> None:
        """Return once the game is on disk. On `OSError` the last good file stands, and the next call tries again."""
        slot = self._slot if self._slot and self._slot.lock else self._choose()
        if slot.lock is None:
            slot = self._slot = slot._replace(lock=self._lock(slot.number))
        self._written = True
        write_whole(self._file(slot.number, PLAYED if saved.log else DEALT), encode(saved))
        if saved.log:
            self._file(slot.number, DEALT).unlink(missing_ok=True)
        # A power cut could still undo the rename. Windows cannot open a folder, and some disks cannot sync one.
        with suppress(OSError):
            handle = os.open(self._folder, os.O_RDONLY)
            try:
                os.fsync(handle)
            finally:
                os.close(handle)

    def _choose(self) -> _Slot:
        """Hold the free slot with the best game, so that resuming it never overwrites another."""
        names = (path.name.split(".")[0].removeprefix("game-") for path in self._folder.glob("game-*.json"))
        filled = {int(name) for name in names if name.isdecimal()}
        slots = [slot for number in sorted(filled) if (slot := self._free(number))]
        if not slots:
            slots = [next(slot for number in count(1) if number not in filled and (slot := self._free(number)))]
        best = max(slots, key=lambda slot: slot.rank)
        for slot in filter(None, [*slots, self._slot]):
            if slot.lock and slot.lock is not best.lock:
                slot.lock.release()
        self._slot = best
        return best

    def _free(self, number: int) -> _Slot | None:
        try:
            held = self._slot.lock if self._slot and self._slot.number == number else None
            lock: BaseFileLock | None = held or self._lock(number)
        except Timeout:
            return None
        except OSError:
            lock = None
        try:
            return self._read(number, lock)
        except OSError:
            if lock:
                lock.release()
            return None

    def _lock(self, number: int) -> BaseFileLock:
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock = FileLock(self._folder / f"game-{number}.lock", mode=0o600, thread_local=False)
        lock.acquire(timeout=0)
        return lock

    def _read(self, number: int, lock: BaseFileLock | None) -> _Slot:
        """Raises `OSError` if the slot holds a file that must not be overwritten."""
        with suppress(OSError):
            # What a crash left half-written.
            for draft in self._folder.glob(f"game-{number}.*.part") if lock else ():
                draft.unlink()
        found = _Slot(number, lock, None, (False, 0))
        for path in (self._file(number, DEALT), self._file(number, PLAYED)):
            if (game := self._game(path)) and not game.table().winner:
                found = _Slot(number, lock, game, (bool(game.log), path.stat().st_mtime_ns))
        return found

    def _game(self, path: Path) -> Saved | None:
        if not os.path.lexists(path):
            return None
        try:
            try:
                with path.open("rb") as file:
                    return decode(file.read(MAX_BYTES))
            except Damaged:
                names = (f"damaged-{time.strftime('%Y-%m-%d')}-{serial}.json" for serial in count(1))
                aside = path.rename(next(path.with_name(name) for name in names if not path.with_name(name).exists()))
                self._note(f"A saved game is damaged, and cannot be resumed. It was set aside as {aside}.")
                return None
        except Newer:
            self._note(f"{path} was saved by a newer Voice Game, and is left as it is. Upgrade to resume it.")
            raise FileExistsError(path) from None
        except OSError as error:
            self._note(f"{path} cannot be used ({error.strerror}), and is left as it is. Check its permissions.")
            raise

    def _note(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def _file(self, number: int, stage: str) -> Path:
        return self._folder / f"game-{number}.{stage}.json"
