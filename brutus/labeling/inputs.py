"""The rows that each step scores, alike in training and in labeling."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Hashes, Ints, offsets_of
from brutus.core.propositions import AUXILIARY_ROLESETS
from brutus.features.extraction import Features
from brutus.features.hashing import hash_features
from brutus.features.symbols import ABSENT, NONE, NUMBERS, facet_reader, marks, symbols
from brutus.features.targets import NO_ROLE, mapping_roles
from brutus.features.verb_columns import SLOTS
from brutus.model.lexicon import Lexicon, Sense, particle_of

UNKNOWN_MAPPING = "unknown"
_PLAIN, _STRAY, _PRESENT, _NEXT, _MISSING = marks("plain", "stray", "present", "next", "missing")


class Rows(NamedTuple):
    """Things to score, each of which belongs to a verb."""

    verb: Ints
    of_verb: Mapping[str, Hashes]
    of_row: Mapping[str, Hashes]
    measures: Mapping[str, Floats]

    def hashed(self, templates: Sequence[str]) -> Hashes:
        return hash_features(templates, self.verb, self.of_verb, self.of_row)


class Menu(NamedTuple):
    """The options that each verb has in one step. Every verb has at least one."""

    first: Ints  # [verbs + 1]
    name: list[str]  # [options]
    rows: Rows


def roleset_menu(lexicon: Lexicon, features: Features, given: Flags) -> Menu:
    """Each verb's own rolesets. A given verb is never taken for an auxiliary."""
    offered = [
        _main_senses(lexicon.senses(lemma)) if is_given else lexicon.senses(lemma)
        for lemma, is_given in zip(features.lemmas, given.tolist(), strict=True)
    ]
    senses = [sense for own in offered for sense in own]
    first, verb = _runs(offered)
    option, of_verb = _read_senses(senses), features.of_verb
    wanted, particle = option["particle"], of_verb["particle_word"][verb]
    nearby = (of_verb[name][verb] == wanted for name in ("verb_word_right", "preposition_word"))
    agreement = np.select(
        [particle == ABSENT, (wanted == ABSENT) & (particle == NONE), wanted == ABSENT],
        [ABSENT, _PLAIN, _STRAY],
        np.select([particle == wanted, np.logical_or(*nearby)], [_PRESENT, _NEXT], _MISSING),
    )
    of_row = {
        "option": option["roleset"],
        "option_share": option["rarity"],
        "option_frame": option["frame"],
        "option_particle": agreement,
    }
    return Menu(first, [sense.roleset for sense in senses], Rows(verb, of_verb, of_row, {}))


def with_senses(features: Features, senses: Sequence[Sense]) -> Features:
    """The features with the columns that follow from each verb's roleset."""
    sense = _read_senses(senses)
    known = {"roleset": sense["roleset"], "frame": sense["frame"]}
    return features._replace(of_verb={**features.of_verb, **known})


def mapping_menu(lexicon: Lexicon, features: Features) -> Menu:
    """The mappings that training saw with each verb's category and voice."""
    offered = [
        lexicon.mappings.get(valency, (UNKNOWN_MAPPING,))
        for valency in features.of_verb["valency"].tolist()
    ]
    names = [mapping for own in offered for mapping in own]
    first, verb = _runs(offered)
    return Menu(first, names, Rows(verb, features.of_verb, {"option": symbols(names)}, {}))


def with_mappings(features: Features, mappings: Sequence[str]) -> Features:
    """The features with each verb's mapping, and the role that it gives each candidate's slot."""
    mapping = _read_mappings(mappings)
    verb, slot = features.candidates.verb, features.of_word["slot"]
    mapped_role = np.select(
        [slot == NUMBERS[number] for number in SLOTS],
        [mapping[f"slot{number}"][verb] for number in SLOTS],
        NONE,
    )
    return features._replace(
        of_verb={**features.of_verb, "mapping": mapping["mapping"]},
        of_word={**features.of_word, "mapped_role": mapped_role},
    )


def candidate_rows(features: Features) -> Rows:
    return Rows(features.candidates.verb, features.of_verb, features.of_word, features.measures)


def spell_predictions(sense: Sense, mapping: str, columns: Mapping[str, str]) -> dict[str, str]:
    """What `with_senses` and `with_mappings` add to one candidate's spelt columns."""
    by_slot = dict(zip(map(str, SLOTS), _mapped_roles(mapping), strict=True))
    role = by_slot.get(columns["slot"], "none")
    return {"roleset": sense.roleset, "frame": sense.frame, "mapping": mapping, "mapped_role": role}


def _mapped_roles(mapping: str) -> tuple[str, ...]:
    """The role of each slot."""
    roles = [mapping] * len(SLOTS) if mapping == UNKNOWN_MAPPING else mapping_roles(mapping)
    return tuple([*roles, *[NO_ROLE] * len(SLOTS)][: len(SLOTS)])


def _main_senses(senses: Sequence[Sense]) -> Sequence[Sense]:
    return [sense for sense in senses if sense.roleset not in AUXILIARY_ROLESETS] or senses


def _runs(offered: Sequence[Sequence[object]]) -> tuple[Ints, Ints]:
    first = offsets_of(map(len, offered))
    return first, np.repeat(np.arange(len(offered), dtype=np.int32), np.diff(first))


_read_senses = facet_reader(
    lambda sense: (sense.roleset, str(sense.rarity), sense.frame, particle_of(sense.roleset)),
    ("roleset", "rarity", "frame", "particle"),
)
_read_mappings = facet_reader(
    lambda mapping: (mapping, *_mapped_roles(mapping)),
    ("mapping", *(f"slot{number}" for number in SLOTS)),
)
