"""What the ranker knows of each mention by itself, as small numbers."""

from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Ints
from brutus.discourse import wordlists as lists
from brutus.discourse.names.entities import Entities
from brutus.discourse.names.finding import Names
from brutus.discourse.names.mentions import Mentions
from brutus.discourse.speakers import Attribution
from brutus.discourse.view import View
from brutus.discourse.wordlists import GAZETTEER, Key
from brutus.text.wordlists import word_set

SUBJECT, PASSIVE_SUBJECT = 1, 2
_ROLES = {
    **{"nsubj": SUBJECT, "nsubj:pass": PASSIVE_SUBJECT, "obj": 3, "iobj": 3, "obl:agent": 3},
    **{"nmod:poss": 4, "obl": 5, "nmod": 6, "compound": 7, "conj": 9, "expl": 10},
}
_OTHER_ROLE = 8
_DETERMINERS = {"the": 1, "this": 2, "that": 2, "a": 3, "an": 3}
_POSSESSED, _OTHER_DETERMINER = 4, 5
DEFINITE = (_DETERMINERS["the"], _DETERMINERS["this"], _POSSESSED)
CONTRASTED = 4  # a modifier
_CONTRASTING = word_set(
    """new other second third next only rival previous neighboring neighbouring combined merged
    surviving"""
)
_NOUN_GROUPS = (
    *(lists.OFFICERS, lists.COMPANY_NOUNS, lists.INSTITUTION_NOUNS, lists.GROUP_NOUNS),
    *(lists.MEDIA_NOUNS, lists.AUTHORITY_NOUNS, lists.COUNTRY_NOUNS, lists.CITY_NOUNS),
    lists.REGION_NOUNS,
)
GROUPS = {noun: group for group, nouns in enumerate(_NOUN_GROUPS, 1) for noun in nouns}
_LISTED_AS = {"countries": "country", "cities": "city", "regions": "region", "companies": "company"}
_USES = np.array([0, 1, 2, 3, 3, 4, 4, 4, 5])  # buckets of a count
_SPEECH = lists.REPORTING["saying"] | lists.REPORTING["thinking"] | lists.REPORTING["directing"]


class Traits(NamedTuple):
    """Columns [tokens]. A name takes the place of the noun that it is apposed to."""

    top: Ints  # that noun, or the token itself
    governor: Ints
    role: Ints  # 0 for the subject of the main clause
    verb: Ints  # whether it speaks, acts, or may stand for nothing
    is_speaker: Flags
    is_agent: Flags
    is_conjunct: Flags
    determiner: Ints
    modifier: Ints  # none, plain, a nationality, a name, or one such as "new"
    modifier_word: Ints
    complement: Ints  # none, a preposition, "of", or a clause
    group: Ints  # company, country and so on
    uses: Ints  # of its entity's names
    is_first: Ints  # its entity is the document's first of its type, or the first to be a subject
    rivals: Ints  # entities of that type in the document
    descriptions: np.ndarray  # sorted pairs of an entity and a word

    def describes(self, entity: Ints, word: Ints) -> Flags:
        """Whether a word is in the entity's names, titles, appositives or predicates."""
        pair = _pair(entity, word)
        return self.descriptions[np.searchsorted(self.descriptions, pair)] == pair


def traits_of(
    view: View, names: Names, entities: Entities, mentions: Mentions, said: Attribution
) -> Traits:
    tokens, entity = view.tokens, mentions.entity
    size, lower, preceding = len(entity), tokens.lower, tokens.preceding

    top, role = np.arange(size, dtype=np.int32), tokens.relation.lookup(_ROLES, _OTHER_ROLE)
    governor = np.where(tokens.head < 0, top, tokens.head)
    nouns = np.flatnonzero(mentions.apposed >= 0)
    nouns = nouns[role[nouns] < role[mentions.apposed[nouns]]]
    top[mentions.apposed[nouns]] = nouns
    governor, role = governor[top], role[top]
    is_speaker, is_agent = np.zeros((2, size), np.bool_)
    is_speaker[[source.head for source in said.sources]] = True
    agents = view.arguments.head[view.arguments.role.equals("ARG0")]
    is_agent[agents[agents >= 0]] = True

    determiner = view.dependent({"det"})
    is_modified = preceding(tokens.relation.isin({"compound", "amod"}))
    contrasts = lower.isin(_CONTRASTING) | tokens.tag.isin({"JJS", "RBS"})
    is_contrasted = np.zeros(size + 1, np.bool_)
    is_contrasted[tokens.head[contrasts]] = True
    modifier = np.select(
        [is_contrasted[:-1], ~is_modified, preceding(entity >= 0)],
        [CONTRASTED, 0, 3],
        1 + preceding(lower.isin(lists.NATIONALITIES)),
    )
    modifier_word = np.where(is_modified, preceding(lower.codes), -1)
    complement = np.where(
        view.dependent({"acl", "acl:relcl"}) >= 0, 3, view.dependent({"nmod"}) >= 0
    )
    complement[tokens.following(lower.equals("of"))] = 2

    subject = np.where(view.dependent({"cop"}) >= 0, view.dependent({"nsubj"}), -1)
    described = np.where((entity < 0) & (subject >= 0), entity[subject], entity)
    words = np.flatnonzero(described >= 0)
    modified = words[is_modified[words]]
    pairs = [
        _pair(described[words], lower.codes[words]),
        _pair(described[modified], modifier_word[modified]),
        np.array([np.iinfo(np.int64).max]),  # so that every search stops
    ]
    group = lower.lookup(GROUPS)
    own_group = np.array(list(map(_group_of, entities.key)), np.int32)
    told = words[(group[words] > 0) & ((mentions.apposed[words] >= 0) | (entity[words] < 0))]
    own_group[described[told]] = group[told]
    group[names.head] = own_group[entities.of_name]

    uses, is_first, rivals = _prominence(view, names, entities, role)[:, entity]
    return Traits(
        top=top,
        governor=governor,
        role=np.where((role <= PASSIVE_SUBJECT) & (tokens.head[governor] < 0), 0, role),
        verb=_verb_classes(view, governor, role, is_agent),
        is_speaker=is_speaker | is_speaker[top],
        is_agent=is_agent | is_agent[top],
        is_conjunct=(view.dependent({"conj"}) >= 0) | tokens.relation.equals("conj"),
        determiner=np.where(
            determiner >= 0,
            lower.lookup(_DETERMINERS, _OTHER_DETERMINER)[determiner],
            _POSSESSED * (view.dependent({"nmod:poss"}) >= 0),
        ),
        modifier=modifier,
        modifier_word=modifier_word,
        complement=complement,
        group=group,
        uses=uses,
        is_first=is_first,
        rivals=rivals,
        descriptions=np.unique(np.concatenate(pairs)),
    )


def _pair(entity: Ints, word: Ints) -> np.ndarray:
    return entity.astype(np.int64) << 32 | word


def _verb_classes(view: View, governor: Ints, role: Ints, is_agent: Flags) -> Ints:
    has_clause = (view.dependent({"csubj", "csubj:pass", "ccomp", "xcomp"}) >= 0)[governor]
    is_copular, is_subject = (view.dependent({"cop"}) >= 0)[governor], role == SUBJECT
    conditions = [
        is_subject & view.tokens.lemma.isin(_SPEECH)[governor],
        (is_copular | (role == PASSIVE_SUBJECT)) & has_clause,  # "it is likely that"
        is_subject & is_copular,
        is_subject & is_agent & has_clause,
        is_subject & is_agent,
        is_subject,
    ]
    return np.select(conditions, range(1, len(conditions) + 1))


def _prominence(view: View, names: Names, entities: Entities, role: Ints) -> Ints:
    """[3, entities + 1]. The last column, of zeros, is for a mention with no name."""
    own, count = entities.of_name, len(entities.name)
    uses, is_first, rivals = columns = np.zeros((3, count + 1), np.int32)
    uses[:-1] = _USES.take(np.bincount(own, minlength=count), mode="clip")
    kin = view.tokens.document[names.head] * 4 + entities.type[own]
    is_subject = (role[names.head] <= PASSIVE_SUBJECT) & ~names.in_headline
    is_first[own[np.unique(kin, return_index=True)[1]]] = 1
    is_first[own[is_subject][np.unique(kin[is_subject], return_index=True)[1]]] += 2
    distinct = np.unique(own, return_index=True)[1]
    rivals[own] = np.minimum(np.bincount(kin[distinct])[kin], 4)
    return columns


def _group_of(key: Key) -> int:
    if noun := _LISTED_AS.get(GAZETTEER.get(key, "")):
        return GROUPS[noun]
    if len(key) > 1 and key[-1] in lists.COMPANY_WORDS:
        return GROUPS["company"]
    head = key[key.index("of") - 1] if "of" in key else key[-1]
    return GROUPS.get(head, 0) if len(key) > 1 else 0
