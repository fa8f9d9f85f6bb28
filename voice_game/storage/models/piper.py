"""A Piper voice on Hugging Face. Any may be named, so its size and SHA-256 are the hub's, for a pinned revision."""

import os
import re
from pathlib import Path

from voice_game.storage.models.copies import hub_copies, store_folder
from voice_game.storage.models.download import endpoint, fetch, hub_url
from voice_game.storage.models.pinned import Pin
from voice_game.storage.models.store import locked

REPOSITORY = "rhasspy/piper-voices"
REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
FOLDER = "piper-voices"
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
    roots = [store_folder() / FOLDER, *hub_copies(REPOSITORY, REVISION)]
    copies = ([root / file for file in files(name)] for root in roots)
    return next((copy[-1] for copy in copies if copy and all(map(os.path.isfile, copy))), None)


def download(name: str) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download

    config, model = files(name)
    url = hub_url(REPOSITORY, REVISION, model)
    with locked(FOLDER) as folder:
        hf_hub_download(REPOSITORY, config, revision=REVISION, local_dir=folder, endpoint=endpoint(), token=False)
        stated = get_hf_file_metadata(url, token=False)
        fetch(url, Pin(stated.size or 0, stated.etag or ""), folder / model)
    return folder / model
