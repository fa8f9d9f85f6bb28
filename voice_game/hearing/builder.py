"""The parts of a transformer, written as ONNX nodes with 8-bit weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

# By Whisper's names. A matrix has one row for each input.
Weights = Mapping[str, NDArray[Any]]
CONTRIB = "com.microsoft"
# Weights and activations are rounded in blocks, so a hypothesis scores the same whatever it is batched with.
BLOCK = 32


class Builder:
    def __init__(self, name: str, weights: Weights, width: int, heads: int) -> None:
        self.graph = helper.make_graph([], name, [], [])
        self.weights, self.width, self.head_count = weights, width, heads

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
        return self.op("MatMulNBits", x, packed, self.constant(scales[..., 0]), name=name, domain=CONTRIB, **shape)

    def linear(self, x: str, layer: str) -> str:
        y = self.times(x, self.weights[f"{layer}.weight"])
        return self.op("Add", y, self.constant(self.weights[f"{layer}.bias"])) if f"{layer}.bias" in self.weights else y

    def norm(self, x: str, layer: str) -> str:
        parts = [self.constant(self.weights[n]) for n in (f"{layer}.weight", f"{layer}.bias") if n in self.weights]
        return self.op("LayerNormalization", x, *parts)

    def heads(self, x: str) -> str:
        """[rows, width] to [head, rows, width / heads]"""
        return self.op(
            "Transpose",
            self.op("Reshape", x, self.constant([-1, self.head_count, self.width // self.head_count], np.int64)),
            perm=[1, 0, 2],
        )

    def attend(self, queries: str, keys: str, values: str, layer: str, mask: str = "") -> str:
        scores = self.op(
            "FusedMatMul", queries, keys, domain=CONTRIB, transB=1, alpha=(self.width / self.head_count) ** -0.5
        )
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", scores, mask) if mask else scores), values)
        rows = self.op(
            "Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), self.constant([-1, self.width], np.int64)
        )
        return self.linear(rows, f"{layer}.out_proj")

    def look_up(self, table: NDArray[Any], rows: str) -> str:
        scales = np.abs(table).max(axis=1, keepdims=True) / 127 + 1e-12
        packed = self.op("Gather", self.constant(np.rint(table / scales), np.int8), rows)
        return self.op(
            "Mul", self.op("Cast", packed, to=TensorProto.FLOAT), self.op("Gather", self.constant(scales), rows)
        )

    def first_rows(self, table: str, like: str) -> str:
        """As many rows of a position table as there are frames of audio."""
        frames = self.op("Gather", self.op("Shape", like), self.constant([1], np.int64))
        return self.op("Slice", table, self.constant([0], np.int64), frames)

    def finished(self, opset: int = 17) -> bytes:
        opsets = [helper.make_opsetid("", opset), helper.make_opsetid(CONTRIB, 1)]
        return bytes(helper.make_model(self.graph, opset_imports=opsets, ir_version=8).SerializeToString())
