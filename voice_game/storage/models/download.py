"""Downloading one pinned file, going on where an earlier run stopped, which Hugging Face's own client cannot."""

import os
import time
from http import HTTPStatus
from pathlib import Path

from voice_game.storage.models.pinned import Pin

HUB = "https://huggingface.co"
# A connection that is silent for this long has broken off. Hugging Face's own variable can make it longer.
PATIENCE_SECONDS = 30
# Tries in a row that may bring nothing new, and the seconds between two.
TRIES = 3
PAUSE_SECONDS = 1


class DownloadError(Exception):
    """The network or the server failed, as opposed to the disk."""


def endpoint() -> str:
    return (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")


def hub_url(repository: str, revision: str, file: str) -> str:
    return f"{endpoint()}/{repository}/resolve/{revision}/{file}"


def draft_of(target: Path) -> Path:
    return target.with_name(f".{target.name}.part")


def received(target: Path) -> int:
    """The bytes that an unfinished download of `target` has so far."""
    try:
        return draft_of(target).stat().st_size
    except OSError:
        return 0


def fetch(url: str, pin: Pin, target: Path) -> None:
    """`target` appears once it is whole and checked. What an interruption leaves is kept for the next call."""
    if pin.fits(target, thorough=True):
        return
    draft = draft_of(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    resumed = received(target) > 0
    _complete(url, pin.size, target)
    if pin.fits(draft, thorough=True):
        draft.replace(target)
        return
    draft.unlink(missing_ok=True)
    if not resumed:
        raise DownloadError(f"{target.name} does not match its checksum")
    # The fault may lie in the part that was kept, as after a power cut.
    fetch(url, pin, target)


def _complete(url: str, size: int, target: Path) -> None:
    most, fruitless, cause = received(target), 0, "the connection broke off"
    while received(target) < size:
        if fruitless == TRIES:
            raise DownloadError(cause)
        time.sleep(PAUSE_SECONDS if fruitless else 0)
        try:
            _append(url, size, target)
        except Exception as error:
            # The client's errors share no base class. Those of the disk are the ones with a number.
            if isinstance(error, OSError) and error.errno:
                raise
            cause = str(error).strip().partition("\n")[0] or cause
        fruitless = 0 if received(target) > most else fruitless + 1
        most = max(most, received(target))


def _append(url: str, size: int, target: Path) -> None:
    # Its session follows the system's proxies and certificates, and sends no token.
    from huggingface_hub import constants, get_session
    from tqdm import tqdm

    start = received(target)
    headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"} if start else {}
    patience = max(PATIENCE_SECONDS, constants.HF_HUB_DOWNLOAD_TIMEOUT)
    with get_session().stream("GET", url, headers=headers, timeout=patience, follow_redirects=True) as reply:
        if not reply.is_success:
            raise DownloadError(f"the server answered {reply.status_code}, {reply.reason_phrase}")
        # A server may ignore the range, and send it all.
        start = start if reply.status_code == HTTPStatus.PARTIAL_CONTENT else 0
        with (
            draft_of(target).open("ab" if start else "wb") as file,
            tqdm(desc=target.name, initial=start, total=size, unit="B", unit_scale=True, mininterval=0.5) as bar,
        ):
            for chunk in reply.iter_bytes():
                bar.update(file.write(chunk))
                if file.tell() > size:
                    break
