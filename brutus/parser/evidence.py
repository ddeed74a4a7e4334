"""What the encoder thinks of a sentence's verbs and spans, for the labeler to weigh."""

from collections.abc import Sequence
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from brutus.core.arrays import Floats, Ints
from brutus.parser.vocabulary import Vocabulary

if TYPE_CHECKING:
    from brutus.parser.graph import Graph  # slow to import, and parser output needs none


class Evidence(NamedTuple):
    heads: "VerbHeads"
    verbs: Floats  # [words], the log-odds that each is a verb to label
    spans: Floats  # [first word, last word], the log-odds of a constituent
    senses: Floats  # [words, ...]
    role_vectors: Floats  # [words, ...]


class VerbHeads:
    """The heads that run once the verbs are known."""

    def __init__(self, tagger: "Graph", vocabulary: Vocabulary, roleset_vectors: Floats) -> None:
        self._tagger = tagger
        # Role r is tagged `1 + 2r` at its first word and `2 + 2r` after; 0 is none.
        self.roles = [tag.removeprefix("B-") for tag in vocabulary.role_tags[1::2]]
        self._rolesets = {roleset: row for row, roleset in enumerate(vocabulary.rolesets)}
        self._roleset_vectors = np.pad(roleset_vectors, [(0, 1), (0, 0)])

    def roleset_scores(self, senses: Floats, rolesets: Sequence[str]) -> Floats:
        """Logits to compare among one verb's rolesets; 0 for an unseen one."""
        rows = np.fromiter(map(self._rolesets.get, rolesets, repeat(-1)), np.intp)
        return (senses * self._roleset_vectors[rows]).sum(axis=1)

    def role_tags(self, evidence: Sequence[Evidence], verbs: Sequence[Ints]) -> list[Floats]:
        """For each sentence, which has a verb or more, probabilities [verbs * words, tags]."""
        found: dict[int, Floats] = {}
        for group in self._tagger.groups(len(one.verbs) for one in evidence):
            vectors = np.array([evidence[place].role_vectors for place in group])
            length, counts = vectors.shape[1], [len(verbs[place]) for place in group]
            own = np.concatenate([verbs[place] for place in group], dtype=np.int64)
            own += np.repeat(np.arange(len(group)) * length, counts)
            tags = self._tagger.run(role_vectors=vectors, verbs=own)["role_tags"]
            rows, first = tags.reshape(-1, tags.shape[2]), 0
            for place, count in zip(group, counts, strict=True):
                found[place] = rows[first : (first := first + count * length)]
        return [found[place] for place in range(len(evidence))]
