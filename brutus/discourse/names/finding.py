"""Finding a batch's names, from tags and spelling.

`find_names` is all that the rest of the step knows of this, so a tagger can take its place.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Ints, ranges
from brutus.discourse import wordlists as lists
from brutus.discourse.names.spelling import (
    CACHED,
    LONGEST_NAME,
    is_name,
    joins,
    key_of,
    portfolio_length,
    split_run,
)
from brutus.discourse.view import View
from brutus.discourse.wordlists import GAZETTEER, Key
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
_CONNECTIVES = frozenset({"of", "for", "on", "and", "'s", "'", ","})
_PREFIXES = frozenset({"anti", "pro", "mid", "non", "post", "pre", "ex"})
_LISTED_WORDS = frozenset(key[0] for key in GAZETTEER if len(key) == 1)
_MINISTERS = frozenset({"minister", "secretary", "undersecretary", "commissioner", "director"})
_GENERIC = lists.ORGANIZATION_NOUNS | lists.PLACE_NOUNS | lists.BEFORE_OF | lists.NATIONALITIES
_LOWER, _CAPITAL, _LONG_LOWER = 1, 2, 3
_is_common = lru_cache(CACHED)(is_common_word)


@dataclass(frozen=True)
class Names:
    """In the order of the text, with no title, article or possessive."""

    start: Ints
    end: Ints
    head: Ints  # the token that the parse attaches to the rest of the sentence
    key: list[Key]
    text: list[str]
    titled: Flags  # the token before it is a person's title
    in_headline: Flags  # its capitals mean nothing


class _Span(NamedTuple):
    start: int
    end: int
    key: Key
    titled: bool


def find_names(view: View) -> Names:
    tokens = view.tokens
    case, is_common = tokens.form.map(_case, np.int8), tokens.lower.map(_is_common, np.bool_)
    in_headline = _in_headline(view, case)
    member = _with_links(view, _name_words(view, case, in_headline, is_common), is_common)
    continues = member & tokens.preceding(member) & ~_between_arguments(view)
    firsts = np.flatnonzero(member & ~continues).tolist()
    lasts = (np.flatnonzero(member & ~tokens.following(continues)) + 1).tolist()

    words, spaced = tokens.form.tolist(), tokens.follows_space.tolist()
    spans = _spans(words, tokens.starts_sentence.tolist(), zip(firsts, lasts, strict=True))
    spans = _with_pairs_joined(spans, words, tokens.document)
    spans = _without_descriptions(spans, tokens.document)
    start, end = np.array([span[:2] for span in spans], np.int32).reshape(-1, 2).T
    return Names(
        start,
        end,
        _heads(view, start, end),
        key=[span.key for span in spans],
        text=[_spell(words, spaced, span.start, span.end) for span in spans],
        titled=np.array([span.titled for span in spans], np.bool_),
        in_headline=in_headline[start],
    )


def _spans(words: list[str], opens: list[bool], runs: Iterable[tuple[int, int]]) -> list[_Span]:
    """Runs of name words, split at titles and joined across "of". `opens` marks a sentence."""
    found: list[_Span] = []
    for first, last in runs:
        if last - first > LONGEST_NAME:
            continue
        run = tuple(map(key_of, words[first:last]))
        if first > 1 and words[first - 1] in ("of", "for") and not opens[first - 1] + opens[first]:
            skipped = portfolio_length(run) if words[first - 2].lower() in _MINISTERS else 0
            run, first = run[skipped:], first + skipped
        for start, end, titled in split_run(run):
            key, start, end = run[start:end], first + start, first + end
            if found and start == first and 0 < start - found[-1].end < 3:
                left, gap, before, was_titled = found[-1]
                if words[gap] in _CONNECTIVES and not any(opens[gap : start + 1]):
                    between = tuple(words[gap:start])
                    if (not was_titled or between == (",",)) and joins(before, between, key):
                        found[-1] = _Span(left, end, before + between + key, was_titled)
                        continue
            if end - start == 1 and _is_stray_ticker(words, start, found[-1].end if found else -9):
                continue
            if words[end : end + 1] == ["'s"] and not opens[end] and (*key, "'s") in GAZETTEER:
                key, end = (*key, "'s"), end + 1
            found.append(_Span(start, end, key, titled))
    return found


def _with_pairs_joined(spans: list[_Span], words: list[str], document: Ints) -> list[_Span]:
    """ "Lund and Roe" is one name in a document with "Lund and Roe Inc" and no other "Lund"."""
    documents = document[[span.start for span in spans]].tolist()
    firsts = [
        at
        for at, (left, right) in enumerate(pairwise(spans))
        if right.start == left.end + 1
        and words[left.end].lower() in ("and", "/", "of")
        and len(left.key) == 1
        and documents[at] == documents[at + 1]
        and not (left.titled or left.key in GAZETTEER)
    ]
    if not firsts:
        return spans
    uses = Counter((number, span.key[0]) for number, span in zip(documents, spans, strict=True))
    uses.update((n, span.key[-1]) for n, span in zip(documents, spans, strict=True) if span.key[1:])
    pairs: dict[tuple[int, str, str], list[int]] = {}
    for at in firsts:
        pairs.setdefault((documents[at], spans[at].key[0], spans[at + 1].key[0]), []).append(at)
    joined = set()
    for (number, left, right), places in pairs.items():
        is_firm = any(spans[at + 1].key[-1] in lists.LEGAL_FORMS for at in places)
        is_firm &= len(places) > 1 or words[spans[places[0]].end] != "of"  # not "Lund of Acme Inc"
        if left == right or (is_firm and uses[number, left] == len(places)):
            joined.update(places)
    found: list[_Span] = []
    for at, span in enumerate(spans):
        if at - 1 in joined:
            start, gap, key, _ = found.pop()
            span = _Span(start, span.end, (*key, words[gap].lower(), *span.key), titled=False)
        found.append(span)
    return found


def _without_descriptions(spans: list[_Span], document: Ints) -> list[_Span]:
    """The word "Temple" is a name only in a document with "Temple Holdings" or "Jo Temple"."""
    documents = document[[span.start for span in spans]].tolist()
    parts = set()
    for number, (_, _, key, titled) in zip(documents, spans, strict=True):
        if titled or (key[1:] and key[0] in lists.GIVEN_NAMES):
            parts.add((number, key[-1:]))
        elif key[-1] in lists.COMPANY_WORDS and key[1:] and key[0] not in _GENERIC:
            parts.add((number, key[:1]))
    return [
        span
        for number, span in zip(documents, spans, strict=True)
        if span.titled or is_name(span.key) or (number, span.key) in parts
    ]


def _spell(words: list[str], spaced: list[bool], start: int, end: int) -> str:
    text = words[start] + "".join([" " * spaced[at] + words[at] for at in range(start + 1, end)])
    # "U.S." gives up its last stop when it ends a sentence.
    return text + "." if text[-2:-1] == "." and text[-1].isupper() else text


def _is_stray_ticker(words: list[str], at: int, last_name_end: int) -> bool:
    """In "(NYSE: ACME)", or in angle brackets after no name."""
    if at < 1 or words[at - 1] not in (":", "<") or not words[at].isupper():
        return False
    return words[at - 1 : at + 2 : 2] == [":", ")"] or (
        words[at - 1] == "<" and last_name_end < at - 1
    )


def _between_arguments(view: View) -> Flags:
    """Where one argument of a verb starts as another ends, as in "On Twitter Lee said"."""
    arguments = view.arguments
    start, proposition = arguments.token_start[1:], arguments.proposition[1:]
    adjoins = (start == arguments.token_end[:-1]) & (proposition == arguments.proposition[:-1])
    adjoins &= view.propositions.kind.equals("verb")[proposition]
    found = np.zeros(len(view.tokens.head), np.bool_)
    found[start[adjoins]] = True
    # The dependencies must agree, since roles alone cut many a name in two.
    return found


@lru_cache(CACHED)
def _case(word: str) -> int:
    if word.islower() or word.partition("-")[0] in _PREFIXES:
        return _LONG_LOWER if len(word) > 4 else _LOWER
    return _CAPITAL if word != word.lower() else 0


def _is_participle(word: str) -> bool:
    return word.endswith(("ed", "ing"))


def _in_headline(view: View, case: np.ndarray) -> Flags:
    """Whether a token's sentence is in capitals or in title case."""
    sentence, count = view.tokens.sentence, len(view.sentences.document)
    by_case = np.bincount(sentence * 4 + case, minlength=4 * count).reshape(count, 4)
    _, lower, capital, long_lower = by_case.T
    return ((long_lower == 0) & (capital > 2 * lower + 2))[sentence]


def _name_words(view: View, case: np.ndarray, in_headline: Flags, is_common: Flags) -> Flags:
    tokens = view.tokens
    preceding, following = tokens.preceding, tokens.following
    lower, is_capital = tokens.lower, case == _CAPITAL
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


def _heads(view: View, start: Ints, end: Ints) -> Ints:
    """Of a name's tokens whose head is outside it, the last that is not a mere modifier."""
    if not len(start):
        return start
    first, token = ranges(start, end)
    head, size = view.tokens.head[token], end - start
    is_outer = (head < np.repeat(start, size)) | (head >= np.repeat(end, size))
    is_minor = view.tokens.relation.isin({"compound", "amod", "punct", "case", "cc", "flat"})[token]
    rank = (2 * is_outer + ~is_minor).astype(np.int64) << 32 | token
    return np.maximum.reduceat(rank, first[:-1]).astype(np.int32)
