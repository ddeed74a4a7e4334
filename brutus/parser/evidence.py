"""What the encoder thinks of a sentence's verbs and spans, for the labeler to weigh."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from brutus.core.arrays import Floats, Ints

if TYPE_CHECKING:
    from onnxruntime import InferenceSession  # slow to import, and parser output needs none


@dataclass(frozen=True, slots=True)
class VerbHeads:
    """The heads that run once the verbs are known."""

    tagger: "InferenceSession"
    roles: Sequence[
        str
    ]  # role r is tagged `1 + 2r` at its first word and `2 + 2r` after; 0 is none
    roleset_vectors: Mapping[str, Floats]


@dataclass(frozen=True, slots=True)
class Evidence:
    heads: VerbHeads
    verbs: Floats  # [words], the log-odds that each is a verb to label
    spans: Floats  # [first word, last word], the log-odds of a constituent
    senses: Floats  # [words, ...]
    role_vectors: Floats  # [words, ...]

    def roleset_score(self, verb: int, roleset: str) -> float:
        """A logit to compare with those of the verb's other rolesets; 0 for an unseen one."""
        vector = self.heads.roleset_vectors.get(roleset)
        return 0.0 if vector is None else float(self.senses[verb] @ vector)

    def role_tags(self, verbs: Ints) -> Floats:
        """Probabilities [verbs * words, tags] for at least one verb."""
        inputs = {"role_vectors": self.role_vectors[None], "verbs": verbs.astype(np.int64)}
        tags: Floats = self.heads.tagger.run(None, inputs)[0]
        return tags.reshape(-1, tags.shape[2])
