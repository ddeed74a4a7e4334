"""Finding a batch's names: runs of name words, split at titles and joined across "of"."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints, ranges
from brutus.core.parses import ENTITY_TYPES
from brutus.discourse import wordlists as lists
from brutus.discourse.names.capitals import CAPITAL, capitalised_words, case_of, in_headlines
from brutus.discourse.names.spelling import (
    LONGEST_NAME,
    is_name,
    joins,
    key_of,
    portfolio_length,
    split_run,
)
from brutus.discourse.names.tagged import tagged_words
from brutus.discourse.view import Tokens, View
from brutus.discourse.wordlists import GAZETTEER, Key

_CONNECTIVES = frozenset({"of", "for", "on", "and", "'s", "'", ","})
_MINISTERS = frozenset({"minister", "secretary", "undersecretary", "commissioner", "director"})
_GENERIC = lists.ORGANIZATION_NOUNS | lists.PLACE_NOUNS | lists.BEFORE_OF | lists.NATIONALITIES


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
    case = tokens.form.map(case_of, np.int8)
    in_headline = in_headlines(view, case)
    inside, continues = (
        capitalised_words(view, case, in_headline)
        if tokens.entities is None
        else tagged_words(tokens, tokens.entities)
    )
    firsts = np.flatnonzero(inside & ~continues).tolist()
    lasts = (np.flatnonzero(inside & ~tokens.following(continues)) + 1).tolist()

    words, spaced = tokens.form.tolist(), tokens.follows_space.tolist()
    spans = _spans(words, tokens.starts_sentence.tolist(), zip(firsts, lasts, strict=True))
    if tokens.entities is None:
        spans = _with_pairs_joined(spans, words, tokens.document)
        spans = _without_descriptions(spans, tokens.document)
    else:
        spans = list(_as_tagged(spans, tokens, tokens.entities, case == CAPITAL))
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
    """`opens` marks the first word of a sentence."""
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


def _as_tagged(
    spans: list[_Span], tokens: Tokens, entities: Floats, is_capital: Flags
) -> Iterator[_Span]:
    """The tags leave a title outside its name, and take "Iraqi" for a name of the type `other`."""
    kind = entities.sum(axis=1).argmax(axis=1)
    is_title = is_capital & tokens.lower.map(lambda word: key_of(word) in lists.TITLES, np.bool_)
    titled = (tokens.preceding(is_title) & (kind == ENTITY_TYPES.index("person"))).data
    is_other = (kind == ENTITY_TYPES.index("other")).data
    for span in spans:
        if not is_other[span.start] or (is_capital[span.start] and is_name(span.key)):
            yield span._replace(titled=True) if titled[span.start] else span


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
