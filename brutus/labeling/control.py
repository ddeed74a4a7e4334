"""Subject control past an object, which treebanks have too seldom for a model to learn."""

import numpy as np

from brutus.core.arrays import offsets_by_owner
from brutus.core.propositions import is_core
from brutus.features.batch import Batch
from brutus.labeling.decoding import BY_CONTROL, Arguments
from brutus.labeling.predicates import Predicates

_PROMISING = frozenset({"promise", "pledge", "vow", "swear"})


def with_subject_control(batch: Batch, predicates: Predicates, arguments: Arguments) -> Arguments:
    """In "she promised them to leave" it is she who leaves, unlike in "she told them to leave"."""
    promises = np.flatnonzero(predicates.lemma.isin(_PROMISING)).tolist()
    if not promises:
        return arguments
    predicate, role, start, end, confidence, row = arguments
    start, end, confidence, row = start.copy(), end.copy(), confidence.copy(), row.copy()
    first = offsets_by_owner(predicate, len(predicates.word))
    for promise in promises:
        word = predicates.word[promise]
        own = [at for at in range(first[promise], first[promise + 1]) if is_core(role[at])]
        if [start[at] > word for at in own] != [False, True, True] or role[own[0]] != "ARG0":
            continue
        agent, hearer, promised = own
        opening = batch.words.at(np.arange(start[promised], end[promised])[:2]).tolist()
        # In "promised them to be paid" it is they who are.
        if opening[0] not in ("to", "not", "never") or opening[1:] == ["be"]:
            continue
        inside = first[predicates.word.searchsorted([start[promised], end[promised]])]
        for at in range(*inside):
            is_first = at == first[predicate[at]]  # so that the arguments stay in order
            if is_first and start[hearer] <= start[at] and end[at] <= end[hearer]:
                start[at], end[at], row[at] = start[agent], end[agent], BY_CONTROL
                confidence[at] = min(confidence[at], confidence[agent])
    return Arguments(predicate, role, start, end, confidence, row)
