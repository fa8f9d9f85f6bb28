"""A model on Hugging Face, kept in the cache that other programs share."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from voice_game import paths
from voice_game.models.fetching import draft_of, fetch, received
from voice_game.models.pins import Pin, misfits

HUB = "https://huggingface.co"


@dataclass(frozen=True)
class HubModel:
    name: str
    engine: str
    licence: str
    repository: str
    revision: str
    pins: dict[str, Pin]

    @property
    def size(self) -> int:
        return sum(pin.size for pin in self.pins.values())

    @property
    def source(self) -> str:
        return f"{HUB}/{self.repository}/tree/{self.revision}"

    def caches(self) -> list[Path]:
        """Where huggingface_hub would download to, then its usual place. Importing it to ask would slow the start."""
        usual = Path("~/.cache")
        home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or usual, "huggingface")
        chosen = os.environ.get("HF_HUB_CACHE") or Path(home, "hub")
        return [Path(chosen).expanduser(), (usual / "huggingface" / "hub").expanduser()]

    def places(self, root: Path) -> list[Path]:
        return [root / self.name, root / self.repository.split("/")[-1], self._snapshot(root)]

    def faults(self, folder: Path, thorough: bool) -> list[str]:
        return misfits(self.pins, folder, thorough)

    def arrived(self, root: Path) -> int:
        """The bytes that a download to `root` has so far."""
        snapshot = self._snapshot(root)
        lacking = self.faults(snapshot, thorough=False)
        return sum(received(snapshot / file) if file in lacking else pin.size for file, pin in self.pins.items())

    def download(self, root: Path) -> Path:
        """Hugging Face's own client cannot go on with a file that an earlier run began."""
        from huggingface_hub import hf_hub_url

        snapshot = self._snapshot(root)
        for file in self.faults(snapshot, thorough=True):
            _discard(snapshot / file)
            _discard_rebuilt(snapshot)
            url = hf_hub_url(self.repository, file, revision=self.revision, endpoint=endpoint())
            fetch(url, self.pins[file], snapshot / file)
        return snapshot

    def remove(self, root: Path) -> bool:
        """Delete the game's files. Other programs may keep other files of the same repository beside them."""
        snapshot = self._snapshot(root)
        found = [path for file in self.pins for path in (snapshot / file, draft_of(snapshot / file)) if path.exists()]
        for path in found:
            _discard(path)
        _discard_rebuilt(snapshot)
        if found and not any(path.is_file() for path in snapshot.parent.rglob("*")):
            shutil.rmtree(snapshot.parent.parent)
        return bool(found)

    def _snapshot(self, root: Path) -> Path:
        return root / f"models--{self.repository.replace('/', '--')}" / "snapshots" / self.revision


def endpoint() -> str:
    return os.environ.get("HF_ENDPOINT") or HUB


def _discard(path: Path) -> None:
    """Hugging Face's client makes each file a link to its content."""
    path.resolve().unlink(missing_ok=True)
    path.unlink(missing_ok=True)


def _discard_rebuilt(snapshot: Path) -> None:
    """What hearing/rebuilt.py made of these files, in this release or an earlier one."""
    for folder in [*snapshot.glob("rebuilt-*"), *paths.cache_folder().glob(f"rebuilt-*-{snapshot.name}")]:
        shutil.rmtree(folder, ignore_errors=True)
