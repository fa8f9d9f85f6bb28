"""`--record`: keep each utterance as a scene for `replay`. The scenes hold voices and the key."""

import io
import json
import os
import time
from collections import deque
from dataclasses import asdict
from pathlib import Path

import numpy as np
import soundfile

from voice_game.app.dealer import Dealer
from voice_game.audio.samples import RATE, Samples
from voice_game.audio.segmenter import KEPT, Fragment
from voice_game.dialogue.dialogue import Dialogue
from voice_game.errors import UserError
from voice_game.game.moves import Clue, Cover, Decline, Foul, Move, TimeUp, Touch
from voice_game.game.table import Table
from voice_game.language.commands import Intent, When
from voice_game.language.grammar import Grammar
from voice_game.language.script import Script
from voice_game.storage.files import write_whole

# Enough to learn the room from, and to hold the first half of a phrase with a pause in it.
LEAD_IN = 4 * RATE
# The settings that change what is understood.
_SCENE_SETTINGS = ("whisper", "touch", "compounds", "names", "acronyms", "substrings")


class Recording:
    def __init__(self, folder: Path) -> None:
        self._folder, self._count = folder, 0
        self._run = time.strftime("%Y%m%d-%H%M%S")
        self._recent: deque[Samples] = deque(maxlen=2 * KEPT)
        self.failure = ""
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise UserError(f"Cannot record in {folder}: {error.strerror}. Name another folder.") from None

    def feed(self, block: Samples, deaf: bool) -> None:
        if deaf:
            self._recent.clear()
        else:
            self._recent.append(block)

    def keep(self, fragment: Fragment, dealer: Dealer, dialogue: Dialogue) -> None:
        if dialogue.state.paused or not (dealer.deal and dealer.table and self._recent):
            return
        self._count += 1
        name, language = f"{self._run}-{self._count:04}", dealer.language
        table, typed = dealer.deal.table(), []
        for _, move in dealer.table.history:
            typed += _lines(move, table, language.grammar, Script(language.pack))
            table = table.after(move)
        # Naming the card raises its question again.
        if dialogue.timed and When.CARD_NAMED in dialogue.situation:
            typed.append(table.words[dialogue.timed.phrase.cards[0]])
        rules = {rule: value for rule, value in asdict(dealer.settings).items() if rule in _SCENE_SETTINGS}
        scene = {"id": name, "language": dealer.settings.language, **dealer.deal.to_fields(), "settings": rules}
        sound = io.BytesIO()
        soundfile.write(sound, np.concatenate(self._recent)[-len(fragment.audio) - LEAD_IN :], RATE, format="FLAC")
        try:
            write_whole(self._folder / f"{name}.flac", sound.getvalue())
            with open(
                self._folder / "scenes.jsonl", "a", opener=lambda path, flags: os.open(path, flags, 0o600)
            ) as file:
                print(json.dumps({**scene, "typed": typed, "audio": f"{name}.flac"}), file=file)
        except OSError as error:
            self.failure = f"The recording cannot be written to {self._folder}: {error.strerror}."


def _lines(move: Move, table: Table, grammar: Grammar, script: Script) -> list[str]:
    """What to type to make that move. A line that turns out not to be needed does no harm."""
    words, example = table.words, grammar.example
    match move:
        case Clue(word, number):
            return [example(Intent.NAMED_CLUE, word=word, number=script.number(number)), example(Intent.ALLOW)]
        case Touch(card):
            return [example(Intent.TOUCH, card=words[card])]
        case Cover(card):
            return [example(Intent.COVER, card=words[card]), example(Intent.YES)]
        case Foul() if table.clue:
            return [example(Intent.FOUL)]
        case Foul():
            # A visible word gives an illegal one to rule on.
            illegal = example(Intent.NAMED_CLUE, word=words[table.visible[0]], number=script.number(1))
            return [illegal, example(Intent.FOUL)]
        case TimeUp() if not table.clue:
            # No phrase ends a turn that has no clue, except a foul whose penalty is declined.
            return [*_lines(Foul(), table, grammar, script), example(Intent.NO_COVER)]
        case Decline():
            return [example(Intent.NO_COVER)]
        case _:
            return [example(Intent.PASS)]
