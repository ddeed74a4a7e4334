"""Rewrites of a quantized encoder's ONNX graph that leave ONNX Runtime less to do.

The int8 products stay the same to the bit. Its own optimizer does none of these, and its fused
attention and SkipLayerNormalization are slower on a CPU than their parts.
"""

from collections.abc import Collection, Sequence
from graphlib import TopologicalSorter
from typing import Any

import numpy as np
import onnx
import torch
from onnx import NodeProto, helper, numpy_helper

from brutus.parser.inputs import MAX_WORDS
from brutus.training.network.layers import distances

_CONTRIB = "com.microsoft"


def fuse(model: onnx.ModelProto, outputs: Collection[str]) -> onnx.ModelProto:
    """The model with fixed int8 scales, giving only these outputs."""
    graph = _Graph(model)
    for node in graph.nodes("QuantizeLinear"):
        _skip_clip(graph, node)
    for node in graph.nodes("Add"):
        _fuse_bias(graph, node)
    for node in graph.nodes("Softmax"):
        _fuse_attention(graph, node)
    for node in graph.nodes("Split"):
        if (product := graph.source(node.input[0], "MatMulIntegerToFloat")) is not None:
            graph.add(graph.split(product, product.input[0], list(node.output)))
    return graph.finished(outputs)


def _skip_clip(graph: _Graph, quantize: NodeProto) -> None:
    """Where quantization saturates within the same bounds."""
    if (clip := graph.source(quantize.input[0], "Clip")) is not None:
        scale, zero = map(graph.constant, quantize.input[1:])
        least, most = (np.rint(graph.constant(bound) / scale) + zero for bound in clip.input[1:])
        if least <= 0 and most >= 255:
            quantize.input[0] = clip.input[0]


def _fuse_bias(graph: _Graph, add: NodeProto) -> None:
    """One operator for a product of dequantized values and its bias."""
    bias, product = add.input[0], graph.source(add.input[1], "MatMul")
    if product is None or bias not in graph.constants:
        return
    values, weights = (graph.source(name, "DequantizeLinear") for name in product.input)
    if values is not None and weights is not None:
        (a, a_scale, a_zero), (b, b_scale, _) = values.input, weights.input  # b's zero is 0
        inputs = a, b, a_scale, b_scale, a_zero, "", bias
        graph.add([_node("MatMulIntegerToFloat", inputs, add.output[0], _CONTRIB)])


def _fuse_attention(graph: _Graph, softmax: NodeProto) -> None:
    """With the words on the first axis, products read each head in place, with no transposes."""
    scaled, bias = graph.source(softmax.input[0]).input
    scale = float(graph.constant(graph.source(scaled).input[1]))
    product = graph.nearest(softmax, "MatMulIntegerToFloat", upwards=True)
    quantize = graph.nearest(softmax, "QuantizeLinear", upwards=False)
    width, by_distance = (
        round(scale**-2),
        graph.nearest(graph.source(bias), "MatMul", True).input[0],
    )

    def own(name: str) -> str:
        return f"{softmax.name}/{name}"

    by_head = graph.add_constant(own("by_head"), np.array([0, 0, -1, width]))
    by_word = graph.add_constant(own("by_word"), np.array([0, 0, -1]))
    place, reach = torch.arange(MAX_WORDS + 1), graph.constant(by_distance).shape[1] // 2
    distance = graph.add_constant("distance", distances(place, place, reach).numpy())
    first, pair = (graph.add_constant(f"axes {n}", np.array(n)) for n in ([0, 0], [1, 2]))
    parts = [own(name) for name in ("query", "key", "value")]
    query, key, value = (f"{part}_heads" for part in parts)
    flags = {"transBatchA": 1, "transBatchB": 1, "transB": 1, "alpha": scale}
    nodes = [
        _node("Transpose", product.input[:1], own("words_first"), perm=[1, 0, 2]),
        *graph.split(product, own("words_first"), parts),
        *(_node("Reshape", [part, by_head], f"{part}_heads") for part in parts),
        _node("FusedMatMul", [query, key], own("scaled"), _CONTRIB, **flags),
        # The bias of the longest sentence is made as the graph loads, and others are cut from it.
        _node("Gather", [by_distance, distance], own("longest"), axis=1),
        _node("Shape", [own("scaled")], own("size"), start=2),
        _node("Slice", [own("longest"), first, own("size"), pair], own("bias")),
        _node("Add", [own("scaled"), own("bias")], own("scores")),
        _node("Softmax", [own("scores")], own("shares"), axis=3),
        _node("FusedMatMul", [own("shares"), value], own("attended"), _CONTRIB, transBatchB=1),
        _node("Transpose", [own("attended")], own("by_sentence"), perm=[0, 2, 1, 3]),
        _node("Reshape", [own("by_sentence"), by_word], own("joined")),
        _node("QuantizeLinear", [own("joined"), *quantize.input[1:]], quantize.output[0]),
    ]
    graph.add(nodes)


def _node(
    operator: str, inputs: Sequence[str], output: str, domain: str = "", **attributes: Any
) -> NodeProto:
    return helper.make_node(operator, inputs, [output], output, domain=domain, **attributes)


class _Graph:
    """Nodes by their outputs, in any order until the graph is finished."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self._model = model
        self._source = {name: node for node in model.graph.node for name in node.output}
        self.constants = {tensor.name: tensor for tensor in model.graph.initializer}

    def nodes(self, operator: str) -> list[NodeProto]:
        needed = self._needed([output.name for output in self._model.graph.output])
        return [node for node in needed if node.op_type == operator]

    def source(self, name: str, operator: str | None = None) -> Any:
        """The node that gives a value, or None unless it is of this operator."""
        node = self._source.get(name)
        return node if node is not None and operator in (None, node.op_type) else None

    def nearest(self, node: NodeProto, operator: str, upwards: bool) -> NodeProto:
        """The first such node on the path of first inputs that leads to or from this one."""
        following = {
            n.input[0]: n for n in self._source.values() if n.input and n.op_type != "Shape"
        }
        while node.op_type != operator:
            node = self._source[node.input[0]] if upwards else following[node.output[0]]
        return node

    def constant(self, name: str) -> np.ndarray:
        tensor = (
            self.constants[name] if name in self.constants else self._source[name].attribute[0].t
        )
        return numpy_helper.to_array(tensor)

    def add_constant(self, name: str, value: np.ndarray) -> str:
        self.constants[name] = numpy_helper.from_array(value, name)
        return name

    def split(self, product: NodeProto, values: str, outputs: list[str]) -> list[NodeProto]:
        """A product for each equal part of one's columns. Weights are cut as the graph loads."""
        _, weights, scale, weight_scale, zero, _, bias = product.input
        cuts = [
            helper.make_node(
                "Split", [name], [f"{name}/{n}" for n in range(len(outputs))], f"{name}/cut",
                axis=-1, num_outputs=len(outputs),
            )
            for name in (weights, weight_scale, bias)
        ]  # fmt: skip
        columns = zip(outputs, *(cut.output for cut in cuts), strict=True)
        return cuts + [
            _node(
                product.op_type, [values, own, scale, own_scale, zero, "", own_bias], name, _CONTRIB
            )
            for name, own, own_scale, own_bias in columns
        ]

    def add(self, nodes: Sequence[NodeProto]) -> None:
        """These take the place of any nodes with the same outputs."""
        self._source |= {name: node for node in nodes for name in node.output}

    def finished(self, outputs: Collection[str]) -> onnx.ModelProto:
        old = self._model.graph
        kept = [output for output in old.output if output.name in outputs]
        nodes = self._needed([output.name for output in kept])
        used = {name for node in nodes for name in node.input}
        constants = [tensor for name, tensor in self.constants.items() if name in used]
        graph = helper.make_graph(nodes, old.name, old.input, kept, constants)
        versions = {_CONTRIB: 1} | {each.domain: each.version for each in self._model.opset_import}
        operators = [helper.make_opsetid(*version) for version in versions.items()]
        return helper.make_model(graph, opset_imports=operators, ir_version=self._model.ir_version)

    def _needed(self, outputs: list[str]) -> list[NodeProto]:
        """The nodes that these values depend on, each after those that it reads."""
        sorter, seen = TopologicalSorter[str](), set(outputs)
        while outputs:
            if (node := self._source.get(outputs.pop())) is not None:
                inputs = [name for name in node.input if name in self._source]
                sorter.add(node.output[0], *(self._source[name].output[0] for name in inputs))
                outputs += (name for name in inputs if name not in seen)
                seen.update(inputs)
        return [self._source[name] for name in sorter.static_order()]
