"""A quotation that is wrapped round its verb, as in "The bridge, officials said, is safe"."""

import numpy as np

from brutus.core.arrays import Ints
from brutus.core.trees import Span
from brutus.features import facets
from brutus.features.batch import Batch
from brutus.features.symbols import symbols

_CLAUSE, _DECLARATIVE = symbols(["s", "dcl"])


def wrapped_quotations(batch: Batch, verbs: Ints) -> dict[int, tuple[Span, Span]]:
    """The two halves of each such quotation, by the index of its verb.

    The verb's own clause modifies the quoted one, so no word heads either half. PropBank gives
    them all of the quoted clause that is left, punctuation included.
    """
    forest, head = batch.derivation, batch.replay.head
    aside = batch.phrase[verbs]
    modifies = (batch.node["kind"][aside] == facets.MODIFIER) & (forest.parent[aside] >= 0)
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
