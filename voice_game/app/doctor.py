"""`voice-game doctor`: check what a game needs, and say how to mend it. Nothing is downloaded."""

from collections.abc import Iterator
from itertools import chain

from voice_game.app.sound_checks import checks
from voice_game.errors import UserError
from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack, find
from voice_game.recognition import engines
from voice_game.speech import catalogue
from voice_game.storage import error_log, models, paths
from voice_game.storage.settings import Settings

Check = tuple[str, bool, str]


def run(settings: Settings) -> bool:
    """Return whether all is well."""
    print(f"Settings:    {paths.settings_file()}")
    print(f"Saved games: {paths.games_folder()}")
    print(f"Error log:   {error_log.file()}")
    pack = find(settings.language)
    print(f"Checking for {pack.name}. The referee will say one sentence.\n", flush=True)
    faults = 0
    for name, well, finding in chain(_sound(pack, settings), _models(pack, settings)):
        print(f"{'ok' if well else 'FAULT':5}  {name:11}  {finding}", flush=True)
        faults += not well
    print("\nMend each fault, then run `voice-game doctor` again." if faults else "\nAll is well.")
    return not faults


def _sound(pack: Pack, settings: Settings) -> Iterator[Check]:
    if not (fault := _absent_voice(settings.voice.strip())):
        yield from checks(pack, settings)
        return
    # To try that voice would download it, so the devices are checked with the system's.
    yield "voice", False, fault
    others = checks(pack, settings.changed({"voice": ""}, "the doctor"))
    yield from (finding for finding in others if finding[0] != "voice")


def _absent_voice(name: str) -> str:
    try:
        if not name.startswith(catalogue.PIPER) or not catalogue.has_piper() or catalogue.piper_model_on_disk(name):
            return ""
    except UserError as error:
        return str(error)
    return f'The voice "{name}" is not on this computer. Run `voice-game voices --listen` to download it.'


def _models(pack: Pack, settings: Settings) -> Iterator[Check]:
    try:
        names = engines.model_names(pack, settings)
    except UserError as error:
        yield "model", False, str(error)
        return
    for name in names:
        try:
            folder = models.verify(name, settings.models)
            if engines.for_vosk(name):
                # A Vosk model of the user's own has no checksum, and may be for another language.
                engines.load(pack, Grammar(pack), settings)
            yield "model", True, f"{name} is whole, in {folder}"
        except UserError as error:
            yield "model", False, str(error)
