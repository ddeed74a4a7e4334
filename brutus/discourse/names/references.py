"""Which entity each name, pronoun and description of a batch refers to."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Floats, Ints
from brutus.discourse.names.classifier import ORGANIZATION, OTHER, PERSON, PLACE
from brutus.discourse.names.entities import Entities, gather
from brutus.discourse.names.finding import Names, find_names
from brutus.discourse.names.mentions import (
    FIRST_PLURAL,
    FIRST_SINGULAR,
    HE,
    NOUN,
    Mentions,
    find_mentions,
)
from brutus.discourse.names.ranker import Ranker, probabilities
from brutus.discourse.speakers import Attribution, attribute
from brutus.discourse.view import View

LEAST_CONFIDENCE = 0.6  # no name is better than a wrong one
_APPOSED, _SPEAKING, _SPEAKING_FOR = 0.95, 0.97, 0.85  # confidence in each rule
_NEGLIGIBLE = 0.01
_BLOCK = 2048  # anaphors ranked at a time, which bounds the memory for their features


class Reading(NamedTuple):
    """What is known of a batch before its anaphors are resolved."""

    view: View
    names: Names
    entities: Entities
    mentions: Mentions
    said: Attribution


class References(NamedTuple):
    entity: Ints  # [tokens], -1 for none
    confidence: Floats  # [tokens]


def read(view: View) -> Reading:
    names = find_names(view)
    entities = gather(view, names)
    mentions = find_mentions(view, names, entities)
    is_agent = np.isin(mentions.category, (PERSON, ORGANIZATION, NOUN + PERSON, HE))
    return Reading(view, names, entities, mentions, attribute(view, is_agent))


def resolve(reading: Reading, weights: Floats) -> References:
    _, names, entities, mentions, _ = reading
    entity = mentions.entity.copy()
    confidence = np.where(mentions.apposed >= 0, _APPOSED, 1).astype(np.float32)
    confidence[names.head] = entities.confidence
    _resolve_anaphors(reading, weights, entity, confidence)
    entity[confidence < LEAST_CONFIDENCE] = -1
    _resolve_first_person(reading, entity, confidence)
    return References(entity, confidence)


def _resolve_anaphors(reading: Reading, weights: Floats, entity: Ints, confidence: Floats) -> None:
    """From left to right. An entity's probability is summed over its candidates' chains."""
    ranker = Ranker(*reading)
    # Views give plain numbers, several times faster than indexing an array does.
    entity_of, confidence_of, gender_of = entity.data, confidence.data, reading.mentions.gender.data
    gender, kind = reading.entities.gender.tolist(), reading.entities.type.tolist()
    for first in range(0, len(ranker.anaphors), _BLOCK):
        choices = ranker.choices(ranker.anaphors[first : first + _BLOCK])
        chances = probabilities(choices, weights)[:, :-1]
        row, step = np.nonzero(chances > _NEGLIGIBLE)
        candidates, shares = choices.candidate[row, step].tolist(), chances[row, step].tolist()
        ends = np.bincount(row, minlength=len(chances)).cumsum().tolist()
        start = 0
        for anaphor, end in zip(choices.anaphor.tolist(), ends, strict=True):
            totals: dict[int, float] = defaultdict(float)
            own_gender = gender_of[anaphor]
            for at in range(start, end):
                known = entity_of[candidates[at]]
                if known >= 0 and kind[known] != OTHER and gender[known] * own_gender != 2:
                    is_name = reading.mentions.entity.item(candidates[at]) >= 0
                    totals[known] += shares[at] * (1 if is_name else confidence_of[candidates[at]])
            start = end
            if totals:
                best = max(totals, key=totals.__getitem__)
                entity_of[anaphor], confidence_of[anaphor] = best, totals[best]
                if own_gender and totals[best] > LEAST_CONFIDENCE:
                    gender[best] = own_gender


def _resolve_first_person(reading: Reading, entity: Ints, confidence: Floats) -> None:
    """In a quotation, "I" is its speaker, and "we" the body that the speaker is or speaks for."""
    _, _, entities, mentions, said = reading
    if not said.sources:
        return
    heads = np.array([source.head for source in said.sources])
    kind = np.append(entities.type, -1)
    quoted = np.flatnonzero(said.quoted >= 0)
    speaker, category = heads[said.quoted[quoted]], mentions.category[quoted]
    own = entity[speaker]

    # Nobody calls themselves "he".
    entity[quoted[(category == HE) & (entity[quoted] == own)]] = -1
    employer = _employers(reading, entity, speaker)
    for pronoun, fits, referent, trust in (
        (FIRST_SINGULAR, kind[own] == PERSON, own, _SPEAKING),
        (FIRST_PLURAL, employer >= 0, employer, _SPEAKING_FOR),
        (FIRST_PLURAL, (kind[own] == ORGANIZATION) | (kind[own] == PLACE), own, _SPEAKING),
    ):
        chosen = (category == pronoun) & fits
        entity[quoted[chosen]] = referent[chosen]
        confidence[quoted[chosen]] = trust * confidence[speaker[chosen]]


def _employers(reading: Reading, entity: Ints, speaker: Ints) -> Ints:
    """The organization of each speaker, from "an Acme spokesman" or "Ana Ortiz of Acme"."""
    view, names, entities, mentions, _ = reading
    tokens = view.tokens
    is_organization = np.append(entities.type, -1)[entity] == ORGANIZATION
    is_link = tokens.relation.isin({"compound", "nmod", "nmod:poss"}) & (tokens.head >= 0)
    links = np.flatnonzero(is_organization & is_link)
    links = links[entity[tokens.head[links]] != entity[links]]
    of_token = np.full(len(entity), -1, np.int32)
    of_token[tokens.head[links]] = entity[links]
    # In "Acme Chairman Ana Ortiz" the parse is no guide, and the name before is the employer.
    follows = np.flatnonzero(names.start[1:] - names.end[:-1] < 4) + 1
    follows = follows[
        tokens.preceding(mentions.is_title)[names.start[follows]]
        & (tokens.sentence[names.start[follows]] == tokens.sentence[names.start[follows - 1]])
        & is_organization[names.head[follows - 1]]
    ]
    of_token[names.head[follows]] = entity[names.head[follows - 1]]
    # An analyst's "we" is seldom the firm.
    is_outsider = tokens.lower.isin({"analyst", "economist", "professor", "researcher", "former"})
    of_entity = np.full(len(entities.name) + 1, -1, np.int32)
    known = np.flatnonzero((of_token >= 0) & (entity >= 0))[::-1]
    of_entity[entity[known]] = of_token[known]
    of_entity[entity[is_outsider]] = -1
    is_staff = (mentions.category[speaker] == NOUN + PERSON) & ~is_outsider[speaker]
    unnamed = np.where(is_staff, of_token[speaker], -1)
    return np.where(entity[speaker] >= 0, of_entity[entity[speaker]], unnamed)
