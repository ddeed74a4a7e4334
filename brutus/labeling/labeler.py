"""The whole labeler: verbs, rolesets, mappings, identification, labeling and projection."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from brutus.core.errors import ModelError
from brutus.core.propositions import AUXILIARY_ROLESETS
from brutus.core.sentences import Sentence
from brutus.features.batch import Batch
from brutus.features.extraction import Features, extract
from brutus.labeling.arguments import Arguments, Selection, calibrated, join_pieces, select
from brutus.labeling.fields import describe
from brutus.labeling.labels import Labels
from brutus.labeling.scoring import RoleScores, score_roles, score_rolesets
from brutus.labeling.verbs import find_verbs
from brutus.model.model import Model

Predicates = Sequence[Sequence[int] | None] | None


class Analysis(NamedTuple):
    """What each step decided for a batch's predicates."""

    features: Features
    rolesets: list[str]
    scores: RoleScores
    selection: Selection
    arguments: Arguments


def label_sentences(
    model: Model,
    sentences: Sequence[Sentence],
    predicates: Predicates = None,
    evidence: Sequence[object] | None = None,
) -> Labels:
    """Label a batch. A sentence's `predicates` are kept as given, or found if they are None."""
    batch = read_batch(model, sentences)
    features, rolesets, _, _, arguments = analyse(model, batch, predicates)
    return describe(model, batch, features.verbs, features.lemmas, rolesets, arguments)


def read_batch(model: Model, sentences: Sequence[Sentence]) -> Batch:
    for sentence in sentences:
        if sentence.words and (missing := model.views - sentence.views):
            raise ModelError(
                f"model {model.name} needs a view that the input lacks: "
                f"{', '.join(sorted(missing))}. Supply that view, or use a model that does without it"
            )
    return Batch(sentences, model.views)


def analyse(model: Model, batch: Batch, predicates: Predicates = None) -> Analysis:
    verbs = find_verbs(model, batch, predicates)
    features = extract(batch, verbs.word, verbs.lemma)
    rolesets = score_rolesets(model, features, verbs.given).best()
    keep = verbs.given | np.array([name not in AUXILIARY_ROLESETS for name in rolesets], np.bool_)
    if not keep.all():
        features, rolesets = features.of_verbs(keep), list(compress(rolesets, keep))

    scores = score_roles(model, features, rolesets)
    selection = select(model, features, rolesets, scores)
    verb, _, start, end = (values[selection.candidate] for values in features.candidates)
    confidence = calibrated(model.description.calibration, selection.probability)
    pieces = Arguments(verb, selection.role, start, end, confidence)
    return Analysis(
        features, rolesets, scores, selection, join_pieces(batch, features.verbs, pieces)
    )
