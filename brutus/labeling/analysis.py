"""Every step before arguments are chosen: predicates, rolesets, mappings and headwords."""

from typing import NamedTuple

from brutus.core.arrays import Ints
from brutus.core.parses import Parses
from brutus.core.propositions import AUXILIARY_ROLESETS
from brutus.core.strings import Strings
from brutus.features.batch import Batch
from brutus.features.extraction import Features, extract
from brutus.labeling.encoder_features import encoder_features
from brutus.labeling.predicates import find_predicates, verb_lemmas
from brutus.labeling.role_tags import RoleTags
from brutus.labeling.scoring import Headwords, best_rolesets, identify
from brutus.model.model import Model


class Analysis(NamedTuple):
    batch: Batch
    features: Features
    rolesets: Strings  # [verbs]
    headwords: Headwords
    tags: RoleTags | None  # if the built-in parser read the batch, and it has a predicate


def analyse(model: Model, parses: Parses, given: Ints) -> Analysis:
    """`given` [words] is 1 for a predicate, 0 for none, and -1 where the model decides."""
    batch = Batch(parses, model.views)
    verbs = batch.scores.predicates if batch.scores else find_predicates(model, batch, given)
    features = extract(batch, verbs, verb_lemmas(model.lexicon, batch, verbs))
    sure = (given[verbs] > 0) | bool(batch.scores)
    rolesets = best_rolesets(model, features, sure, batch.scores)
    if not (keep := sure | ~rolesets.isin(AUXILIARY_ROLESETS)).all():
        features, rolesets = features.of_verbs(keep), rolesets.take(keep)
    tags = RoleTags(batch, batch.scores) if batch.scores and len(verbs) else None
    if tags and model.steps["identifier"].measures:
        features = features._replace(measures=encoder_features(batch, tags, features.candidates))
    return Analysis(batch, features, rolesets, identify(model, features, rolesets), tags)
