"""Choosing and loading a recogniser."""

import re
from importlib.util import find_spec

from voice_game.errors import UserError
from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack
from voice_game.recognition import remarks
from voice_game.recognition.evidence import Recogniser
from voice_game.storage import models
from voice_game.storage.models.copies import known, own_folders
from voice_game.storage.models.pinned import Model, named
from voice_game.storage.settings import Settings

SCORING = ("moonshine", "whisper")
_VOSK_NAME = re.compile(r"vosk[-_](?:model[-_])?(?:small[-_])?([a-z]{2,3})(?![a-z])")


def chosen(pack: Pack, engine: str) -> list[str]:
    """The engine that will listen, and after it any that gives a second opinion."""
    offered: list[str] = pack.about["engines"]
    usable = [name for name in offered if name not in SCORING or find_spec("onnxruntime")]
    if engine != "auto" and engine not in offered:
        raise UserError(f"The {engine} engine does not know {pack.name}. Use --engine {' or '.join(offered)}.")
    if not usable or engine not in ["auto", *usable]:
        raise UserError("That engine needs onnxruntime, which this computer lacks. Use --engine vosk.")
    first, *rest = usable if engine == "auto" else usable[usable.index(engine) :]
    return [first, *(name for name in rest if first in SCORING and name in SCORING)]


def model_names(pack: Pack, settings: Settings) -> list[str]:
    """The models that a game with these settings loads."""
    names_a_vosk_model = settings.engine == "auto" and "vosk" in pack.about["engines"] and _named_model(settings)
    engines = chosen(pack, "vosk" if names_a_vosk_model else settings.engine)
    scoring = {"moonshine": "moonshine-base", "whisper": settings.whisper_model}
    names = [scoring.get(name) or _named_model(settings) or _vosk_model(pack, settings) for name in engines]
    encoder = remarks.model_name(pack.folder)
    return [*names, encoder] if encoder and engines[0] in SCORING else names


def for_vosk(model: str) -> bool:
    return named(model).engine == "vosk"


def prepare(names: list[str], settings: Settings) -> None:
    """Rebuild downloaded models now, so that the first game starts at once."""
    for name in (name for name in names if named(name).engine in SCORING and find_spec("onnxruntime")):
        from voice_game.recognition.onnx import rebuilt_model

        rebuilt_model.prepare(name, settings.models)


def load(pack: Pack, grammar: Grammar, settings: Settings) -> Recogniser:
    names = model_names(pack, settings)
    if for_vosk(names[0]):
        from voice_game.recognition.vosk.recogniser import VoskRecogniser

        folder = models.folder(names[0], settings.models)
        try:
            return VoskRecogniser(folder, pack, grammar)
        except UserError:
            return VoskRecogniser(models.mend(names[0], settings.models), pack, grammar)
    from voice_game.recognition.onnx.lexicon import Lexicon
    from voice_game.recognition.onnx.networks import Network
    from voice_game.recognition.onnx.recogniser import ScoringRecogniser

    networks = [Network.load(name, pack.code, settings.models) for name in names if named(name).engine in SCORING]
    if not (name := remarks.model_name(pack.folder)):
        return ScoringRecogniser(networks, grammar, Lexicon(pack), None)
    # Being small, it can be checked byte by byte at every start.
    encoder = remarks.SentenceEncoder(models.mend(name, settings.models))
    return ScoringRecogniser(networks, grammar, Lexicon(pack), remarks.Remarks(pack.folder, encoder))


def _named_model(settings: Settings) -> str:
    """The Vosk model that the `models` setting is, if it is one and not a folder of models."""
    folder = own_folders(settings.models)[0]
    return folder.name if settings.models and not Model(folder.name).faults(folder) else ""


def _vosk_model(pack: Pack, settings: Settings) -> str:
    """One that the user brought for this language comes before a download."""
    wanted: str = pack.about.get("vosk_model") or f"vosk-model-small-{pack.code}"
    own = [name for name, model in known(settings.models).items() if not model.pins]
    languages = {name: match[1] if (match := _VOSK_NAME.match(name.lower())) else "" for name in own}
    choices = [
        *(name for name in own if name == wanted),
        *(name for name in own if languages[name] == pack.code),
        *([wanted] if models.present(wanted, settings.models) else []),
        # A name that tells no language. The recogniser checks the vocabulary.
        *(name for name in own if not languages[name]),
    ]
    return next(iter(choices), wanted)
