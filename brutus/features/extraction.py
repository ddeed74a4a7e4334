"""Every column of a batch's verbs and of their candidate words."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Hashes, Ints
from brutus.core.strings import Strings
from brutus.features.batch import Batch
from brutus.features.candidates import Candidates, project
from brutus.features.symbols import Column, Sequences
from brutus.features.verb_columns import verb_columns
from brutus.features.word_columns import word_columns


class Features(NamedTuple):
    """All that training and labeling know of some verbs. A view's columns are missing with it."""

    verbs: Ints  # each verb's word
    lemmas: Strings
    candidates: Candidates
    of_verb: Mapping[str, Hashes]  # [verbs]
    of_word: Mapping[str, Hashes]  # [candidates]
    measures: Mapping[str, Floats] = MappingProxyType({})  # [candidates], real-valued

    def of_verbs(self, keep: Flags) -> Features:
        """The features of just these verbs."""
        kept = self.of_candidates(keep[self.candidates.verb])
        renumbered = (np.cumsum(keep, dtype=np.int32) - 1)[kept.candidates.verb]
        return kept._replace(
            verbs=self.verbs[keep],
            lemmas=self.lemmas.take(keep),
            candidates=kept.candidates._replace(verb=renumbered),
            of_verb={name: values[keep] for name, values in self.of_verb.items()},
        )

    def of_candidates(self, keep: Flags) -> Features:
        """The same verbs with just these candidates."""
        rows = np.flatnonzero(keep)
        return self._replace(
            candidates=Candidates(*(values[rows] for values in self.candidates)),
            of_word={name: values[rows] for name, values in self.of_word.items()},
            measures={name: values[rows] for name, values in self.measures.items()},
        )


def extract(batch: Batch, verbs: Ints, lemmas: Strings) -> Features:
    """The features of the verbs at these words of the batch."""
    projections = project(batch, verbs)
    return Features(
        verbs,
        lemmas,
        projections.candidates,
        _folded(verb_columns(batch, verbs, lemmas)),
        _folded(word_columns(batch, verbs, projections)),
    )


def _folded(columns: Mapping[str, Column]) -> dict[str, Hashes]:
    return {
        name: column.folded() if isinstance(column, Sequences) else column
        for name, column in columns.items()
    }
