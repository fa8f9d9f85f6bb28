"""Convert Resemblyzer's voice encoder to models/speakers/encoder.onnx, with its weights in 8 bits.

pip download --no-deps resemblyzer==0.1.4
python scripts/convert_speaker_encoder.py Resemblyzer-0.1.4-py3-none-any.whl
"""

import hashlib
import io
import pickle
import sys
import zipfile
from collections import OrderedDict
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

FOLDER = Path(__file__).parents[1] / "models" / "speakers"
SHA256 = "8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f"
LAYERS, WIDTH, BANDS = 3, 256, 40


class Checkpoint(pickle.Unpickler):
    """Reads PyTorch's old format without PyTorch. A tensor becomes (storage, offset, shape)."""

    def find_class(self, module, name):
        return {"OrderedDict": OrderedDict, "FloatStorage": None, "_rebuild_tensor_v2": lambda *parts: parts[:3]}[name]

    def persistent_load(self, saved):
        return saved[2]


def read_weights(checkpoint: bytes) -> dict[str, np.ndarray]:
    file = io.BytesIO(checkpoint)
    *_, content, keys = (Checkpoint(file).load() for _ in range(5))
    stored = {key: np.frombuffer(file.read(4 * int.from_bytes(file.read(8), "little")), "<f4") for key in keys}
    return {
        name: stored[key][offset : offset + np.prod(shape)].reshape(shape)
        for name, (key, offset, shape) in content["model_state"].items()
    }


def build(weights: dict[str, np.ndarray]) -> onnx.ModelProto:
    """From a mel spectrum (frames, 1, bands) to the last layer's state at each frame (frames, 1, width)."""
    nodes, constants = [], {"direction": np.array([1])}

    def gates(name):
        entry, forget, cell, output = np.split(weights[f"lstm.{name}"], 4)
        return np.concatenate([entry, output, forget, cell])[None]

    def compact(name):
        exact = gates(name)
        # The first layer's inputs span many powers of ten, which 8 bits cannot serve.
        if exact.shape[-1] == BANDS:
            constants[name] = exact
            return name
        step = abs(exact).max(axis=-1, keepdims=True) / 127
        constants.update({f"{name}.steps": np.round(exact / step).astype(np.int8), f"{name}.step": step})
        nodes.append(helper.make_node("Cast", [f"{name}.steps"], [f"{name}.floats"], to=TensorProto.FLOAT))
        nodes.append(helper.make_node("Mul", [f"{name}.floats", f"{name}.step"], [name]))
        return name

    names = ["mel", *(f"layer{n}" for n in range(1, LAYERS)), "states"]
    for n in range(LAYERS):
        constants[f"bias{n}"] = np.concatenate([gates(f"bias_ih_l{n}"), gates(f"bias_hh_l{n}")], axis=1)
        inputs = [names[n], compact(f"weight_ih_l{n}"), compact(f"weight_hh_l{n}"), f"bias{n}"]
        nodes.append(helper.make_node("LSTM", inputs, [f"lstm{n}"], hidden_size=WIDTH))
        nodes.append(helper.make_node("Squeeze", [f"lstm{n}", "direction"], [names[n + 1]]))
    graph = helper.make_graph(
        nodes,
        "speaker encoder",
        [helper.make_tensor_value_info("mel", TensorProto.FLOAT, ["frames", 1, BANDS])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["frames", 1, WIDTH])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


def main(wheel: Path) -> None:
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != SHA256:
        sys.exit(f"{wheel} is not the wheel of Resemblyzer 0.1.4. Download it as the top of this script says.")
    FOLDER.mkdir(exist_ok=True)
    with zipfile.ZipFile(wheel) as files:
        onnx.save(build(read_weights(files.read("resemblyzer/pretrained.pt"))), FOLDER / "encoder.onnx")
        (FOLDER / "LICENSE").write_bytes(files.read("Resemblyzer-0.1.4.dist-info/LICENSE"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
