"""The parts of a transformer, written as ONNX nodes with 8-bit products."""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

# By Whisper's names. A matrix has one row for each output.
Weights = Mapping[str, NDArray[Any]]
CONTRIB, OPSET = "com.microsoft", 17
# Constants from this many bytes go in a file of their own, which onnxruntime maps and does not copy.
_LARGE, _ALIGNED = 16_384, 64
# The largest steps of a row of weights and of activations. One more bit would overflow on processors without VNNI.
_WEIGHT_STEPS, _STEPS = 63, 127
# A Hadamard matrix. Turning both sides of a product by it changes nothing, but spreads out the few huge values that
# would make the rounding coarse for all the rest.
_SPREAD = reduce(np.kron, [np.array([[1, 1], [1, -1]]) / np.sqrt(2)] * 5).astype(np.float32)


class GraphBuilder:
    def __init__(self, name: str, weights: Weights, heads: int) -> None:
        self.graph = helper.make_graph([], name, [], [])
        self.weights, self.width, self.head_count = weights, len(weights["decoder.layer_norm.weight"]), heads
        self._large = bytearray()
        self._coarse: dict[str, tuple[str, str, str, str]] = {}

    def op(self, kind: str, *inputs: str, name: str = "", domain: str = "", **attributes: Any) -> str:
        name = name or f"node{len(self.graph.node)}"
        self.graph.node.append(helper.make_node(kind, inputs, [name], domain=domain, **attributes))
        return name

    def constant(self, value: Any, kind: type = np.float32) -> str:
        name = f"constant{len(self.graph.initializer)}"
        array: NDArray[Any] = np.asarray(value, kind)
        if array.nbytes < _LARGE:
            self.graph.initializer.append(numpy_helper.from_array(array, name))
            return name
        element = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = self.graph.initializer.add(
            name=name, dims=array.shape, data_type=element, data_location=TensorProto.EXTERNAL
        )
        place = {"location": f"{self.graph.name}.weights", "offset": len(self._large), "length": array.nbytes}
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        self._large += array.tobytes() + bytes(-array.nbytes % _ALIGNED)
        return name

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self.graph.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def output(self, value: str, name: str) -> str:
        self.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        return self.op("Identity", value, name=name)

    def times(self, x: str, matrix: NDArray[Any], *bias: str, name: str = "") -> str:
        spread = (matrix.reshape(-1, len(_SPREAD)) @ _SPREAD).reshape(matrix.shape)
        scales = np.abs(spread).max(axis=1) / _WEIGHT_STEPS + 1e-12
        coarse, peaks, step, zero = self._coarse[x] = self._coarse.get(x) or self._in_steps(x)
        parts = coarse, self.constant(np.rint(spread.T / scales), np.int8), step, self.constant(scales), zero
        y = self.op("Mul", self.op("MatMulIntegerToFloat", *parts, domain=CONTRIB), peaks, name=name)
        return self.op("Add", y, *bias) if bias else y

    def _in_steps(self, x: str) -> tuple[str, str, str, str]:
        """Each row is rounded by itself, so a hypothesis scores the same whatever it is batched with."""
        blocks = self.op("Reshape", x, self.constant([-1, len(_SPREAD)], np.int64))
        spread = self.op("Reshape", self.op("MatMul", blocks, self.constant(_SPREAD)), self.op("Shape", x))
        peaks = self.op("ReduceMax", self.op("Abs", spread), axes=[-1])
        step, zero = self.constant(1 / _STEPS), self.constant(_STEPS + 1, np.uint8)
        return self.op("QuantizeLinear", self.op("Div", spread, peaks), step, zero), peaks, step, zero

    def linear(self, x: str, layer: str) -> str:
        return self.times(x, self.weights[f"{layer}.weight"], *self.parts(layer, "bias"))

    def norm(self, x: str, layer: str) -> str:
        return self.op("LayerNormalization", x, *self.parts(layer, "weight", "bias"))

    def parts(self, layer: str, *parts: str) -> list[str]:
        return [self.constant(self.weights[name]) for part in parts if (name := f"{layer}.{part}") in self.weights]

    def heads(self, x: str, layer: str, parts: str) -> list[str]:
        """Queries, keys or values, as [head, rows, width / heads]."""
        shape = self.constant([-1, self.head_count, self.width // self.head_count], np.int64)
        return [
            self.op("Transpose", self.op("Reshape", self.linear(x, f"{layer}.{part}_proj"), shape), perm=[1, 0, 2])
            for part in parts
        ]

    def attend(self, layer: str, queries: str, keys: str, values: str, mask: str = "") -> str:
        scores = self.op(
            "FusedMatMul", queries, keys, domain=CONTRIB, transB=1, alpha=(self.width / self.head_count) ** -0.5
        )
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", scores, mask) if mask else scores), values)
        rows = self.op(
            "Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), self.constant([-1, self.width], np.int64)
        )
        return self.linear(rows, f"{layer}.out_proj")

    def finished(self, opset: int = OPSET) -> Iterator[tuple[str, bytes | bytearray]]:
        """The name and content of each file."""
        yield f"{self.graph.name}.weights", self._large
        yield f"{self.graph.name}.onnx", self._model(opset)

    def exposing(self, part: str) -> bytes:
        """The finished graph with other outputs: the values that have `part` in their names."""
        del self.graph.output[:]
        names = (node.output[0] for node in self.graph.node if part in node.output[0])
        self.graph.output.extend(helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names)
        return self._model(OPSET)

    def _model(self, opset: int) -> bytes:
        opsets = [helper.make_opsetid("", opset), helper.make_opsetid(CONTRIB, 1)]
        return bytes(helper.make_model(self.graph, opset_imports=opsets, ir_version=8).SerializeToString())
