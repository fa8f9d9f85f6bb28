"""`voice-game models`."""

import shutil
from collections.abc import Sequence
from typing import Literal

from voice_game.errors import UserError
from voice_game.language.pack import find
from voice_game.storage.models import copies, store
from voice_game.storage.models.download import draft_of
from voice_game.storage.models.pinned import Model
from voice_game.storage.settings import Settings, nearest


def run(action: Literal["list", "download", "remove"], names: Sequence[str], settings: Settings) -> list[str]:
    """Without names, list every model. Return those that were downloaded."""
    models = copies.known(settings.models)
    chosen = [_named(name, models, settings) for name in names]
    if action == "list":
        _list(chosen or list(models.values()), settings.models)
    elif action == "download":
        for model in chosen:
            store.mend(model.name, settings.models)
            print(f"{model.name} is ready in {copies.verify(model.name, settings.models)}")
    elif not chosen:
        raise UserError(f"Name the models to remove: {', '.join(models)}.")
    else:
        for model in chosen:
            _remove(model, settings.models)
    return [model.name for model in chosen if action == "download"]


def _named(name: str, models: dict[str, Model], settings: Settings) -> Model:
    """An engine's name stands for its model in the chosen language."""
    if name in models:
        return models[name]
    if name == "vosk":
        name = find(settings.language).about.get("vosk_model", name)
    if name == "whisper":
        name = settings.whisper_model
    for model in models.values():
        if name == model.name or name == model.engine != "vosk":
            return model
    raise UserError(
        f'There is no model "{name}". Did you mean "{nearest(name, models)}"? `voice-game models` lists them.'
    )


def _list(models: list[Model], setting: str) -> None:
    width = max(len(model.name) for model in models)
    for model in models:
        share = copies.progress([model.name], setting)
        begun = f"{share:.0%} downloaded" if share else "not downloaded"
        state = copies.present(model.name, setting) or f"{begun} ({model.size / 1e6:.0f} MB)"
        print(f"{model.name:{width}}  {model.engine:9}  {model.licence:10}  {state}")


def _remove(model: Model, setting: str) -> None:
    folder = copies.store_folder() / model.name
    shutil.rmtree(draft_of(folder), ignore_errors=True)
    try:
        if removed := folder.is_dir():
            shutil.rmtree(folder)
    except OSError as error:
        raise UserError(f"Cannot remove {error.filename}: {error.strerror}. Check its permissions.") from None
    print(f"Removed {model.name}." if removed else f"{model.name} is not among the downloads.")
    if other := copies.present(model.name, setting):
        print(f"The copy in {other} is left alone. Delete that folder if you no longer want it.")
