"""Reading what users wrote, and writing so that a crash leaves the old file or the new one."""

import os
import tempfile
from pathlib import Path

from charset_normalizer import from_bytes

from voice_game.errors import UserError

# What editors, Notepad's "Unicode" and Excel's CSV write.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(content: bytes) -> str | None:
    """Return the text of a user's file, or None if it is not text."""
    # With no sample to score, a byte-order mark decides, then valid UTF-8. Scores misjudge short lists of accents.
    match = from_bytes(content, steps=1, chunk_size=0, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    return None if match is None or "\0" in str(match) else str(match)


def read_bytes(path: Path, limit: int) -> bytes:
    """Return a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its name and permissions.") from None
    if len(content) > limit:
        raise UserError(f"{path} is larger than the limit of {limit / 1e6:g} MB. Use a smaller file.")
    return content


def read_text(path: Path, limit: int) -> str:
    text = decode(read_bytes(path, limit))
    if text is None:
        raise UserError(f"{path} is not plain text. Save it again as text, with the UTF-8 encoding.")
    return text


def write_whole(path: Path, content: bytes | bytearray) -> None:
    """Replace `path` in one step, with a file that only the user can read."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=path.name, suffix=".part")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
