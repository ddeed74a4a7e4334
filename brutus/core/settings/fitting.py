"""Settings for fitting the maximum-entropy models."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from brutus.core.settings.loading import Settings

# The paper has the first five. The others are our additions.
FeatureGroup = Literal[
    "ccg", "parg", "mapping", "cfg", "dependencies", "conjunctions", "frames", "encoder"
]

Count = Annotated[int, Meta(ge=1)]
Variance = Annotated[float, Meta(gt=0)]


class FitSettings(Settings, frozen=True):
    """A group whose view no training sentence has is left out, and the model does not need it."""

    features: tuple[FeatureGroup, ...] = get_args(FeatureGroup)
    identifier_variance: Variance = 1.0  # of the Gaussian prior on each weight
    labeler_variance: Variance = 5.0
    mapping_variance: Variance = 0.5
    roleset_variance: Variance = 0.5
    iterations: Count = 500  # of L-BFGS, at most
    folds: Annotated[int, Meta(ge=2)] = 3  # for the mappings that the labeler trains on
    min_feature_count: Count = 3
    max_identifier_features: Count = 300_000  # the commonest are kept
    max_labeler_features: Count = 120_000  # each has a weight per role
    min_role_share: Annotated[float, Meta(ge=0, lt=1)] = 0.0003  # rarer roles are never predicted
    held_out: Annotated[int, Meta(ge=0)] = 1500  # verbs that calibrate confidence; 5% at most
