"""The whole labeler: the analysis, the span ranker or projection, decoding, and three rules."""

from typing import NamedTuple

from brutus.core.arrays import Ints
from brutus.core.parses import Parses
from brutus.labeling.analysis import Analysis, analyse
from brutus.labeling.control import with_subject_control
from brutus.labeling.decoding import Arguments, decode
from brutus.labeling.projection import join_pieces, project_roles
from brutus.labeling.punctuation import with_closing_commas, with_quotations
from brutus.labeling.ranker import Offers, offer_spans, rank
from brutus.model.model import Model


class Decision(NamedTuple):
    """A batch's arguments, with all that they were chosen from."""

    analysis: Analysis
    offers: Offers | None  # the span ranker's
    arguments: Arguments


def label(model: Model, parses: Parses, given: Ints) -> Decision:
    analysis = analyse(model, parses, given)
    ranks = analysis.tags and "ranker" in model.steps
    return decide(model, analysis, offer_spans(model, analysis) if ranks else None)


def decide(model: Model, analysis: Analysis, offers: Offers | None) -> Decision:
    """With no offers, each headword's phrase is its argument, as in the paper."""
    batch, predicates, _, candidates, headwords, _ = analysis
    if offers:
        arguments = decode(*rank(model, offers), predicates.word)
    else:
        pieces = decode(*project_roles(model, candidates, headwords), predicates.word)
        arguments = join_pieces(batch, predicates.word, pieces)
    if offers or not batch.tree:  # projection has taken its commas from the tree
        arguments = with_closing_commas(batch, predicates.word, arguments)
    arguments = with_subject_control(batch, predicates, arguments)
    return Decision(analysis, offers, with_quotations(batch, predicates, arguments))
