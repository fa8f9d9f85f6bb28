"""Rebuild a downloaded Moonshine or Whisper for scoring many short phrases at once.

The published decoders take one row for each hypothesis, copy the audio's keys for every row and unpack their output
layer at every step. This one takes any tree of tokens in a single call, with a mask that says who descends from whom.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = dict[str, NDArray[Any]]
HEADS = 8
POSITIONS = 128
# Weights and activations are rounded to 8 bits in blocks, so a hypothesis scores the same whatever it is batched with.
BLOCK = 32


class _Graph:
    def __init__(self, graph: onnx.GraphProto, weights: Weights) -> None:
        self.graph, self.weights = graph, weights

    def op(self, kind: str, *inputs: str, name: str = "", domain: str = "", **attributes: Any) -> str:
        name = name or f"node{len(self.graph.node)}"
        self.graph.node.append(helper.make_node(kind, inputs, [name], domain=domain, **attributes))
        return name

    def constant(self, value: Any, kind: type = np.float32) -> str:
        name = f"constant{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(np.asarray(value, kind), name))
        return name

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self.graph.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def output(self, value: str, name: str) -> str:
        self.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        return self.op("Identity", value, name=name)

    def times(self, x: str, matrix: NDArray[Any], name: str = "") -> str:
        rows, columns = matrix.shape
        blocks = matrix.T.reshape(columns, -1, BLOCK)
        scales = np.abs(blocks).max(axis=2, keepdims=True) / 127 + 1e-12
        packed = self.constant(np.rint(blocks / scales) + 128, np.uint8)
        shape = {"K": rows, "N": columns, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        return self.op("MatMulNBits", x, packed, self.constant(scales[..., 0]), name=name, domain=_CONTRIB, **shape)

    def linear(self, x: str, layer: str) -> str:
        y = self.times(x, self.weights[f"{layer}.weight"])
        return self.op("Add", y, self.constant(self.weights[f"{layer}.bias"])) if f"{layer}.bias" in self.weights else y

    def norm(self, x: str, layer: str) -> str:
        parts = [self.constant(self.weights[n]) for n in (f"{layer}.weight", f"{layer}.bias") if n in self.weights]
        return self.op("LayerNormalization", x, *parts)

    def heads(self, x: str) -> str:
        """[rows, width] to [head, rows, width / heads]"""
        width = self.weights["embed_tokens.weight"].shape[1] // HEADS
        return self.op("Transpose", self.op("Reshape", x, self.constant([-1, HEADS, width], np.int64)), perm=[1, 0, 2])

    def attend(self, queries: str, keys: str, values: str, layer: str, mask: str = "") -> str:
        width = self.weights["embed_tokens.weight"].shape[1]
        scores = self.op("FusedMatMul", queries, keys, domain=_CONTRIB, transB=1, alpha=(width / HEADS) ** -0.5)
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", scores, mask) if mask else scores), values)
        rows = self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), self.constant([-1, width], np.int64))
        return self.linear(rows, f"{layer}.out_proj")


_CONTRIB = "com.microsoft"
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


def rebuild(folder: Path) -> tuple[bytes, bytes]:
    """Return the encoder and the decoder."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    weights = _decoder_weights(onnx.load(folder / "onnx" / "decoder_model_merged_quantized.onnx"))
    layers = [f"layers.{n}" for n in range(config.get("decoder_layers") or config["decoder_num_hidden_layers"])]
    encoder = _encoder(onnx.load(folder / "onnx" / "encoder_model.onnx"), weights, layers)
    return encoder.SerializeToString(), _decoder(weights, layers, config).SerializeToString()


def _decoder_weights(model: onnx.ModelProto) -> Weights:
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    # The export keeps a matrix's name only on the node that uses it.
    branches = [attribute.g for node in model.graph.node for attribute in node.attribute]
    names = {
        node.input[1]: node.name.rsplit("/", 1)[0].strip("/").replace("/", ".") + ".weight"
        for branch in branches
        for node in branch.node
        if node.op_type == "MatMulInteger"
    }
    weights = {}
    for stored_name, value in stored.items():
        name = names.get(stored_name, stored_name.split("_merged")[0])
        if stored_name.endswith("_quantized"):
            stem = stored_name.removesuffix("quantized")
            value = (value.astype(np.float32) - stored[stem + "zero_point"]) * stored[stem + "scale"]
        for old, new in _RENAMED.items():
            name = name.replace(old, new)
        if value.ndim:
            weights[name.removeprefix("model.decoder.")] = value
    return weights


def _encoder(model: onnx.ModelProto, weights: Weights, layers: list[str]) -> onnx.ModelProto:
    """The published encoder in 8 bits, for any length of audio, ending in each decoder layer's keys and values."""
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    g = _Graph(helper.make_graph([], "encoder", [], []), weights)
    g.input(model.graph.input[0].name)
    for node in model.graph.node:
        if node.op_type == "MatMul" and node.input[1] in stored:
            g.times(node.input[0], numpy_helper.to_array(stored.pop(node.input[1])), node.output[0])
            continue
        if "embed_positions.weight" in node.input:
            frames = g.op("Gather", g.op("Shape", node.input[0]), g.constant([1], np.int64))
            node.input[1] = g.op("Slice", node.input[1], g.constant([0], np.int64), frames)
        g.graph.node.append(node)
    g.graph.initializer.extend(stored.values())
    for layer in layers:
        for part in "kv":
            projected = g.linear(model.graph.output[0].name, f"{layer}.encoder_attn.{part}_proj")
            g.output(g.heads(projected), f"{layer}.audio_{part}")
    return _model(g, model.opset_import[0].version)


def _decoder(weights: Weights, layers: list[str], config: dict[str, Any]) -> onnx.ModelProto:
    g = _Graph(helper.make_graph([], "decoder", [], []), weights)
    tokens, positions = g.input("tokens", TensorProto.INT64), g.input("positions", TensorProto.INT64)
    mask, scored = g.input("mask"), g.input("scored", TensorProto.INT64)
    embedding = weights["embed_tokens.weight"]
    x = g.op("Cast", g.op("Gather", g.constant(embedding, np.float16), tokens), to=TensorProto.FLOAT)
    moonshine = config["model_type"] == "moonshine"
    if moonshine:
        cos, sin, partner = _rotation(embedding.shape[1] // HEADS, config)
        turn = [g.op("Gather", g.constant(table), positions) for table in (cos, sin)]
    else:
        x = g.op("Add", x, g.op("Gather", g.constant(weights["embed_positions.weight"][:POSITIONS]), positions))

    def rotated(y: str) -> str:
        swapped = g.op("Gather", y, g.constant(partner, np.int64), axis=2)
        return g.op("Add", g.op("Mul", y, turn[0]), g.op("Mul", swapped, turn[1]))

    for layer in layers:
        y = g.norm(x, f"{layer}.self_attn_layer_norm")
        q, k, v = (g.heads(g.linear(y, f"{layer}.self_attn.{part}_proj")) for part in "qkv")
        if moonshine:
            q, k = rotated(q), rotated(k)
        k, v = (
            g.output(g.op("Concat", g.input(f"{layer}.past_{part}"), new, axis=1), f"{layer}.present_{part}")
            for part, new in (("k", k), ("v", v))
        )
        x = g.op("Add", x, g.attend(q, k, v, f"{layer}.self_attn", mask))
        q = g.heads(g.linear(g.norm(x, f"{layer}.encoder_attn_layer_norm"), f"{layer}.encoder_attn.q_proj"))
        k, v = g.input(f"{layer}.audio_k"), g.input(f"{layer}.audio_v")
        x = g.op("Add", x, g.attend(q, k, v, f"{layer}.encoder_attn"))
        y = g.linear(g.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        if moonshine:
            value, gate = f"{layer}.value", f"{layer}.gate"
            g.graph.node.append(helper.make_node("Split", [y], [value, gate], axis=1))
            y = g.op("Mul", value, g.op("Mul", gate, g.op("Sigmoid", gate)))
        else:
            y = g.op("Gelu", y, domain=_CONTRIB)
        x = g.op("Add", x, g.linear(y, f"{layer}.fc2"))
    g.output(g.op("LogSoftmax", g.times(g.norm(g.op("Gather", x, scored), "layer_norm"), embedding.T)), "next")
    return _model(g, 17)


def _rotation(width: int, config: dict[str, Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Moonshine's rotary positions: cosines, signed sines, and the neighbour that each dimension turns with."""
    turned = int(width * config["partial_rotary_factor"])
    speeds = np.zeros(width)
    speeds[:turned] = np.repeat(config["rope_theta"] ** -(np.arange(0, turned, 2) / turned), 2)
    angles = np.outer(np.arange(POSITIONS), speeds)
    return np.cos(angles), np.sin(angles) * np.resize([-1, 1], width), np.arange(width) ^ 1


def _model(g: _Graph, opset: int) -> onnx.ModelProto:
    opsets = [helper.make_opsetid("", opset), helper.make_opsetid(_CONTRIB, 1)]
    return helper.make_model(g.graph, opset_imports=opsets, ir_version=8)
