"""Words in; tags, all three views and the network's scores out."""

from pathlib import Path

import msgspec
import numpy as np

from brutus.core.arrays import Floats, Ints, kernel, owners_of
from brutus.core.parses import ENTITY_TYPES, Dependencies, Parses, Scores, through_batch
from brutus.core.strings import Strings
from brutus.parser.brackets import labelled_trees
from brutus.parser.decoders.ccg import best_derivations
from brutus.parser.decoders.cfg import best_brackets
from brutus.parser.decoders.dependency import best_heads
from brutus.parser.decoders.grammar import read_grammar
from brutus.parser.folder import GRAMMAR, HEADS, VOCABULARY
from brutus.parser.network import Network
from brutus.parser.vocabulary import Vocabulary


class Parser:
    def __init__(self, folder: Path, nonverbal: bool = False) -> None:
        """Every predicate is taken for a verb, unless the model labels `nonverbal` ones too."""
        self.vocabulary = msgspec.json.decode((folder / VOCABULARY).read_bytes(), type=Vocabulary)
        self._network = Network(folder, nonverbal, bool(self.vocabulary.entity_tags))
        self._grammar = read_grammar((folder / GRAMMAR).read_bytes())
        with np.load(folder / HEADS) as arrays:
            self._weights = dict(arrays)
        self._rolesets = {roleset: row for row, roleset in enumerate(self.vocabulary.rolesets)}
        self._roleset_vectors = np.pad(self._weights.pop("rolesets.weight"), [(0, 1), (0, 0)])
        self._roles = [tag.removeprefix("B-") for tag in self.vocabulary.role_tags[1::2]]

    def parse(
        self, words: Strings, first_word: Ints, given: Ints, only_verbs: bool = False
    ) -> Parses:
        """Each sentence has 1 to `MAX_WORDS` words, and gets the parse that it would get alone.

        `given` [words] is 1 for a predicate, 0 for none, and -1 where the network decides.
        It then picks no noun or adjective if `only_verbs` is set.
        """
        logits, predicates, role_tags, first_row = self._network.run(
            words, first_word, given, only_verbs
        )
        spans, tags = (
            logits["spans"],
            Strings(logits["tags"], self.vocabulary.tags).take(slice(None)),
        )
        heads = best_heads(logits["arcs"], first_word)
        brackets = start, end, arity = best_brackets(spans, first_word)
        derivations, fragments = best_derivations(
            self._grammar, logits["supertags"], spans, heads, brackets, first_word
        )
        edges = start[arity > 0], end[arity > 0] - 1
        chains = self._label_pairs(
            "brackets", logits["bracket_starts"], logits["bracket_ends"], *edges
        )
        head = through_batch(heads, first_word)
        arcs = (
            np.arange(len(words), dtype=np.int32),
            np.where(head < 0, len(words) + owners_of(first_word), head),
        )
        relations = self._label_pairs("relations", logits["dependents"], logits["governors"], *arcs)
        scores = Scores(
            predicates,
            logits["kinds"][predicates],
            spans,
            logits["senses"][predicates],
            self._rolesets,
            self._roleset_vectors,
            self._roles,
            role_tags,
            first_row,
        )
        trees, dependencies = labelled_trees(tags, chains, arity), Dependencies(head, relations)
        views = derivations, fragments, trees, dependencies
        return Parses(first_word, words, tags, *views, scores, entities=self._entities(logits))

    def _entities(self, logits: dict[str, np.ndarray]) -> Floats | None:
        if not (tags := self.vocabulary.entity_tags):
            return None
        odds = np.exp(logits["entity_tags"] - logits["entity_tags"].max(axis=1, keepdims=True))
        columns = [[tags.index(f"{part}-{kind}") for kind in ENTITY_TYPES] for part in "BI"]
        return (odds / odds.sum(axis=1, keepdims=True))[:, columns]

    def _label_pairs(self, head: str, *vectors_and_rows: np.ndarray) -> Strings:
        logits = _pair_vectors(*vectors_and_rows) @ self._weights[f"{head}.weight"].T
        logits += self._weights[f"{head}.bias"]
        return Strings(logits.argmax(1).astype(np.int32), getattr(self.vocabulary, head))


@kernel
def _pair_vectors(firsts: Floats, seconds: Floats, first: Ints, second: Ints) -> Floats:
    """ReLU(firsts[first] + seconds[second]), in one pass."""
    pairs = np.empty((len(first), firsts.shape[1]), np.float32)
    for pair in range(len(pairs)):
        one, other = firsts[first[pair]], seconds[second[pair]]
        for unit in range(len(one)):
            pairs[pair, unit] = max(one[unit] + other[unit], np.float32(0))
    return pairs
