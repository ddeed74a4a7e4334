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
from brutus.labeling.chooser import choose, likely_verbs, with_encoder
from brutus.labeling.fields import describe
from brutus.labeling.labels import Labels
from brutus.labeling.measures import encoder_measures
from brutus.labeling.pairs import plausible_pairs
from brutus.labeling.scoring import RoleScores, score_roles, score_rolesets
from brutus.labeling.tagged_spans import RoleTags
from brutus.labeling.verbs import find_verbs
from brutus.model.model import Model
from brutus.parser.evidence import Evidence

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
    evidence: Sequence[Evidence | None] | None = None,
) -> Labels:
    """Label a batch. A sentence's `predicates` are kept as given, or found if they are None."""
    batch = read_batch(model, sentences)
    features, rolesets, _, _, arguments = analyse(model, batch, predicates, evidence)
    return describe(model, batch, features.verbs, features.lemmas, rolesets, arguments)


def read_batch(model: Model, sentences: Sequence[Sentence]) -> Batch:
    for sentence in sentences:
        if sentence.words and (missing := model.views - sentence.views):
            raise ModelError(
                f"model {model.name} needs a view that the input lacks: "
                f"{', '.join(sorted(missing))}. Supply it, or use a model that does without it"
            )
    return Batch(sentences, model.views)


def analyse(
    model: Model,
    batch: Batch,
    predicates: Predicates = None,
    evidence: Sequence[Evidence | None] | None = None,
) -> Analysis:
    """With the parser's `evidence` for every sentence, a model that was fitted to it weighs it."""
    weighed = evidence if evidence and any(evidence) and model.reads_encoder else ()
    features, rolesets, scores, tags = score_verbs(model, batch, predicates, weighed)
    if tags and "chooser" in model.steps:
        pairs = plausible_pairs(model, batch, weighed, features, rolesets, scores, tags)
        return Analysis(
            features, rolesets, scores, *choose(model, batch, features, rolesets, pairs)
        )
    selection = select(model, features, rolesets, scores)
    verb = features.candidates.verb[selection.candidate]
    confidence = calibrated(model.description.calibration, selection.probability)
    pieces = Arguments(verb, selection.role, selection.start, selection.end, confidence)
    return Analysis(
        features, rolesets, scores, selection, join_pieces(batch, features.verbs, pieces)
    )


def score_verbs(
    model: Model, batch: Batch, predicates: Predicates, evidence: Sequence[Evidence | None]
) -> tuple[Features, list[str], RoleScores, RoleTags | None]:
    """The predicates, their rolesets, their candidates' roles, and the encoder's role tags."""
    verbs = find_verbs(model, batch, likely_verbs(evidence, predicates) if evidence else predicates)
    features = extract(batch, verbs.word, verbs.lemma)
    choices = score_rolesets(model, features, verbs.given)
    rolesets = (with_encoder(choices, verbs.word, evidence) if evidence else choices).best()
    keep = verbs.given | np.array([name not in AUXILIARY_ROLESETS for name in rolesets], np.bool_)
    if not keep.all():
        features, rolesets = features.of_verbs(keep), list(compress(rolesets, keep))
    tags = RoleTags(batch, evidence, features.verbs) if evidence and rolesets else None
    if tags and model.steps["identifier"].measures:
        features = features._replace(measures=encoder_measures(batch, tags, features.candidates))
    return features, rolesets, score_roles(model, features, rolesets), tags
