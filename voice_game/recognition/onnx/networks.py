"""Moonshine and Whisper on onnxruntime, reduced to one question: given this audio and these tokens, what comes next?"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from voice_game.audio.samples import RATE, Samples
from voice_game.errors import UserError
from voice_game.recognition.evidence import Hurry
from voice_game.recognition.onnx import whisper_window
from voice_game.recognition.onnx.rebuilt_model import RebuiltModel, prepare

Tokens = tuple[int, ...]
# The audio's keys and values for each layer of the decoder.
Encoded = dict[str, Samples]
# Moonshine drops sounds at the very edge of its audio.
MARGIN = RATE * 15 // 100
# In tokens.
LONGEST_CONTEXT = 120
# The scores of tokens less likely than this, in nats, are not kept: they would take tens of megabytes.
FORGOTTEN = -16.0


class Unwanted(Exception):
    """The player has gone on speaking."""


class DamagedModel(UserError):
    """Its files do not load."""


class Network:
    @classmethod
    def load(cls, name: str, language: str, setting: str) -> "Network":
        """Downloaded and rebuilt first if need be. `setting` is the `models` setting."""
        with suppress(DamagedModel):
            return cls(prepare(name, setting), language)
        return cls(prepare(name, setting, afresh=True), language)

    def __init__(self, folder: Path, language: str) -> None:
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self.model = RebuiltModel(folder)
        except Exception as error:
            cure = "Remove it with `voice-game models remove`, and start again to fetch it afresh."
            raise DamagedModel(f"The model in {folder} is damaged ({str(error)[:80]}). {cure}") from None
        special = self.tokenizer.token_to_id
        self.whisper = special("<|startoftranscript|>") is not None
        names = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        marks = [special(name) for name in ([*names, "<|endoftext|>"] if self.whisper else ["<s>", "</s>"])]
        if None in marks:
            raise UserError(f'Whisper does not know the language "{language}". Use `--engine vosk`.')
        self._earlier = self.tokenizer.encode("<|startofprev|>", add_special_tokens=False).ids
        *self.prompt, self.end = (mark for mark in marks if mark is not None)

    def tokens(self, words: Sequence[str]) -> list[list[int]]:
        """Each text as it is written after a space."""
        texts = [f" {word}" for word in words] if self.whisper else list(words)
        return [encoded.ids for encoded in self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

    def text(self, tokens: Tokens) -> str:
        return str(self.tokenizer.decode(list(tokens))).strip()

    def encode(self, audio: Samples) -> Encoded:
        features = whisper_window.features(audio) if self.whisper else np.pad(audio, MARGIN)
        encoder, feed = self.model.encoder, {"features": features[None], **self.model.silence}
        names = [output.name for output in encoder.get_outputs()]
        return dict(zip(names, encoder.run(names, feed), strict=True))

    def listen(self, sound: Encoded, context: str, hurry: Hurry) -> "Listening":
        """Whisper takes `context` as what was said before, and so expects its words. Moonshine has no such thing."""
        earlier = [*self._earlier, *self.tokens([context])[0][-LONGEST_CONTEXT:]] if self.whisper and context else []
        return Listening(self, [*earlier, *self.prompt], sound, hurry)


class _Node(NamedTuple):
    """A sequence: the cache rows that it may look at, and the tokens that could follow it."""

    rows: list[int]
    likely: NDArray[np.uint16]
    scores: Samples

    @classmethod
    def of(cls, rows: list[int], scores: Samples) -> "_Node":
        likely = np.flatnonzero(scores > FORGOTTEN)
        return cls(rows, likely.astype(np.uint16), scores[likely])


class Listening:
    """One utterance, and the tree of every token sequence tried on it so far."""

    def __init__(self, network: Network, prompt: Sequence[int], audio: Encoded, hurry: Hurry) -> None:
        self.network = network
        self._audio, self._hurry = audio, hurry
        self._past = {name.replace("audio", "past"): keys[:, :0] for name, keys in audio.items() if "mask" not in name}
        self._size = len(prompt)
        causal = np.tri(self._size, dtype=bool)
        first = self._run(prompt, range(self._size), causal, [self._size - 1])
        self._tree: dict[Tokens, _Node] = {(): _Node.of(list(range(self._size)), first[0])}
        self._vocabulary = first.shape[1]

    def following(self, sequences: Sequence[Tokens]) -> list[Samples]:
        """The log-probability of each next token. Each sequence must be one token longer than one asked for before."""
        fresh: dict[Tokens, Samples] = {}
        if new := [tokens for tokens in dict.fromkeys(sequences) if tokens not in self._tree]:
            rows = [[*self._tree[tokens[:-1]].rows, self._size + n] for n, tokens in enumerate(new)]
            self._size += len(new)
            visible = np.zeros((len(new), self._size), bool)
            for n, row in enumerate(rows):
                visible[n, row] = True
            scores = self._run([tokens[-1] for tokens in new], [len(row) - 1 for row in rows], visible, range(len(new)))
            self._tree.update(zip(new, map(_Node.of, rows, scores), strict=True))
            fresh.update(zip(new, scores, strict=True))
        return [fresh[tokens] if tokens in fresh else self._recalled(self._tree[tokens]) for tokens in sequences]

    def _recalled(self, node: _Node) -> Samples:
        scores = np.full(self._vocabulary, 2 * FORGOTTEN, np.float32)
        scores[node.likely] = node.scores
        return scores

    def _run(
        self, tokens: Sequence[int], positions: Sequence[int], visible: NDArray[np.bool_], scored: Sequence[int]
    ) -> Samples:
        if self._hurry and not self._hurry():
            raise Unwanted
        model, mask = self.network.model, np.where(visible, 0, -1e9).astype(np.float32)
        places = {"positions": np.array(positions, np.int64), "scored": np.array(scored, np.int64)}
        feed = {"embedded": model.embedded(tokens), "mask": mask, **places, **self._audio, **self._past}
        *present, scores = model.decoder.run(None, feed)
        self._past = dict(zip(self._past, present, strict=True))
        return np.asarray(scores)
