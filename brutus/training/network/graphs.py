"""Torch modules as ONNX graphs, with int8 weights."""

import io
import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn

# Seven-bit weights: processors without VNNI add products in 16 bits, and eight overflow.
_WEIGHTS = {"per_channel": True, "reduce_range": True, "weight_type": quantization.QuantType.QInt8}

Feed = dict[str, np.ndarray]


def trace(
    module: nn.Module, inputs: Mapping[str, tuple[Tensor, list[int]]], outputs: Sequence[str]
) -> onnx.ModelProto:
    """`inputs` gives an example of each input, and the axes whose length varies."""
    with _quietly():
        torch.onnx.export(
            module.eval(),
            tuple(example for example, _ in inputs.values()),
            stream := io.BytesIO(),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={
                name: {axis: f"{name}_{axis}" for axis in axes}
                for name, (_, axes) in inputs.items()
            },
            opset_version=20,
            dynamo=False,
        )
    return onnx.load_from_string(stream.getvalue())


def quantize_by_input(model: onnx.ModelProto, path: Path, products: bool = True) -> None:
    """Scales that follow each input suit any network, but sentences of a batch would share them."""
    others = [
        n.name for n in model.graph.node if n.op_type == "Gather" and "/pieces/" not in n.name
    ]
    kinds = ["Gather", "MatMul"] if products else ["Gather"]
    with _quietly():
        quantization.quantize_dynamic(model, path, kinds, nodes_to_exclude=others, **_WEIGHTS)


def quantize_by_samples(model: onnx.ModelProto, samples: Sequence[Feed], path: Path) -> None:
    """Fixed scales need a network whose values are bounded."""
    weights = {tensor.name for tensor in model.graph.initializer}
    products = [n.name for n in model.graph.node if n.op_type == "MatMul" and n.input[1] in weights]
    quantize_by_input(model, path, products=False)
    with _quietly():
        quantization.quantize_static(
            path,
            path,
            _Samples(samples),
            op_types_to_quantize=["MatMul"],
            nodes_to_quantize=products,
            activation_type=quantization.QuantType.QUInt8,
            extra_options={
                "OpTypesToExcludeOutputQuantization": ["MatMul"],
                "DedicatedQDQPair": True,
            },
            **_WEIGHTS,
        )


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, samples: Sequence[Feed]) -> None:
        self._samples = iter(samples)

    def get_next(self) -> Feed | None:
        return next(self._samples, None)


@contextmanager
def _quietly() -> Iterator[None]:
    """The tracer warns of every shape that it meets, and the quantizer of every node it leaves."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
