"""Which words a full stop belongs to, and whether a sentence ends there all the same."""

import re
from collections.abc import Sequence

from brutus.text import lexicon, wordlists
from brutus.text.dates import MONTHS

_LISTED = wordlists.TITLES | wordlists.ABBREVIATIONS
_TITLES = {title.lower() for title in wordlists.TITLES} | {"e.g", "i.e", "eg", "ie", "p.s"}
_CUT_TITLES = {
    title[:length] + ending
    for title in wordlists.FULL_TITLES
    for length in range(3, min(len(title) - 2, 7))
    for ending in ("", title[-1])
}
_DOTTED = re.compile(r"[^\W\d_](?:\.[^\W\d_])+")
_NO_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{2,5}")
_TIMES = frozenset({"a.m", "p.m", "A.M", "P.M"})
_WEEKDAYS = frozenset({"Mon", "Wed", "Sat", "Sun"})  # before a date
_PLACES = frozenset({"U.S", "U.K", "U.N", "E.U", "U.S.A", "U.A.E", "U.S.S.R"})
_SHORTEST_CLAUSE = 6  # words, with the abbreviation that ends it


def is_abbreviation(forms: Sequence[str], stop: int) -> bool:
    """Whether the word before this full stop, which touches it, is an abbreviation."""
    word = forms[stop - 1]
    if word in _LISTED:
        return True
    if word in wordlists.COUNTERS:
        return stop + 1 < len(forms) and forms[stop + 1][0].isdigit()
    if word in _WEEKDAYS:
        return any(
            each[0].isdigit() or each.lower() in MONTHS for each in forms[stop + 1 : stop + 2]
        )
    if word in wordlists.STATES:
        return stop > 1 and forms[stop - 2] in ",-"
    if len(word) == 1:
        return word.isupper() and (stop < 2 or forms[stop - 2] not in "&/")
    if "." in word:
        return bool(_DOTTED.fullmatch(word))
    return word[0].isupper() and _is_unlisted_title(word)


def _is_unlisted_title(word: str) -> bool:
    if word in _CUT_TITLES:
        return not lexicon.is_word_or_name(word)
    return bool(_NO_VOWEL.fullmatch(word)) and word not in wordlists.ABBREVIATIONS


def begins_sentence(before: Sequence[str], ahead: Sequence[str]) -> bool:
    """Whether the words `ahead` begin a sentence. The last of those `before` is an abbreviation."""
    word, following = before[-1], ahead[0]
    if not following[0].isupper() or word.lower() in _TITLES:
        return False
    if len(before) == 1 and len(word) == 1:
        return False  # as in "Q. Why?"
    if following in wordlists.STARTERS:
        return not (following == "A" and ahead[1:2] == ["."])
    if len(word) == 1 or len(ahead) < 3:
        return False
    # A short clause may be an opening phrase, unless no name can explain the next capital.
    is_plain = word in _TIMES and lexicon.is_common_word(following) and ahead[1].islower()
    if len(before) < (_SHORTEST_CLAUSE - 1 if is_plain else _SHORTEST_CLAUSE):
        return False
    if following in ("Mr", "Mrs", "Ms"):
        return True
    if _is_unlisted_title(word) or not any(map(str.islower, ahead[1:4])):
        return False
    if word in _TIMES:
        is_zone = following.isupper() or "time" in ahead[1:4]
        return not is_zone and following not in wordlists.AFTER_A_TIME and _has_clause(before)
    if word in _PLACES:  # before a noun, these are adjectives
        if before[-2] != "the" or not _has_clause(before):
            return False
    elif word == "St" or word in wordlists.AFTER_A_TIME:
        return False
    if lexicon.is_seldom_capitalised(following):
        return ahead[1].islower() or (ahead[1] == "," and following.endswith("ly"))
    may_be_initials = word.isupper() and word not in _PLACES
    return not (may_be_initials or lexicon.is_common_word(following)) and _opens_attribution(ahead)


def _has_clause(before: Sequence[str]) -> bool:
    """Whether these words can be more than an opening phrase, such as "Soon after 5 p.m"."""
    return before[0].lower() not in wordlists.PREPOSITIONS or "," in before


def _opens_attribution(ahead: Sequence[str]) -> bool:
    """Whether these words are like "Ana Ortiz said"."""
    verb = next((word for word in ahead[:3] if not word.istitle()), "")
    return verb in wordlists.SPEECH_VERBS
