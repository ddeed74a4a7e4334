"""The whole labeler: predicates, rolesets, the paper's three models, the span ranker, decoding."""

from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Ints
from brutus.core.parses import Parses
from brutus.core.propositions import AUXILIARY_ROLESETS
from brutus.core.strings import Strings
from brutus.features.batch import Batch
from brutus.features.extraction import Features, extract
from brutus.labeling.decoding import Arguments, decode
from brutus.labeling.encoder_features import encoder_features
from brutus.labeling.predicates import find_predicates, verb_lemmas
from brutus.labeling.projection import join_pieces, project_roles
from brutus.labeling.punctuation import with_closing_commas, with_quotations
from brutus.labeling.ranker import Offers, offer_spans, rank
from brutus.labeling.role_tags import RoleTags
from brutus.labeling.scoring import Headwords, best_rolesets, identify
from brutus.model.model import Model


class Analysis(NamedTuple):
    """What each step decided for a batch's predicates."""

    batch: Batch
    features: Features
    rolesets: Strings
    headwords: Headwords
    tags: RoleTags | None
    offers: Offers | None = None  # the span ranker's
    arguments: Arguments | None = None


def label(model: Model, parses: Parses, given: Ints) -> Analysis:
    """`given` [words] is 1 for a predicate, 0 for none, and -1 where the model decides."""
    analysis = analyse(model, parses, given)
    if analysis.tags and "ranker" in model.steps:
        return finish(model, analysis._replace(offers=offer_spans(model, *analysis[:5])))
    return finish(model, analysis)


def analyse(model: Model, parses: Parses, given: Ints) -> Analysis:
    """Every step before the arguments are chosen."""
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


def finish(model: Model, analysis: Analysis) -> Analysis:
    """Choose each predicate's arguments, by the span ranker or else by the paper's projection."""
    batch, features, _, headwords, _, offers, _ = analysis
    options = rank(model, offers) if offers else project_roles(model, features, headwords)
    arguments = decode(*options, features.verbs)
    if not offers:
        arguments = join_pieces(batch, features.verbs, arguments)
    if offers or not batch.tree:  # projection has taken its commas from the tree
        arguments = with_closing_commas(batch, features.verbs, arguments)
    arguments = with_quotations(batch, features.verbs, features.lemmas, arguments)
    return analysis._replace(
        arguments=arguments._replace(confidence=np.round(arguments.confidence, 4))
    )
