"""Where models are looked for, and when they are downloaded."""

import os
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from voice_game import paths
from voice_game.errors import UserError
from voice_game.models.hub import HubModel
from voice_game.models.pins import DownloadError, Pin
from voice_game.models.zipped import VoskModel

Model = HubModel | VoskModel


def pinned() -> dict[str, Model]:
    models: dict[str, Model] = {}
    for name, entry in tomllib.loads((paths.BUNDLED / "models" / "models.toml").read_text(encoding="utf-8")).items():
        about = (name, entry["engine"], entry["licence"])
        if "repository" in entry:
            pins = {file: Pin(*entry["pins"][file]) for file in entry["files"]}
            models[name] = HubModel(*about, entry["repository"], entry["revision"], pins)
        else:
            models[name] = VoskModel(*about, entry["url"], Pin(*entry["pin"]))
    return models


def known(extra: str) -> dict[str, Model]:
    """The pinned models, and the Vosk models that the user brought."""
    models = pinned()
    for root in _roots(extra):
        for path in [root, *sorted(root.glob("*/"))]:
            own = VoskModel(path.name)
            if any(not own.faults(place, thorough=False) for place in (path, path / path.name)):
                models.setdefault(own.name, own)
    return models


def present(name: str, extra: str) -> Path | None:
    """The folder of a complete copy, judged by the sizes of its files."""
    return _sound_copy(_model(name), extra, thorough=False)


def folder(name: str, extra: str) -> Path:
    """The folder of a complete copy, downloaded first if there is none. `extra` is the `models` setting."""
    return present(name, extra) or _download(_model(name), extra, thorough=False)


def mend(name: str, extra: str) -> Path:
    """Like `folder`, but every byte is checked: for a model that would not load."""
    model = _model(name)
    return _sound_copy(model, extra, thorough=True) or _download(model, extra, thorough=True)


def verify(name: str, extra: str) -> Path:
    """Check every byte of the copy that a game would use, and raise if it is damaged. Never downloads."""
    model, found = _model(name), present(name, extra)
    cure = f"Run `voice-game models download {name}`."
    if found is None:
        damage = next(_damage(model, extra, thorough=False), f"The model {name} is not on this computer.")
        raise UserError(f"{damage} {cure if model.source else _by_hand(model)}")
    if faults := model.faults(found, thorough=True):
        downloaded = any(found.is_relative_to(cache) for cache in model.caches())
        raise UserError(f"{found / faults[0]} is damaged. {cure if downloaded else 'Delete or replace that folder.'}")
    return found


def _model(name: str) -> Model:
    return pinned().get(name) or VoskModel(name)


def _roots(extra: str) -> list[Path]:
    own = [Path(os.path.expanduser(extra)).absolute()] if extra else []  # noqa: PTH111 (never raises)
    return list(dict.fromkeys([*own, paths.BUNDLED / "models", Path.cwd() / "models"]))


def _places(model: Model, extra: str) -> list[Path]:
    return [place for root in dict.fromkeys([*_roots(extra), *model.caches()]) for place in model.places(root)]


def _sound_copy(model: Model, extra: str, thorough: bool) -> Path | None:
    places = _places(model, extra)
    # The user's folder may be the model itself, unless its name says that it is another one.
    if extra and (own := _roots(extra)[0]).name not in pinned().keys() - {model.name}:
        places.insert(0, own)
    return next((place for place in places if not model.faults(place, thorough)), None)


def _damage(model: Model, extra: str, thorough: bool) -> Iterator[str]:
    for place in _places(model, extra):
        if os.path.isdir(place) and (faults := model.faults(place, thorough)):  # noqa: PTH112 (never raises)
            yield f"{place / faults[0]} is missing or damaged."


def _download(model: Model, extra: str, thorough: bool) -> Path:
    from filelock import FileLock

    if extra and not os.path.isdir(_roots(extra)[0]):  # noqa: PTH112
        raise UserError(f'The "models" setting names {extra}, which is not a folder. Correct it, or leave it empty.')
    damage = " ".join(_damage(model, extra, thorough))
    if not model.source:
        raise UserError(f"{damage or f'There is no model {model.name} on this computer.'} {_by_hand(model)}")
    print(f"{damage} Downloading {model.name} ({model.size / 1e6:.0f} MB), once.".strip(), file=sys.stderr)
    cache, problems = model.caches()[0], []
    # With a read-only home, a models folder serves instead. What a user put in one is never replaced.
    spare = [root for root in _roots(extra) if os.access(root, os.W_OK) and not (root / model.name).exists()]
    for root in [cache, *spare]:
        try:
            root.mkdir(parents=True, exist_ok=True)
            with FileLock(root / f".{model.name}.lock"):
                # Another copy of the program may have fetched it while this one waited.
                return _sound_copy(model, extra, thorough) or model.download(root)
        except DownloadError as error:
            raise UserError(
                f"Cannot download {model.name}: {str(error).rstrip('.')}. "
                f"Check the internet connection and start again; it is needed only once. {_by_hand(model)}"
            ) from None
        except OSError as error:
            problems.append(f"{root} ({error.strerror})")
    raise UserError(
        f"Cannot save {model.name} in {' or '.join(problems)}. "
        'Make room there, or start the game in a folder that holds a writable folder named "models".'
    )


def _by_hand(model: Model) -> str:
    origin = model.source or "https://alphacephei.com/vosk/models"
    return f"To install it by hand, get it from {origin} and put its files in {Path.cwd() / 'models' / model.name}."
