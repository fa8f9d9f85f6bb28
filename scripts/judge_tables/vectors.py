"""Word vectors from a sentence model: a second opinion on whether two English words are close in meaning."""

from collections.abc import Iterable

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
BATCH = 256


def embed(words: Iterable[str]) -> dict[str, NDArray[np.float32]]:
    """Only words that the model knows whole get a vector: the others are close to whatever is spelled like them."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json", revision=REVISION))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(
        hf_hub_download(MODEL, "onnx/model_quantized.onnx", revision=REVISION), options
    )
    whole = sorted(word for word in words if tokenizer.token_to_id(word) is not None)
    vectors: dict[str, NDArray[np.float32]] = {}
    for start in range(0, len(whole), BATCH):
        batch = whole[start : start + BATCH]
        ids = np.array([[tokenizer.token_to_id(token) for token in ("[CLS]", word, "[SEP]")] for word in batch])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        means = model.run(None, feed)[0].mean(axis=1)
        vectors.update(zip(batch, means / np.linalg.norm(means, axis=1, keepdims=True), strict=True))
    return vectors
