"""The shorter names that a full name may go by."""

from collections.abc import Iterator
from functools import lru_cache

from brutus.discourse import wordlists as lists
from brutus.discourse.names.classifier import ORGANIZATION, OTHER, PERSON, PLACE
from brutus.discourse.names.spelling import CACHED, CONNECTIVES
from brutus.discourse.wordlists import SAME_AS, Key
from brutus.text.lexicon import is_common_word

# How a short form stands to a full name.
SAME, ACRONYM, SURNAME, FRONT, BACK = range(5)

_SPELLINGS = {
    "corporation": "corp",
    "incorporated": "inc",
    "company": "co",
    "limited": "ltd",
    "organisation": "organization",
    "centre": "center",
    "dept": "department",
    "&": "and",
}


@lru_cache(CACHED)
def normal(key: Key) -> Key:
    if key[1:] and key[0] in lists.NICKNAMES:
        key = (lists.NICKNAMES[key[0]], *key[1:])
    return SAME_AS.get(key) or tuple([_SPELLINGS.get(word, word) for word in key if word != ","])


@lru_cache(CACHED)
def short_forms(key: Key, kind: int) -> tuple[tuple[Key, int], ...]:
    forms: dict[Key, int] = {key: SAME}
    if len(key) > 1:
        for short, how in _of_a_person(key) if kind == PERSON else _of_a_thing(key, kind):
            forms.setdefault(SAME_AS.get(short, short) if how != ACRONYM else short, how)
    return tuple(forms.items())


def _of_a_person(key: Key) -> Iterator[tuple[Key, int]]:
    while len(key) > 1 and key[-1] in lists.SUFFIXES:
        key = key[:-1]
        yield key, SAME
    yield ("".join(word[:1] for word in key),), ACRONYM
    yield from (
        ((nickname,), FRONT) for nickname, full in lists.NICKNAMES.items() if full == key[0]
    )
    for start in range(1, len(key)):
        if key[start] != "-" and (key[start - 1] != "-" or key[start - 2] in lists.PARTICLES):
            yield key[start:], SURNAME
            yield (key[0], *key[start:]), SAME
    for end in range(1, len(key)):
        if key[end] != "-" and len(key[end - 1]) > 1:
            yield key[:end], FRONT  # a given name, or a Chinese or Korean surname
            yield key[end - 1 : end], FRONT  # the first of two Spanish surnames


def _of_a_thing(key: Key, kind: int) -> Iterator[tuple[Key, int]]:
    core = key
    while len(core) > 1 and (core[-1] in lists.LEGAL_FORMS or core[-1] == "and"):
        core = core[:-1]
        yield core, SAME
    if core[-1] == "'s":
        yield core[:-1], SAME
    front = core
    while kind == ORGANIZATION and len(front) > 1 and front[-1] in lists.COMPANY_WORDS:
        front = front[:-1]
        if front[-1] not in CONNECTIVES and front[-1] not in lists.NATIONALITIES:
            yield front, SAME
    national = core[2:] if core[:2] == ("united", "states") else core[1:]
    if core[0] in ("us", "un", "uk", "united") or core[0] in lists.NATIONALITIES:
        wholes = {key, core, national}
    else:
        wholes = {key, core}
    for words in wholes:
        for kept in (words, [word for word in words if word not in CONNECTIVES]):
            if len(kept) > 1:
                yield ("".join(word[:1] for word in kept),), ACRONYM
    if core[1:2] == ("of",):  # Department of Justice
        yield (*core[2:], core[0]), SAME
        if len(core) > 4:
            yield ("".join(word[:1] for word in core[2:] if word not in CONNECTIVES),), ACRONYM
    if kind == ORGANIZATION and key[-1] in lists.COMPANY_WORDS:
        brand = next(
            (word for word in core if word not in lists.KEYWORDS and not is_common_word(word)), ""
        )
        if brand not in ("", core[0]) and brand not in CONNECTIVES and "of" not in core:
            yield (brand,), BACK  # "Acme" for "International Acme Industries"
    if len(core) == 2 and not is_common_word(core[1]):  # the model may have mistaken a person
        yield core[1:], SURNAME
    head = next((at for at in range(1, len(core)) if core[at] in ("of", "for", "on")), len(core))
    if kind != OTHER:
        for end in range(1, len(core)):
            is_place = kind == PLACE and not lists.PLACE_WORDS.issuperset(core[end:][-1:])
            if core[end - 1] not in CONNECTIVES and not is_place and (end > 1 or head > 1):
                yield core[:end], FRONT
    if national in wholes and national and not is_common_word(national[0]):
        yield from ((national[:end], FRONT) for end in range(1, len(national)) if kind != OTHER)
    for start in range(1, head):
        is_own = kind == ORGANIZATION or (kind == OTHER and core[start - 1] in lists.OTHER_WORDS)
        if is_own and core[start] not in CONNECTIVES and core[start - 1] not in CONNECTIVES:
            yield core[start:], BACK
            yield key[start:], BACK
