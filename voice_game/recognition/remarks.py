"""Telling a harmless remark from an objection, by how near its meaning is to a pack's lines of each kind."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
FILE = "remarks.npz"
# How quickly a line stops counting as its meaning moves away.
SHARPNESS = 3.0


class SentenceEncoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._model = onnxruntime.InferenceSession(folder / "onnx" / "model_quantized.onnx", options)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()

    def encode(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text.lower().rstrip(".!")).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._model.run(None, feed)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean))


def nearness(lines: Vectors, others: Vectors) -> Vectors:
    return np.asarray(np.exp(SHARPNESS * (lines @ others.T - 1)))


def model_name(pack_folder: Path) -> str:
    """The encoder that the pack's remarks were fitted with, if it has any."""
    if not (pack_folder / FILE).exists():
        return ""
    with np.load(pack_folder / FILE) as fitted:
        return str(fitted["model"])


class Remarks:
    def __init__(self, pack_folder: Path, encoder: SentenceEncoder) -> None:
        with np.load(pack_folder / FILE) as fitted:
            self._lines, self._weights = fitted["lines"].astype(np.float32), fitted["weights"]
        self._encoder = encoder

    def score(self, text: str) -> float:
        """About 1 for a remark, -1 for an objection, and 0 for words that are like neither."""
        return float(self._weights @ nearness(self._lines, self._encoder.encode(text)))
