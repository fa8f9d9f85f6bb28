"""`voice-game replay`: play each scene as a fresh game, and print its events."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import soundfile
import soxr

from voice_game.app.scenes import Scene, read_scenes
from voice_game.app.simulation import Simulation
from voice_game.audio.samples import RATE, Samples
from voice_game.errors import UserError
from voice_game.language import pack
from voice_game.language.language import Language
from voice_game.recognition import engines
from voice_game.recognition.evidence import Recogniser
from voice_game.storage import settings as settings_
from voice_game.storage.settings import Settings

MAX_AUDIO_SECONDS = 3600


def run(path: Path, flags: Mapping[str, object]) -> None:
    scenes = read_scenes(path)
    # Default settings, so that a scene gives the same events on every machine. Only the models' place is the user's.
    base = settings_.defaults().changed({"models": settings_.load({}).models, **flags}, "the command line")
    player = Player(base)
    for scene in scenes:
        settings = player.settings(scene)
        if scene.audio:
            engines.chosen(pack.find(settings.language), settings.engine)
            _check(scene.audio)
    for scene in scenes:
        player.play(scene, lambda event: print(json.dumps(event), flush=True))


class Player:
    """Keeps the models from one scene to the next."""

    def __init__(self, base: Settings) -> None:
        self._base = base
        self._language = cache(Language)
        self._recognisers: dict[tuple[str, str], tuple[Recogniser, Language]] = {}

    def settings(self, scene: Scene) -> Settings:
        named = {"language": scene.language or self._base.language, "mode": scene.deal.mode.value}
        settings = self._base.changed({**scene.settings, **named}, f"scene {scene.id}")
        self._language(settings)
        return replace(settings, engine=self._base.engine, models=self._base.models)

    def play(self, scene: Scene, report: Callable[[Mapping[str, object]], None]) -> None:
        settings = self.settings(scene)
        audio_starts: float | None = None

        def emit(name: str, fields: Mapping[str, object]) -> None:
            t = None if audio_starts is None else round(simulation.referee.now - audio_starts, 3)
            report({"event": name, **fields, "scene": scene.id, "t": t})

        recogniser = self._recogniser(settings) if scene.audio else None
        # The seed is public, so that a random cover or a new deal says nothing about the key.
        simulation = Simulation(self._language(settings), settings, recogniser, emit, " ".join(scene.deal.words))
        simulation.referee.begin(scene.deal)
        simulation.settle()
        for line in scene.typed:
            simulation.type(line)
        if scene.audio:
            audio_starts = simulation.referee.now
            simulation.add_echo(audio := read_audio(scene.audio))
            simulation.listen(audio)
            simulation.fall_silent()

    def _recogniser(self, settings: Settings) -> Recogniser:
        language, kind = self._language(settings), (settings.language, settings.whisper)
        recogniser, heard = self._recognisers.get(kind) or (None, None)
        recogniser = recogniser or engines.load(language.pack, language.grammar, settings)
        if heard is not language:
            recogniser.allow(language.judge.several_word_clues())
        self._recognisers[kind] = recogniser, language
        return recogniser


def read_audio(path: Path) -> Samples:
    try:
        frames, rate = soundfile.read(path, dtype="float32", always_2d=True)
    except soundfile.SoundFileError:
        raise _unreadable(path) from None
    samples: Samples = soxr.resample(frames.mean(axis=1), rate, RATE) if rate != RATE else frames.mean(axis=1)
    return samples


def _check(path: Path) -> None:
    try:
        seconds = soundfile.info(path).duration
    except (soundfile.SoundFileError, ValueError, TypeError):
        raise _unreadable(path) from None
    if seconds > MAX_AUDIO_SECONDS:
        raise UserError(f"{path} is longer than the limit of one hour. Split it into several scenes.")


def _unreadable(path: Path) -> UserError:
    return UserError(f"Cannot read {path} as sound. Name a WAV, FLAC, Ogg or MP3 file, relative to the scenes file.")
