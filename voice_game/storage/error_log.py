"""A small log for bug reports: where each error arose, without its message, which could hold speech or the key."""

import time
import traceback
from contextlib import suppress
from pathlib import Path

from voice_game.storage import paths
from voice_game.storage.files import write_whole

MAX_LOG_BYTES = 100_000


def file() -> Path:
    return paths.data_folder() / "errors.log"


def record(doing: str, error: BaseException | None = None) -> None:
    lines = [f"{time.strftime('%Y-%m-%d %H:%M:%S')} {doing}"]
    while error:
        frames = traceback.extract_tb(error.__traceback__)
        lines += [f"  {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}" for frame in frames]
        lines.append(f"  {type(error).__name__}")
        error = error.__cause__
    # A full disk must not end the game.
    with suppress(OSError):
        earlier = file().read_bytes() if file().exists() else b""
        write_whole(file(), (earlier + "\n".join([*lines, ""]).encode())[-MAX_LOG_BYTES:])
