"""What the words alone say of a run of capitalised ones: its titles, and where a name ends."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from brutus.discourse import wordlists as lists
from brutus.discourse.wordlists import GAZETTEER, GIVEN_NAMES, KEYWORDS, Key
from brutus.text.lexicon import is_common_word

CACHED = 1 << 12  # most names come back only in their own story
LONGEST_NAME = 16  # in tokens
CONNECTIVES = frozenset({"of", "for", "on", "the", "and", "&", "'s", "-", ",", "to"})

_TITLE_WORDS = lists.TITLES | lists.TITLE_MODIFIERS | {"-"}
_OFFICES = (lists.OFFICERS | {"member", "official"}) - lists.DOUBTFUL_TITLES
_BEFORE_ANY_SURNAME = frozenset(
    {"judge", "justice", "captain", "premier", "bishop", "lord", "lady"}
)
_RANKS = (
    lists.OFFICERS | lists.MALE_TITLES | lists.FEMALE_TITLES | lists.MALE_NOUNS | lists.FEMALE_NOUNS
)
_COMPASS = frozenset({"north", "south", "east", "west", "central", "latin", "middle", "new", "sri"})
_BEFORE_A_NAMESAKE = frozenset({"st", "saint", "san", "santa", "fort", "port", "lake", "mount"})
_OWNERS = frozenset({"people", "workers", "worker", "women", "children", "lord", "citizen"})
_DESCRIPTIONS = lists.ORGANIZATION_NOUNS | lists.PLACE_NOUNS | KEYWORDS | _COMPASS | lists.TITLES
_DESCRIPTIONS -= {"times", "post", "herald", "tribune", "telegraph", "chronicle", "united"}


class Part(NamedTuple):
    """A name among the words of a run."""

    start: int
    end: int
    titled: bool = False  # the word before it is a person's title


@lru_cache(CACHED)
def key_of(word: str) -> str:
    """The word in lower case, with no accents or full stops."""
    if not word.isascii():
        word = "".join(
            letter
            for letter in unicodedata.normalize("NFKD", word)
            if not unicodedata.combining(letter)
        )
    return word.lower().replace(".", "")


@lru_cache(CACHED)
def split_run(run: Key) -> tuple[Part, ...]:
    """The names in "Acme Corp Chairman Ana Ortiz", of which there are two."""
    size = len(run)
    if size < 2 or run in GAZETTEER:
        return (Part(0, size),) if size and (run in GAZETTEER or not _is_title(run)) else ()
    for at in range(size - 1, 0, -1):
        if run[at - 1] in lists.TITLES and _follows_a_title(run, at):
            start = at + (run[at] in ("-", "elect", "designate"))
            start += run[start] in ("elect", "designate") and start + 1 < size
            return (*_employer(run[:at]), Part(start, size, titled=True))
    if _is_title(run):
        return _employer(run)
    for at in range(1, size):
        if _starts_another_name(run, at):
            rest = (
                Part(at + start, at + end, titled) for start, end, titled in split_run(run[at:])
            )
            return (*_employer(run[:at]), *rest)
    is_national = run[0] in lists.NATIONALITIES and run[-1] not in lists.ORGANIZATION_WORDS
    if is_national and run[0] not in GIVEN_NAMES and _is_rare(run[1]) and run[1] not in CONNECTIVES:
        return tuple(Part(start + 1, end + 1, titled) for start, end, titled in split_run(run[1:]))
    return (Part(0, size),)


@lru_cache(CACHED)
def is_name(key: Key) -> bool:
    """Not "Iraqis", nor "Company", which describes as it does in lower case."""
    if key in GAZETTEER:
        return True
    if key[-1] in lists.NATIONALITIES:
        return len(key) > 1 and key[0] in GIVEN_NAMES
    if key[-1].endswith("s") and key[-1][:-1] in _OFFICES:
        return key[0] in GIVEN_NAMES or "of" in key or "for" in key
    if len(key) == 1:
        return len(key[0]) > 1 and key[0] not in _DESCRIPTIONS and key[0] not in lists.SUFFIXES
    return True


def portfolio_length(run: Key) -> int:
    """How many words, after "Minister of", are the office's and no name's."""
    for at, word in enumerate(run):
        is_place = any(run[at:end] in GAZETTEER for end in range(at + 1, len(run) + 1))
        if is_place or word in GIVEN_NAMES or not is_common_word(word):
            return at
    return len(run)


def joins(left: Key, between: Key, right: Key) -> bool:
    """Whether these make one name, as "Bank", "of" and "England" do."""
    if left + between + right in GAZETTEER:
        return True
    if len(left) + len(right) > LONGEST_NAME:
        return False
    match between:
        case (",",):
            firm = len(left) == 1 and left not in GAZETTEER and right[1:] == ("&", "co")
            return firm or (len(right) == 1 and right[0] in ("inc", "ltd", "llc", "lp", "jr", "sr"))
        case ("'s",):
            if len(right) == 1 and right[0] in ("inc", "corp", "co", "ltd", "plc"):
                return True
            if left[-1].endswith("men") and len(right) == 1 and right[0] in lists.BEFORE_OF:
                return True
            return left == ("people",) or (left[-1] in _OWNERS and not KEYWORDS.isdisjoint(right))
        case ("'",):
            return is_common_word(left[-1]) and len(right) < 3 and right[-1] in lists.BEFORE_OF
        case ("of",) if left[-1] in ("co", "corp"):
            # "Water Co. of Ohio" is a name, and "Acme Co. of Ohio" an address.
            region = right[:-1] if right[-1] in lists.LEGAL_FORMS else right
            is_region = region == ("america",) or GAZETTEER.get(region) == "regions"
            return is_region and all(map(is_common_word, left[:-1]))
        case ("of",) | ("of", "the"):
            return left[-1] in lists.BEFORE_OF and (len(left) > 1 or left[0] != "state")
        case ("for",) | ("for", "the") | ("on",):
            is_body = left[-1] in lists.BEFORE_OF and left[-1] in lists.ORGANIZATION_WORDS
            return is_body and is_common_word(right[0]) and right not in GAZETTEER
        case ("and",):
            if right[0] in ("co", "company", "sons"):
                return True
            if left in GAZETTEER or right in GAZETTEER or not is_common_word(right[0]):
                return False
            if _is_rare(left[-1]) and not left[-1].endswith("ers"):
                return False
            if "of" in left or "for" in left or "on" in left:
                return all(map(is_common_word, right)) and right[-1] not in lists.BEFORE_OF
            ended = left[-1] in lists.BEFORE_OF or left[-1] in lists.LEGAL_FORMS
            is_brand = left[-1] in lists.COMPANY_WORDS and _is_rare(left[0])
            is_brand &= len(right) > 2 or right[-1] not in lists.LEGAL_FORMS
            return not ended and not is_brand and right[-1] in lists.ORGANIZATION_WORDS
    return False


def _is_rare(word: str) -> bool:
    return not is_common_word(word) and word not in KEYWORDS and word not in lists.NATIONALITIES


def _is_title(run: Key) -> bool:
    """As "Prime Minister" is, and not "John Major"."""
    if run[-1] in ("elect", "designate"):
        return True
    if run[-1] not in lists.TITLES:
        return False
    if run[-1] not in lists.DOUBTFUL_TITLES:
        return len(run) == 1 or run[-2] not in GIVEN_NAMES
    return len(run) > 1 and (run[-2] in _TITLE_WORDS or run[-2] in lists.NATIONALITIES)


def _is_personal(words: Key) -> bool:
    if words[0] in lists.SUFFIXES or words[0] == "&" or words[-1] in lists.LEGAL_FORMS:
        return False
    # "Tom Hall" and "J. Hall" are people, and "City Hall" is not.
    before = words[-2] if words[1:] else ""
    is_surname = len(before) == 1 or before in GIVEN_NAMES or before in lists.PARTICLES
    return not _is_title(words) and (words[-1] not in KEYWORDS or (is_surname and before.isalpha()))


def _follows_a_title(run: Key, at: int) -> bool:
    title, rest = run[at - 1], run[at:]
    if rest[0] == "-" and rest[1:2] not in (("elect",), ("designate",)):
        return False
    if title in lists.HONORIFICS:
        return not _is_title(rest) and rest[-1] not in lists.LEGAL_FORMS
    if len(rest) == 1 and rest[0] in lists.TITLES:
        return rest[0] in ("major", "king", "pope", "bishop") and title not in lists.DOUBTFUL_TITLES
    if not _is_personal(rest):
        return False
    if title not in lists.DOUBTFUL_TITLES or (at > 1 and run[at - 2] in _TITLE_WORDS):
        is_surname = len(rest) == 1 and title in _RANKS
        return rest[0] in GIVEN_NAMES or is_surname or any(map(_is_rare, rest))
    if title in _BEFORE_ANY_SURNAME and len(rest) == 1:
        return at == 1 or run[at - 2] not in GIVEN_NAMES
    is_middle_name = (at > 1 and run[at - 2] in GIVEN_NAMES) or rest[-1] in lists.PLACE_NOUNS
    return not is_middle_name and (rest[0] in GIVEN_NAMES or any(map(_is_rare, rest)))


def _starts_another_name(run: Key, at: int) -> bool:
    """As "Colin" does in "Secretary of State Colin Powell"."""
    before, rest = run[at - 1], run[at:]
    if before in ("inc", "corp", "ltd", "plc"):
        return rest[0] not in lists.LEGAL_FORMS and rest[0] not in CONNECTIVES
    if at == 1 and before in lists.TITLES:
        return False
    if rest[0] not in GIVEN_NAMES or len(rest) < 2 or not _is_personal(rest):
        return False
    if run[0] in GIVEN_NAMES or before in _BEFORE_A_NAMESAKE or before in CONNECTIVES:
        return False
    is_word = len(before) > 2 and before not in lists.PARTICLES and not _is_rare(before)
    return is_word or run[:at] in GAZETTEER


def _employer(run: Key) -> tuple[Part, ...]:
    """The name, if any, that comes before a title: "U.S." in "U.S. Trade Representative"."""
    end = len(run)
    has_portfolio = run[-1] in ("minister", "secretary", "commissioner")
    while end and run[:end] not in GAZETTEER:
        word = run[end - 1]
        is_own = word in lists.ORGANIZATION_WORDS or word in lists.PLACE_WORDS or _is_rare(word)
        is_portfolio = has_portfolio and word in lists.COMPANY_WORDS - lists.LEGAL_FORMS
        if is_own and word not in _TITLE_WORDS and not is_portfolio:
            break
        end -= 1
    return split_run(run[:end]) if end < len(run) or end > 1 else (Part(0, end),)
