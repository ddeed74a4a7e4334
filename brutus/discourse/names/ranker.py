"""A maximum-entropy ranker of what a pronoun or a description refers to.

Each anaphor chooses among nearby mentions that could agree with it, named or not, and "nothing".
A feature conjoins the anaphor's class with up to two columns of small numbers.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints
from brutus.discourse import wordlists as lists
from brutus.discourse.names.classifier import ORGANIZATION, OTHER, PERSON, PLACE
from brutus.discourse.names.entities import Entities
from brutus.discourse.names.finding import Names
from brutus.discourse.names.mentions import AGENTS, HE, IT, NOUN, THEY, THINGS, Mentions
from brutus.discourse.speakers import Attribution
from brutus.discourse.view import View
from brutus.discourse.wordlists import GAZETTEER, Key, load_weights

# For each class of anaphor: its category, and those of its candidates.
CLASSES = (
    (HE, (PERSON, NOUN + PERSON, HE)),
    (IT, (ORGANIZATION, PLACE, OTHER, NOUN + ORGANIZATION, NOUN + PLACE, NOUN + OTHER, IT)),
    (THEY, (ORGANIZATION, NOUN + ORGANIZATION, AGENTS, THINGS, THEY)),
    (NOUN + PERSON, (PERSON, NOUN + PERSON)),
    (NOUN + ORGANIZATION, (ORGANIZATION, NOUN + ORGANIZATION)),
    (NOUN + PLACE, (PLACE, NOUN + PLACE)),
)
BEHIND, AHEAD = 16, 2
VALUES = 16  # of a column

# Each is a feature alone, for pronouns or descriptions, and for each class.
PAIR_TEMPLATES = (
    *("category", "sentences", "rank", "role", "binding", "gender", "quoting", "uses", "same_verb"),
    *("same_noun", "same_modifier", "is_first", "is_speaker", "determiner", "named"),
    *("role sentences", "binding own_role", "named own_verb", "group own_group", "role own_role"),
    *("is_speaker own_speaker", "same_noun named", "same_noun own_modifier", "named subject_rank"),
    *("rivals named", "named own_role", "binding named", "same_noun determiner"),
    *("sentences own_determiner", "named agent"),
)
# These score the choice of nothing.
OWN_TEMPLATES = (
    *("own_role", "own_verb", "own_group", "own_determiner", "own_modifier", "own_complement"),
    *("own_speaker", "own_quoted", "own_determiner own_complement"),
)
TABLES = [
    f"{prefix}{template}, by {scope}"
    for prefix, templates in (("", PAIR_TEMPLATES), ("nothing: ", OWN_TEMPLATES))
    for scope in ("kind", "class")
    for template in templates
]
TABLE_SIZE = VALUES**3

_SUBJECT, _PASSIVE, _OBJECT, _OWNER, _OBLIQUE, _NOMINAL, _COMPOUND, _OTHER_ROLE = range(1, 9)
_ROLES = {
    "nsubj": _SUBJECT,
    "nsubj:pass": _PASSIVE,
    "obj": _OBJECT,
    "iobj": _OBJECT,
    "obl:agent": _OBJECT,
    "nmod:poss": _OWNER,
    "obl": _OBLIQUE,
    "nmod": _NOMINAL,
    "compound": _COMPOUND,
    "conj": 9,
    "expl": 10,
}
_DETERMINERS = {"the": 1, "this": 2, "that": 2, "a": 3, "an": 3}
_CONTRASTING = frozenset({"new", "other", "second", "third", "next", "only", "rival", "previous"})
_POSSESSED, _OTHER_DETERMINER = 4, 5
_NOUN_GROUPS = (
    *(lists.OFFICERS, lists.COMPANY_NOUNS, lists.INSTITUTION_NOUNS, lists.GROUP_NOUNS),
    *(lists.MEDIA_NOUNS, lists.AUTHORITY_NOUNS, lists.COUNTRY_NOUNS, lists.CITY_NOUNS),
    lists.REGION_NOUNS,
)
_OFFICER, _COMPANY, _INSTITUTION, _GROUP, _MEDIUM, _AUTHORITY, _COUNTRY, _CITY, _REGION = range(
    1, 10
)
_GROUPS = {noun: group for group, nouns in enumerate(_NOUN_GROUPS, 1) for noun in nouns}
_LISTED_GROUPS = {"countries": _COUNTRY, "cities": _CITY, "regions": _REGION, "companies": _COMPANY}
_SENTENCES = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, 6])  # buckets of a distance
_RANKS = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 6])
_USES = np.array([0, 1, 2, 3, 3, 4, 4, 4, 5])
_SPEECH = lists.REPORTING["saying"] | lists.REPORTING["thinking"] | lists.REPORTING["directing"]


class Choices(NamedTuple):
    """Some anaphors and their candidates. The last choice of each is "nothing"."""

    anaphor: Ints  # [anaphors]
    candidate: Ints  # [anaphors, choices - 1], -1 where there is none
    pair_features: Ints  # [features, pairs], for the candidates that are not -1
    own_features: Ints  # [features, anaphors]


class Ranker:
    def __init__(
        self, view: View, names: Names, entities: Entities, mentions: Mentions, said: Attribution
    ) -> None:
        tokens = view.tokens
        self._tokens, self._mentions, self._said = tokens, mentions, said
        size, lower = len(tokens.head), tokens.lower
        self._subject = view.dependent({"nsubj", "nsubj:pass"})

        # A name takes the place in the sentence of the noun that it is apposed to.
        self._top = np.arange(size, dtype=np.int32)
        role = tokens.relation.lookup(_ROLES, _OTHER_ROLE)
        nouns = np.flatnonzero(mentions.apposed >= 0)
        nouns = nouns[(role[nouns] < role[mentions.apposed[nouns]])]
        self._top[mentions.apposed[nouns]] = nouns
        self._governor = np.where(tokens.head < 0, np.arange(size), tokens.head)[self._top]
        self._role = role[self._top]
        is_main = (self._role <= _PASSIVE) & (tokens.head[self._governor] < 0)
        self._main_role = np.where(is_main, 0, self._role)
        self._is_speaker = np.zeros(size, np.bool_)
        self._is_speaker[[source.head for source in said.sources]] = True
        self._is_speaker = self._is_speaker[self._top] | self._is_speaker
        self._is_agent = np.zeros(size, np.bool_)
        self._is_agent[view.arguments.head[view.arguments.role.equals("ARG0")]] = True

        determiner = view.dependent({"det"})
        self._determiner = np.where(
            determiner >= 0,
            lower.lookup(_DETERMINERS, _OTHER_DETERMINER)[determiner],
            _POSSESSED * (view.dependent({"nmod:poss"}) >= 0),
        )
        is_modifier = tokens.preceding(tokens.relation.isin({"compound", "amod"}))
        is_proper = tokens.preceding(lower.isin(lists.NATIONALITIES)) + 2 * tokens.preceding(mentions.entity >= 0)
        self._modifier = is_modifier * (1 + np.minimum(is_proper, 2))
        self._modifier[tokens.preceding(lower.isin(_CONTRASTING))] = 4
        self._modifier_word = np.where(is_modifier, tokens.preceding(lower.codes), -1)
        has_clause = view.dependent({"acl", "acl:relcl"}) >= 0
        self._complement = np.where(has_clause, 3, view.dependent({"nmod"}) >= 0)
        self._complement[tokens.following(lower.equals("of"))] = 2
        self._verb = self._verb_classes(view)

        self._group = lower.lookup(_GROUPS)
        self._describe_entities(view, names, entities)
        is_tied = mentions.apposed >= 0
        self._category = np.where(is_tied, -1, mentions.category)
        self._candidates = [np.flatnonzero(np.isin(self._category, c)) for _, c in CLASSES]

        kind = np.full(size, -1, np.int32)
        for number, (category, _) in enumerate(CLASSES):
            kind[self._category == category] = number
        is_predicate = (view.dependent({"cop"}) >= 0) | tokens.relation.isin({"appos", "xcomp"})
        is_referring = (self._determiner > 0) & (self._determiner < _OTHER_DETERMINER)
        kind[(self._category < AGENTS) & (is_predicate | ~is_referring)] = -1
        self._kind = kind
        self.anaphors = np.flatnonzero(kind >= 0).astype(np.int32)

    def choices(self, anaphor: Ints) -> Choices:
        tokens = self._tokens
        kind = self._kind[anaphor]
        candidate = np.full((len(anaphor), BEHIND + AHEAD), -1, np.int32)
        steps = np.concatenate([-1 - np.arange(BEHIND), 1 + np.arange(AHEAD)])
        for number, pool in enumerate(self._candidates):
            rows = np.flatnonzero(kind == number)
            if len(rows):  # an anaphor is in its own pool
                place = np.searchsorted(pool, anaphor[rows])[:, None] + steps
                is_inside = (place >= 0) & (place < len(pool))
                candidate[rows] = np.where(is_inside, pool.take(place, mode="clip"), -1)
        candidate[tokens.document[candidate] != tokens.document[anaphor, None]] = -1
        # Only a name can come after what stands for it.
        ahead = candidate[:, BEHIND:]
        ahead[self._category[ahead] >= NOUN] = -1
        row, step = np.nonzero(candidate >= 0)
        own = self._own_columns(anaphor)
        columns = self._pair_columns(anaphor, candidate, row, step)
        columns |= {name: column[row] for name, column in own.items()}
        return Choices(
            anaphor,
            candidate,
            _features(PAIR_TEMPLATES, 0, kind[row], columns),
            _features(OWN_TEMPLATES, len(PAIR_TEMPLATES), kind, own),
        )

    def _own_columns(self, anaphor: Ints) -> dict[str, np.ndarray]:
        return {
            "own_role": self._role[anaphor],
            "own_verb": self._verb[anaphor],
            "own_group": self._group[anaphor],
            "own_determiner": self._determiner[anaphor],
            "own_modifier": self._modifier[anaphor],
            "own_complement": self._complement[anaphor],
            "own_speaker": self._is_speaker[anaphor],
            "own_quoted": self._said.quotation[anaphor] >= 0,
        }

    def _pair_columns(
        self, anaphors: Ints, candidates: Ints, row: np.ndarray, step: np.ndarray
    ) -> dict[str, np.ndarray]:
        tokens, mentions = self._tokens, self._mentions
        anaphor, candidate = anaphors[row], candidates[row, step]
        is_ahead, entity = step >= BEHIND, mentions.entity[candidate]
        distance = np.abs(tokens.sentence[anaphor] - tokens.sentence[candidate])
        category = self._category[candidate]
        own_gender, gender = mentions.gender[anaphor], mentions.gender[candidate]
        own_quotation, quotation = self._said.quotation[anaphor], self._said.quotation[candidate]
        is_subject = (candidates >= 0) & (self._role[candidates] <= _PASSIVE)
        word, lemma = tokens.lower.codes, tokens.lemma.codes
        own_modifier = self._modifier_word[anaphor]
        shares_modifier = self._describes(entity, own_modifier)
        shares_modifier |= own_modifier == self._modifier_word[candidate]
        return {
            "category": category,
            "named": np.where(category < NOUN, 0, np.where(category < HE, 1, 2)),
            "sentences": np.where(
                is_ahead, 7 + np.minimum(distance, 2), _SENTENCES.take(distance, mode="clip")
            ),
            "rank": np.where(is_ahead, 7 + step - BEHIND, _RANKS.take(step, mode="clip")),
            "subject_rank": np.minimum(is_subject.cumsum(axis=1) * is_subject, 4)[row, step],
            "role": self._main_role[candidate],
            "binding": self._binding(anaphors, row, candidate),
            "gender": np.where(own_gender * gender == 0, 0, 1 + (own_gender == gender)),
            "quoting": np.where(
                own_quotation == quotation,
                own_quotation >= 0,
                2 + (own_quotation >= 0) + 2 * (quotation >= 0),
            ),
            "uses": self._uses[entity],
            "is_first": self._is_first[entity],
            "rivals": self._rivals[entity],
            "is_speaker": self._is_speaker[candidate],
            "agent": 2 * self._is_agent[anaphor] + self._is_agent[self._top[candidate]],
            "same_verb": lemma[self._governor[anaphor]] == lemma[self._governor[candidate]],
            "same_noun": (word[anaphor] == word[candidate])
            | self._describes(entity, word[anaphor]),
            "same_modifier": (own_modifier >= 0) * (1 + shares_modifier),
            "determiner": self._determiner[candidate],
            "group": self._group[candidate],
        }

    def _binding(self, anaphors: Ints, row: np.ndarray, candidate: Ints) -> np.ndarray:
        """How a candidate stands to its anaphor in the tree."""
        tokens = self._tokens
        above, subjects = anaphors, np.full((2, len(anaphors)), -1)
        for _ in range(6):
            above = np.where(tokens.head[above] < 0, above, tokens.head[above])
            subject = self._subject[above]
            is_new = (subject >= 0) & (subject != anaphors) & (subject != subjects[0])
            is_second = is_new & (subjects[0] >= 0) & (subjects[1] < 0)
            subjects[1] = np.where(is_second, subject, subjects[1])
            subjects[0] = np.where(is_new & (subjects[0] < 0), subject, subjects[0])
        anaphor, top = anaphors[row], self._top[candidate]
        start, end = tokens.extent
        is_reflexive = tokens.lower.map(lambda word: word.endswith(("self", "selves")), np.bool_)
        is_fellow = (self._governor[anaphor] == self._governor[candidate]) & ~is_reflexive[anaphor]
        conditions = [
            (start[anaphor] <= top) & (top < end[anaphor]),
            is_fellow,
            top == subjects[0, row],
            top == subjects[1, row],
            (start[top] <= anaphor) & (anaphor < end[top]),
        ]
        return np.select(conditions, range(1, len(conditions) + 1))

    def _verb_classes(self, view: View) -> Ints:
        """What each token's governor says of it: whether it speaks, acts, or stands for nothing."""
        tokens, governor = view.tokens, self._governor
        has_clause = (view.dependent({"csubj", "csubj:pass", "ccomp", "xcomp"}) >= 0)[governor]
        is_copular = (view.dependent({"cop"}) >= 0)[governor]
        is_subject = self._role == _SUBJECT
        conditions = [
            is_subject & tokens.lemma.isin(_SPEECH)[governor],
            (is_copular | (self._role == _PASSIVE)) & has_clause,
            is_subject & is_copular,
            is_subject & self._is_agent & has_clause,
            is_subject & self._is_agent,
            is_subject,
        ]
        return np.select(conditions, range(1, len(conditions) + 1))

    def _describe_entities(self, view: View, names: Names, entities: Entities) -> None:
        """Columns [entities + 1], whose last row is for a candidate with no name."""
        tokens, mentions = view.tokens, self._mentions
        entity, words = mentions.entity, tokens.lower.codes
        uses = np.bincount(entities.of_name, minlength=len(entities.name))
        self._uses = np.append(_USES.take(uses, mode="clip"), 0)
        is_chief = (self._role[names.head] <= _PASSIVE) & ~names.in_headline
        kin = tokens.document[names.head] * len(CLASSES) + entities.type[entities.of_name]
        self._is_first = np.zeros(len(uses) + 1, np.int32)
        self._is_first[entities.of_name[np.unique(kin, return_index=True)[1]]] = 1
        first_chief = np.unique(kin[is_chief], return_index=True)[1]
        self._is_first[entities.of_name[is_chief][first_chief]] += 2
        own_kin = np.zeros(len(uses), np.intp)
        own_kin[entities.of_name] = kin
        self._rivals = np.append(np.minimum(np.bincount(own_kin)[own_kin], 4), 0)

        # An entity is described by the words of its names, titles, appositives and predicates.
        subject = np.where(view.dependent({"cop"}) >= 0, self._subject, -1)
        owner = np.where((entity < 0) & (subject >= 0), entity[subject], entity)
        nouns = np.flatnonzero(owner >= 0)
        modified = nouns[self._modifier_word[nouns] >= 0]
        self._descriptions = np.unique(
            np.concatenate(
                [
                    owner[nouns].astype(np.int64) << 32 | words[nouns],
                    owner[modified].astype(np.int64) << 32 | self._modifier_word[modified],
                    [np.iinfo(np.int64).max],
                ]
            )
        )
        group = np.array(list(map(_group_of, entities.key)), np.int32)
        told = nouns[
            (self._group[nouns] > 0) & ((mentions.apposed[nouns] >= 0) | (entity[nouns] < 0))
        ]
        group[owner[told]] = self._group[told]
        self._group[names.head] = group[entities.of_name]

    def _describes(self, entity: Ints, word: Ints) -> Flags:
        key = entity.astype(np.int64) << 32 | word
        return self._descriptions[np.searchsorted(self._descriptions, key)] == key


def probabilities(choices: Choices, weights: Floats) -> Floats:
    """[anaphors, choices]"""
    scores = np.full((len(choices.anaphor), BEHIND + AHEAD + 1), -np.inf, np.float32)
    scores[:, :-1][choices.candidate >= 0] = weights[choices.pair_features].sum(axis=0)
    scores[:, -1] = weights[choices.own_features].sum(axis=0)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


@cache
def fitted_weights() -> Floats:
    weights = np.zeros(len(TABLES) * TABLE_SIZE, np.float32)
    for name, entries in load_weights("ranker").items():
        weights[TABLES.index(name) * TABLE_SIZE + np.array(entries[0], np.intp)] = entries[1]
    return weights


def _features(
    templates: tuple[str, ...], before: int, kind: Ints, columns: dict[str, np.ndarray]
) -> Ints:
    """Places in the weights [features, rows]: each template by pronoun or noun, then by class."""
    values = np.empty((len(templates), len(kind)), np.int32)
    for row, template in zip(values, templates, strict=True):
        first, _, second = template.partition(" ")
        row[:] = columns[first]
        if second:
            row += VALUES * columns[second]
    tables = 2 * before + np.arange(2 * len(templates), dtype=np.int32).reshape(2, -1, 1)
    scopes = np.stack([kind >= 3, kind])[:, None]
    return (tables * TABLE_SIZE + scopes * VALUES**2 + values).reshape(2 * len(templates), -1)


def _group_of(key: Key) -> int:
    if key in GAZETTEER and GAZETTEER[key] in _LISTED_GROUPS:
        return _LISTED_GROUPS[GAZETTEER[key]]
    if len(key) > 1 and key[-1] in lists.COMPANY_WORDS:
        return _COMPANY
    return next((_GROUPS[word] for word in key if word in _GROUPS), 0) if len(key) > 1 else 0
