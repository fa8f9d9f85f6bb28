"""The vosk library, behind guards: much of what it dislikes ends the process, or silently gives wrong words."""

import ctypes
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import vosk

from voice_game.audio.samples import RATE, Samples
from voice_game.errors import UserError
from voice_game.recognition.evidence import UNKNOWN_WORD, Alternative

ALTERNATIVES = 5
# The RMS level, in int16, that every utterance is brought to.
VOSK_LEVEL = 2000
# Where one model writes a word whole, another parts it.
_PIECE = re.compile(r"[^-']+'?")
_C = ctypes.CDLL("msvcrt" if sys.platform == "win32" else None)


class Decoder:
    """It may be used again and again, and gets several times quicker as Kaldi's graph fills its cache."""

    def __init__(self, recogniser: Any) -> None:
        self._recogniser = recogniser
        recogniser.SetMaxAlternatives(ALTERNATIVES)

    def decode(self, audio: Samples) -> list[Alternative]:
        """At least one reading of a whole utterance, likeliest first."""
        if not audio.any():
            return [Alternative("", 0.0)]
        # Kaldi dithers with C's rand(), and the same sound must always give the same words.
        _C.srand(1)
        level = (audio - audio.mean()) * (VOSK_LEVEL / (audio.std() + 1e-9))
        # All at once: Vosk's own end of speech comes a second late, and would cut "don't... touch" in two.
        self._recogniser.AcceptWaveform(level.clip(-32767, 32767).astype(np.int16).tobytes())
        found = json.loads(self._recogniser.FinalResult()).get("alternatives") or [{"text": "", "confidence": 0.0}]
        return [Alternative(one["text"].strip(), found[0]["confidence"] - one["confidence"]) for one in found]


class Model:
    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-2)
        try:
            # Always with a path: without one, Vosk starts a download.
            self._model = vosk.Model(str(folder))
        # The library raises nothing more precise.
        except Exception:
            raise UserError(f"Vosk cannot load the model in {folder}. Unzip a fresh copy in its place.") from None

    def written(self, text: str) -> str | None:
        """`text` in the model's own words, or None if it lacks one. Vosk would just leave that word out."""
        words = [self._word(word) or self._pieces(word) for word in text.split()]
        return " ".join(words) if words and all(words) else None

    def free(self) -> Decoder:
        return Decoder(vosk.KaldiRecognizer(self._model, RATE))

    def guided(self, sentences: Iterable[str]) -> Decoder | None:
        """A decoder that leans towards these sentences and knows no other words, if the model knows any of them."""
        known = sorted({written for sentence in sentences if (written := self.written(sentence))})
        if not known:
            # An empty grammar is a segmentation fault.
            return None
        # Escaped letters would vanish. And the decoder is always a new one: SetGrammar aborts the process.
        grammar = json.dumps([*known, *filter(self._knows, UNKNOWN_WORD)], ensure_ascii=False)
        return Decoder(vosk.KaldiRecognizer(self._model, RATE, grammar))

    def _knows(self, word: str) -> bool:
        # A NUL would end the word early in C, and word 0 is Kaldi's epsilon.
        return word.isprintable() and self._model.vosk_model_find_word(word) > 0

    def _word(self, word: str) -> str:
        return next(filter(self._knows, (word, word.lower(), word.title(), word.upper())), "")

    def _pieces(self, word: str) -> str:
        pieces = [self._word(piece) for piece in _PIECE.findall(word)]
        return " ".join(pieces) if all(pieces) else ""
