"""Writing to the store: a folder for each model, which holds its download and what is rebuilt from it."""

import hashlib
import json
import os
import shutil
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from voice_game.errors import UserError
from voice_game.storage.models.copies import by_hand, own_folders, present, store_folder, troubles
from voice_game.storage.models.download import DownloadError, draft_of, fetch, hub_url
from voice_game.storage.models.pinned import VOSK_PINS, Model, Pin, named


def folder(name: str, setting: str, thorough: bool = False) -> Path:
    """The folder of a complete copy, downloaded first if there is none. `setting` is the `models` setting."""
    if found := present(name, setting, thorough):
        return found
    if setting and not os.path.isdir(own_folders(setting)[0]):  # noqa: PTH112 (never raises)
        raise UserError(f'The "models" setting names {setting}, which is not a folder. Correct it, or leave it empty.')
    model = named(name)
    trouble = " ".join(troubles(model, setting, thorough))
    if not model.pins:
        raise UserError(f"{trouble or f'There is no model {name} on this computer.'} {by_hand(model)}")
    print(f"{trouble} Downloading {name} ({model.size / 1e6:.0f} MB), once.".strip(), file=sys.stderr)
    try:
        with locked(name) as target:
            # Another copy of the program may have fetched it while this one waited.
            return present(name, setting, thorough) or _download(model, target)
    except DownloadError as error:
        raise UserError(
            f"Cannot download {name}: {str(error).rstrip('.')}. "
            f"Check the internet connection and start again: what has arrived is kept. {by_hand(model)}"
        ) from None


def mend(name: str, setting: str) -> Path:
    """Like `folder`, but every byte is checked."""
    return folder(name, setting, thorough=True)


def rebuilt(name: str, setting: str, code: bytes, build: Callable[[Path, Path], None], afresh: bool = False) -> Path:
    """The folder that `build(source, target)` fills, once for these pins and this `code`. It replaces any other."""
    folder(name, setting)
    key = hashlib.sha256(json.dumps(named(name).pins).encode() + code).hexdigest()[:16]
    target = store_folder() / name / "rebuilt" / key
    if afresh or not os.path.isdir(target):  # noqa: PTH112
        # The key vouches for the source, so its size is not enough.
        source = mend(name, setting)
        with locked(name):
            if afresh or not target.is_dir():
                with _replacing(target.parent) as new:
                    build(source, new / key)
    return target


@contextmanager
def locked(name: str) -> Iterator[Path]:
    """The model's folder in the store, for one program at a time."""
    from filelock import FileLock

    store = store_folder()
    try:
        store.mkdir(parents=True, exist_ok=True)
        with FileLock(store / f".{name}.lock"):
            yield store / name
    except OSError as error:
        raise UserError(
            f"Cannot save {name} in {store} ({error.strerror or error}). Make room there. "
            'If it is read-only, start the game in a folder that holds a writable folder named "models".'
        ) from None


def _download(model: Model, target: Path) -> Path:
    for file, pin in model.pins.items():
        fetch(model.url or hub_url(model.repository, model.revision, file), pin, target / file)
    if model.engine == "vosk":
        (archive,) = model.pins
        with _replacing(target) as new, zipfile.ZipFile(target / archive) as zipped:
            # The zip holds a folder of the model's name. zipfile lets no member out of the draft, and makes no links.
            zipped.extractall(new.parent)
            if missing := model.faults(new):
                raise DownloadError(f"the file holds no {model.name}/{missing[0]}")
            pins = {path.relative_to(new).as_posix(): Pin.of(path) for path in new.rglob("*") if path.is_file()}
            (new / VOSK_PINS).write_text(json.dumps(pins), encoding="utf-8")
    return target


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    """A folder to fill, which then replaces `target`. A failed one is deleted: after a kill, by the next call."""
    draft = draft_of(target)
    shutil.rmtree(draft, ignore_errors=True)
    try:
        yield draft / target.name
        if target.exists():
            target.rename(draft / "old")
        (draft / target.name).rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
