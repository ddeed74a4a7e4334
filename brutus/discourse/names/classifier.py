"""Whether a name is a person's, an organization's or a place's: a maximum-entropy model.

A name has one type in its document. It is scored by its spelling, by the context of each use,
and by the parser's entity tags if it has any.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Floats, Ints
from brutus.core.parses import ENTITY_TYPES
from brutus.discourse import wordlists as lists
from brutus.discourse.names.finding import Names
from brutus.discourse.names.spelling import CACHED
from brutus.discourse.names.tagged import tagged_types
from brutus.discourse.view import View
from brutus.discourse.wordlists import GAZETTEER, Key, load_weights
from brutus.text.lexicon import is_common_word

TYPES = ENTITY_TYPES
PERSON, ORGANIZATION, PLACE, OTHER = range(len(TYPES))
NOUN_TYPES = (
    dict.fromkeys(lists.PLACE_NOUNS, PLACE)
    | dict.fromkeys(lists.ORGANIZATION_NOUNS, ORGANIZATION)
    | dict.fromkeys(lists.PERSON_NOUNS, PERSON)
)

_LISTED_TYPES = {
    "countries": PLACE,
    "regions": PLACE,
    "cities": PLACE,
    "companies": ORGANIZATION,
    "organizations": ORGANIZATION,
}
_CLASSES = {
    "given": lists.GIVEN_NAMES,
    "legal": lists.LEGAL_FORMS,
    "company": lists.COMPANY_WORDS,
    "organization": lists.ORGANIZATION_WORDS,
    "place": lists.PLACE_WORDS,
    "other": lists.OTHER_WORDS,
    "nationality": lists.NATIONALITIES,
    "suffix": lists.SUFFIXES,
    "particle": lists.PARTICLES,
}
_WORD_CLASS = {word: name for name, words in reversed(_CLASSES.items()) for word in words}
_NOUN_CLASS = {word: f"<{TYPES[kind]}>" for word, kind in NOUN_TYPES.items()}
_BODIES = lists.INSTITUTION_NOUNS | lists.COMPANY_WORDS
_ECHOES, _ECHO_REACH = ("echo=none", "echo=he", "echo=it"), 4
_TAGGED = 2.0  # the weight of the entity tags, against that of the features here
_CERTAIN = 12.0  # added to the score of a type that a list or a title gives


class Typing(NamedTuple):
    """Log odds [names, types]."""

    scores: Floats
    by_context: Floats  # the part of them that is not spelling


def type_names(view: View, names: Names) -> Typing:
    row_of, weights = _model()
    use, first = same_names(view, names)
    context = np.zeros((len(names.key), len(TYPES)), np.float32)
    for column in context_features(view, names):
        context += weights.take(list(map(row_of.get, column, repeat(0))), axis=0)
    is_officer = view.tokens.lower.isin(lists.OFFICERS) & view.tokens.tag.equals("NN")
    is_officer &= ~view.tokens.relation.isin({"obj", "obl", "nmod", "iobj"})
    is_introduced = view.tokens.preceding(is_officer)[names.start]
    context[:, PERSON] += np.where(names.titled, _CERTAIN / 2, is_introduced * _CERTAIN / 4)
    has_ticker = view.tokens.following(view.tokens.form.equals("<"))[names.end - 1]
    context[has_ticker & ~names.titled & ~names.in_headline, ORGANIZATION] += _CERTAIN / 2
    if view.tokens.entities is not None and len(names.key):
        context += _TAGGED * tagged_types(view.tokens.entities, names.start, names.end)
    pooled = np.zeros((len(first), len(TYPES)), np.float32)
    np.add.at(pooled, use, context)
    pooled /= np.sqrt(np.bincount(use))[:, None]
    spelt = [_spelling_scores(names.key[name], names.text[name].isupper()) for name in first]
    scores = pooled + np.frombuffer(b"".join(spelt), np.float32).reshape(pooled.shape)
    return Typing(scores[use], pooled[use])


def same_names(view: View, names: Names) -> tuple[Ints, list[int]]:
    """Each name's number among the distinct ones of their documents, and the first of each."""
    keys = zip(view.tokens.document[names.start].tolist(), names.key, strict=True)
    first_use: dict[tuple[int, Key], int] = {}
    firsts = [first_use.setdefault(key, name) for name, key in enumerate(keys)]
    first = list(first_use.values())
    return np.searchsorted(first, firsts).astype(np.int32), first


def listed_type(key: Key) -> int | None:
    return _LISTED_TYPES.get(GAZETTEER.get(key, ""))


def spelling_features(key: Key, in_capitals: bool) -> Iterator[str]:
    classes = [_WORD_CLASS.get(word) or _plain_class(word) for word in key]
    # The head of "Bank of England" is "Bank".
    head = next((at for at in range(1, len(key)) if key[at] in ("of", "for", "on")), len(key)) - 1
    size = min(len(key), 4)
    yield f"size={size} capitals={in_capitals}"
    yield f"classes={' '.join(classes[: head + 1][-3:])}"
    yield f"head class={classes[head]} {size > 1}"
    yield f"first class={classes[0]} {size}"
    yield f"head={key[head]}"
    yield f"ending={key[head][-3:]}"
    yield f"ending={key[head][-2:]}"
    yield from (f"word={word}" for word in key)
    yield from (f"class={name}" for name in dict.fromkeys(classes))


def context_features(view: View, names: Names) -> Iterator[list[str]]:
    """Columns [names] of features."""
    tokens, head, last = view.tokens, names.head, names.end - 1
    lower, words = tokens.lower, [*tokens.lower.values, ""]
    word = np.append(lower.codes, -1)  # so that no token is the word ""
    before = np.where(tokens.starts_sentence[names.start], -1, names.start - 1)
    has_relative = lower.equals(",") & tokens.following(tokens.tag.isin({"WP", "WDT"}))
    after = np.where(
        tokens.ends_sentence[last], -1, names.end + tokens.following(has_relative)[last]
    )
    left, right, governor, apposed = (
        [words[code] for code in word[token].tolist()]
        for token in (before, after, tokens.head[head], view.dependent({"appos"})[head])
    )
    relation, noun = tokens.relation.at(head).tolist(), _NOUN_CLASS.get
    yield [_ECHOES[echo] for echo in _echoes(view, names).tolist()]
    yield ["before=" + word for word in left]
    yield ["after=" + word for word in right]
    yield ["relation=" + name for name in relation]
    yield [f"under={name} {word}" for name, word in zip(relation, governor, strict=True)]
    yield [f"under={name} {noun(word)}" for name, word in zip(relation, governor, strict=True)]
    for place, column in (("before", left), ("after", right), ("apposed", apposed)):
        yield [f"{place} noun={noun(word)}" for word in column]


def _echoes(view: View, names: Names) -> Ints:
    """The pronoun soon after a subject, as in "Acme said it sold" and "Ortiz lost her"."""
    tokens, arguments = view.tokens, view.arguments
    echo = tokens.lower.lookup({"he": 1, "his": 1, "she": 1, "her": 1, "its": 2})
    agents = arguments.head[arguments.role.equals("ARG0") & (arguments.head >= 0)]
    echo[agents[tokens.lower.equals("it")[agents]]] = 2
    soon = np.zeros_like(echo)
    for _ in range(_ECHO_REACH):
        echo = tokens.following(echo)
        soon = np.where(soon > 0, soon, echo)
    return soon[names.end - 1] * tokens.relation.equals("nsubj")[names.head]


def _plain_class(word: str) -> str:
    if not word.isalpha():
        return "digits" if any(map(str.isdigit, word)) else word if len(word) < 3 else "marks"
    return "initial" if len(word) == 1 else "common" if is_common_word(word) else "rare"


@cache
def _model() -> tuple[dict[str, int], Floats]:
    """Each feature's row of weights. Row 0, for unknown features, is zero."""
    weights = load_weights("types")
    row_of = {feature: row for row, feature in enumerate(weights, 1)}
    table = np.array([[0] * len(TYPES), *weights.values()], np.float32)
    if row := row_of.get(_ECHOES[-1]):  # the training text has few firms that "said it"
        table[row, [PERSON, ORGANIZATION]] += -_CERTAIN / 4, _CERTAIN / 8
    return row_of, table


@lru_cache(CACHED)
def _spelling_scores(key: Key, in_capitals: bool) -> bytes:
    row_of, weights = _model()
    rows = [row_of.get(feature, 0) for feature in spelling_features(key, in_capitals)]
    scores = weights.take(rows, axis=0).sum(axis=0)
    listed = ORGANIZATION if len(key) > 1 and key[-1] in lists.LEGAL_FORMS else listed_type(key)
    if listed is not None:
        scores[listed] += _CERTAIN
    elif len(key) > 1 and key[0] in ("hurricane", "typhoon", "cyclone", "operation"):
        scores[OTHER] += _CERTAIN
    elif key[-1] == "system" and key[-2:-1] and key[-2] in lists.COMPANY_WORDS:
        scores[ORGANIZATION] += _CERTAIN
    elif len(key) > 1 and key[-1] in _BODIES and (key[2:] or key[0] not in lists.GIVEN_NAMES):
        scores[ORGANIZATION] += _CERTAIN / 3
    return scores.tobytes()
