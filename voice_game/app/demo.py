"""`voice-game demo`: synthetic players play a short game, and the real referee listens to them."""

import time
from collections.abc import Mapping
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache

import numpy as np

from voice_game.app.dealer import NOT_RULES
from voice_game.app.live.terminal import grid
from voice_game.app.simulation import Simulation
from voice_game.audio.devices import Devices
from voice_game.audio.echo import Echo
from voice_game.audio.samples import RATE, Samples
from voice_game.dialogue.dialogue import Dialogue
from voice_game.dialogue.state import Beat, HowMany, Marked, ReadBack, WhichCard
from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.game.table import Table
from voice_game.language.commands import CLUES, Intent
from voice_game.language.language import Language
from voice_game.language.pack import Pack
from voice_game.language.phrases import Expected, Phrase
from voice_game.recognition import engines
from voice_game.speech import catalogue
from voice_game.speech.engine import Engine, EngineError
from voice_game.speech.playback import Playback
from voice_game.speech.voice import Voice
from voice_game.storage import settings as settings_
from voice_game.storage.settings import RANGES, Settings
from voice_game.text import fold, squash

# After this many utterances for one move, a player gives up and types it.
MOST_ATTEMPTS = 8
# Whoever is misheard tries again at another pace.
PACES = (1.0, 0.88, 1.12)
# No real microphone gives exact zeros.
ROOM_NOISE = 3e-4
# In seconds: the quiet before a player speaks, after it, and the longest silence that is played aloud.
BEFORE, AFTER, LONGEST_GAP = 0.2, 0.6, 1.2
# Between two moves, and before saying a move again.
THINKING = 3.0
_SCRIPTED = frozenset({*CLUES, Intent.TOUCH, Intent.POINT, Intent.PASS})


def run(settings: Settings) -> None:
    # The script needs the default rules. The language, the models and the sound are the user's.
    own = {name: getattr(settings, name) for name in ("language", *NOT_RULES)}
    settings = replace(settings_.defaults(), **own)
    language = Language(settings)
    path = language.pack.folder / "demo.toml"
    if not path.exists():
        raise UserError(f"The {language.pack.name} pack has no demo. Write {path}, or choose another --language.")
    try:
        deal = Deal.from_fields(language.pack.read("demo"))
    except UserError as error:
        raise UserError(f"In {path}: {error}") from None
    with ExitStack() as stack:
        Demo(language, settings, stack).perform(deal)


class Demo(Simulation):
    """The players' speech goes straight to the referee. A loudspeaker, if there is one, only lets it be heard."""

    def __init__(self, language: Language, settings: Settings, stack: ExitStack) -> None:
        pack = language.pack
        self._grammar, self._script = language.grammar, pack.read("demo")
        self._captions: dict[str, str] = self._script["captions"]
        name, (slowest, fastest) = _players_voice(pack), RANGES["rate"]
        rates = [min(max(self._script["pace"] * pace, slowest), fastest) for pace in PACES]
        # Each starts a process, so only when it is first needed.
        self._player = cache(lambda take: stack.enter_context(Voice(pack, name, rates[take], 1)))
        self._volume = settings.volume
        super().__init__(language, settings, engines.load(pack, language.grammar, settings), self._event)
        self._devices = stack.enter_context(Devices())
        self._aloud = not self._devices.faults & {"no_portaudio", "no_loudspeaker"}
        if self._aloud:
            self._voice = stack.enter_context(Voice(pack, settings.voice, settings.rate, settings.volume))
            self.referee.playback = Playback(self, self, Echo(), settings.volume)
        self._noise = np.random.default_rng(0)
        self._quiet_since, self._events = 0.0, 0

    def perform(self, deal: Deal) -> None:
        print(self._captions["synthetic"], *([] if self._aloud else [self._captions["silent"]]), sep="\n")
        print(f"\n{grid(list(deal.words))}\n")
        self.referee.begin(deal)
        self.settle()
        for line in self._script["lines"]:
            if self._game.table.winner:
                break
            if move := self._grammar.parse(line, Expected(deal.words, _SCRIPTED)):
                self._make(move, line)
            else:
                self._chat(line)
            self.settle()
            self.wait(THINKING)
        print(f"\n{self._captions['ending']}")

    @property
    def _game(self) -> Dialogue:
        return self.referee.dialogue

    def _chat(self, line: str) -> None:
        events = self._events
        self._speak("operative", line, 0)
        if events == self._events:
            self._caption("", self._captions["ignored"])

    def _make(self, move: Phrase, line: str) -> None:
        before, who = self._game.table, "spymaster" if move.intent in CLUES else "operative"
        for attempt in range(MOST_ATTEMPTS):
            asked = self._game.timed is not None
            if attempt and not asked:
                self.wait(THINKING)
            self._speak(who, self._reply(move, attempt) if attempt else line, 0 if asked else attempt // 2 % len(PACES))
            if isinstance(self._game.pending, Beat) and self._meant(move):
                self.settle()
            if _made(move, before, self._game.table) or self._game.table.turn != before.turn:
                return
        self._caption(self._captions[who], f"{self._captions['typed']} {self._in_full(move)}")
        self.type(self._in_full(move))

    def _reply(self, move: Phrase, attempt: int) -> str:
        """What a player says whose move has not been made yet."""
        if self._game.timed and not isinstance(self._game.timed, ReadBack | WhichCard | HowMany):
            return str(self._script["yes" if self._meant(move) else "no"])
        if move.cards and attempt % 2:
            return f"{self._game.table.words[move.cards[0]].capitalize()}."
        return self._in_full(move)

    def _meant(self, move: Phrase) -> bool:
        """Whether what is pending is this move."""
        pending = self._game.timed
        assert pending
        if move.intent in CLUES:
            return pending.draft is not None and _same(move, pending.phrase.word, pending.phrase.number)
        intent = Intent.TOUCH if move.cards else Intent.PASS
        return (pending.phrase.intent, pending.phrase.cards) == (intent, move.cards)

    def _in_full(self, move: Phrase) -> str:
        example, dialogue = self._grammar.example, self._game
        if move.number is not None:
            text = example(Intent.NAMED_CLUE, word=move.word, number=dialogue.script.number(move.number))
        elif move.cards:
            text = example(Intent.TOUCH, card=dialogue.table.words[move.cards[0]])
        else:
            text = example(Intent.PASS)
        return f"{text[:1].upper()}{text[1:]}."

    def _speak(self, who: str, line: str, take: int) -> None:
        """Return when it is the table's turn to speak again."""
        speech = self._player(take).render(line).result()
        self._caption(self._captions[who], line)
        self._sound(speech * self._volume)
        padded = np.pad(speech, (int(BEFORE * RATE), int(AFTER * RATE)))
        self.listen(padded + self._noise.normal(0, ROOM_NOISE, len(padded)).astype(np.float32))
        while (self._game.busy or isinstance(self._game.pending, Marked)) and (due := self.referee.deadline):
            self.referee.advance(due)

    def _event(self, name: str, fields: Mapping[str, object]) -> None:
        self._events += 1
        if name == "say":
            self._caption(self._captions["referee"], str(fields["text"]))

    def _caption(self, who: str, text: str) -> None:
        width = max(len(self._captions[role]) for role in ("referee", "spymaster", "operative"))
        print(f"{who:>{width}}  {text}", flush=True)

    def render(self, text: str) -> Future[Samples]:
        if not self._aloud:
            return super().render(text)
        speech = self._voice.render(text)
        wait([speech])
        return speech

    def play(self, samples: Samples, rate: int) -> float:
        self._sound(samples)
        return super().play(samples, rate)

    def _sound(self, samples: Samples) -> None:
        """Play this after the silence that the simulated clock has had, and wait for its end."""
        if self._aloud:
            time.sleep(min(max(self.referee.now - self._quiet_since, 0), LONGEST_GAP))
            self._quiet_since = self.referee.now + len(samples) / RATE
            time.sleep(max(self._devices.play(samples, RATE) - time.monotonic(), 0))


def _players_voice(pack: Pack) -> str:
    """The first installed voice that the demo asks for, or else the best one."""
    try:
        with closing(Engine("system")) as engine:
            voices = catalogue.installed(engine)
    except EngineError as error:
        raise UserError(f"The players need a voice, and none works ({error}). {catalogue.GET_A_VOICE}") from None
    installed = {fold(label) for voice in voices for label in (voice.name, voice.id)}
    name = next((name for name in pack.read("demo")["voices"] if fold(name) in installed), "")
    return catalogue.system_voice(voices, pack, name).id


def _made(move: Phrase, before: Table, table: Table) -> bool:
    if move.intent in CLUES:
        return table.clue is not None and _same(move, table.clue.word, table.clue.number)
    return bool(table.covered[move.cards[0]]) if move.cards else table.turn != before.turn


def _same(clue: Phrase, word: str, number: object) -> bool:
    return (squash(clue.word), clue.number) == (squash(word), number)
