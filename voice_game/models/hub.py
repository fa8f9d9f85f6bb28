"""A model on Hugging Face, kept in the cache that other programs share."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from voice_game.models.pins import DownloadError, Pin, misfits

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

    def download(self, root: Path) -> Path:
        from huggingface_hub import hf_hub_download

        snapshot = self._snapshot(root)
        for file in self.faults(snapshot, thorough=True):
            try:
                hf_hub_download(
                    self.repository,
                    file,
                    revision=self.revision,
                    cache_dir=root,
                    endpoint=os.environ.get("HF_ENDPOINT") or HUB,
                    force_download=True,
                    token=False,
                )
            except Exception as error:
                # The client's errors share no base class. Those of the disk are the ones with a number.
                if isinstance(error, OSError) and error.errno:
                    raise
                raise DownloadError(str(error.__cause__ or error).strip().partition("\n")[0]) from error
        if damaged := self.faults(snapshot, thorough=True):
            self._discard(snapshot, damaged)
            raise DownloadError(f"{damaged[0]} does not match its checksum")
        return snapshot

    def remove(self, root: Path) -> bool:
        """Delete the game's files. Other programs may keep other files of the same repository beside them."""
        snapshot = self._snapshot(root)
        found = [file for file in self.pins if (snapshot / file).exists()]
        self._discard(snapshot, found)
        if found and not any(path.is_file() for path in snapshot.parent.rglob("*")):
            shutil.rmtree(snapshot.parent.parent)
        return bool(found)

    def _snapshot(self, root: Path) -> Path:
        return root / f"models--{self.repository.replace('/', '--')}" / "snapshots" / self.revision

    @staticmethod
    def _discard(snapshot: Path, files: list[str]) -> None:
        for file in files:
            (snapshot / file).resolve().unlink(missing_ok=True)
            (snapshot / file).unlink(missing_ok=True)
