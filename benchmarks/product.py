"""The referee on its simulated clock, with the models loaded once."""

import time
from collections.abc import Mapping
from functools import cache

from benchmarks.marks import Event, Outcome
from voice_game.app.replay import read_audio
from voice_game.app.scenes import Scene
from voice_game.app.simulation import Simulation
from voice_game.dialogue import clues
from voice_game.language.language import Language
from voice_game.recognition import engines
from voice_game.recognition.evidence import Recogniser
from voice_game.storage import settings

NAME = "Voice Game"


class Product:
    """Default settings, as in a replay: only the models' place is the user's."""

    def __init__(self, language: str, engine: str = "auto") -> None:
        chosen = {"language": language, "engine": engine, "models": settings.load({}).models}
        self.settings = settings.defaults().changed(chosen, "the command line")
        self._language = cache(Language)
        self.language = self._language(self.settings)
        self._recogniser: Recogniser | None = None

    def simulation(
        self, events: list[Event], seed: str = "", changes: Mapping[str, object] | None = None, deaf: bool = False
    ) -> Simulation:
        chosen = self.settings.changed(changes or {}, "the scene")
        language = self._language(chosen)
        if not deaf:
            self._recogniser = self._recogniser or engines.load(language.pack, language.grammar, self.settings)
            self._recogniser.allow(language.judge.several_word_clues())

        def emit(name: str, fields: Mapping[str, object]) -> None:
            events.append({"event": name, **fields})

        return Simulation(language, chosen, None if deaf else self._recogniser, emit, seed)

    def play(self, scene: Scene) -> Outcome:
        assert scene.audio
        outcome, audio = Outcome(), read_audio(scene.audio)
        changes = {**scene.settings, "mode": scene.deal.mode.value}
        simulation = self.simulation(outcome.events, " ".join(scene.deal.words), changes)
        simulation.referee.begin(scene.deal)
        simulation.settle()
        for line in scene.typed:
            simulation.type(line)
        outcome.events.clear()
        began = time.process_time()
        simulation.add_echo(audio)
        simulation.listen(audio)
        simulation.fall_silent()
        outcome.cpu_seconds = time.process_time() - began
        if draft := clues.draft(simulation.referee.dialogue):
            outcome.offers = [{"word": clue.word, "number": clue.number} for clue in (draft.clue, *draft.others)]
        return outcome
