"""Rebuild a downloaded Moonshine or Whisper for scoring many short phrases at once.

The published decoders take one row for each hypothesis, copy the audio's keys for every row and unpack their output
layer at every step. This one takes any tree of tokens in a single call, with a mask that says who descends from whom.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from voice_game.hearing.builder import CONTRIB, Builder, Weights

POSITIONS = 256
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


def rebuild(folder: Path) -> Iterator[bytes]:
    """Yield the encoder, then the decoder."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    weights = _decoder_weights(onnx.load(folder / "onnx" / "decoder_model_merged_quantized.onnx"))
    layers = [f"layers.{n}" for n in range(config.get("decoder_layers") or config["decoder_num_hidden_layers"])]
    heads = config.get("decoder_attention_heads") or config["decoder_num_attention_heads"]
    shape = len(weights["layer_norm.weight"]), heads
    g = Builder("encoder", weights, *shape)
    sound, opset = _encoder(g, folder)
    for layer in layers:
        for part in "kv":
            g.output(g.heads(g.linear(sound, f"{layer}.encoder_attn.{part}_proj")), f"{layer}.audio_{part}")
    yield g.finished(opset)
    g = Builder("decoder", weights, *shape)
    _decoder(g, layers, config)
    yield g.finished()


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


def _encoder(g: Builder, folder: Path) -> tuple[str, int]:
    """The published encoder in 8 bits, for any length of audio. Return its output and its operator set."""
    model = onnx.load(folder / "onnx" / "encoder_model.onnx")
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    g.input(model.graph.input[0].name)
    for node in model.graph.node:
        if node.op_type == "MatMul" and node.input[1] in stored:
            g.times(node.input[0], numpy_helper.to_array(stored.pop(node.input[1])), node.output[0])
            continue
        if "embed_positions.weight" in node.input:
            node.input[1] = g.first_rows(node.input[1], like=node.input[0])
        g.graph.node.append(node)
    g.graph.initializer.extend(stored.values())
    return model.graph.output[0].name, model.opset_import[0].version


def _decoder(g: Builder, layers: list[str], config: dict[str, Any]) -> None:
    tokens, positions = g.input("tokens", TensorProto.INT64), g.input("positions", TensorProto.INT64)
    mask, scored = g.input("mask"), g.input("scored", TensorProto.INT64)
    embedding = g.weights["embed_tokens.weight"]
    x = g.look_up(embedding, tokens)
    moonshine = config["model_type"] == "moonshine"
    if moonshine:
        cos, sin, partner = _rotation(g.width // g.head_count, config)
        turn = [g.op("Gather", g.constant(table), positions) for table in (cos, sin)]
    else:
        x = g.op("Add", x, g.op("Gather", g.constant(g.weights["embed_positions.weight"][:POSITIONS]), positions))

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
            y = g.op("Gelu", y, domain=CONTRIB)
        x = g.op("Add", x, g.linear(y, f"{layer}.fc2"))
    g.output(g.op("LogSoftmax", g.times(g.norm(g.op("Gather", x, scored), "layer_norm"), embedding.T)), "next")


def _rotation(width: int, config: dict[str, Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Moonshine's rotary positions: cosines, signed sines, and the neighbour that each dimension turns with."""
    turned = int(width * config["partial_rotary_factor"])
    speeds = np.zeros(width)
    speeds[:turned] = np.repeat(config["rope_theta"] ** -(np.arange(0, turned, 2) / turned), 2)
    angles = np.outer(np.arange(POSITIONS), speeds)
    return np.cos(angles), np.sin(angles) * np.resize([-1, 1], width), np.arange(width) ^ 1
