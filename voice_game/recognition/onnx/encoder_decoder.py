"""The ONNX graphs of Moonshine and Whisper, rebuilt for scoring many short phrases at once.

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

from voice_game.recognition.onnx.downloaded_weights import WhisperWeights, moonshine_decoder
from voice_game.recognition.onnx.quantised_layers import CONTRIB, OPSET, GraphBuilder

POSITIONS = 256
EMBEDDING = "decoder.embed_tokens.weight"
Config = dict[str, Any]


def rebuild(folder: Path) -> Iterator[tuple[str, bytes | bytearray]]:
    """The name and content of each file: the encoder, the decoder, and a row of half floats for each token."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    whisper = config["model_type"] == "whisper"
    weights = WhisperWeights(folder) if whisper else moonshine_decoder(folder)
    depth = config["decoder_layers" if whisper else "decoder_num_hidden_layers"]
    heads = config["decoder_attention_heads" if whisper else "decoder_num_attention_heads"]
    layers = [f"decoder.layers.{n}" for n in range(depth)]
    g = GraphBuilder("encoder", weights, heads)
    sound, opset = (_whisper_encoder(g, config), OPSET) if whisper else _moonshine_encoder(g, folder)
    for layer in layers:
        memory = g.heads(sound, f"{layer}.encoder_attn", "kv")
        memory = _with_silence(g, layer, *memory) if whisper else memory
        for part, value in zip(("k", "v", "mask"), memory, strict=False):
            g.output(value, f"{layer}.audio_{part}")
    yield from g.finished(opset)
    if whisper:
        yield "priming.onnx", g.exposing(".own_")
    g = GraphBuilder("decoder", weights, heads)
    _decoder(g, layers, config)
    yield from g.finished()
    yield "embedding", weights[EMBEDDING].astype(np.float16).tobytes()


def _moonshine_encoder(g: GraphBuilder, folder: Path) -> tuple[str, int]:
    """The published encoder, rounded. Return its output and its operator set."""
    model = onnx.load(folder / "onnx" / "encoder_model.onnx")
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    g.op("Identity", g.input("features"), name=model.graph.input[0].name)
    for node in model.graph.node:
        if node.op_type == "MatMul" and node.input[1] in stored:
            g.times(node.input[0], numpy_helper.to_array(stored.pop(node.input[1])).T, name=node.output[0])
        else:
            g.graph.node.append(node)
    g.graph.initializer.extend(stored.values())
    return model.graph.output[0].name, model.opset_import[0].version


def _whisper_encoder(g: GraphBuilder, config: Config) -> str:
    x = g.input("features")
    for layer, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
        x = g.op("Conv", x, *g.parts(layer, "weight", "bias"), pads=[1, 1], strides=[stride])
        x = g.op("Gelu", x, domain=CONTRIB)
    frames = g.op("Shape", x, start=2)
    positions = g.op("Slice", *g.parts("encoder.embed_positions", "weight"), g.constant([0], np.int64), frames)
    x = g.op("Add", g.op("Transpose", g.op("Flatten", x, axis=2)), positions)
    for layer in (f"encoder.layers.{n}" for n in range(config["encoder_layers"])):
        q, k, v = g.heads(g.norm(x, f"{layer}.self_attn_layer_norm"), f"{layer}.self_attn", "qkv")
        x = g.op("Add", x, g.attend(f"{layer}.self_attn", q, *_with_silence(g, layer, k, v)))
        x = _feed_forward(g, x, layer, gated=False)
    return g.norm(x, "encoder.layer_norm")


def _with_silence(g: GraphBuilder, layer: str, keys: str, values: str) -> list[str]:
    """Keys, values and mask: those of the standing silence (see whisper_window.py), then the audio's own."""
    joined = [
        g.op("Concat", g.input(f"{layer}.silence_{part}"), g.op("Identity", own, name=f"{layer}.own_{part}"), axis=1)
        for part, own in (("k", keys), ("v", values))
    ]
    after = g.op("Concat", g.constant([0] * 5, np.int64), g.op("Shape", keys, start=1, end=2), axis=0)
    return [*joined, g.op("Pad", g.input(f"{layer}.silence_mask"), after)]


def _decoder(g: GraphBuilder, layers: list[str], config: Config) -> None:
    x, positions = g.input("embedded", TensorProto.FLOAT16), g.input("positions", TensorProto.INT64)
    mask, scored = g.input("mask"), g.input("scored", TensorProto.INT64)
    x = g.op("Cast", x, to=TensorProto.FLOAT)
    moonshine = config["model_type"] == "moonshine"
    if moonshine:
        cos, sin, partner = _rotation(g.width // g.head_count, config)
        turn = [g.op("Gather", g.constant(table), positions) for table in (cos, sin)]
    else:
        x = g.op("Add", x, g.op("Gather", *g.parts("decoder.embed_positions", "weight"), positions))

    def rotated(y: str) -> str:
        swapped = g.op("Gather", y, g.constant(partner, np.int64), axis=2)
        return g.op("Add", g.op("Mul", y, turn[0]), g.op("Mul", swapped, turn[1]))

    for layer in layers:
        q, k, v = g.heads(g.norm(x, f"{layer}.self_attn_layer_norm"), f"{layer}.self_attn", "qkv")
        if moonshine:
            q, k = rotated(q), rotated(k)
        k, v = (
            g.output(g.op("Concat", g.input(f"{layer}.past_{part}"), new, axis=1), f"{layer}.present_{part}")
            for part, new in (("k", k), ("v", v))
        )
        x = g.op("Add", x, g.attend(f"{layer}.self_attn", q, k, v, mask))
        (q,) = g.heads(g.norm(x, f"{layer}.encoder_attn_layer_norm"), f"{layer}.encoder_attn", "q")
        audio = [g.input(f"{layer}.audio_{part}") for part in (("k", "v") if moonshine else ("k", "v", "mask"))]
        x = g.op("Add", x, g.attend(f"{layer}.encoder_attn", q, *audio))
        x = _feed_forward(g, x, layer, gated=moonshine)
    last = g.norm(g.op("Gather", x, scored), "decoder.layer_norm")
    g.output(g.op("LogSoftmax", g.times(last, g.weights[EMBEDDING])), "next")


def _feed_forward(g: GraphBuilder, x: str, layer: str, gated: bool) -> str:
    y = g.linear(g.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
    if gated:
        value, gate = f"{layer}.value", f"{layer}.gate"
        g.graph.node.append(helper.make_node("Split", [y], [value, gate], axis=1))
        y = g.op("Mul", value, g.op("Mul", gate, g.op("Sigmoid", gate)))
    else:
        y = g.op("Gelu", y, domain=CONTRIB)
    return g.op("Add", x, g.linear(y, f"{layer}.fc2"))


def _rotation(width: int, config: Config) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Moonshine's rotary positions: cosines, signed sines, and the neighbour that each dimension turns with."""
    turned = int(width * config["partial_rotary_factor"])
    speeds = np.zeros(width)
    speeds[:turned] = np.repeat(config["rope_theta"] ** -(np.arange(0, turned, 2) / turned), 2)
    angles = np.outer(np.arange(POSITIONS), speeds)
    return np.cos(angles), np.sin(angles) * np.resize([-1, 1], width), np.arange(width) ^ 1
