"""Where models are looked for, and when they are downloaded."""

import os
import sys
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from voice_game import paths
from voice_game.errors import UserError
from voice_game.models.fetching import DownloadError
from voice_game.models.hub import HubModel
from voice_game.models.pins import Pin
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
        damage = next(_troubles(model, extra, thorough=False), f"The model {name} is not on this computer.")
        raise UserError(f"{damage} {cure if model.source else _by_hand(model)}")
    if faults := model.faults(found, thorough=True):
        cure = cure if _downloaded(model, found) else "Delete or replace that folder."
        raise UserError(f"{found / faults[0]} is damaged. {cure}")
    return found


def progress(names: Sequence[str], extra: str) -> float:
    """How much of these models is on disk, from 0 to 1."""
    models = list(map(_model, names))
    arrived = sum(model.size if _sound_copy(model, extra, False) else _arrived(model, extra) for model in models)
    return min(1, arrived / max(1, sum(model.size for model in models)))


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


def _arrived(model: Model, extra: str) -> int:
    return max(map(model.arrived, _destinations(model, extra)))


def _troubles(model: Model, extra: str, thorough: bool) -> Iterator[str]:
    """What is wrong with each copy. In a cache, a file that is absent has merely not been fetched yet."""
    for place in _places(model, extra):
        faults = model.faults(place, thorough) if os.path.isdir(place) else []  # noqa: PTH112 (never raises)
        if _downloaded(model, place):
            yield from [f"{place / file} is damaged." for file in faults if os.path.lexists(place / file)][:1]
        elif faults:
            yield f"{place / faults[0]} is missing or damaged."
    if 0 < (arrived := _arrived(model, extra)) < model.size:
        yield f"The download of {model.name} is unfinished, at {arrived / model.size:.0%}."


def _downloaded(model: Model, place: Path) -> bool:
    return any(place.is_relative_to(cache) for cache in model.caches())


def _destinations(model: Model, extra: str) -> list[Path]:
    """With a read-only home, a models folder serves instead. What a user put in one is never replaced."""
    spare = [root for root in _roots(extra) if os.access(root, os.W_OK) and not (root / model.name).exists()]
    return [model.caches()[0], *spare]


def _download(model: Model, extra: str, thorough: bool) -> Path:
    from filelock import FileLock

    if extra and not os.path.isdir(_roots(extra)[0]):  # noqa: PTH112
        raise UserError(f'The "models" setting names {extra}, which is not a folder. Correct it, or leave it empty.')
    damage = " ".join(_troubles(model, extra, thorough))
    if not model.source:
        raise UserError(f"{damage or f'There is no model {model.name} on this computer.'} {_by_hand(model)}")
    print(f"{damage} Downloading {model.name} ({model.size / 1e6:.0f} MB), once.".strip(), file=sys.stderr)
    problems = []
    for root in _destinations(model, extra):
        try:
            root.mkdir(parents=True, exist_ok=True)
            with FileLock(root / f".{model.name}.lock"):
                # Another copy of the program may have fetched it while this one waited.
                return _sound_copy(model, extra, thorough) or model.download(root)
        except DownloadError as error:
            raise UserError(
                f"Cannot download {model.name}: {str(error).rstrip('.')}. "
                f"Check the internet connection and start again: what has arrived is kept. {_by_hand(model)}"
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
