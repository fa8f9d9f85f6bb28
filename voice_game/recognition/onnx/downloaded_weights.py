"""The weights of Moonshine and Whisper as they are published, under one set of names."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper
from safetensors import safe_open

from voice_game.recognition.onnx.quantised_layers import Weights

# Moonshine's names for what Whisper also has.
_RENAMED = {
    "dense": "out_proj",
    "mlp.up_proj": "fc1",
    "mlp.down_proj": "fc2",
    "input_layernorm": "self_attn_layer_norm",
    "post_attention_layernorm": "encoder_attn_layer_norm",
    "final_layernorm": "final_layer_norm",
    "decoder.norm": "decoder.layer_norm",
}


class WhisperWeights(Mapping[str, NDArray[Any]]):
    """The file is opened for one tensor at a time: whole, it takes more memory than the game."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "model.safetensors"
        with safe_open(self._file, "numpy") as stored:
            self._names = {name.removeprefix("model."): name for name in stored.keys()}  # noqa: SIM118 (no dict)

    def __getitem__(self, name: str) -> NDArray[Any]:
        with safe_open(self._file, "numpy") as stored:
            return np.asarray(stored.get_tensor(self._names[name]), np.float32)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def moonshine_decoder(folder: Path) -> Weights:
    model = onnx.load(folder / "onnx" / "decoder_model_merged_quantized.onnx")
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    # The export keeps a matrix's name only on the node that uses it.
    branches = [attribute.g for node in model.graph.node for attribute in node.attribute]
    matrices = {
        node.input[1]: node.name.rsplit("/", 1)[0].strip("/").replace("/", ".") + ".weight"
        for branch in branches
        for node in branch.node
        if node.op_type == "MatMulInteger"
    }
    weights = {}
    for stored_name, value in stored.items():
        name = matrices.get(stored_name, stored_name.split("_merged")[0])
        if stored_name.endswith("_quantized"):
            stem = stored_name.removesuffix("quantized")
            value = (value.astype(np.float32) - stored[stem + "zero_point"]) * stored[stem + "scale"]
        for old, new in _RENAMED.items():
            name = name.replace(old, new)
        if value.ndim:
            weights[name.removeprefix("model.")] = value.T if stored_name in matrices else value
    return weights
