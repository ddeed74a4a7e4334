"""The phrases that may refer to an entity, and those that grammar alone ties to a name."""

from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Ints, ranges
from brutus.discourse import wordlists as lists
from brutus.discourse.names.classifier import NOUN_TYPES, ORGANIZATION, OTHER, PERSON, PLACE
from brutus.discourse.names.entities import FEMALE, MALE, NOUN_GENDERS, Entities
from brutus.discourse.names.finding import Names
from brutus.discourse.view import View
from brutus.discourse.wordlists import GAZETTEER

# A mention's category. The first four are names, and the next four nouns, in the order of TYPES.
NOUN = 4
AGENTS, THINGS, HE, IT, THEY, FIRST_SINGULAR, FIRST_PLURAL = range(8, 15)

REFLEXIVES = frozenset({"himself", "herself", "itself", "themselves"})
_MALE_PRONOUNS, _FEMALE_PRONOUNS = ("he", "him", "his", "himself"), ("she", "her", "herself")
_PRONOUNS = {
    word: category
    for category, words in {
        HE: _MALE_PRONOUNS + _FEMALE_PRONOUNS,
        IT: ("it", "its", "itself"),
        THEY: ("they", "them", "their", "themselves"),
        FIRST_SINGULAR: ("i", "me", "my", "myself"),
        FIRST_PLURAL: ("we", "us", "our", "ourselves"),
    }.items()
    for word in words
}
_GENDERS = (
    NOUN_GENDERS | dict.fromkeys(_MALE_PRONOUNS, MALE) | dict.fromkeys(_FEMALE_PRONOUNS, FEMALE)
)
_MODIFYING = frozenset({"compound", "amod", "flat", "nummod", "nmod:desc", "fixed", "punct"})
_NAMING = frozenset({"named", "called", "dubbed", "as"})
_PLACES_OF = (lists.CITY_NOUNS | lists.REGION_NOUNS | lists.COUNTRY_NOUNS) - {
    *("capital", "suburb", "area", "region", "territory", "homeland", "district"),
    *("neighborhood", "neighbourhood"),
}
_LABELS = {
    ORGANIZATION: lists.MEDIA_NOUNS - {"website", "site", "publication", "station"}
    | {"agency", "party", "network", "group", "movement", "band", "union", "airline", "company"},
    PLACE: lists.CITY_NOUNS - {"capital", "suburb", "resort"} | lists.REGION_NOUNS - {"area"},
}
_MIDDLES = frozenset({"news", "tribal", "militant", "rebel", "political", "television", "daily"})
_INSIDE_A_TITLE = _MODIFYING | {"nmod", "case", "det", "conj", "cc", "appos", "nmod:poss"}
_SETTING_OFF = frozenset({",", "(", ":", "-", "--"})
_FARTHEST_TITLE = 14  # tokens between a title's head and the name


class Mentions(NamedTuple):
    """A row per token, which is a mention's head unless its category is -1."""

    category: Ints
    entity: Ints  # -1 if none is known; a name's other tokens have it too
    gender: Ints
    apposed: Ints  # for a noun, the head of the name that it is tied to
    is_title: Flags  # a noun that is tied to the name beside it, and no mention of its own


def find_mentions(view: View, names: Names, entities: Entities) -> Mentions:
    tokens = view.tokens
    entity = np.full(len(tokens.head), -1, np.int32)
    entity[ranges(names.start, names.end)[1]] = np.repeat(entities.of_name, names.end - names.start)
    is_free = entity < 0
    noun_type = tokens.lower.lookup(NOUN_TYPES, OTHER)
    is_singular = is_free & tokens.tag.isin({"NN", "NNP"})
    is_singular |= is_free & (noun_type == PERSON) & tokens.relation.isin({"nsubj", "nsubj:pass"})
    is_plural = is_free & tokens.tag.isin({"NNS", "NNPS"}) & ~is_singular
    stands = ~tokens.relation.isin(_MODIFYING)

    category = np.full(len(entity), -1, np.int32)
    category[is_singular & stands] = NOUN + noun_type[is_singular & stands]
    category[is_plural & stands] = THINGS
    are_agents = tokens.lemma.lookup(NOUN_TYPES, OTHER) != OTHER
    category[is_plural & stands & (are_agents | tokens.lower.isin({"people", "police"}))] = AGENTS
    is_pronoun = is_free & tokens.tag.isin({"PRP", "PRP$"})
    category[is_pronoun] = tokens.lower.lookup(_PRONOUNS, -1)[is_pronoun]
    category[names.head] = entities.type[entities.of_name]

    gender = tokens.lower.lookup(_GENDERS)
    apposed, is_title = np.full(len(entity), -1, np.int32), np.zeros(len(entity), np.bool_)
    is_plain = (noun_type != OTHER) | tokens.tag.equals("NN")
    finder = _Appositives(view, np.where(is_singular & is_plain, noun_type, -1))
    rows = zip(
        *(column.tolist() for column in (names.start, names.end, names.head, entities.of_name)),
        names.key,
        strict=True,
    )
    kinds = entities.type.tolist()
    for start, end, head, own, key in rows:
        for noun, beside in finder.of(start, end, head, kinds[own], GAZETTEER.get(key)):
            if apposed[noun] < 0:
                apposed[noun], entity[noun], is_title[noun] = head, own, beside
                if gender[noun] and not entities.gender[own]:
                    entities.gender[own] = gender[noun]
    gender[names.head] = entities.gender[entities.of_name]
    return Mentions(category, entity, gender, apposed, is_title)


class _Appositives:
    def __init__(self, view: View, noun_type: Ints) -> None:
        tokens = view.tokens
        # Views give plain ints, several times faster than indexing an array does.
        self._noun_type, self._head = noun_type.data, tokens.head.data
        self._word, self._relation = [*tokens.lower.tolist(), "", ""], tokens.relation.tolist()
        self._starts_sentence = tokens.starts_sentence.data
        self._start = tokens.extent[0].data
        self._appositive = view.dependent({"appos"}).data
        appositives = np.flatnonzero(tokens.relation.equals("appos"))
        after = np.full(len(noun_type), -1, np.int32)  # whatever the parser attached it to
        comma = tokens.extent[0][appositives]
        comma -= ~tokens.lower.equals(",")[comma]
        is_set_off = tokens.lower.equals(",")[comma] & (
            comma > tokens.extent[0][tokens.head[appositives]]
        )
        after[comma[is_set_off] - 1] = appositives[is_set_off]
        self._appositive_after = after.data
        is_predicate = (view.dependent({"cop"}) >= 0) & (view.dependent({"advmod", "aux"}) < 0)
        self._is_relativised = (is_predicate & (view.dependent({"acl:relcl"}) >= 0)).data
        self._determiner = view.dependent({"det"}).data
        self._is_possessed = (view.dependent({"nmod:poss"}) >= 0).data

    def of(
        self, start: int, end: int, head: int, kind: int, listed: str | None
    ) -> list[tuple[int, bool]]:
        """The singular nouns that mean a name, and whether each is in one phrase with it."""
        found = []
        relation, governor = self._relation[head], self._head[head]
        if not self._starts_sentence[start]:
            before = self._word[start - 1]
            if self._noun_type[start - 1] >= 0 or before.rstrip(".") in lists.HONORIFICS:
                noun = self._title(start, head, kind)
                found += [(noun, True)] if noun >= 0 else []
                # "her son, the producer Bo Lund"
                top = noun if noun == governor >= 0 else head
                if self._is_set_off(top) and self._noun_type[self._head[top]] == kind < OTHER:
                    found.append((self._head[top], False))
            elif before == "of" and not self._starts_sentence[start - 1]:
                noun = start - 2
                is_own = self._word[noun] in _PLACES_OF and self._noun_type[noun] >= 0
                if is_own and kind != PERSON and (listed != "countries" or self._is_state(noun)):
                    found += [(noun, True)] if kind == PLACE or not listed else []
            elif relation == "appos" or (before in _NAMING and relation != "nsubj"):
                noun = self._introducer(start, head, kind, before)
                found += [(noun, False)] if noun >= 0 else []
            elif before == "the" and self._word[start - 2] in lists.MEDIA_NOUNS:
                found += [] if self._starts_sentence[start - 1] else [(start - 2, True)]
            elif kind == PERSON and (before == "," or before[0].isalpha()):
                noun = self._title(start, head, kind)
                found += [(noun, before != ",")] if noun >= 0 else []
        after = self._appositive[head]
        if after < end and self._noun_type[self._appositive_after[end - 1]] == kind < PLACE:
            after = self._appositive_after[end - 1] if relation != "nmod" else -1
        if after >= end and self._fits(after, kind):
            found.append((after, False))
        if (
            relation == "nsubj"
            and self._is_relativised[governor]
            and self._noun_type[governor] == kind < OTHER
        ):
            found.append((governor, False))  # "Acme is a firm that sells"
        if relation == "compound" and end <= governor <= end + 1 and listed != "countries":
            is_label = self._word[governor] in _LABELS.get(kind, ())
            if kind == ORGANIZATION and self._word[governor] in lists.SUBSIDIARY_NOUNS:
                is_label = bool(self._is_possessed[governor])  # "its Acme unit", not "the"
            is_other = self._word[self._determiner[governor]] in ("a", "an", "another")
            is_other |= self._word[governor + 1] == "of"
            if is_label and not is_other and (governor == end or self._word[end] in _MIDDLES):
                found.append((governor, True))
        return found

    def _is_set_off(self, token: int) -> bool:
        """Whether it is an appositive with a comma or the like before it."""
        before = self._word[max(self._start[token] - 1, 0) : self._start[token] + 1]
        return self._relation[token] == "appos" and not _SETTING_OFF.isdisjoint(before)

    def _is_state(self, noun: int) -> bool:
        return self._word[noun] in lists.COUNTRY_NOUNS or self._word[noun] in ("state", "island")

    def _fits(self, noun: int, kind: int) -> bool:
        """An unlisted noun may be a person's or an organization's, and a listed one any name's."""
        own = self._noun_type[noun]
        if own == OTHER:
            return kind <= ORGANIZATION and not self._word[noun].endswith("day")
        return own == kind or (own >= 0 and kind == OTHER)

    def _title(self, start: int, head: int, kind: int) -> int:
        """The head of "spokesman" or "the governor of Ohio," before a name."""
        token = start - 1
        while self._word[token] in (",", ")") or self._word[token].rstrip(".") in lists.HONORIFICS:
            if self._starts_sentence[token]:
                return -1
            token -= 1
        relation, governor = self._relation[head], self._head[head]
        if token == start - 1 and self._noun_type[token] >= 0:
            is_linked = governor == token or self._head[token] == head
            is_clause = relation == "nsubj" and not is_linked and self._relation[token] == "obl"
            is_clause |= relation == "nsubj" and self._relation[governor] == "acl:relcl"
            if is_clause or (relation == "compound" and governor != token):
                return -1
            is_body = self._noun_type[token] == ORGANIZATION and (is_linked or kind == OTHER)
            if self._noun_type[token] == kind != OTHER or is_body:
                return token
            if is_linked and self._fits(token, kind) and kind != PLACE:
                return token
        is_modifier = relation == "compound" and governor > head
        if kind != PERSON or relation == "conj" or is_modifier:
            return -1
        is_argument = relation not in ("appos", "flat", "nmod", "dep", "compound", "list")
        while token >= max(start - _FARTHEST_TITLE, 0) and token < start:
            if self._noun_type[token] == PERSON:
                above = self._head[token]
                is_fellow = above in (head, governor) and self._relation[token].startswith(
                    ("nsubj", "nmod:desc", "compound")
                )
                return token if is_fellow or not is_argument else -1
            if self._relation[token] not in _INSIDE_A_TITLE or self._starts_sentence[token]:
                break
            token = self._head[token] if self._head[token] < token else token - 1
        return -1

    def _introducer(self, start: int, head: int, kind: int, before: str) -> int:
        """The noun of "a subsidiary, Acme" or "a town known as Acme"."""
        noun = self._head[head]
        if before in _NAMING:
            verb = start - 1 - (before == "as" and not self._starts_sentence[start - 1])
            is_naming = before != "as" or self._word[verb] in ("known", "identified", "named")
            if not is_naming or self._relation[verb] != "acl":
                return -1
            noun = self._head[verb]
        if 0 <= noun < start and self._noun_type[noun] == kind != OTHER:
            return noun
        if kind == PERSON and (title := self._title(start, head, kind)) >= 0:
            return title
        above = self._head[noun] if noun >= 0 and self._relation[noun] == "nmod" else -1
        if 0 <= above < start and self._noun_type[above] == kind == ORGANIZATION:
            return above
        return noun if 0 <= noun < start and kind == OTHER and self._fits(noun, kind) else -1
