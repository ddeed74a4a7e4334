"""A whole model from feature records."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace as replace_fields

from brutus.core.errors import BrutusError
from brutus.core.propositions import AUXILIARY_ROLESETS, is_core
from brutus.core.settings.fitting import FeatureGroup, FitSettings
from brutus.core.strings import Strings
from brutus.features.records import Examples, read_examples
from brutus.features.templates import select_templates, views_of
from brutus.formats.propbank.frames import Roleset
from brutus.labeling.decoding import decode
from brutus.labeling.projection import project_roles
from brutus.labeling.rows import (
    UNKNOWN_MAPPING,
    candidate_rows,
    mapping_choices,
    roleset_choices,
    with_mappings,
    with_senses,
)
from brutus.labeling.scoring import best_option, best_rolesets, identify
from brutus.model.lexicon import Lexicon
from brutus.model.maxent import Maxent
from brutus.model.model import Description, Model
from brutus.training.maxent.calibration import fit_calibration
from brutus.training.maxent.card import write_card
from brutus.training.maxent.engines import Engine, fit_on_driver
from brutus.training.maxent.fitter import Fitter
from brutus.training.maxent.lexicon import build_lexicon, list_mappings

_MOST_HELD_OUT = 0.05
_FEWEST_TO_HOLD_OUT = 2000  # verbs; a smaller corpus needs them all


def fit_model(
    records: pa.Table,
    settings: FitSettings,
    engine: Engine = fit_on_driver,
    *,
    frames: Iterable[Roleset] = (),
    data: Sequence[str] = (),
) -> Model:
    """Fit the roleset, mapping, identifier and labeler models. `data` names the corpora."""
    examples, held_out = _split(read_examples(records), settings.held_out)
    groups = _usable_groups(examples, settings.features)
    if "encoder" not in groups:
        examples = examples._replace(features=examples.features._replace(measures={}))
    fitter, lexicon = Fitter(settings, engine), build_lexicon(records, frames)

    choices = roleset_choices(lexicon, examples.features, np.zeros(len(examples.roleset), np.bool_))
    templates = select_templates("roleset", groups)
    steps = {
        "roleset": fitter.choice(templates, choices, examples.roleset, settings.roleset_variance)
    }

    examples = _main_verbs(examples)
    sensed = with_senses(lexicon, examples.features, Strings.of(examples.roleset))
    examples = examples._replace(features=sensed)
    templates = select_templates("mapping", groups)
    mappings = _cross_validated_mappings(fitter, templates, examples)
    lexicon.mappings, steps["mapping"] = _fit_mapping(fitter, templates, examples)
    features = with_mappings(examples.features, Strings.of(mappings))

    roles = _common_roles(examples.role, settings.min_role_share)
    steps["identifier"] = fitter.binary(
        select_templates("identifier", groups),
        candidate_rows(features),
        examples.role != "",
        settings.identifier_variance,
    )
    numbers = {role: number for number, role in enumerate(roles)}
    classes = np.array([numbers.get(role, -1) for role in examples.role], np.int32)
    steps["labeler"] = fitter.multinomial(
        select_templates("labeler", groups),
        candidate_rows(features.of_candidates(classes >= 0)),
        classes[classes >= 0],
        settings.labeler_variance,
    )

    scores = {"training verbs": float(len(examples.roleset))}
    if templates:
        scores["mappings right, cross-validated"] = _percent(examples.mapping == mappings)
    description = Description(
        tuple(views_of(groups)), groups, roles, data=tuple(data), scores=scores
    )
    if "dependencies" in groups:
        relations = sorted(pc.unique(pc.list_flatten(records["relations"])).to_pylist())
        description = replace_fields(description, relations=tuple(relations))
    model = calibrate(Model(description, lexicon, steps), held_out)
    return replace(model, card=write_card(model.description))


def _split(examples: Examples, held_out: int) -> tuple[Examples, Examples]:
    """Training and held-out verbs, parted by sentence."""
    verbs = len(examples.roleset)
    share = min(held_out / verbs, _MOST_HELD_OUT) if verbs >= _FEWEST_TO_HOLD_OUT else 0
    held = examples.sentence < np.uint64(share * 2**64)
    return examples.of_verbs(~held), examples.of_verbs(held)


def _main_verbs(examples: Examples) -> Examples:
    main = [roleset not in AUXILIARY_ROLESETS for roleset in examples.roleset]
    return examples.of_verbs(np.array(main, np.bool_))


def _usable_groups(examples: Examples, groups: Sequence[FeatureGroup]) -> tuple[FeatureGroup, ...]:
    telltales = {"cfg": "cfg_sisters", "dependencies": "verb_relation"}
    absent = {view for view, name in telltales.items() if not examples.features.of_verb[name].any()}
    absent |= set() if examples.features.measures else {"encoder"}
    return tuple(group for group in groups if group not in absent)


def _fit_mapping(
    fitter: Fitter, templates: Sequence[str], examples: Examples
) -> tuple[dict[int, tuple[str, ...]], Maxent]:
    mappings = list_mappings(examples) if templates else {}
    choices = mapping_choices(Lexicon(mappings=mappings), examples.features)
    variance = fitter.settings.mapping_variance
    return mappings, fitter.choice(templates, choices, examples.mapping, variance)


def _cross_validated_mappings(
    fitter: Fitter, templates: Sequence[str], examples: Examples
) -> list[str]:
    """Each verb's mapping from a model that never saw it, as it will be when labeling."""
    predicted = np.full(len(examples.mapping), UNKNOWN_MAPPING, object)
    fold = examples.sentence % np.uint64(fitter.settings.folds)
    for held in np.unique(fold):
        mappings, step = _fit_mapping(fitter, templates, examples.of_verbs(fold != held))
        choices = mapping_choices(
            Lexicon(mappings=mappings), examples.features.of_verbs(fold == held)
        )
        predicted[fold == held] = best_option(step, choices).tolist()
    return list(predicted)


def _common_roles(gold: np.ndarray, least_share: float) -> tuple[str, ...]:
    counts = Counter(role for role in gold if role)
    if not counts:
        raise BrutusError("the feature records hold no argument: convert a treebank with its roles")
    if counts.total() == len(gold):
        raise BrutusError(
            "every candidate word in the feature records is an argument: add more data"
        )
    least = least_share * counts.total()
    return tuple(sorted(role for role, n in counts.items() if n >= least or is_core(role)))


def calibrate(model: Model, held_out: Examples) -> Model:
    examples = _main_verbs(held_out)
    if not len(examples.roleset):
        return model
    features = examples.features
    rolesets = best_rolesets(model, features, np.ones(len(features.verbs), np.bool_))
    options = project_roles(model, features.candidates, identify(model, features, rolesets))
    chosen = decode(*options, features.verbs)
    right = examples.role[chosen.row] == np.array(chosen.role.tolist(), object)
    scores = model.description.scores | {
        "rolesets right, held out": _percent(examples.roleset == rolesets.tolist()),
        "headword F1, held out": round(
            200 * int(right.sum()) / max(len(right) + int((examples.role != "").sum()), 1), 2
        ),
    }
    calibration = fit_calibration(chosen.confidence, right & examples.exact[chosen.row])
    description = replace_fields(model.description, calibration=calibration, scores=scores)
    return replace(model, description=description)


def _percent(right: np.ndarray) -> float:
    return round(100 * float(right.mean()), 2)
