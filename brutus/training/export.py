"""A trained network as a parser folder: int8 ONNX graphs, small arrays and the grammar."""

import logging
import shutil
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from brutus.core.trees import Tree
from brutus.parser.decoders.grammar import build_grammar
from brutus.parser.folder import ENCODER, GRAMMAR, HEADS, ROLES, TOKENIZER, VOCABULARY
from brutus.parser.inputs import PieceReader
from brutus.training.checkpoints import load_network
from brutus.training.encoder import pretrained_folder
from brutus.training.network import Network, RoleTagger, WordScores


class _OneSentence(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, rows: Tensor) -> tuple[Tensor, ...]:
        scores = self.network(rows, padded=False)
        return tuple(
            scores._replace(
                supertags=scores.supertags.log_softmax(2), arcs=scores.arcs.log_softmax(2)
            )
        )


class _ItsVerbs(nn.Module):
    def __init__(self, tagger: RoleTagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, role_vectors: Tensor, verbs: Tensor) -> Tensor:
        return self.tagger(role_vectors, role_vectors[0][verbs], verbs).softmax(2)


def export_parser(checkpoint: Path, derivations: Iterable[Tree], folder: Path) -> None:
    """Write the parser that `checkpoint` holds, with the rules that `derivations` use."""
    network, vocabulary, settings = load_network(checkpoint)
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(pretrained_folder(settings.encoder) / "tokenizer.json", folder / TOKENIZER)
    (folder / VOCABULARY).write_bytes(msgspec.json.encode(vocabulary))
    (folder / GRAMMAR).write_bytes(build_grammar(vocabulary.supertags, derivations).to_json())
    weights = network.state_dict()
    np.savez(
        folder / HEADS,
        **{name: weights[name].numpy() for name in weights if _scored_in_numpy(name)},
    )
    rows = torch.from_numpy(PieceReader(folder / TOKENIZER).rows(["Rates", "rose", "."]))[None]
    _write_graph(
        _OneSentence(network),
        {"rows": (rows, 1)},
        WordScores._fields,
        folder / ENCODER,
    )
    _write_graph(
        _ItsVerbs(network.roles),
        {"role_vectors": (network(rows).role_vectors.detach(), 1), "verbs": (torch.arange(2), 0)},
        ("role_tags",),
        folder / ROLES,
    )


def _scored_in_numpy(name: str) -> bool:
    return name.startswith(("brackets.", "relations.", "rolesets."))


def _write_graph(
    module: nn.Module, inputs: dict[str, tuple[Tensor, int]], outputs: tuple[str, ...], path: Path
) -> None:
    """`inputs` gives an example of each input, and the axis whose length varies."""
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer warns of every shape that it meets
        exact = Path(scratch, path.name)
        torch.onnx.export(
            module.eval(),
            tuple(example for example, _ in inputs.values()),
            exact,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {axis: f"{name}_length"} for name, (_, axis) in inputs.items()},
            opset_version=20,
            dynamo=False,
        )
        graph = onnx.load(exact).graph
        logging.disable(logging.WARNING)
        # Seven-bit weights: processors without VNNI add products in 16 bits, and eight overflow.
        quantize_dynamic(
            exact,
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_exclude=[
                node.name
                for node in graph.node
                if node.op_type == "Gather" and "/pieces/" not in node.name
            ],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        logging.disable(logging.NOTSET)
