"""The lemmas and rolesets of the nouns and adjectives that the network takes for predicates."""

import numpy as np

from brutus.core.arrays import offsets_of, owners_of
from brutus.core.propositions import KINDS, VERB
from brutus.core.strings import Strings
from brutus.features.batch import Batch
from brutus.labeling.predicates import Predicates
from brutus.labeling.scoring import first_best, roleset_logits
from brutus.model.lexicon import Lexicon


def with_nonverbal(lexicon: Lexicon, batch: Batch, verbs: Predicates) -> Predicates:
    """Every predicate of the batch, given its verbs."""
    scores = batch.scores
    if not scores or len(scores.predicates) == len(verbs.word):
        return verbs
    is_verb = scores.kinds == VERB
    others = np.flatnonzero(~is_verb)
    words = scores.predicates[others]
    spelt = batch.words.at(words), batch.tags.at(words), Strings(scores.kinds[others], KINDS)
    entries = list(
        map(lexicon.nonverbal_entry, *(column.tolist() for column in spelt), strict=True)
    )
    first = offsets_of(len(entry.rolesets) for entry in entries)
    options = Strings.of(roleset for entry in entries for roleset in entry.rolesets)
    logits = roleset_logits(scores, others[owners_of(first)], options)
    rolesets = options.take(first_best(logits, first))
    order = np.argsort(np.concatenate([np.flatnonzero(is_verb), others]))
    return Predicates(
        scores.predicates,
        scores.kinds,
        Strings.concatenate([verbs.lemma, Strings.of(e.lemma for e in entries)]).at(order),
        Strings.concatenate([verbs.roleset, rolesets]).at(order),
    )
