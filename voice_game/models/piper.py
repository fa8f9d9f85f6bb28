"""A Piper voice on Hugging Face. Any may be named, so its size and SHA-256 are the hub's, for a pinned revision."""

import re
from pathlib import Path
from typing import Any

from voice_game.models.fetching import fetch
from voice_game.models.hub import endpoint
from voice_game.models.pins import Pin

REPOSITORY = "rhasspy/piper-voices"
REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


def files(name: str) -> list[str]:
    """Its settings and its model in the repository, or nothing if no voice could have that name."""
    parts = _NAME.fullmatch(name)
    if not parts:
        return []
    region, language, speaker, quality = parts.groups()
    return [f"{language}/{region}/{speaker}/{quality}/{name}.onnx{suffix}" for suffix in (".json", "")]


def present(name: str) -> Path | None:
    """The model of an earlier download, with no use of the network."""
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(REPOSITORY, file, revision=REVISION) for file in files(name)]
    return Path(str(found[-1])) if found and all(isinstance(path, str) for path in found) else None


def download(name: str) -> Path:
    from filelock import FileLock
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    config, model = files(name)
    source: dict[str, Any] = {"revision": REVISION, "endpoint": endpoint()}
    target = Path(hf_hub_download(REPOSITORY, config, token=False, **source)).with_suffix("")
    url = hf_hub_url(REPOSITORY, model, **source)
    published = get_hf_file_metadata(url, token=False)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            fetch(url, Pin(published.size or 0, published.etag or ""), target)
    return target
