"""Which entity each name, pronoun and description of a batch refers to."""

from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints
from brutus.discourse.names.classifier import ORGANIZATION, OTHER, PERSON, PLACE
from brutus.discourse.names.entities import Entities, gather
from brutus.discourse.names.finding import Names, find_names
from brutus.discourse.names.mentions import (
    FIRST_PLURAL,
    FIRST_SINGULAR,
    HE,
    NOUN,
    REFLEXIVES,
    THEY,
    Mentions,
    find_mentions,
)
from brutus.discourse.names.ranker import Ranker, probabilities
from brutus.discourse.names.traits import GROUPS
from brutus.discourse.speakers import Attribution, attribute
from brutus.discourse.view import View

# No name is better than a wrong one.
_LEAST_FOR_PRONOUNS, _LEAST_FOR_DESCRIPTIONS = 0.55, 0.7
_APPOSED, _SPEAKING, _SPEAKING_FOR = 0.95, 0.97, 0.85  # confidence in each rule
# Their "we" is seldom their employer.
_OUTSIDERS = frozenset(
    {"analyst", "economist", "strategist", "trader", "dealer", "professor", "lecturer", "student"}
    | {"researcher", "scientist", "author", "expert", "astronomer", "physicist", "scholar"}
)
_NEGLIGIBLE = 0.01
# "The company" nearly always has a name, which the ranker's general news cannot teach it. So a
# rival name counts for more against the best one, and having no name for less.
_RIVAL_FIRM, _UNNAMED_FIRM = 2.0, 0.2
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
    is_named = np.append(entities.type <= ORGANIZATION, False)[mentions.entity]
    return Reading(view, names, entities, mentions, attribute(view, is_agent, is_named))


def resolve(reading: Reading, weights: Floats) -> References:
    _, names, entities, mentions, _ = reading
    entity = mentions.entity.copy()
    confidence = np.where(mentions.apposed >= 0, _APPOSED, 1).astype(np.float32)
    confidence[names.head] = entities.confidence
    _resolve_anaphors(reading, weights, entity, confidence)
    least = np.where(mentions.category >= HE, _LEAST_FOR_PRONOUNS, _LEAST_FOR_DESCRIPTIONS)
    entity[(confidence < least) & (mentions.entity < 0)] = -1
    _resolve_first_person(reading, entity, confidence)
    return References(entity, confidence)


def _resolve_anaphors(reading: Reading, weights: Floats, entity: Ints, confidence: Floats) -> None:
    """From left to right. An entity's probability is summed over its candidates' chains."""
    view, names, entities, mentions, _ = reading
    ranker = Ranker(*reading)
    # Views give plain numbers, several times faster than indexing an array does.
    entity_of, confidence_of, gender_of = entity.data, confidence.data, mentions.gender.data
    agent_of, is_name = _agents(view).data, (mentions.entity >= 0).data
    gender, is_other = entities.gender.tolist(), (entities.type == OTHER).tolist()
    is_conjunct, is_firm = ranker.traits.is_conjunct, ranker.traits.group == GROUPS["company"]
    is_named_firm = np.zeros(len(gender), np.bool_)
    is_named_firm[entities.of_name] = is_firm[names.head]
    for first in range(0, len(ranker.anaphors), _BLOCK):
        choices = ranker.choices(ranker.anaphors[first : first + _BLOCK])
        chances = probabilities(choices, weights)[:, :-1]
        # In "Acme and Bolt said they", neither is meant alone.
        is_plural = mentions.category[choices.anaphor, None] == THEY
        row, step = np.nonzero(
            (chances > _NEGLIGIBLE) & ~(is_plural & is_conjunct[choices.candidate])
        )
        candidates, shares = choices.candidate[row, step].tolist(), chances[row, step].tolist()
        ends = np.bincount(row, minlength=len(chances)).cumsum().tolist()
        for anaphor, start, end in zip(choices.anaphor.tolist(), [0, *ends], ends, strict=False):
            totals: dict[int, float] = {}
            possible = 1 + _NEGLIGIBLE
            own_gender, agent = gender_of[anaphor], agent_of[anaphor]
            barred = entity_of[agent] if agent >= 0 else -1
            for at in range(start, end):
                known = entity_of[candidate := candidates[at]]
                if known < 0 or is_other[known]:
                    continue
                if known == barred or (own_gender and gender[known] not in (0, own_gender)):
                    possible -= shares[at]
                else:
                    trust = 1 if is_name[candidate] else confidence_of[candidate]
                    totals[known] = totals.get(known, 0) + shares[at] * trust
            if totals:
                best = max(totals, key=totals.__getitem__)
                if is_firm[anaphor] and is_named_firm[best]:
                    named = sum(totals.values())
                    doubt = _RIVAL_FIRM * (named - totals[best]) + _UNNAMED_FIRM * (
                        possible - named
                    )
                    possible = totals[best] + doubt
                entity_of[anaphor], confidence[anaphor] = best, totals[best] / possible
                if own_gender and confidence_of[anaphor] > _LEAST_FOR_PRONOUNS:
                    gender[best] = own_gender


def _agents(view: View) -> Ints:
    """For the head of a patient that is not reflexive, the head of its agent, which it is not."""
    arguments = view.arguments
    agent = np.full(len(view.propositions.token), -1, np.int32)
    is_agent = arguments.role.equals("ARG0")
    agent[arguments.proposition[is_agent]] = arguments.head[is_agent]
    is_patient = arguments.role.isin({"ARG1", "ARG2"}) & (arguments.head >= 0)
    found = np.full(len(view.tokens.head), -1, np.int32)
    found[arguments.head[is_patient]] = agent[arguments.proposition[is_patient]]
    is_object = view.tokens.relation.isin({"obj", "iobj"}) & ~view.tokens.lower.isin(REFLEXIVES)
    return np.where(is_object, found, -1).astype(np.int32)


def _resolve_first_person(reading: Reading, entity: Ints, confidence: Floats) -> None:
    """In a quotation, "I" is its speaker, and "we" the body that the speaker is or speaks for."""
    view, _, entities, mentions, said = reading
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
        (FIRST_PLURAL, (employer >= 0) & ~_is_generic(view)[quoted], employer, _SPEAKING_FOR),
        (FIRST_PLURAL, (kind[own] == ORGANIZATION) | (kind[own] == PLACE), own, _SPEAKING),
    ):
        chosen = (category == pronoun) & fits
        entity[quoted[chosen]] = referent[chosen]
        confidence[quoted[chosen]] = trust * confidence[speaker[chosen]]


def _is_generic(view: View) -> Flags:
    """Where "we" is likely to mean everyone: "we need", "we must", "we are seeing", "if we"."""
    tokens = view.tokens
    is_open = tokens.lemma.isin({"need", "see"})
    is_open[tokens.head[tokens.lower.isin({"if", "must", "should"}) & (tokens.head >= 0)]] = True
    return is_open[tokens.head] & tokens.relation.equals("nsubj")


def _employers(reading: Reading, entity: Ints, speaker: Ints) -> Ints:
    """The organization of each speaker, from "an Acme spokesman" or "Ana Ortiz, head of Acme"."""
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
    is_outsider = tokens.lower.isin(_OUTSIDERS)
    of_entity = np.full(len(entities.name) + 1, -1, np.int32)
    known = np.flatnonzero((of_token >= 0) & (entity >= 0))[::-1]
    of_entity[entity[known]] = of_token[known]
    has_post = np.zeros(len(of_entity), np.bool_)
    has_post[entity[mentions.apposed >= 0]] = True
    of_entity[~has_post] = -1
    of_entity[entity[is_outsider]] = -1
    is_staff = (mentions.category[speaker] == NOUN + PERSON) & ~is_outsider[speaker]
    unnamed = np.where(is_staff, of_token[speaker], -1)
    return np.where(entity[speaker] >= 0, of_entity[entity[speaker]], unnamed)
