"""A trained network as a parser folder: int8 ONNX graphs, small arrays and the grammar."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import onnx
import torch
from torch import Tensor, nn

from brutus.core.propositions import KINDS
from brutus.core.sentences import Sentence
from brutus.parser.decoders.grammar import build_grammar, read_grammar
from brutus.parser.folder import ENCODER, GRAMMAR, HEADS, ROLES, TOKENIZER, VOCABULARY
from brutus.parser.inputs import MAX_WORDS, PieceReader
from brutus.training.network.checkpoints import load_network
from brutus.training.network.encoder import WordEncoder
from brutus.training.network.fusion import fuse
from brutus.training.network.graphs import quantize_by_input, quantize_by_samples, trace
from brutus.training.network.network import Network, RoleTagger, WordScores
from brutus.training.network.pretrained import tokenizer_file

_SAMPLES = 500  # sentences that fix a student's int8 scales
_EXAMPLE = [["Rates", "rose", "."]]


class _Scorer(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.network(inputs))


class _Tagger(nn.Module):
    def __init__(self, tagger: RoleTagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, role_vectors: Tensor, verbs: Tensor) -> Tensor:
        """`verbs` has the predicates of every kind, counted through all the sentences."""
        length = role_vectors.shape[1]
        return self.tagger(role_vectors, verbs // length, verbs % length).softmax(2)


def export_parser(
    checkpoint: Path,
    treebank: Sequence[Sentence],
    folder: Path,
    parent: Path | None = None,
    noun_bias: float = 0,
) -> None:
    """Write the parser that `checkpoint` holds, with the rules of the treebank and of `parent`.

    `noun_bias` is added to the log-odds that a word is a noun and a predicate.
    """
    network, settings = load_network(checkpoint)
    vocabulary, weights = network.vocabulary, network.state_dict()
    weights["predicates.bias"][KINDS.index("noun")] += noun_bias
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(tokenizer_file(settings.encoder), folder / TOKENIZER)
    (folder / VOCABULARY).write_bytes(msgspec.json.encode(vocabulary))
    derivations = (sentence.derivation for sentence in treebank if sentence.derivation)
    earlier = read_grammar((parent / GRAMMAR).read_bytes()).counts if parent else None
    grammar = build_grammar(vocabulary.supertags, derivations, earlier)
    (folder / GRAMMAR).write_bytes(grammar.to_json())
    np.savez(
        folder / HEADS,
        **{name: weights[name].numpy() for name in weights if _scored_in_numpy(name)},
    )
    reader, scorer = PieceReader(folder / TOKENIZER), _Scorer(network)
    if isinstance(network.encoder, WordEncoder):
        example = torch.tensor(reader.spellings(_EXAMPLE))
        graph = trace(scorer, {"spellings": (example, [0, 1])}, WordScores._fields)
        spread = treebank[:: max(1, len(treebank) // _SAMPLES)]
        samples = [{"spellings": reader.spellings([s.words[:MAX_WORDS]])} for s in spread]
        quantize_by_samples(graph, samples, folder / ENCODER)
        onnx.save(fuse(onnx.load(folder / ENCODER), WordScores._fields), folder / ENCODER)
    else:
        example = torch.tensor(reader.rows(_EXAMPLE))
        graph = trace(scorer, {"rows": (example, [1])}, WordScores._fields)
        quantize_by_input(graph, folder / ENCODER)
    vectors = network(example).role_vectors.detach()
    inputs = {"role_vectors": (vectors, [0, 1]), "verbs": (torch.arange(2), [0])}
    graph = trace(_Tagger(network.roles), inputs, ["role_tags"])
    (folder / ROLES).write_bytes(graph.SerializeToString())


def _scored_in_numpy(name: str) -> bool:
    return name.startswith(("brackets.", "relations.", "rolesets."))
