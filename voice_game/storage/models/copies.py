"""Looking for copies of a model on disk. Nothing here writes. `setting` is the `models` setting."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from voice_game.errors import UserError
from voice_game.storage import paths
from voice_game.storage.models.download import HUB, received
from voice_game.storage.models.pinned import Model, named, pinned


def store_folder() -> Path:
    """The one folder that is written to: in the game's cache, unless that is read-only and there is a ./models."""
    usual, here = paths.cache_folder() / "models", Path.cwd() / "models"
    nearest = next(filter(os.path.exists, (usual, *usual.parents)), usual)
    return usual if (nearest.is_dir() and os.access(nearest, os.W_OK)) or not here.is_dir() else here / "downloads"


def own_folders(setting: str) -> list[Path]:
    """Where users put models, the setting's folder first."""
    chosen = [Path(os.path.expanduser(setting)).absolute()] if setting else []  # noqa: PTH111 (never raises)
    return list(dict.fromkeys([*chosen, paths.BUNDLED / "models", Path.cwd() / "models"]))


def hub_copies(repository: str, revision: str, setting: str = "") -> list[Path]:
    """Where Hugging Face's caches would hold that revision. Importing its client to ask would slow the start."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    caches = [os.environ.get("HF_HUB_CACHE") or Path(home, "hub"), "~/.cache/huggingface/hub", *own_folders(setting)]
    inside = Path(f"models--{repository.replace('/', '--')}", "snapshots", revision)
    return [Path(cache).expanduser() / inside for cache in caches] if repository else []


def known(setting: str) -> dict[str, Model]:
    """The pinned models, and the Vosk models that the user brought."""
    models = pinned()
    for path in (path for root in own_folders(setting) for path in [root, *sorted(root.glob("*/"))]):
        if not all(map(Model(path.name).faults, (path, path / path.name))):
            models.setdefault(path.name, Model(path.name))
    return models


def present(name: str, setting: str, thorough: bool = False) -> Path | None:
    """The folder of a complete copy, judged by the sizes of its files or, if `thorough`, by every byte."""
    model = named(name)
    places = _places(model, setting)
    # The setting's folder may be the model itself, unless its name says that it is another one.
    if setting and (chosen := own_folders(setting)[0]).name not in pinned().keys() - {name}:
        places.insert(0, chosen)
    return next((place for place in places if not model.faults(place, thorough)), None)


def verify(name: str, setting: str) -> Path:
    """Check every byte of the copy that a game would use, and raise if it is damaged."""
    model, found = named(name), present(name, setting)
    cure = f"Run `voice-game models download {name}`."
    if found is None:
        trouble = next(troubles(model, setting), f"The model {name} is not on this computer.")
        raise UserError(f"{trouble} {cure if model.pins else by_hand(model)}")
    if faults := model.faults(found, thorough=True):
        cure = "Delete or replace that folder." if _is_own(found, setting) else cure
        raise UserError(f"{found / faults[0]} is damaged. {cure}")
    return found


def progress(names: Sequence[str], setting: str) -> float:
    """How much of these models is on disk, from 0 to 1."""
    models = list(map(named, names))
    arrived = sum(model.size if present(model.name, setting) else _arrived(model) for model in models)
    return min(1, arrived / max(1, sum(model.size for model in models)))


def troubles(model: Model, setting: str, thorough: bool = False) -> Iterator[str]:
    """What is wrong with each copy. In a download, a file that is absent has merely not been fetched yet."""
    for place in filter(os.path.isdir, _places(model, setting)):
        faults = model.faults(place, thorough)
        if _is_own(place, setting):
            yield from (f"{place / file} is missing or damaged." for file in faults[:1])
        else:
            yield from [f"{place / file} is damaged." for file in faults if os.path.lexists(place / file)][:1]
    if 0 < (arrived := _arrived(model)) < model.size:
        yield f"The download of {model.name} is unfinished, at {arrived / model.size:.0%}."


def by_hand(model: Model) -> str:
    origin = f"{HUB}/{model.repository}/tree/{model.revision}" if model.repository else model.url
    origin = origin or "https://alphacephei.com/vosk/models"
    return f"To install it by hand, get it from {origin} and put its files in {Path.cwd() / 'models' / model.name}."


def _places(model: Model, setting: str) -> list[Path]:
    # A clone bears its repository's name, and a zip may be unpacked into one more folder of its own name.
    other = model.repository.split("/")[-1] or f"{model.name}/{model.name}"
    roots = [*own_folders(setting), store_folder(), paths.cache_folder() / "models"]
    places = [root / name for root in roots for name in (model.name, other)]
    return list(dict.fromkeys([*places, *hub_copies(model.repository, model.revision, setting)]))


def _is_own(place: Path, setting: str) -> bool:
    return any(map(place.is_relative_to, own_folders(setting))) and not place.is_relative_to(store_folder())


def _arrived(model: Model) -> int:
    files = {store_folder() / model.name / file: pin for file, pin in model.pins.items()}
    return sum(pin.size if pin.fits(file) else received(file) for file, pin in files.items())
