"""Gathering a document's names into entities: surnames, acronyms and short forms."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Floats, Ints
from brutus.discourse import wordlists as lists
from brutus.discourse.names.classifier import (
    ORGANIZATION,
    PERSON,
    PLACE,
    listed_type,
    type_names,
)
from brutus.discourse.names.finding import Names
from brutus.discourse.names.short_forms import (
    ACRONYM,
    BACK,
    FRONT,
    SAME,
    SURNAME,
    normal,
    short_forms,
)
from brutus.discourse.view import View
from brutus.discourse.wordlists import GAZETTEER, Key

MALE, FEMALE = 1, 2
NOUN_GENDERS = dict.fromkeys(lists.MALE_NOUNS | lists.MALE_TITLES, MALE) | dict.fromkeys(
    lists.FEMALE_NOUNS | lists.FEMALE_TITLES, FEMALE
)

_NAME_GENDERS = dict.fromkeys(lists.MALE_NAMES, MALE) | dict.fromkeys(lists.FEMALE_NAMES, FEMALE)
_KIN = frozenset(
    {"wife", "husband", "widow", "son", "daughter", "father", "mother", "brother", "sister"}
    | {"nephew", "niece", "uncle", "aunt", "cousin", "grandson", "granddaughter", "child"}
)
_MOST_RIVALS = 6  # entities that one short form is weighed against, so that time stays linear
_CHOSEN, _SHORTENED = 0.7, 0.97  # confidence: among several entities, and with only one


class Entities(NamedTuple):
    name: list[str]
    type: Ints
    gender: Ints
    key: list[Key]
    of_name: Ints  # [names]
    confidence: Floats  # [names]


@dataclass(eq=False, slots=True)
class _Entity:
    name: str
    key: Key
    gender: int
    first: int  # its first name outside a headline
    scores: list[float]
    is_loud: bool  # its name was taken from a headline or is in capitals
    number: int = -1
    last_subject: int = -1
    is_relative: bool = False  # the news keeps a bare surname for the one whom it is about

    @property
    def type(self) -> int:
        return self.scores.index(max(self.scores))


@dataclass(slots=True)
class _Form:
    """The uses of one spelling in a document."""

    key: Key
    gender: int  # by its title
    uses: list[int] = field(default_factory=list)
    entities: list[_Entity] = field(default_factory=list)


def gather(view: View, names: Names) -> Entities:
    gatherer = _Gatherer(view, names)
    document = view.tokens.document[names.start].tolist()
    for _, numbers in groupby(range(len(document)), document.__getitem__):
        gatherer.add_document(list(numbers))
    entities = gatherer.entities
    return Entities(
        name=[entity.name for entity in entities],
        type=np.array([entity.type for entity in entities], np.int32),
        gender=np.array([entity.gender for entity in entities], np.int32),
        key=[entity.key for entity in entities],
        of_name=np.array(gatherer.of_name, np.int32),
        confidence=np.array(gatherer.confidence, np.float32),
    )


class _Gatherer:
    def __init__(self, view: View, names: Names) -> None:
        tokens, self._names = view.tokens, names
        typing = type_names(view, names)
        self._scores = typing.scores.tolist()
        self._acts_as_person = (typing.by_context.argmax(axis=1) == PERSON).tolist()
        titles = tokens.lower.at(names.start - 1).tolist()
        self._titled, self._in_headline = names.titled.tolist(), names.in_headline.tolist()
        self._gender = [
            NOUN_GENDERS.get(title.rstrip("."), 0) if titled else 0
            for title, titled in zip(titles, self._titled, strict=True)
        ]
        is_subject = tokens.relation.isin({"nsubj", "nsubj:pass"})
        is_subject |= tokens.relation.equals("appos") & is_subject[tokens.head]
        self._is_subject = is_subject[names.head].tolist()
        is_kin = tokens.lower.isin(_KIN)
        is_kin |= tokens.preceding(is_kin) & tokens.lower.equals(",")
        apposed = view.dependent({"appos"})[names.head]
        self._is_relative = (
            tokens.preceding(is_kin)[names.start] | (is_kin[apposed] & (apposed >= 0))
        ).tolist()
        self._renames = _in_brackets(view, names)
        self.entities: list[_Entity] = []
        self.of_name, self.confidence = [0] * len(titles), [1.0] * len(titles)

    def add_document(self, numbers: list[int]) -> None:
        names = self._names
        forms: dict[tuple[Key, int], _Form] = {}
        form_of = []
        for name in numbers:
            key = normal(names.key[name]), self._gender[name]
            form = forms.get(key) or forms.setdefault(key, _Form(*key))
            form.uses.append(name)
            form_of.append(form)
        bracketed = {
            id(form_of[at]): form_of[at - 1]
            for at, name in enumerate(numbers)
            if self._renames[name] and _abbreviates(names, name, self._renames[name])
        }
        by_short_form: dict[Key, list[tuple[_Entity, int]]] = {}
        for form in sorted(
            forms.values(), key=lambda each: (-len(each.key), id(each) in bracketed)
        ):
            full = bracketed.get(id(form))
            if full and full.entities:
                form.entities = full.entities
            else:
                self._place(form, by_short_form)
        for name, form in zip(numbers, form_of, strict=True):
            entity = form.entities[0]
            if len(form.entities) > 1:
                entity, self.confidence[name] = self._choose(name, form), _CHOSEN
            elif form.key != entity.key:
                self.confidence[name] = _SHORTENED
            if self._is_subject[name]:
                entity.last_subject = name
            entity.is_relative |= self._is_relative[name]
            self.of_name[name] = entity.number

    def _place(self, form: _Form, by_short_form: dict[Key, list[tuple[_Entity, int]]]) -> None:
        """Find the entities that a form may name, or make it a new one."""
        text, in_body = self._names.text, [use for use in form.uses if not self._in_headline[use]]
        first = (in_body or form.uses)[0]
        name = max([text[use] for use in in_body or form.uses], key=_fullness)
        is_loud, scores = not in_body or name.isupper(), self._scores[first]
        offers = [
            (entity, how)
            for entity, how in by_short_form.get(form.key, ())
            if self._may_name(form, first, entity, how)
        ]
        if any(how == SAME and e.type != PERSON and e.first <= first for e, how in offers):
            offers = [offer for offer in offers if offer[1] <= SURNAME]
        form.entities = list(dict.fromkeys(entity for entity, _ in offers))
        is_listed = form.key in GAZETTEER and all(e.type == PERSON for e in form.entities)
        if not form.entities or is_listed:
            gender = form.gender or (_NAME_GENDERS.get(form.key[0], 0) if form.key[1:] else 0)
            entity = _Entity(name, form.key, gender, first, scores, is_loud, len(self.entities))
            self.entities.append(entity)
            form.entities.append(entity)
        elif len(form.entities) == 1:
            entity = form.entities[0]
            entity.gender = form.gender or entity.gender
            if entity.is_loud and not is_loud and len(entity.key) == len(form.key):
                entity.name, entity.is_loud = name, False
            if offers[0][1] != ACRONYM:
                entity.scores = [a + b / 2 for a, b in zip(entity.scores, scores, strict=True)]
        else:
            return
        for key, how in short_forms(form.key, entity.type):
            rivals = by_short_form.setdefault(key, [])
            if len(rivals) < _MOST_RIVALS:
                rivals.append((entity, how))

    def _may_name(self, form: _Form, first: int, entity: _Entity, how: int) -> bool:
        if form.gender and entity.gender and form.gender != entity.gender:
            return False
        is_titled = any(self._titled[use] for use in form.uses)
        listed, kind = listed_type(form.key), entity.type
        if how == ACRONYM:
            is_free = listed is None or (listed == ORGANIZATION and kind != PERSON)
            return is_free and not is_titled and self._names.text[first][-1].isupper()
        if how == SURNAME:
            is_person = is_titled or self._acts_as_person[first]
            if listed is not None or kind != PERSON:
                is_known = kind == PERSON and (entity.gender > 0 or listed != PLACE)
                return is_person and (is_known or is_titled)
            return is_person or entity.first < first or self._scores[first][PERSON] > 0
        if is_titled and kind != PERSON and form.key != entity.key:
            return False
        if how == SAME:
            return listed != PLACE or kind == PLACE or form.key == entity.key
        # A part of a name stands for it only once it has been given in full.
        if entity.first > first or listed == PLACE:
            return False
        is_company = how == FRONT and entity.key[-1] in lists.LEGAL_FORMS
        return listed is None or (kind == ORGANIZATION and (is_company or how == BACK))

    def _choose(self, name: int, form: _Form) -> _Entity:
        """Among entities with one short form: two Bakers, or Dell and Michael Dell."""
        is_person = self._titled[name] or (
            self._acts_as_person[name] and (self._is_subject[name] or form.key not in GAZETTEER)
        )
        is_person &= self._titled[name] or all(e.type != ORGANIZATION for e in form.entities)
        fitting = [entity for entity in form.entities if (entity.type == PERSON) == is_person]
        return max(
            fitting or form.entities,
            key=lambda entity: (
                entity.first <= name,
                not entity.is_relative,
                entity.last_subject,
                -entity.first,
            ),
        )


def _fullness(text: str) -> tuple[bool, int]:
    return not text.isupper(), len(text)


def _in_brackets(view: View, names: Names) -> list[str]:
    """For a name in brackets straight after another, the opening bracket."""
    tokens = view.tokens
    gap = names.start - np.append(-9, names.end[:-1])
    bracket = np.maximum(names.start - gap, 0)
    adjoins = (gap == 1) & tokens.lower.isin({"(", "<"})[bracket] & ~tokens.starts_sentence[bracket]
    adjoins &= ~tokens.starts_sentence[names.start]
    adjoins &= ~tokens.following(tokens.lower.equals(":"))[names.end - 1]  # (NYSE: ACME)
    return np.where(adjoins, tokens.lower.at(bracket).tolist(), "").tolist()


def _abbreviates(names: Names, name: int, bracket: str) -> bool:
    """Whether a name is a ticker or an acronym of the one before it."""
    short, full = names.text[name], "".join(names.key[name - 1])
    if len(names.key[name]) > 1 or not (short.isupper() or sum(map(str.isupper, short)) > 1):
        return False
    letters = iter(full)
    is_spelt = all(letter in letters for letter in short.partition(".")[0].lower())
    is_translated = len(names.key[name - 1]) > 2 and names.key[name] not in GAZETTEER
    # In "Parliament of New South Wales (NSW)" it is only of the end.
    is_of_end = "of" in names.key[name - 1] and short[0].lower() != full[0]
    return bracket == "<" or (len(short) > 1 and (is_spelt or is_translated) and not is_of_end)
