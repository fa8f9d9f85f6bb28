"""Moonshine and Whisper on onnxruntime, reduced to one question: given this audio and these tokens, what comes next?"""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from voice_game import paths
from voice_game.audio import RATE, Samples
from voice_game.errors import UserError
from voice_game.files import write_whole

Tokens = tuple[int, ...]
# The audio's keys and values for each layer of the decoder.
Encoded = dict[str, Samples]
# Raise it when graphs.py changes what it builds.
BUILD = "rebuilt-2"
# Whisper was trained on 30 s. It copes with far less, but needs some silence after the speech.
SHORT_WINDOW, FULL_WINDOW = 4 * RATE, 6 * RATE
WINDOW_SLACK = RATE
# In tokens.
LONGEST_CONTEXT = 120


class Network:
    def __init__(self, folder: Path, language: str, afresh: bool = False) -> None:
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self.encoder, self.decoder = (_session(file) for file in _rebuilt(folder, afresh))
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

    def encode(self, audio: Samples, thorough: bool) -> Encoded:
        features = _log_mel(audio, FULL_WINDOW if thorough else SHORT_WINDOW) if self.whisper else audio
        outputs = self.encoder.run(None, {self.encoder.get_inputs()[0].name: features[None]})
        return dict(zip((output.name for output in self.encoder.get_outputs()), outputs, strict=True))

    def listen(self, sound: Encoded, context: str) -> "Listening":
        """Whisper takes `context` as what was said before, and so expects its words. Moonshine has no such thing."""
        earlier = [*self._earlier, *self.tokens([context])[0][-LONGEST_CONTEXT:]] if self.whisper and context else []
        return Listening(self, [*earlier, *self.prompt], sound)


class Listening:
    """One utterance, and the tree of every token sequence tried on it so far."""

    def __init__(self, network: Network, prompt: Sequence[int], audio: Encoded) -> None:
        self.network = network
        self._audio = audio
        self._past = {name.replace("audio", "past"): keys[:, :0] for name, keys in audio.items()}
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


def _rebuilt(folder: Path, afresh: bool) -> list[Path]:
    """Rebuild the model once, beside the download where that can be written."""
    elsewhere = f"{BUILD}-{folder.name}"
    places = [folder / BUILD, paths.cache_folder() / elsewhere]
    for place in places:
        if not afresh and (place / "decoder.onnx").exists():
            return [place / "encoder.onnx", place / "decoder.onnx"]
    from voice_game.hearing.graphs import rebuild

    parts = dict(zip(["encoder.onnx", "decoder.onnx"], rebuild(folder), strict=True))

    def store(place: Path) -> list[Path]:
        for name, content in parts.items():
            write_whole(place / name, content)
        return [place / name for name in parts]

    for place in places:
        try:
            return store(place)
        except OSError:
            continue
    return store(Path(tempfile.mkdtemp(prefix=paths.APP)))


def _session(file: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("VOICE_GAME_THREADS", min(2, os.cpu_count() or 1)))
    # Spinning threads would take the cores from the sound card and the voice.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])


def _mel_filters() -> Samples:
    """Whisper's 80 triangles on Slaney's scale: linear to 1 kHz, logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / step, 82)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    bins = np.linspace(0, RATE / 2, 201)
    triangles = [np.interp(bins, edges[n : n + 3], [0, 2 / (edges[n + 2] - edges[n]), 0]) for n in range(80)]
    return np.array(triangles, np.float32)


_MEL = _mel_filters()


def _log_mel(audio: Samples, window: int) -> Samples:
    length = max(window, len(audio) + WINDOW_SLACK) // 320 * 320
    padded = np.pad(np.pad(audio, (0, length - len(audio))), 200, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, 400)[:-1:160]
    power = np.abs(np.fft.rfft(frames * np.hanning(401)[:-1].astype(np.float32))) ** 2
    # einsum, because waking the BLAS threads costs more than the sum.
    levels = np.log10(np.maximum(np.einsum("mf,tf->mt", _MEL, power), 1e-10))
    return np.asarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)
