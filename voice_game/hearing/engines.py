"""Choosing and loading a recogniser."""

from importlib.util import find_spec

from voice_game import models
from voice_game.errors import UserError
from voice_game.hearing.recogniser import Recogniser
from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack
from voice_game.settings import Settings

MODELS = {"moonshine": "moonshine-base", "whisper": "whisper-base"}


def chosen(pack: Pack, engine: str) -> list[str]:
    """The engine that will listen, and after it any that gives a second opinion."""
    offered: list[str] = pack.about["engines"]
    usable = [name for name in offered if name not in MODELS or find_spec("onnxruntime")]
    if engine != "auto" and engine not in offered:
        raise UserError(f"The {engine} engine does not know {pack.name}. Use --engine {' or '.join(offered)}.")
    if not usable or engine not in ["auto", *usable]:
        raise UserError("That engine needs onnxruntime, which this computer lacks. Use --engine vosk.")
    first, *rest = usable if engine == "auto" else usable[usable.index(engine) :]
    return [first, *(name for name in rest if first in MODELS and name in MODELS)]


def model_names(pack: Pack, engine: str) -> list[str]:
    return [MODELS.get(name) or pack.about["vosk_model"] for name in chosen(pack, engine)]


def load(pack: Pack, grammar: Grammar, settings: Settings) -> Recogniser:
    names = model_names(pack, settings.engine)
    if names[0] not in MODELS.values():
        from voice_game.hearing.kaldi import VoskRecogniser

        return VoskRecogniser(models.folder(names[0], settings.models), pack, grammar)
    from voice_game.hearing.lexicon import Lexicon
    from voice_game.hearing.networks import Network
    from voice_game.hearing.scoring import ScoringRecogniser

    def network(name: str) -> Network:
        folder = models.folder(name, settings.models)
        try:
            return Network(folder, pack.code)
        except UserError:
            return Network(models.mend(name, settings.models), pack.code, afresh=True)

    return ScoringRecogniser([network(name) for name in names], grammar, Lexicon(pack))
