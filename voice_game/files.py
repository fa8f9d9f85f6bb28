"""Reading what users wrote, and writing so that a crash leaves the old file or the new one."""

import os
import tempfile
from pathlib import Path

from voice_game.errors import UserError


def read_text(path: Path, limit: int) -> str:
    """Return a UTF-8 file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            raise UserError(f"{path} is larger than the limit of {limit / 1e6:g} MB. Use a smaller file.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its name and permissions.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it again with the UTF-8 encoding.") from None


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
