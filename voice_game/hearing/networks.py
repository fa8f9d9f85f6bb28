"""Moonshine and Whisper on onnxruntime, reduced to one question: given this audio and these tokens, what comes next?"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from voice_game.audio import RATE, Samples
from voice_game.errors import UserError
from voice_game.hearing import rebuilt, window

Tokens = tuple[int, ...]
# The audio's keys and values for each layer of the decoder.
Encoded = dict[str, Samples]
# Moonshine drops sounds at the very edge of its audio.
MARGIN = RATE * 15 // 100
# In tokens.
LONGEST_CONTEXT = 120


class Network:
    def __init__(self, folder: Path, language: str, afresh: bool = False) -> None:
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._encoder, self.decoder, self._silence = rebuilt.load(folder, afresh)
        except Exception as error:
            cure = "Remove it with `voice-game models remove`, and start again to fetch it afresh."
            raise UserError(f"The model in {folder} is damaged ({str(error)[:80]}). {cure}") from None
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
        features = window.features(audio) if self.whisper else np.pad(audio, MARGIN)
        names = [output.name for output in self._encoder.get_outputs() if ".audio_" in output.name]
        return dict(zip(names, self._encoder.run(names, {"features": features[None], **self._silence}), strict=True))

    def listen(self, sound: Encoded, context: str) -> "Listening":
        """Whisper takes `context` as what was said before, and so expects its words. Moonshine has no such thing."""
        earlier = [*self._earlier, *self.tokens([context])[0][-LONGEST_CONTEXT:]] if self.whisper and context else []
        return Listening(self, [*earlier, *self.prompt], sound)


class Listening:
    """One utterance, and the tree of every token sequence tried on it so far."""

    def __init__(self, network: Network, prompt: Sequence[int], audio: Encoded) -> None:
        self.network = network
        self._audio = audio
        self._past = {name.replace("audio", "past"): keys[:, :0] for name, keys in audio.items() if "mask" not in name}
        self._size = len(prompt)
        causal = np.tri(self._size, dtype=bool)
        first = self._run(prompt, range(self._size), causal, [self._size - 1])
        # For each sequence: the cache rows that it may look at, and the log-probability of each next token.
        self._tree: dict[Tokens, tuple[list[int], Samples]] = {(): (list(range(self._size)), first[0])}

    def following(self, sequences: Sequence[Tokens]) -> list[Samples]:
        """Each sequence must be one token longer than one asked for before."""
        if new := [tokens for tokens in dict.fromkeys(sequences) if tokens not in self._tree]:
            rows = [[*self._tree[tokens[:-1]][0], self._size + n] for n, tokens in enumerate(new)]
            self._size += len(new)
            visible = np.zeros((len(new), self._size), bool)
            for n, row in enumerate(rows):
                visible[n, row] = True
            scores = self._run([tokens[-1] for tokens in new], [len(row) - 1 for row in rows], visible, range(len(new)))
            self._tree.update(zip(new, zip(rows, scores, strict=True), strict=True))
        return [self._tree[tokens][1] for tokens in sequences]

    def _run(
        self, tokens: Sequence[int], positions: Sequence[int], visible: NDArray[np.bool_], scored: Sequence[int]
    ) -> Samples:
        lists = {"tokens": tokens, "positions": positions, "scored": scored}
        feed = {name: np.array(values, np.int64) for name, values in lists.items()}
        mask = np.where(visible, 0, -1e9).astype(np.float32)
        *present, scores = self.network.decoder.run(None, {**feed, "mask": mask, **self._audio, **self._past})
        self._past = dict(zip(self._past, present, strict=True))
        return np.asarray(scores)
