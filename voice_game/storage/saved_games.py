"""The last games on disk, one file each, and which of them is resumed. A running copy locks those that it plays."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from filelock import BaseFileLock, FileLock, Timeout

from voice_game.game.table import Table
from voice_game.storage.files import write_whole
from voice_game.storage.save_format import (
    MAX_SAVE_BYTES,
    Damaged,
    Layout,
    Newer,
    Saved,
    decode,
    decode_layout,
    encode,
    encode_layout,
)

T = TypeVar("T")
MOST_GAMES = 20


class Kept(NamedTuple):
    # When it was last saved, in nanoseconds.
    time: int
    path: Path
    saved: Saved
    table: Table


class SavedGames:
    def __init__(self, folder: Path) -> None:
        self._folder, self._layout_file = folder, folder / "cards.json"
        # A game goes back to the file that it came from, which an older release named otherwise.
        self._files: dict[str, Path] = {}
        self._locks: dict[Path, BaseFileLock] = {}
        # What the disk has refused so far, with its time. It counts as saved for as long as the program runs.
        self._unwritten: dict[Path, tuple[int, bytes]] = {}
        # Every listing reads every file, and few have changed.
        self._decode = lru_cache(2 * MOST_GAMES)(decode)
        # Sentences for the user about files that could not be used.
        self.notices: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._flush()
        while self._locks:
            self._locks.popitem()[1].release()

    def games(self) -> list[Kept]:
        """Those that no other running copy holds, newest first."""
        found = []
        for path in {*self._folder.glob("game-*.json"), *self._unwritten} - {self._layout_file}:
            if read := self._read(path, self._decode):
                expected, saved = read
                found.append(Kept(expected, path, saved, saved.table()))
        return sorted(found, key=lambda game: game.time, reverse=True)

    def layout(self, since: int = 0) -> Layout | None:
        """The real cards that were being entered."""
        read = self._read(self._layout_file, decode_layout)
        return read[1] if read and read[0] > since and any(read[1].cards) else None

    def interrupted(self) -> bool:
        """Whether the very last game, or the entering of its cards, was left before its end."""
        last = next(iter(self.games()), None)
        return bool((last and not last.table.winner) or self.layout(since=last.time if last else 0))

    def used(self) -> list[str]:
        """The words that have been dealt lately."""
        return [word for game in self.games()[:1] for word in game.saved.used]

    def resume(self, game_id: str = "") -> Saved | Layout | None:
        """Hold and return that game, or else the newest that can go on, be it only by an undo or with more cards."""
        games = self.games()
        game = next((game for game in games if game_id in ("", game.saved.id) and not game.table.key_shown), None)
        if not game_id and (layout := self.layout(since=game.time if game else 0)):
            return layout
        if game is None:
            return None
        self._files[game.saved.id] = game.path
        # Where the folder cannot be written, the game can still be played.
        with suppress(OSError):
            self._hold(game.path)
        return replace(game.saved, used=tuple(dict.fromkeys(game.saved.used + games[0].saved.used)))

    def save(self, saved: Saved) -> None:
        """Return once the game is on disk. On `OSError` the last good file stands, and the next call tries again."""
        path = self._files.setdefault(saved.id, self._folder / f"game-{saved.id}.json")
        new = not os.path.lexists(path)
        self._unwritten[path] = time.time_ns(), encode(saved)
        self._write(path)
        self._flush()
        if new and len(list(self._folder.glob("game-*.json"))) > MOST_GAMES:
            self._prune(saved.id)

    def save_layout(self, layout: Layout) -> None:
        self._unwritten[self._layout_file] = time.time_ns(), encode_layout(layout)
        self._flush()

    def _flush(self) -> None:
        for path in list(self._unwritten):
            with suppress(OSError):
                self._write(path)

    def _write(self, path: Path) -> None:
        expected, content = self._unwritten[path]
        self._hold(path)
        write_whole(path, content)
        del self._unwritten[path]
        # Windows cannot open a folder, and some disks cannot sync one.
        with suppress(OSError):
            # The disk's own clock is too coarse to order two saves.
            os.utime(path, ns=(expected, expected))
            handle = os.open(self._folder, os.O_RDONLY)
            try:
                # A power cut could still undo the rename.
                os.fsync(handle)
            finally:
                os.close(handle)

    def _prune(self, playing: str) -> None:
        """An unfinished game with moves is the last to go."""
        others = [game for game in self.games() if game.saved.id != playing]
        others.sort(key=lambda game: not game.table.log or game.table.winner is not None)
        for game in others[MOST_GAMES - 1 :]:
            with suppress(OSError):
                self._hold(game.path)
                game.path.unlink()
                self._locks.pop(_lock_file(game.path)).release()
                _lock_file(game.path).unlink()

    def _hold(self, path: Path) -> None:
        """Raises `Timeout` if another copy holds it."""
        if (name := _lock_file(path)) not in self._locks:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            lock = FileLock(name, mode=0o600, thread_local=False)
            lock.acquire(timeout=0)
            self._locks[name] = lock
            # What a crash left half-written.
            for draft in self._folder.glob(f"{path.name}*.part"):
                draft.unlink()

    def _is_held_elsewhere(self, path: Path) -> bool:
        try:
            if _lock_file(path) not in self._locks:
                with FileLock(_lock_file(path), timeout=0, mode=0o600):
                    pass
        except OSError as error:
            return isinstance(error, Timeout)
        return False

    def _read(self, path: Path, decoder: Callable[[bytes], T]) -> tuple[int, T] | None:
        unwritten = self._unwritten.get(path)
        if not unwritten and (not os.path.lexists(path) or self._is_held_elsewhere(path)):
            return None
        try:
            try:
                if unwritten:
                    return unwritten[0], decoder(unwritten[1])
                with path.open("rb") as file:
                    return path.stat().st_mtime_ns, decoder(file.read(MAX_SAVE_BYTES))
            except Damaged:
                names = (f"damaged-{time.strftime('%Y-%m-%d')}-{serial}.json" for serial in count(1))
                aside = path.rename(next(path.with_name(name) for name in names if not path.with_name(name).exists()))
                notice = f"A saved game is damaged, and cannot be resumed. It was set aside as {aside}."
        except Newer:
            notice = f"{path} was saved by a newer Voice Game, and is left as it is. Upgrade to resume it."
        except OSError as error:
            notice = f"{path} cannot be used ({error.strerror}), and is left as it is. Check its permissions."
        if notice not in self.notices:
            self.notices.append(notice)
        return None


def _lock_file(path: Path) -> Path:
    return path.with_name(path.name.split(".")[0] + ".lock")
