"""The rows that each step scores, alike in training and in labeling."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Hashes, Ints, owners_of
from brutus.core.strings import Strings, expand
from brutus.features.extraction import Features
from brutus.features.hashing import hash_features
from brutus.features.symbols import ABSENT, NONE, NUMBERS, attribute_reader, marks, symbol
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

    def blocks(self, templates: Sequence[str]) -> Iterator[Hashes]:
        return hash_features(templates, self.verb, self.of_verb, self.of_row)

    def hashed(self, templates: Sequence[str]) -> Hashes:
        """[rows, templates]"""
        return np.concatenate([block.T for block in self.blocks(templates)])

    def take(self, rows: np.ndarray) -> Rows:
        of_row = {name: column[rows] for name, column in self.of_row.items()}
        measures = {name: column[rows] for name, column in self.measures.items()}
        return Rows(self.verb[rows], self.of_verb, of_row, measures)


class Choices(NamedTuple):
    """The options that each verb has in one step. Every verb has at least one."""

    first: Ints  # [verbs + 1]
    option: Strings
    rows: Rows  # [options]


def roleset_choices(lexicon: Lexicon, features: Features, sure: Flags) -> Choices:
    """Each verb's own rolesets, without an auxiliary's if it is `sure` to be a predicate."""
    lemmas = features.lemmas.values
    offered = [lexicon.rolesets(lemma, main) for lemma in lemmas for main in (False, True)]
    first, rolesets = expand(offered, 2 * features.lemmas.codes + sure)
    option, verb, of_verb = _senses(lexicon, rolesets), owners_of(first), features.of_verb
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
    return Choices(first, rolesets, Rows(verb, of_verb, of_row, {}))


def with_senses(lexicon: Lexicon, features: Features, rolesets: Strings) -> Features:
    """The features with the columns that follow from each verb's roleset."""
    sense = _senses(lexicon, rolesets)
    known = {"roleset": sense["roleset"], "frame": sense["frame"]}
    return features._replace(of_verb={**features.of_verb, **known})


def mapping_choices(lexicon: Lexicon, features: Features) -> Choices:
    """The mappings that training saw with each verb's category and voice."""
    valencies, codes = np.unique(features.of_verb["valency"], return_inverse=True)
    offered = [lexicon.mappings.get(valency, (UNKNOWN_MAPPING,)) for valency in valencies.tolist()]
    first, mappings = expand(offered, codes)
    of_row = {"option": mappings.map(symbol, np.uint64)}
    return Choices(first, mappings, Rows(owners_of(first), features.of_verb, of_row, {}))


def with_mappings(features: Features, mappings: Strings) -> Features:
    """The features with each verb's mapping, and the role that it gives each candidate's slot."""
    mapping = _read_mappings(mappings.codes, mappings.values)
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


def _senses(lexicon: Lexicon, rolesets: Strings) -> dict[str, Hashes]:
    return _read_senses(rolesets.codes, map(lexicon.sense, rolesets.values))


_read_senses = attribute_reader(
    lambda sense: (sense.roleset, str(sense.rarity), sense.frame, particle_of(sense.roleset)),
    ("roleset", "rarity", "frame", "particle"),
)
_read_mappings = attribute_reader(
    lambda mapping: (mapping, *_mapped_roles(mapping)),
    ("mapping", *(f"slot{number}" for number in SLOTS)),
)
