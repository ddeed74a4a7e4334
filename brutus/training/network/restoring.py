"""A student's weights, read back from its parser folder, which is thus its own checkpoint."""

from collections import deque
from pathlib import Path

import msgspec
import numpy as np
import onnx
import torch
from onnx import numpy_helper

from brutus.core.errors import ModelError
from brutus.core.settings.parsing import StudentSettings
from brutus.parser.folder import ENCODER, HEADS, ROLES, VOCABULARY
from brutus.parser.vocabulary import Vocabulary
from brutus.training.network.data.targets import roleset_lemmas
from brutus.training.network.network import Network

_NEVER = -8.0  # the log-odds of a kind of predicate that a parser has no head for
_GATES = [0, 2, 3, 1]  # ONNX's input, output, forget and cell gates, in torch's order

Arrays = dict[str, np.ndarray]


def restore_network(folder: Path) -> tuple[Network, StudentSettings]:
    """Its weights are the int8 graph's, so it scores as the parser does."""
    encoder, tagger = (onnx.load(folder / name).graph for name in (ENCODER, ROLES))
    if encoder.input[0].name != "spellings":
        raise ModelError(
            f"{folder}: only `news`, or a model that was fine-tuned from it, can be trained further"
        )
    with np.load(folder / HEADS) as heads:
        weights = dict(heads)
    weights |= _module_weights(encoder, "network.", "") | _module_weights(
        tagger, "tagger.", "roles."
    )
    weights |= _lstm_weights(tagger)
    if "verbs.bias" in weights:  # release 0.2.0's parser has no nouns or adjectives
        weights["predicates.weight"] = np.pad(weights["verbs.weight"], [(0, 2), (0, 0)])
        weights["predicates.bias"] = np.pad(weights["verbs.bias"], (0, 2), constant_values=_NEVER)
    vocabulary = msgspec.json.decode((folder / VOCABULARY).read_bytes(), type=Vocabulary)
    if not vocabulary.roleset_lemmas:
        lemmas = [roleset_lemmas(roleset, {}) for roleset in vocabulary.rolesets]
        vocabulary = msgspec.structs.replace(vocabulary, roleset_lemmas=lemmas)
    width, attended = weights["encoder.layers.0.mix.weight"].shape
    heads = len(weights["encoder.layers.0.distance_bias"])
    settings = StudentSettings(
        encoder=str(folder),
        layers=sum(name.endswith("distance_bias") for name in weights),
        width=width,
        heads=heads,
        head_width=attended // heads,
        feed_forward=len(weights["encoder.layers.0.widen.bias"]),
        activation="gelu" if any(node.op_type == "Gelu" for node in encoder.node) else "relu",
        pair_width=len(weights["span_form.bias"]),
        role_width=weights["roles.distance.weight"].shape[1],
        role_layers=sum(node.op_type == "LSTM" for node in tagger.node),
        muon=False,  # fine-tuning's small batches would not repay its cost
    )
    network = Network(vocabulary, settings)
    for name, values in network.state_dict().items():
        if vocabulary.entity_tags or not name.startswith("entity_tags."):
            values.copy_(torch.tensor(weights[name][: len(values)]))
    return network.eval(), settings


def _constants(graph: onnx.GraphProto) -> Arrays:
    """By name, with the quantized ones as floats under the names that they had before."""
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in arrays if name.endswith("_quantized")]:
        zero = arrays.get(f"{name}_zero_point", 0)
        arrays[name] = (arrays[f"{name}_quantized"].astype(np.float32) - zero) * arrays[
            f"{name}_scale"
        ]
    return arrays


def _module_weights(graph: onnx.GraphProto, prefix: str, new_prefix: str) -> Arrays:
    """Tracing keeps every weight's name but a linear layer's matrix, which its bias leads to."""
    arrays = _constants(graph)
    source = {name: node for node in graph.node for name in node.output}
    reader = {name: node for node in graph.node for name in node.input}

    def matrix_beside(bias: str) -> np.ndarray:
        node = reader[bias]
        waiting = deque((reader[node.output[0]] if node.op_type == "Split" else node).input)
        while not (name := waiting.popleft().removesuffix("_quantized")).startswith(
            "onnx::MatMul"
        ) or (name not in arrays or arrays[name].ndim != 2):
            waiting += source[name].input if name in source else ()
        return arrays[name].T

    weights = {name: values for name, values in arrays.items() if name.startswith(prefix)}
    for name in [name.removesuffix(".bias") for name in weights if name.endswith(".bias")]:
        if f"{name}.weight" not in weights:
            weights[f"{name}.weight"] = matrix_beside(f"{name}.bias")
    return {new_prefix + name.removeprefix(prefix): values for name, values in weights.items()}


def _lstm_weights(graph: onnx.GraphProto) -> Arrays:
    arrays, weights = _constants(graph), {}
    for layer, node in enumerate(node for node in graph.node if node.op_type == "LSTM"):
        inputs, states, biases = (arrays[name] for name in node.input[1:4])
        for direction, suffix in enumerate([f"l{layer}", f"l{layer}_reverse"]):
            own = inputs[direction], states[direction], *np.split(biases[direction], 2)
            for name, values in zip(
                ("weight_ih", "weight_hh", "bias_ih", "bias_hh"), own, strict=True
            ):
                gates = np.split(values, 4)
                weights[f"roles.lstm.{name}_{suffix}"] = np.concatenate([gates[n] for n in _GATES])
    return weights
