"""Every step before arguments are chosen: predicates, rolesets, mappings and headwords."""

from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Ints
from brutus.core.parses import Parses
from brutus.core.propositions import AUXILIARY_ROLESETS, VERB
from brutus.features.batch import Batch
from brutus.features.candidates import Candidates
from brutus.features.extraction import Features, extract
from brutus.labeling.encoder_features import encoder_features
from brutus.labeling.nonverbal import with_nonverbal
from brutus.labeling.predicates import Predicates, find_verbs, verb_lemmas
from brutus.labeling.role_tags import RoleTags
from brutus.labeling.scoring import Headwords, best_rolesets, identify
from brutus.model.model import Model


class Analysis(NamedTuple):
    """The paper's features and models are of verbs, so nouns and adjectives have no candidates."""

    batch: Batch
    predicates: Predicates
    features: Features  # of the verbs among them
    candidates: Candidates  # those of `features`, each with its index into `predicates`
    headwords: Headwords
    tags: RoleTags | None  # if the built-in parser read the batch, and it has a predicate


def analyse(model: Model, parses: Parses, given: Ints) -> Analysis:
    """`given` [words] is 1 for a predicate, 0 for none, and -1 where the model decides."""
    batch, scores = Batch(parses, model.views), parses.scores
    verbs = scores.predicates[scores.kinds == VERB] if scores else find_verbs(model, batch, given)
    features = extract(batch, verbs, verb_lemmas(model.lexicon, batch, verbs))
    sure = (given[verbs] > 0) | bool(scores)
    rolesets = best_rolesets(model, features, sure, scores)
    if not (keep := sure | ~rolesets.isin(AUXILIARY_ROLESETS)).all():
        features, rolesets = features.of_verbs(keep), rolesets.take(keep)
    kinds = np.full_like(features.verbs, VERB)
    predicates = Predicates(features.verbs, kinds, features.lemmas, rolesets)
    predicates = with_nonverbal(model.lexicon, batch, predicates)
    candidates = features.candidates
    candidates = candidates._replace(verb=predicates.verbs[candidates.verb])
    tags = RoleTags(batch, scores) if scores and len(scores.predicates) else None
    if tags and model.steps["identifier"].measures:
        features = features._replace(measures=encoder_features(batch, tags, candidates))
    headwords = identify(model, features, rolesets)
    return Analysis(batch, predicates, features, candidates, headwords, tags)
