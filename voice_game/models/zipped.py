"""A Vosk model: a folder, which may have come from a pinned zip file."""

import json
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

from voice_game import paths
from voice_game.models.fetching import DownloadError, draft_of, fetch, received
from voice_game.models.pins import Pin, misfits

# Written beside a download's files, because only the zip's own sum is pinned.
MANIFEST = "pins.json"
# What Vosk cannot load without, in any of its layouts.
NEEDS = (
    ("am/final.mdl", "final.mdl"),
    ("conf/mfcc.conf", "mfcc.conf"),
    ("graph/HCLr.fst", "graph/HCLG.fst", "HCLr.fst", "HCLG.fst"),
)


@dataclass(frozen=True)
class VoskModel:
    """One that a user brought has only a name."""

    name: str
    engine: str = "vosk"
    licence: str = "its own"
    source: str = ""
    pin: Pin | None = None

    @property
    def size(self) -> int:
        return self.pin.size if self.pin else 0

    def caches(self) -> list[Path]:
        return [paths.cache_folder() / "models"]

    def places(self, root: Path) -> list[Path]:
        # Windows and macOS unpack a zip into one more folder of its name.
        return [root / self.name, root / self.name / self.name]

    def faults(self, folder: Path, thorough: bool) -> list[str]:
        try:
            missing = [need[0] for need in NEEDS if not any((folder / file).is_file() for file in need)]
            if missing or not (folder / MANIFEST).exists():
                return missing
            pins = {file: Pin(*pin) for file, pin in json.loads((folder / MANIFEST).read_bytes()).items()}
        except (OSError, ValueError, TypeError, AttributeError):
            return [MANIFEST]
        return misfits(pins, folder, thorough)

    def arrived(self, root: Path) -> int:
        """The bytes that a download to `root` has so far."""
        archive = self._archive(root)
        return self.size if self.pin and self.pin.fits(archive, thorough=False) else received(archive)

    def download(self, root: Path) -> Path:
        """The model's folder appears in one step, once it is whole."""
        assert self.pin
        archive, target = self._archive(root), root / self.name
        draft = draft_of(target)
        shutil.rmtree(draft, ignore_errors=True)
        if not self.pin.fits(archive, thorough=True):
            fetch(self.source, self.pin, archive)
        try:
            unpacked = self._unpack(archive, draft / "unpacked")
            if target.exists():
                target.rename(draft / "damaged")
            return unpacked.rename(target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            archive.unlink()

    def remove(self, root: Path) -> bool:
        found = (root / self.name).is_dir()
        if found:
            shutil.rmtree(root / self.name)
        begun = [path for path in (self._archive(root), draft_of(self._archive(root))) if path.exists()]
        for path in begun:
            path.unlink()
        return found or bool(begun)

    def _archive(self, root: Path) -> Path:
        return root / f"{self.name}.download.zip"

    def _unpack(self, archive: Path, into: Path) -> Path:
        # zipfile keeps every member inside `into`, and makes no links.
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(into)
        folder = into / self.name
        if missing := self.faults(folder, thorough=False):
            raise DownloadError(f"the file holds no {self.name}/{missing[0]}")
        pins = {path.relative_to(folder).as_posix(): Pin.of(path) for path in folder.rglob("*") if path.is_file()}
        (folder / MANIFEST).write_text(json.dumps(pins), encoding="utf-8")
        return folder
