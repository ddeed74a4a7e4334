"""A maximum-entropy ranker of what a pronoun or a description refers to.

Each anaphor chooses among nearby mentions that could agree with it, named or not, and "nothing".
A feature conjoins the anaphor's class with one or two columns of small numbers.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Floats, Ints
from brutus.discourse import wordlists as lists
from brutus.discourse.names.classifier import ORGANIZATION, OTHER, PERSON, PLACE
from brutus.discourse.names.entities import Entities
from brutus.discourse.names.finding import Names
from brutus.discourse.names.mentions import AGENTS, HE, IT, NOUN, REFLEXIVES, THEY, THINGS, Mentions
from brutus.discourse.names.traits import CONTRASTED, DEFINITE, GROUPS, PASSIVE_SUBJECT, traits_of
from brutus.discourse.speakers import Attribution
from brutus.discourse.view import View
from brutus.discourse.wordlists import load_weights

# The category of each class of anaphor, pronouns first, and the categories of its candidates.
_CLASSES = {
    HE: (PERSON, NOUN + PERSON, HE),
    IT: (ORGANIZATION, PLACE, OTHER, NOUN + ORGANIZATION, NOUN + PLACE, NOUN + OTHER, IT),
    THEY: (ORGANIZATION, NOUN + ORGANIZATION, AGENTS, THINGS, THEY),
    NOUN + PERSON: (PERSON, NOUN + PERSON),
    NOUN + ORGANIZATION: (ORGANIZATION, NOUN + ORGANIZATION),
    NOUN + PLACE: (PLACE, NOUN + PLACE),
}
_PRONOUN_CLASSES = 3
_BEHIND, _AHEAD = 16, 2  # candidates
_VALUES = 16  # of a column

_PAIR_TEMPLATES = (
    *("category", "sentences", "rank", "role", "binding", "gender", "quoting", "uses", "same_verb"),
    *("same_noun", "same_modifier", "is_first", "is_speaker", "determiner", "named"),
    *("role sentences", "binding own_role", "named own_verb", "group own_group", "role own_role"),
    *("is_speaker own_speaker", "same_noun named", "same_noun own_modifier", "named subject_rank"),
    *("rivals named", "named own_role", "binding named", "same_noun determiner"),
    *("sentences own_determiner", "named agent", "named is_conjunct", "named own_modifier"),
)
# These score the choice of nothing.
_OWN_TEMPLATES = (
    *("own_role", "own_verb", "own_group", "own_determiner", "own_modifier", "own_complement"),
    *("own_speaker", "own_quoted", "own_determiner own_complement"),
)
TABLES = [
    f"{prefix}{template}, by {scope}"
    for prefix, templates in (("", _PAIR_TEMPLATES), ("nothing: ", _OWN_TEMPLATES))
    for scope in ("kind", "class")
    for template in templates
]
TABLE_SIZE = _VALUES**3

_SENTENCES = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, 6])  # buckets of a distance
_RANKS = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 6, 7, 8])
_STEPS = np.concatenate([-1 - np.arange(_BEHIND), 1 + np.arange(_AHEAD)])


class Choices(NamedTuple):
    """Some anaphors and their candidates. Each also has a last choice, "nothing"."""

    anaphor: Ints  # [anaphors]
    candidate: Ints  # [anaphors, choices - 1], -1 where there is none
    pair_features: Ints  # [features, pairs], for the candidates that are not -1
    own_features: Ints  # [features, anaphors]


class Ranker:
    def __init__(
        self, view: View, names: Names, entities: Entities, mentions: Mentions, said: Attribution
    ) -> None:
        tokens = self._tokens = view.tokens
        traits = self.traits = traits_of(view, names, entities, mentions, said)
        self._mentions, self._quotation = mentions, said.quotation
        self._subject = view.dependent({"nsubj", "nsubj:pass"})
        self._is_reflexive = tokens.lower.isin(REFLEXIVES)
        category = self._category = np.where(mentions.apposed >= 0, -1, mentions.category)
        is_thing = (category == OTHER) | (category == NOUN + OTHER)
        self._is_mute = is_thing & ~traits.is_speaker & ~tokens.lower.isin(lists.REPORTING["texts"])

        is_proper = tokens.tag.equals("NNP") & ~tokens.lower.equals("company")
        is_body = category == NOUN + ORGANIZATION
        # "The Journal" and "the unit" mean only what the text has called by that word.
        self._needs_same_noun = is_body & (is_proper | tokens.lower.isin(lists.SUBSIDIARY_NOUNS))
        # "The Acme team" is not Acme, nor anything else that has a name.
        follows_a_body = tokens.preceding(
            np.append(entities.type, -1)[mentions.entity] == ORGANIZATION
        )

        class_of = np.full(_VALUES, -1, np.int32)
        class_of[list(_CLASSES)] = range(len(_CLASSES))
        self._class = class_of[category]
        is_predicate = (view.dependent({"cop"}) >= 0) | tokens.relation.isin({"appos", "xcomp"})
        is_referring = np.isin(traits.determiner, DEFINITE) & (traits.modifier != CONTRASTED)
        is_referring &= ~(tokens.following(tokens.lower.equals("of")) & (category == NOUN + PLACE))
        is_referring &= ~(is_body & follows_a_body)
        self._class[(category < AGENTS) & (is_predicate | ~is_referring)] = -1
        self.anaphors = np.flatnonzero(self._class >= 0).astype(np.int32)
        self._last_speaker = _last_speakers(view, mentions, said)
        self._pools = []
        for categories in _CLASSES.values():
            is_candidate = np.zeros(_VALUES, np.bool_)
            is_candidate[list(categories)] = True
            self._pools.append(np.flatnonzero(is_candidate[category]))

    def choices(self, anaphor: Ints) -> Choices:
        candidate, kind = self._candidates(anaphor), self._class[anaphor]
        row, step = np.nonzero(candidate >= 0)
        own = self._own_columns(anaphor)
        columns = self._pair_columns(anaphor, candidate, row, step)
        columns |= {name: column[row] for name, column in own.items()}
        return Choices(
            anaphor,
            candidate,
            _features(_PAIR_TEMPLATES, 0, kind[row], columns),
            _features(_OWN_TEMPLATES, 2 * len(_PAIR_TEMPLATES), kind, own),
        )

    def _candidates(self, anaphor: Ints) -> Ints:
        tokens, traits, category = self._tokens, self.traits, self._category
        candidate = np.full((len(anaphor), len(_STEPS)), -1, np.int32)
        for number, pool in enumerate(self._pools):
            rows = np.flatnonzero(self._class[anaphor] == number)
            if len(rows):  # an anaphor is in its own pool
                place = np.searchsorted(pool, anaphor[rows])[:, None] + _STEPS
                is_inside = (place >= 0) & (place < len(pool))
                candidate[rows] = np.where(is_inside, pool.take(place, mode="clip"), -1)
        own = anaphor[:, None]
        is_barred = tokens.document[candidate] != tokens.document[own]
        # Only a name comes a sentence after what stands for it.
        is_later = tokens.sentence[candidate] > tokens.sentence[own]
        is_barred |= (candidate > own) & (category[candidate] >= np.where(is_later, NOUN, HE))
        is_barred |= traits.is_speaker[own] & self._is_mute[candidate]
        word = tokens.lower.codes
        is_unlike = (word[candidate] != word[own]) & ~traits.describes(
            self._mentions.entity[candidate], word[own]
        )
        is_barred |= self._needs_same_noun[own] & is_unlike
        is_firm, is_public = (
            traits.group[own] == GROUPS["firm"],
            traits.group[candidate] == GROUPS["agency"],
        )
        is_barred |= is_firm & is_public & is_unlike
        last = self._last_speaker[own]
        is_barred |= (last >= 0) & (candidate != last)
        return np.where(is_barred, -1, candidate)

    def _own_columns(self, anaphor: Ints) -> dict[str, np.ndarray]:
        traits = self.traits
        return {
            "own_role": np.maximum(traits.role[anaphor], 1),
            "own_verb": traits.verb[anaphor],
            "own_group": traits.group[anaphor],
            "own_determiner": traits.determiner[anaphor],
            "own_modifier": traits.modifier[anaphor],
            "own_complement": traits.complement[anaphor],
            "own_speaker": traits.is_speaker[anaphor],
            "own_quoted": self._quotation[anaphor] >= 0,
        }

    def _pair_columns(
        self, anaphors: Ints, candidates: Ints, row: np.ndarray, step: np.ndarray
    ) -> dict[str, np.ndarray]:
        tokens, traits, mentions = self._tokens, self.traits, self._mentions
        anaphor, candidate = anaphors[row], candidates[row, step]
        entity, category = mentions.entity[candidate], self._category[candidate]
        distance = np.abs(tokens.sentence[anaphor] - tokens.sentence[candidate])
        own_gender, gender = mentions.gender[anaphor], mentions.gender[candidate]
        own_quotation, quotation = self._quotation[anaphor], self._quotation[candidate]
        is_subject = (candidates >= 0) & (traits.role[candidates] <= PASSIVE_SUBJECT)
        word, verb = tokens.lower.codes, tokens.lemma.codes
        own_modifier = traits.modifier_word[anaphor]
        shares_modifier = traits.describes(entity, own_modifier)
        shares_modifier |= own_modifier == traits.modifier_word[candidate]
        plain = ("role", "uses", "is_first", "rivals", "is_speaker", "is_conjunct", "determiner")
        return {
            **{name: getattr(traits, name)[candidate] for name in (*plain, "group")},
            "category": category,
            "named": np.where(category < NOUN, 0, np.where(category < HE, 1, 2)),
            "sentences": np.where(
                step < _BEHIND, _SENTENCES.take(distance, mode="clip"), 7 + np.minimum(distance, 2)
            ),
            "rank": _RANKS[step],
            "subject_rank": np.minimum(is_subject.cumsum(axis=1) * is_subject, 4)[row, step],
            "binding": self._binding(anaphors, row, candidate),
            "gender": np.where(own_gender * gender == 0, 0, 1 + (own_gender == gender)),
            "quoting": np.where(
                own_quotation == quotation,
                own_quotation >= 0,
                2 + (own_quotation >= 0) + 2 * (quotation >= 0),
            ),
            "agent": 2 * traits.is_agent[anaphor] + traits.is_agent[candidate],
            "same_verb": verb[traits.governor[anaphor]] == verb[traits.governor[candidate]],
            "same_noun": (word[anaphor] == word[candidate])
            | traits.describes(entity, word[anaphor]),
            "same_modifier": (own_modifier >= 0) * (1 + shares_modifier),
        }

    def _binding(self, anaphors: Ints, row: np.ndarray, candidate: Ints) -> np.ndarray:
        """How a candidate stands to its anaphor in the tree."""
        head, governor = self._tokens.head, self.traits.governor
        above, subjects = anaphors, np.full((2, len(anaphors)), -1)  # the two nearest above it
        for _ in range(6):
            above = np.where(head[above] < 0, above, head[above])
            subject = self._subject[above]
            is_new = (subject >= 0) & (subject != anaphors) & (subject != subjects[0])
            is_second = is_new & (subjects[0] >= 0) & (subjects[1] < 0)
            subjects[1] = np.where(is_second, subject, subjects[1])
            subjects[0] = np.where(is_new & (subjects[0] < 0), subject, subjects[0])
        anaphor, top = anaphors[row], self.traits.top[candidate]
        start, end = self._tokens.extent
        conditions = [
            (start[anaphor] <= top) & (top < end[anaphor]),
            (governor[anaphor] == governor[candidate]) & ~self._is_reflexive[anaphor],
            top == subjects[0, row],
            top == subjects[1, row],
            (start[top] <= anaphor) & (anaphor < end[top]),
        ]
        return np.select(conditions, range(1, len(conditions) + 1))


def _last_speakers(view: View, mentions: Mentions, said: Attribution) -> Ints:
    """For the "she" of "she said", the one who spoke in the sentence before, or -1."""
    tokens, category, gender = view.tokens, mentions.category, mentions.gender
    sources = np.array(sorted(set(said.sources)), np.int32).reshape(-1, 3)
    start, end, head = sources[(sources[:, 2] >= 0) & (said.nearest[sources[:, 2]] < 0)].T
    people_before = np.concatenate([[0], (category == PERSON).cumsum()])
    last, own = np.where(mentions.apposed[head] < 0, head, mentions.apposed[head])[:-1], head[1:]
    follows = (category[own] == HE) & (tokens.sentence[own] == tokens.sentence[last] + 1)
    holds_name = (people_before[end] > people_before[start])[:-1]  # its title was not tied to it
    follows &= (category[last] == PERSON) | ((category[last] == NOUN + PERSON) & ~holds_name)
    follows &= (gender[last] == 0) | (gender[last] == gender[own])
    found = np.full(len(category), -1, np.int32)
    found[own[follows]] = last[follows]
    return found


def probabilities(choices: Choices, weights: Floats) -> Floats:
    """[anaphors, choices]"""
    scores = np.full((len(choices.anaphor), len(_STEPS) + 1), -np.inf, np.float32)
    scores[:, :-1][choices.candidate >= 0] = weights.take(choices.pair_features).sum(axis=0)
    scores[:, -1] = weights.take(choices.own_features).sum(axis=0)
    odds: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


@cache
def fitted_weights() -> Floats:
    """`TABLES`, end to end."""
    weights = np.zeros((len(TABLES), TABLE_SIZE), np.float32)
    stored = load_weights("ranker")
    for table, name in zip(weights, TABLES, strict=True):
        places, values = stored.get(name, ((), ()))
        table[list(places)] = values
    return weights.ravel()


def _features(
    templates: tuple[str, ...], first_table: int, kind: Ints, columns: dict[str, np.ndarray]
) -> Ints:
    """Places in the weights [features, rows]: each template by pronoun or noun, then by class."""
    values = np.empty((len(templates), len(kind)), np.int32)
    for number, template in enumerate(templates):
        first, _, second = template.partition(" ")
        values[number] = columns[first] + _VALUES * columns[second] if second else columns[first]
    values += (first_table + np.arange(len(templates), dtype=np.int32)[:, None]) * TABLE_SIZE
    by_kind = (kind >= _PRONOUN_CLASSES).astype(np.int32) * _VALUES**2
    by_class = kind * _VALUES**2 + len(templates) * TABLE_SIZE
    return np.concatenate([values + by_kind, values + by_class])
