"""The words of a batch's names, by their capitals and tags, for a parser that tags no entities."""

from functools import lru_cache

import numpy as np

from brutus.core.arrays import Flags
from brutus.discourse import wordlists as lists
from brutus.discourse.names.spelling import CACHED
from brutus.discourse.view import View
from brutus.discourse.wordlists import GAZETTEER
from brutus.text.lexicon import is_common_word
from brutus.text.wordlists import word_set

_DAYS = word_set(
    """monday tuesday wednesday thursday friday saturday sunday january february july september
    october november december jan. feb. aug. sept. oct. nov. dec. feb aug sept oct nov dec
    utc gmt est edt"""
)
_MONTHS_OR_NAMES = frozenset({"march", "april", "may", "june", "august"})
_OPEN_TAGS = frozenset({"NN", "NNS", "JJ", "JJS", "VBN", "VBG", "VB", "VBP", "CD", "FW"})
_BEFORE_A_CLAUSE = frozenset({'"', "'", ":", "--", "-", "(", "[", "...", "."})
_NOT_A_SYLLABLE = frozenset({"VBN", "VBD", "VBG", "JJ", "IN", "RP"})
_TAILS = word_set("elect designate moon un il in sun won young min ping ho song")  # after a hyphen
_PREFIXES = frozenset({"anti", "pro", "mid", "non", "post", "pre", "ex"})
_LISTED_WORDS = frozenset(key[0] for key in GAZETTEER if len(key) == 1)
_LOWER, CAPITAL, _LONG_LOWER = 1, 2, 3
_is_common = lru_cache(CACHED)(is_common_word)


def capitalised_words(view: View, case: np.ndarray, in_headline: Flags) -> tuple[Flags, Flags]:
    """Whether each token is in a name, and whether it is in that of the token before."""
    is_common = view.tokens.lower.map(_is_common, np.bool_)
    inside = _with_links(view, _name_words(view, case, in_headline, is_common), is_common)
    return inside, inside & view.tokens.preceding(inside) & ~_between_arguments(view)


def _between_arguments(view: View) -> Flags:
    """Where one argument of a verb starts as another ends, as in "On Twitter Lee said"."""
    arguments = view.arguments
    start, proposition = arguments.token_start[1:], arguments.proposition[1:]
    adjoins = (start == arguments.token_end[:-1]) & (proposition == arguments.proposition[:-1])
    adjoins &= view.propositions.kind.equals("verb")[proposition]
    found = np.zeros(len(view.tokens.head), np.bool_)
    found[start[adjoins]] = True
    return found


def case_of(word: str) -> int:
    if word.islower() or word.partition("-")[0] in _PREFIXES:
        return _LONG_LOWER if len(word) > 4 else _LOWER
    return CAPITAL if word != word.lower() else 0


def _is_participle(word: str) -> bool:
    return word.endswith(("ed", "ing"))


def in_headlines(view: View, case: np.ndarray) -> Flags:
    """Whether a token's sentence is in capitals or in title case."""
    sentence, count = view.tokens.sentence, len(view.sentences.document)
    by_case = np.bincount(sentence * 4 + case, minlength=4 * count).reshape(count, 4)
    _, lower, capital, long_lower = by_case.T
    return ((long_lower == 0) & (capital > 2 * lower + 2))[sentence]


def _name_words(view: View, case: np.ndarray, in_headline: Flags, is_common: Flags) -> Flags:
    tokens = view.tokens
    preceding, following = tokens.preceding, tokens.following
    lower, is_capital = tokens.lower, case == CAPITAL
    is_proper = tokens.tag.isin({"NNP", "NNPS"})
    may_be = is_capital & (is_proper | tokens.tag.isin(_OPEN_TAGS))
    is_alone = ~following(is_capital | lower.equals("-")) & ~preceding(
        is_capital | lower.equals("-")
    )
    may_be &= ~(is_alone & tokens.tag.equals("JJ") & tokens.relation.equals("amod"))  # "Tasmanian"
    may_be &= ~lower.isin(_DAYS) & ~following(lower.equals("$"))
    is_date = ~tokens.relation.isin({"nsubj", "flat"}) & ~preceding(lower.isin(lists.TITLES))
    may_be &= ~(lower.isin(_MONTHS_OR_NAMES) & (is_date | following(tokens.tag.equals("CD"))))

    # Where any word would have a capital, the rest of the document says whether it is a name.
    is_first = tokens.starts_sentence | preceding(lower.isin(_BEFORE_A_CLAUSE))
    is_sure = may_be & ~in_headline & ~is_first
    word = tokens.document.astype(np.int64) * len(lower.values) + lower.codes
    is_seen = np.zeros(len(word), np.bool_)
    doubtful = np.flatnonzero(may_be & ~is_sure)
    is_listed = lower.isin(_LISTED_WORDS)
    is_plainly_listed, is_common = is_listed & ~is_common, is_common & ~is_listed
    leads = following((is_sure & is_proper) | lower.isin({"&", "of", "and", "-", "for"}))
    is_likely = may_be & is_proper & ~in_headline & (leads | ~is_common)
    is_seen[doubtful] = np.isin(word[doubtful], word[is_sure | is_likely])
    is_led = following(is_sure & is_proper)
    first = (is_seen & (is_proper | is_led | ~is_common)) | (~is_common & is_led)
    first |= is_plainly_listed
    # "Troubled Acme Inc", in a document that goes on to speak of "Acme".
    stands_alone = is_sure & ~preceding(is_capital)
    epithets = np.flatnonzero(
        first & is_first & is_common & is_led & lower.map(_is_participle, np.bool_)
    )
    is_shed = np.isin(word[epithets + 1], word[stands_alone]) & ~np.isin(
        word[epithets], word[is_sure]
    )
    first[epithets[is_shed]] = False
    headline = (is_seen & (is_proper | ~is_common)) | (is_proper & ~is_common)
    headline |= is_seen & preceding(may_be & headline)
    return is_sure | (may_be & np.where(in_headline, headline, first))


def _with_links(view: View, is_word: Flags, is_common: Flags) -> Flags:
    """Adds what holds the words of one name together, as in "Ban Ki-moon" and "G-7"."""
    tokens = view.tokens
    preceding, following = tokens.preceding, tokens.following
    lower, glued = tokens.lower, ~tokens.follows_space
    is_hyphen = lower.equals("-") & glued & following(glued)
    is_particle = lower.isin(lists.PARTICLES) & ~is_word
    is_word = is_word | (is_particle & following(is_hyphen & following(is_word)))
    is_number = tokens.tag.equals("CD")
    is_word |= is_number & following(glued & is_word)  # 3M
    is_tail = is_number | ~(is_common | tokens.tag.isin(_NOT_A_SYLLABLE)) | lower.isin(_TAILS)
    is_word |= is_tail & preceding(is_hyphen & preceding(is_word))
    is_link = is_hyphen | lower.equals("&") | (is_particle & ~lower.isin({"do", "ten"}))
    is_link |= lower.equals("do") & ~tokens.tag.isin({"VB", "VBP"})
    after, before = preceding(is_word), following(is_word)
    pair = is_particle & after & following(is_particle & before)  # de la, van der
    return is_word | (is_link & after & before) | pair | preceding(pair)
