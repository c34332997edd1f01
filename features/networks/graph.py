"""Builds a pre-norm transformer encoder as an ONNX graph, from named weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

RUNTIME_DOMAIN = "com.microsoft"
FUSED_OPERATORS = {"DynamicQuantizeMatMul", "MultiHeadAttention"}
NORM_EPSILON = 1e-6
GELU_DEPTH = 0.17  # GELU never falls further below zero


class Affine(NamedTuple):
    """A dense layer (weight is outputs x inputs) or a layer norm's gain and bias."""

    weight: np.ndarray
    bias: np.ndarray

    @classmethod
    def named(cls, weights: Mapping[str, np.ndarray], name: str) -> "Affine":
        return cls(weights[f"{name}.weight"], weights[f"{name}.bias"])

    def scaled(self, gain: np.ndarray) -> "Affine":
        return Affine(self.weight * gain[:, None], self.bias * gain)


@dataclass(frozen=True)
class Block:
    attention_norm: Affine
    query: Affine
    key: Affine
    value: Affine
    attention_out: Affine
    mlp_norm: Affine
    mlp_in: Affine
    mlp_out: Affine


def whole_weights(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Round weights (outputs, inputs) to int8 (inputs, outputs), with a scale for each output.

    Without VNNI, x86 adds each pair of neighbouring byte products in 16 bits, and saturates.
    So a pair's sum is kept within 128, which 255 times still fits.
    """
    pairs = weight[:, ::2] + weight[:, 1::2]
    largest = np.maximum(np.abs(weight).max(axis=1), np.abs(pairs).max(axis=1))
    scale = np.maximum(largest, 1e-12) / 127
    return np.rint(weight.T / scale).astype(np.int8), scale


class Graph:
    """Each method adds nodes and returns the name of their output. Tokens are 1 x count x width."""

    def __init__(self, *, heads: int, gelu: str, quantised: bool) -> None:
        self._heads = heads
        self._gelu = gelu
        self._quantised = quantised
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[onnx.TensorProto] = []

    def input(self, name: str, dtype: type, shape: Sequence[int | str]) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}{len(self._nodes)}"
        domain = RUNTIME_DOMAIN if operator in FUSED_OPERATORS else None
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def norm(self, tokens: str, norm: Affine) -> str:
        return self.node("LayerNormalization", tokens, *norm, epsilon=NORM_EPSILON)

    def dense(self, tokens: str, layer: Affine) -> str:
        return self.node("Add", self.node("MatMul", tokens, layer.weight.T), layer.bias)

    def fast_dense(self, tokens: str, layer: Affine, *, scale_tokens: bool = False) -> str:
        """An int8 dense layer, with a scale for each output.

        `scale_tokens` gives each token its own scale too, so that one huge value does not
        flatten the other tokens.
        """
        if not self._quantised:
            return self.dense(tokens, layer)
        steps, scale = whole_weights(layer.weight)
        weights = (steps, scale, np.zeros(len(scale), np.int8))
        if not scale_tokens:
            return self.node("DynamicQuantizeMatMul", tokens, *weights, layer.bias)
        peak = self.node("ReduceMax", tokens, np.array([-1]))
        peak = self.node("Max", peak, np.array(GELU_DEPTH, np.float32))
        product = self.node("DynamicQuantizeMatMul", self.node("Div", tokens, peak), *weights)
        return self.node("Add", self.node("Mul", product, peak), layer.bias)

    def attention(self, query: str, key: str, value: str) -> str:
        return self.node("MultiHeadAttention", query, key, value, num_heads=self._heads)

    def gelu(self, tokens: str) -> str:
        return self.node("Gelu", tokens, approximate=self._gelu)

    def encoder(
        self, tokens: str, blocks: Sequence[Block], *, spiky: bool = False, only: int | None = None
    ) -> str:
        """A `spiky` network has outliers inside its MLPs. With `only`, the last block works out
        just that token."""
        for block in blocks:
            parts = block.query, block.key, block.value
            query, key, value = self._after_norm(tokens, block.attention_norm, *parts)
            if only is not None and block is blocks[-1]:
                place = np.array([only])
                tokens, query = (self.node("Gather", x, place, axis=1) for x in (tokens, query))
            attended = self.fast_dense(self.attention(query, key, value), block.attention_out)
            tokens = self.node("Add", tokens, attended)
            hidden = self.gelu(*self._after_norm(tokens, block.mlp_norm, block.mlp_in))
            change = self.fast_dense(hidden, block.mlp_out, scale_tokens=spiky)
            tokens = self.node("Add", tokens, change)
        return tokens

    def serialise(self, output: str) -> bytes:
        result = [helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", self._inputs, result, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()

    def _after_norm(self, tokens: str, norm: Affine, *layers: Affine) -> list[str]:
        """A layer norm, then dense layers. Each input's scale is split evenly between the norm's
        gain and the weights, which gives the same result with less quantisation error."""
        reach = np.sqrt(np.mean(np.concatenate([layer.weight for layer in layers]) ** 2, axis=0))
        moved = np.sqrt((np.abs(norm.weight) + 1e-3) / reach)
        normed = self.norm(tokens, Affine(norm.weight / moved, np.zeros_like(norm.bias)))
        return [
            self.fast_dense(normed, Affine(weight * moved, bias + weight @ norm.bias))
            for weight, bias in layers
        ]

    def _constant(self, values: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(values, name))
        return name
