"""A quotation that is wrapped round its verb, as in "The bridge, officials said, is safe"."""

from collections.abc import Mapping, Sequence

import numpy as np

from brutus.core.arrays import Ints
from brutus.core.trees import Span
from brutus.features import attributes
from brutus.features.batch import Batch
from brutus.features.symbols import symbols

_CLAUSE, _DECLARATIVE = symbols(["s", "dcl"])
_SPEECH = {
    *("acknowledge", "add", "admit", "agree", "argue", "believe", "claim", "complain", "concede"),
    *("conclude", "contend", "declare", "explain", "insist", "note", "observe", "predict"),
    *("recall", "report", "say", "suggest", "warn", "write"),
}
_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_STARTS_AN_ADJUNCT = frozenset({"VBG", "VBN", "WDT", "WP", "WRB"})

Quotations = dict[int, tuple[Span, Span]]


def wrapped_quotations(batch: Batch, verbs: Ints) -> Quotations:
    """The two halves of each such quotation, by the index of its verb.

    The verb's own clause modifies the quoted one, so no word heads either half. PropBank gives
    them all of the quoted clause that is left, punctuation included.
    """
    forest, head = batch.derivation, batch.replay.head
    aside = batch.phrase[verbs]
    modifies = (batch.node["kind"][aside] == attributes.MODIFIER) & (forest.parent[aside] >= 0)
    finite = batch.lexical["result_feature"][verbs] == _DECLARATIVE
    found = {}
    for index in np.flatnonzero(modifies & finite).tolist():
        verb, node = verbs[index], aside[index]
        if "S[dcl]" not in batch.describe(verb).arguments or _has_clause(batch, verb, node):
            continue
        host = forest.parent[node]
        while batch.node["bare"][host] != _CLAUSE and forest.parent[host] >= 0:
            host = forest.parent[host]
        if batch.node["bare"][host] != _CLAUSE:
            continue
        while (
            host != batch.phrase[head[host]] and batch.node["bare"][forest.parent[host]] == _CLAUSE
        ):
            host = forest.parent[host]
        span = slice(forest.start[node], forest.end[node])
        words = span.start + np.flatnonzero(~batch.is_punctuation[span])
        first, last = words.min(initial=verb), words.max(initial=verb) + 1
        start, end = forest.start[host], forest.end[host]
        if batch.is_punctuation[start:first].all() or batch.is_punctuation[last:end].all():
            continue
        found[index] = (start, first), (last, end)
    return found


def _has_clause(batch: Batch, verb: int, phrase: int) -> bool:
    """Whether the verb has its clause inside its own phrase."""
    forest, replay = batch.derivation, batch.replay
    slot = batch.describe(verb).arguments.index("S[dcl]") + 1
    links = slice(replay.first_dependency[verb], replay.first_dependency[verb + 1])
    said = replay.argument[links][replay.slot[links] == slot]
    return bool(((forest.start[phrase] <= said) & (said < forest.end[phrase])).any())


def between_commas(
    batch: Batch, verbs: Ints, lemmas: Sequence[str], speakers: Mapping[int, Span]
) -> Quotations:
    """Such quotations by their punctuation, for a parser that has seldom seen one.

    `speakers` holds the span of each verb's `ARG0`.
    """
    found = {}
    for index, (first, last) in speakers.items():
        verb = int(verbs[index])
        if lemmas[index] not in _SPEECH or batch.tags[verb] not in _FINITE:
            continue
        start, end = int(batch.sentence_start[verb]), int(batch.sentence_end[verb])
        first, last = min(first, verb), max(last, verb + 1)
        before = batch.kind[max(start, first - 2) : first].tolist()
        if attributes.COMMA_MARK not in before or not batch.is_punctuation[first - 1]:
            continue
        if last + 2 >= end or batch.kind[last] != attributes.COMMA_MARK:
            continue
        rest = batch.tags[last + 1 : end]
        is_clause = rest[0] not in _STARTS_AN_ADJUNCT and not _FINITE.isdisjoint(rest)
        if is_clause or batch.kind[last + 1] == attributes.OPENING:
            found[index] = (start, first), (last, end)
    return found
