"""The words and well-known names of `data/`, and the fitted weights beside them."""

import json
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from brutus.core.errors import BrutusError

DATA = Path(__file__).with_name("data")
WEIGHTS_FORMAT_VERSION = 1


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / name).read_text("utf-8"))


def _sets(lists: dict[str, str]) -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in lists.items()}


_LISTS = _read("words.toml")
REPORTING = _sets(_LISTS.pop("reporting"))
_WORDS = _sets(_LISTS)

MALE_TITLES, FEMALE_TITLES = _WORDS["male_titles"], _WORDS["female_titles"]
MALE_NOUNS, FEMALE_NOUNS = _WORDS["male_nouns"], _WORDS["female_nouns"]
MALE_NAMES, FEMALE_NAMES = _WORDS["male_names"], _WORDS["female_names"]
NICKNAMES = {
    nickname: full
    for full, *nicknames in (entry.split("=") for entry in _WORDS["nicknames"])
    for nickname in nicknames
}
GIVEN_NAMES = MALE_NAMES | FEMALE_NAMES
HONORIFICS, DOUBTFUL_TITLES = _WORDS["honorifics"], _WORDS["doubtful_titles"]
TITLE_MODIFIERS = _WORDS["title_modifiers"]
OFFICERS = _WORDS["officers"]
PERSON_NOUNS = OFFICERS | _WORDS["people"] | MALE_NOUNS | FEMALE_NOUNS
TITLES = PERSON_NOUNS - {"old", "marine", "native"} | HONORIFICS | MALE_TITLES | FEMALE_TITLES

COMPANY_NOUNS, INSTITUTION_NOUNS = _WORDS["companies"], _WORDS["institutions"]
SUBSIDIARY_NOUNS = _WORDS["subsidiaries"]
GROUP_NOUNS, MEDIA_NOUNS, AUTHORITY_NOUNS = _WORDS["groups"], _WORDS["media"], _WORDS["authorities"]
ORGANIZATION_NOUNS = COMPANY_NOUNS | INSTITUTION_NOUNS | GROUP_NOUNS | MEDIA_NOUNS | AUTHORITY_NOUNS
COUNTRY_NOUNS, CITY_NOUNS, REGION_NOUNS = _WORDS["countries"], _WORDS["cities"], _WORDS["regions"]
PLACE_NOUNS = COUNTRY_NOUNS | CITY_NOUNS | REGION_NOUNS

LEGAL_FORMS = _WORDS["legal_forms"]
COMPANY_WORDS = _WORDS["company_words"] | LEGAL_FORMS
ORGANIZATION_WORDS = _WORDS["organization_words"] | COMPANY_WORDS
PLACE_WORDS, OTHER_WORDS = _WORDS["place_words"], _WORDS["other_words"]
KEYWORDS = ORGANIZATION_WORDS | PLACE_WORDS | OTHER_WORDS
BEFORE_OF, PARTICLES, SUFFIXES = _WORDS["before_of"], _WORDS["particles"], _WORDS["suffixes"]
NATIONALITIES = _WORDS["nationalities"] | {word + "s" for word in _WORDS["nationalities"]}

Key = tuple[str, ...]  # a name's words, spelt as the lists have them

_ENTRIES = [
    (group, [tuple(name.split()) for name in entry.split("=")])
    for group, entries in _read("gazetteer.toml").items()
    for entry in entries.split(",")
]
GAZETTEER = {key: group for group, keys in _ENTRIES for key in keys}
SAME_AS = {key: keys[0] for _, keys in _ENTRIES for key in keys[1:]}


@cache
def load_weights(name: str) -> Any:
    """One of the files that `brutus.training.discourse` writes."""
    path = DATA / f"{name}.json"
    stored = json.loads(path.read_text("utf-8"))
    if stored["format_version"] != WEIGHTS_FORMAT_VERSION:
        raise BrutusError(
            f"{path} has format {stored['format_version']}, and this release reads "
            f"{WEIGHTS_FORMAT_VERSION}. Install Brutus again"
        )
    return stored["weights"]
