"""Verbs, rolesets and spans where the built-in parser's scores are at hand.

Projection offers one span for each headword, and is wrong whenever the derivation is. So every
span that projection or the encoder's role tags make plausible is paired with each plausible role,
and one more maxent model, the chooser, weighs each pair: what the identifier and labeler say of its
headword, what the tags say of its edges, and whether the three views hold it together.
"""

from collections.abc import Sequence

import numpy as np

from brutus.core.arrays import Flags, Ints
from brutus.core.propositions import is_core
from brutus.features import attributes
from brutus.features.batch import Batch
from brutus.features.edges import highest_within
from brutus.features.extraction import Features
from brutus.features.symbols import symbol
from brutus.labeling.arguments import Arguments, Selection, with_quotations
from brutus.labeling.decoding import Options, allowed_roles, decode
from brutus.labeling.pairs import Pairs
from brutus.labeling.quotations import between_commas
from brutus.labeling.scoring import Choices, score, sigmoid
from brutus.model.model import Model
from brutus.parser.evidence import Evidence

# An argument raises the expected F1 when its probability is nearly half of that F1.
WORTHWHILE = 0.3
ENCODER_WEIGHT = 1.0  # of its roleset scores, beside the roleset model's log-probabilities
_CLAUSE = np.uint64(symbol("s"))


def likely_verbs(
    evidence: Sequence[Evidence | None], predicates: Sequence[Sequence[int] | None] | None
) -> list[Sequence[int]]:
    """Each sentence's given verbs, or else the encoder's."""
    found = (np.flatnonzero(one.verbs > 0).tolist() if one else [] for one in evidence)
    pairs = zip(predicates or [None] * len(evidence), found, strict=True)
    return [own if given is None else given for given, own in pairs]


def with_encoder(choices: Choices, verbs: Ints, evidence: Sequence[Evidence | None]) -> Choices:
    """Roleset scores with the encoder's added; they are no longer normalised."""
    present = [one for one in evidence if one]
    senses = np.concatenate([one.senses for one in present])[verbs]
    scores = present[0].heads.roleset_scores(
        np.repeat(senses, np.diff(choices.first), axis=0), choices.name
    )
    return choices._replace(log_probability=choices.log_probability + ENCODER_WEIGHT * scores)


def choose(
    model: Model, batch: Batch, features: Features, rolesets: Sequence[str], pairs: Pairs
) -> tuple[Selection, Arguments]:
    """Each verb's best consistent set of pairs. The chooser's probability is the confidence."""
    probability = sigmoid(score(model.steps["chooser"], pairs.rows)[:, 0].astype(np.float64))
    good = np.flatnonzero(probability > WORTHWHILE)
    verb, start, end = (values[good] for values in pairs.spans)
    options = Options(verb, pairs.role[good], start, end, probability[good] - WORTHWHILE)
    allowed = allowed_roles(model.lexicon, rolesets, model.roles)
    kept = decode(options, model.roles, features.verbs, allowed)
    roles = [model.roles[role] for role in options.role[kept].tolist()]
    verb, start, end, confidence = verb[kept], start[kept], end[kept], probability[good[kept]]
    end = end + _closing_commas(batch, features.verbs[verb], roles, start, end)
    spans = zip(verb.tolist(), roles, start.tolist(), end.tolist(), strict=True)
    speakers = {index: (first, last) for index, role, first, last in spans if role == "ARG0"}
    quotations = between_commas(batch, features.verbs, features.lemmas, speakers)
    return (
        Selection(pairs.candidate[good[kept]], roles, start, end, confidence),
        with_quotations(Arguments(verb, roles, start, end, confidence), quotations),
    )


def _closing_commas(batch: Batch, verb: Ints, roles: list[str], start: Ints, end: Ints) -> Flags:
    """Which arguments take the comma after them: as in the WSJ, "Ortiz, a nurse," does."""
    is_comma = np.append(batch.kind == attributes.COMMA_MARK, False)
    before = np.concatenate([[0], is_comma.cumsum()])
    node = highest_within(batch.derivation, batch.is_punctuation, start, start, end)
    nominal = batch.node["bare"][node] != _CLAUSE
    taken = np.append((verb[1:] == verb[:-1]) & (start[1:] == end[:-1]), False)[: len(end)]
    core = np.array(list(map(is_core, roles)), np.bool_)
    return core & nominal & is_comma[end] & (before[end] > before[start]) & (end < verb) & ~taken
