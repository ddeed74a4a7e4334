"""What labeling finds in a batch of sentences."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from brutus.core.arrays import Flags, Ints
from brutus.core.propositions import Argument, Proposition


class Labels(NamedTuple):
    """Flat arrays in the shape of the records. A token counts within its sentence; -1 is null."""

    lemmas: list[str]  # [words]
    tags: list[str]  # [words], guessed from the categories where a sentence has none
    first_verb: Ints  # [sentences + 1]

    token: Ints  # [verbs], and so on
    lemma: list[str]
    roleset: list[str]
    voice: list[str]
    negated: Flags
    modal: list[str | None]
    parent: Ints
    first_argument: Ints  # [verbs + 1]

    role: list[str]  # [arguments], from left to right, and so on
    token_start: Ints
    token_end: Ints
    preposition: list[str | None]
    antecedent: Ints  # an index into the same verb's arguments
    confidence: NDArray[np.float64]
    first_head: Ints  # [arguments + 1]

    heads: Ints

    def propositions(self) -> list[tuple[Proposition, ...]]:
        """Each sentence's propositions, as a scorer wants them."""
        arguments = list(
            map(Argument, self.role, self.token_start.tolist(), self.token_end.tolist())
        )
        own = (tuple(arguments[first:last]) for first, last in pairwise(self.first_argument))
        verbs = list(map(Proposition, self.token.tolist(), self.roleset, own))
        return [tuple(verbs[first:last]) for first, last in pairwise(self.first_verb)]
