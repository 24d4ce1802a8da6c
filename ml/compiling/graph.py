"""Build the small BERT as an ONNX graph, from an encoder's weights and an adapter."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ml.scores import CATEGORIES, NEVER, Floats

Weights = Mapping[str, Floats]

# ONNX Runtime's own operators, each of which does the work of several standard ones.
_FUSED = {"BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention", "SkipLayerNormalization"}
# Seven-bit weights cannot overflow on processors without VNNI, so all give the same scores.
_LARGEST_WEIGHT = 63
_STEP, _ZERO = np.float32(1 / 127), np.uint8(128)


def merged(encoder: Weights, adapter: Weights) -> dict[str, Floats]:
    """Return the encoder's weights with the adapter folded in, and the adapter's heads."""
    weights = dict(encoder)
    trained = {
        name.removeprefix("encoder."): value.astype(np.float32) for name, value in adapter.items()
    }
    for name, value in trained.items():
        layer, is_low_rank, part = name.partition(".parametrizations.weight.0.")
        if not is_low_rank:
            weights[name] = value
        elif part == "up":
            # In double precision, so that it rounds alike on every machine.
            update = value.astype(float) @ trained[name.removesuffix("up") + "down"]
            weights[f"{layer}.weight"] = (weights[f"{layer}.weight"] + update).astype(np.float32)
    return weights


class Graph:
    """Takes rows of token ids, all of one length, and gives each row's logits and vector.

    In int8 each token is quantised by a scale of its own, so no row depends on its batch.
    """

    def __init__(self, weights: Weights, config: dict[str, Any], *, int8: bool) -> None:
        self._weights, self._config, self._int8 = weights, config, int8
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def build(self, layers: int) -> onnx.ModelProto:
        states = self._embeddings()
        # An adapter of model format 1 has no projection. Its last layer is like the others.
        is_pooled = "projection.weight" in self._weights
        for number in range(layers - is_pooled):
            states = self._layer(number, states, states)
        # In double precision, as the order of a sum depends on the size of the batch.
        mean = self._op("ReduceMean", self._op("Cast", states, to=TensorProto.DOUBLE), [1])
        mean = self._op("Cast", mean, to=TensorProto.FLOAT)
        last = self._layer(layers - 1, mean, states) if is_pooled else mean
        vector = self._linear(self._quantised(mean), "projection") if is_pooled else mean
        output = self._op("Flatten", self._op("Concat", self._head(last), vector, axis=-1))
        graph = helper.make_graph(
            self._nodes,
            "bert",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, ["rows", "tokens"])],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["rows", None])],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def _embeddings(self) -> str:
        words, positions, types = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        # The vocabulary is most of the model, so it is kept in eight bits too.
        scales = np.abs(words).max(1, keepdims=True).clip(1e-9) / 127
        found = self._op("Gather", (words / scales).round().astype(np.int8), "ids")
        found = self._op("Cast", found, to=TensorProto.FLOAT)
        found = self._op("Mul", found, self._op("Gather", scales, "ids"))
        places = self._op("Slice", positions + types[0], [0], self._op("Shape", "ids", start=1))
        return self._add_and_normalise(found, places, "embeddings")

    def _layer(self, number: int, queries: str, states: str) -> str:
        name, tokens = f"encoder.layer.{number}", self._quantised(states)
        asking = tokens if queries == states else self._quantised(queries)
        attended = self._op(
            "MultiHeadAttention",
            self._linear(asking, f"{name}.attention.self.query"),
            # The keys' bias adds the same to all of a query's scores, which changes nothing.
            self._product(tokens, f"{name}.attention.self.key"),
            self._linear(tokens, f"{name}.attention.self.value"),
            num_heads=self._config["num_attention_heads"],
        )
        attended = self._output(attended, queries, f"{name}.attention.output")
        wide = self._product(self._quantised(attended), f"{name}.intermediate.dense")
        wide = self._op("BiasGelu", wide, self._weights[f"{name}.intermediate.dense.bias"])
        return self._output(wide, attended, f"{name}.output", is_gelu=True)

    def _output(self, rows: str, residual: str, name: str, *, is_gelu: bool = False) -> str:
        product = self._product(self._quantised(rows, is_gelu=is_gelu), f"{name}.dense")
        return self._add_and_normalise(product, residual, name, self._weights[f"{name}.dense.bias"])

    def _head(self, rows: str) -> str:
        """Give a logit for each category. One that the adapter does not know is never likely."""
        weight, bias = self._weights["head.weight"], self._weights["head.bias"]
        unknown = len(CATEGORIES) - len(bias)
        # Not a matrix product, which would round a row differently in another batch.
        products = self._op("Mul", rows, np.pad(weight, [(0, unknown), (0, 0)]))
        logits = self._op("Transpose", self._op("ReduceSum", products, [-1]), perm=[0, 2, 1])
        return self._op("Add", logits, np.pad(bias, (0, unknown), constant_values=NEVER))

    def _quantised(self, rows: str, *, is_gelu: bool = False) -> tuple[str, str]:
        """Return the rows in eight bits, and the largest magnitude in each."""
        if not self._int8:
            return rows, ""
        # GELU's least value is -0.17, which saves a pass over the widest rows.
        largest = self._op("ReduceMax", rows if is_gelu else self._op("Abs", rows), [-1])
        largest = self._op("Max", largest, np.float32(0.17 if is_gelu else 1e-6))
        scaled = self._op("Mul", rows, self._op("Reciprocal", largest))
        return self._op("QuantizeLinear", scaled, _STEP, _ZERO), largest

    def _product(self, quantised: tuple[str, str], name: str) -> str:
        (rows, largest), weight = quantised, self._weights[f"{name}.weight"].T
        if not self._int8:
            return self._op("MatMul", rows, weight)
        scales = np.abs(weight).max(0).clip(1e-9) / _LARGEST_WEIGHT
        small = (weight / scales).round().astype(np.int8)
        return self._op(
            "Mul", self._op("MatMulIntegerToFloat", rows, small, _STEP, scales, _ZERO), largest
        )

    def _linear(self, quantised: tuple[str, str], name: str) -> str:
        return self._op("Add", self._product(quantised, name), self._weights[f"{name}.bias"])

    def _add_and_normalise(self, rows: str, residual: str, name: str, *bias: Floats) -> str:
        norm = [self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")]
        epsilon = self._config["layer_norm_eps"]
        return self._op("SkipLayerNormalization", rows, residual, *norm, *bias, epsilon=epsilon)

    def _op(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, whose inputs are names or constants, and return its output's name."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output, domain = f"node{len(self._nodes)}", "com.microsoft" if operator in _FUSED else ""
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.array(value, order="C"), name))
        return name
