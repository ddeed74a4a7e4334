"""The role tagger's scores for each verb and candidate word: the feature group `encoder`."""

import numpy as np

from brutus.core.arrays import Floats
from brutus.features.batch import Batch
from brutus.features.candidates import Candidates
from brutus.labeling.punctuation import without_closing_comma
from brutus.labeling.role_tags import RoleTags, Spans

_MODIFIERS = "ADV CAU COM DIR DIS EXT GOL LOC MNR MOD NEG PRD PRP TMP"
_ROLES = (
    *(f"ARG{number}" for number in range(5)),
    *("R-ARG0", "R-ARG1", "C-ARG1"),
    *(f"ARGM-{kind}" for kind in _MODIFIERS.split()),
)
_NEGLIGIBLE = 1e-3


def encoder_features(batch: Batch, tags: RoleTags, candidates: Candidates) -> dict[str, Floats]:
    """All are 0 where the encoder has no say, so records with and without them can be mixed."""
    verb, word, start, end = candidates
    inside = tags.fills(Spans(verb, word, word + 1))
    phrases = Spans(verb, start, without_closing_comma(batch, start, end))
    opens, holds, closes = tags.support(phrases)
    whole = opens * holds * closes
    roles = _strength(inside[:, tags.columns(_ROLES)] / (inside[:, :1] + _NEGLIGIBLE))
    roles *= tags.columns(_ROLES) > 0
    return {
        "encoder": np.ones(len(whole), np.float32),
        "encoder_inside": _strength(inside[:, 0]),
        "encoder_outside": _strength(1 - inside[:, 0]),
        "encoder_opens": _strength(opens),
        "encoder_closes": _strength(closes),
        "encoder_phrase": _strength(whole),
        "encoder_not_phrase": _strength(1 - whole),
        **{f"encoder_{role}": values for role, values in zip(_ROLES, roles.T, strict=True)},
    }


def _strength(probability: Floats) -> Floats:
    """The logarithm, scaled to run from 0 for a negligible probability to 3 for certainty."""
    return np.log10(np.maximum(probability / np.float32(_NEGLIGIBLE), 1))
