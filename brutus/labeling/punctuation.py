"""Two rules that follow the Wall Street Journal, whose annotation the open treebanks lack."""

from typing import Any

import numpy as np

from brutus.core.arrays import Ints
from brutus.core.propositions import base_role, is_core
from brutus.core.strings import Strings
from brutus.features import attributes
from brutus.features.batch import Batch
from brutus.features.edges import highest_within
from brutus.features.symbols import symbol
from brutus.labeling.decoding import BY_QUOTATION, Arguments
from brutus.labeling.predicates import Predicates

_CLAUSE = np.uint64(symbol("s"))
_SPEECH = {
    *("acknowledge", "add", "admit", "agree", "argue", "believe", "claim", "complain", "concede"),
    *("conclude", "contend", "declare", "explain", "insist", "note", "observe", "predict"),
    *("recall", "report", "say", "suggest", "warn", "write"),
}
_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_STARTS_AN_ADJUNCT = frozenset({"VBG", "VBN", "WDT", "WP", "WRB"})


def without_closing_comma(batch: Batch, start: Ints, end: Ints) -> Ints:
    """The spans' ends. Spans are compared without such a comma, which the rule adds afterwards."""
    return end - ((batch.kind[end - 1] == attributes.COMMA_MARK) & (end - start > 1))


def with_closing_commas(batch: Batch, words: Ints, arguments: Arguments) -> Arguments:
    """A phrase before its predicate keeps its appositive's closing comma: "Ortiz, a nurse,"."""
    predicate, role, start, end, _, _ = arguments
    is_comma = np.append(batch.kind == attributes.COMMA_MARK, False)
    before = np.concatenate([[0], is_comma.cumsum()])
    node = highest_within(batch.derivation, batch.is_punctuation, start, start, end)
    closes = is_comma[end] & (before[end] > before[start]) & (end < words[predicate])
    closes &= role.map(is_core, np.bool_) & (batch.node["bare"][node] != _CLAUSE)
    closes[:-1] &= (predicate[1:] != predicate[:-1]) | (start[1:] != end[:-1])
    return arguments._replace(end=end + closes)


def with_quotations(batch: Batch, predicates: Predicates, arguments: Arguments) -> Arguments:
    """A quotation wrapped round its verb, as in "The bridge, officials said, is safe".

    Its halves become `ARG1` and `C-ARG1`, in place of whatever lay in them.
    """
    verb, role, start, end, confidence, _ = arguments
    word, is_speech = predicates.word[verb], predicates.lemma.isin(_SPEECH)[verb]
    left, right = np.minimum(start, word), np.maximum(end, word + 1)
    speakers = role.equals("ARG0") & is_speech & batch.tags.isin(_FINITE)[word]
    speakers &= (left > batch.sentence_start[word]) & (right + 2 < batch.sentence_end[word])
    kept, end = np.ones(len(verb), np.bool_), end.copy()
    halves: list[tuple[Any, ...]] = []
    for at in np.flatnonzero(speakers).tolist():
        if not _is_between_commas(batch, left[at], right[at]):
            continue
        own = np.arange(*np.searchsorted(verb, [verb[at], verb[at] + 1]))
        between = (left[at] <= start[own]) & (start[own] < right[at])
        if "ARG1" not in map(base_role, role.at(own[between]).tolist()):
            kept[own], end[own] = between, np.minimum(end[own], right[at])
            least = confidence[own].min()
            before = "ARG1", batch.sentence_start[word[at]], left[at]
            after = "C-ARG1", right[at], batch.sentence_end[word[at]]
            halves += [(verb[at], *half, least, BY_QUOTATION) for half in (before, after)]
    if not halves:
        return arguments
    old = arguments._replace(end=end).take(kept)
    new_verb, new_role, *others = zip(*halves, strict=True)
    old_others: tuple[np.ndarray, ...] = old[2:]
    merged = Arguments(
        np.concatenate([old.predicate, new_verb]),
        Strings.concatenate([old.role, Strings.of(new_role)]),
        *map(np.append, old_others, others, strict=True),
    )
    return merged.take(np.lexsort((merged.start, merged.predicate)))


def _is_between_commas(batch: Batch, left: int, right: int) -> bool:
    """Whether commas set these words off, and a clause or a quotation goes on after them."""
    if batch.kind[right] != attributes.COMMA_MARK or not batch.is_punctuation[left - 1]:
        return False
    if attributes.COMMA_MARK not in batch.kind[max(batch.sentence_start[left], left - 2) : left]:
        return False
    rest = batch.tags.at(np.arange(right + 1, batch.sentence_end[right])).tolist()
    is_clause = rest[0] not in _STARTS_AN_ADJUNCT and not _FINITE.isdisjoint(rest)
    return is_clause or batch.kind[right + 1] == attributes.OPENING
