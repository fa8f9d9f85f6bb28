"""The usual way to build such a referee: wait for silence, transcribe, and match the text.

It gets the product's grammar, fillers and list of small words, so that what is compared is the hearing.
"""

import time
from collections import deque
from collections.abc import Callable, Mapping
from typing import Protocol

import numpy as np
from rapidfuzz import fuzz, process

from benchmarks.marks import Outcome
from voice_game.app.referee import Emit
from voice_game.app.replay import read_audio
from voice_game.app.scenes import Scene
from voice_game.audio.samples import RATE, Samples
from voice_game.audio.vad import BLOCK, BLOCK_SECONDS, Vad
from voice_game.game.key import Deal
from voice_game.game.moves import Clue, Entry, Pass, Undo
from voice_game.game.table import Phase
from voice_game.language.commands import CLUES, Intent
from voice_game.language.grammar import Grammar
from voice_game.language.phrases import Expected, Phrase
from voice_game.text import words_of

# Silero's own defaults for the start and the end of speech.
STARTS, GOES_ON = 0.5, 0.35
SILENCE = round(0.5 / BLOCK_SECONDS)
MARGIN = round(0.25 / BLOCK_SECONDS)
# rapidfuzz's ratio. Below 75, "do not touch" begins to pass for a touch.
CARD_LIKENESS, VERB_LIKENESS = 70, 75
# The longest pause between a clue and its number, in seconds.
PAUSE = 2.0


class Transcriber(Protocol):
    def transcribe(self, audio: Samples, expected: Expected) -> str: ...


class Baseline:
    """One game. It acts as soon as it has matched a move, except that a bare word needs a yes."""

    def __init__(self, transcriber: Transcriber, grammar: Grammar, deal: Deal, emit: Emit) -> None:
        self._transcriber, self._grammar, self._deal, self._emit = transcriber, grammar, deal, emit
        self._table = deal.table()
        self._marked: int | None = None
        self._vad = Vad()
        self._lead: deque[Samples] = deque(maxlen=MARGIN)
        self._speech: list[Samples] = []
        self._silent = 0
        self._unmatched = ""

    def hear(self, block: Samples) -> None:
        voice = self._vad.speech(block) >= (GOES_ON if self._speech else STARTS)
        self._silent = 0 if voice else self._silent + 1
        if self._speech or voice:
            self._speech += [block] if self._speech else [*self._lead, block]
        self._lead.append(block)
        if self._speech and self._silent == SILENCE:
            audio, self._speech = np.concatenate(self._speech[: MARGIN - SILENCE]), []
            self.take(self._transcriber.transcribe(audio * (0.5 / abs(audio).max()), self._expected))
        elif self._silent * BLOCK_SECONDS > PAUSE:
            self._unmatched = ""

    def take(self, text: str) -> None:
        """Act on a transcript or a typed line."""
        parse, expected = self._grammar.parse, self._expected
        phrase = parse(text, expected) or self._nearest(text) or parse(f"{self._unmatched} {text}", expected)
        marked, self._marked, self._unmatched = self._marked, None, "" if phrase else text
        if phrase is None:
            return
        self._emit("say", {"text": text})
        if phrase.intent in CLUES and phrase.number is not None:
            self._play(Clue(phrase.word, phrase.number), "clue", {"word": phrase.word, "number": phrase.number})
        elif phrase.intent is Intent.NOT_A_CLUE:
            self._play(Undo(), "clue_withdrawn", {})
        elif phrase.intent is Intent.PASS:
            self._play(Pass(), "pass", {})
        elif phrase.intent is Intent.POINT:
            self._marked = phrase.cards[0]
            self._emit("point", {"word": self._table.words[self._marked]})
        elif phrase.intent is not Intent.NO and (card := next(iter(phrase.cards), marked)) is not None:
            self._play(self._deal.touch(card), "reveal", {"word": self._table.words[card]})

    @property
    def _expected(self) -> Expected:
        guessing = {Intent.TOUCH, Intent.POINT, Intent.PASS if self._table.guesses else Intent.NOT_A_CLUE}
        fitting = guessing if self._table.phase is Phase.GUESS else set(CLUES)
        fitting |= {Intent.YES, Intent.NO} if self._marked is not None else set()
        return Expected(self._table.words, frozenset(fitting))

    def _nearest(self, text: str) -> Phrase | None:
        """The card that the last words are most like, alone or after something like a way to say "touch"."""
        if self._table.phase is not Phase.GUESS:
            return None
        words, cards = words_of(text), {card: self._table.words[card].lower() for card in self._table.visible}
        words = words[1:] if len(words) > 1 and words[0] in self._grammar.before else words
        verbs = [pattern[:-1] for pattern in self._grammar.patterns[Intent.TOUCH] if pattern[-1] == "{card}"]
        matches = []
        for cut in range(len(words)):
            verb, name = " ".join(words[:cut]), " ".join(words[cut:])
            # Word for word, or "should we touch" would pass for "we touch".
            fits = any(len(v) == cut and fuzz.ratio(verb, " ".join(v)) >= VERB_LIKENESS for v in verbs)
            card = process.extractOne(name, cards, scorer=fuzz.ratio, score_cutoff=CARD_LIKENESS)
            if card and (fits or not verb) and len(name.split()) <= len(card[0].split()) + 1:
                matches.append((card[1], Phrase(Intent.TOUCH if verb else Intent.POINT, (card[2],))))
        return max(matches, key=lambda match: match[0])[1] if matches else None

    def _play(self, entry: Entry, name: str, fields: Mapping[str, object]) -> None:
        before = self._table
        if not before.objection(type(entry), getattr(entry, "card", None)):
            self._table = before.after(entry)
            self._emit(name, fields)
            if self._table.turn > before.turn:
                self._emit("turn", {"team": self._table.team.value})


def player(transcriber: Transcriber, grammar: Grammar) -> Callable[[Scene], Outcome]:
    def play(scene: Scene) -> Outcome:
        assert scene.audio
        outcome, audio = Outcome(), read_audio(scene.audio)
        game = Baseline(transcriber, grammar, scene.deal, lambda name, e: outcome.events.append({"event": name, **e}))
        for line in scene.typed:
            game.take(line)
        outcome.events.clear()
        began = time.process_time()
        for block in np.pad(audio, (0, RATE + -(len(audio) + RATE) % BLOCK)).reshape(-1, BLOCK):
            game.hear(block)
        outcome.cpu_seconds = time.process_time() - began
        outcome.offers = outcome.named("clue")[-1:]
        return outcome

    return play
