"""The two recognisers that the product is compared with. They need the `benchmark` extra."""

import argparse
import os
from collections.abc import Iterable
from importlib.util import find_spec

import numpy as np

from voice_game.audio.samples import Samples
from voice_game.errors import UserError
from voice_game.language.commands import CLUES, Intent
from voice_game.language.grammar import Grammar
from voice_game.language.phrases import Expected
from voice_game.text import words_of

WHISPER_MODEL = "Systran/faster-whisper-base"
# A larger grammar is too slow to build and to search.
SPHINX_CLUES = 10_000


def add_option(parser: argparse.ArgumentParser) -> None:
    about = f"Whisper base converted for CTranslate2, in place of downloading {WHISPER_MODEL}"
    parser.add_argument("--whisper", metavar="DIR", default=WHISPER_MODEL, help=about)


def need(*modules: str) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        raise UserError(f'This needs {" and ".join(missing)}. Run: pip install ".[benchmark]"')


class Whisper:
    name = "faster-whisper"

    def __init__(self, model: str, language: str) -> None:
        need("faster_whisper")
        from faster_whisper import WhisperModel

        self._language = language
        try:
            self._model = WhisperModel(model, "cpu", compute_type="int8", cpu_threads=min(4, os.cpu_count() or 1))
        # The hub's and CTranslate2's errors share no base class.
        except Exception as error:
            raise UserError(
                f"Cannot load {model} ({type(error).__name__}). Check the network, or give --whisper a converted copy."
            ) from None

    def transcribe(self, audio: Samples, expected: Expected) -> str:
        # It is told the cards. One temperature and a short limit spare it slow retries and loops.
        segments, _ = self._model.transcribe(
            audio,
            language=self._language,
            hotwords=", ".join(expected.cards) if Intent.TOUCH in expected.fitting else None,
            temperature=0,
            without_timestamps=True,
            max_new_tokens=32,
        )
        return " ".join(segment.text for segment in segments)


class Sphinx:
    """A closed grammar of the phrases that fit. The wheel's only model is American English."""

    name = "PocketSphinx"
    language = "en"

    def __init__(self, grammar: Grammar) -> None:
        need("pocketsphinx")
        import wordfreq
        from pocketsphinx import Decoder

        self._grammar = grammar
        self._decoder = Decoder(lm=None, loglevel="FATAL", bestpath=False)
        common = (word for word in wordfreq.top_n_list(self.language, SPHINX_CLUES) if not grammar.everyday(word))
        numbers = self._choice(names[0] for names in grammar.numbers.values())
        self._add("clues", f"[clue] {self._choice(filter(str.isalpha, common))} {numbers}")

    def transcribe(self, audio: Samples, expected: Expected) -> str:
        decoder, guessing = self._decoder, not expected.fitting & CLUES
        if guessing:
            decoder.activate_search("clues")
            self._add("guesses", self._guesses(expected))
        decoder.activate_search("guesses" if guessing else "clues")
        decoder.start_utt()
        decoder.process_raw((audio * 32767).astype(np.int16).tobytes(), full_utt=True)
        decoder.end_utt()
        return str(found.hypstr) if (found := decoder.hyp()) else ""

    def _guesses(self, expected: Expected) -> str:
        # Any phrase is one more thing to mistake talk for, so it gets only those that the scenes need.
        grammar, intents = self._grammar, sorted(expected.fitting - {Intent.NOT_A_CLUE})
        patterns = [" ".join(pattern) for intent in intents for pattern in grammar.patterns[intent]]
        verbs = self._choice(pattern.removesuffix("{card}") for pattern in patterns if pattern.endswith(" {card}"))
        fixed = [f"| {self._choice(plain)}"] if (plain := [p for p in patterns if "{" not in p]) else []
        move = " ".join([f"[{verbs}] [the] {self._choice(expected.cards)}", *fixed])
        return f"[{self._choice(grammar.before)}] ({move}) [{self._choice(grammar.after)}]"

    def _choice(self, phrases: Iterable[str]) -> str:
        known = (words for words in map(words_of, phrases) if all(map(self._decoder.lookup_word, words)))
        return f"({' | '.join(map(' '.join, known)) or '<NULL>'})"

    def _add(self, name: str, rule: str) -> None:
        self._decoder.add_jsgf_string(name, f"#JSGF V1.0; grammar {name}; public <move> = {rule};")
