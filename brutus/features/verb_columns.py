"""The columns that describe a verb."""

import numpy as np

from brutus.core.arrays import Flags, Hashes, Ints
from brutus.core.strings import Strings
from brutus.features import attributes
from brutus.features.batch import Batch, Constituents, Relations
from brutus.features.paths import find_paths
from brutus.features.symbols import (
    ABSENT,
    COMMA,
    NONE,
    YES,
    Column,
    Sequences,
    marks,
    symbol,
    symbols,
)

SLOTS = (1, 2, 3, 4)
RELATIONS = (1, 2, 3, 4, 5, 6)  # a verb's first distinct relations, each a column
ACTIVE, PASSIVE, EDGE, VERB = marks("active", "passive", "<edge>", "_")
_PSS, _PT, _DCL, _VBN = symbols(["pss", "pt", "dcl", "VBN"])
_OFFSETS = {-2: "_left2", -1: "_left", 0: "", 1: "_right", 2: "_right2"}


def window(batch: Batch, prefix: str, word: Ints, reach: int) -> dict[str, Column]:
    """The words, tags and categories within `reach` of each word."""
    columns: dict[str, Column] = {}
    for offset in range(-reach, reach + 1):
        for name, values in describe_words(batch, word, neighbour(batch, word, offset)).items():
            columns[f"{prefix}{name}{_OFFSETS[offset]}"] = values
    return columns


def neighbour(batch: Batch, word: Ints, offset: int) -> Ints:
    """The word so many places on in the same sentence, or -1."""
    other = word + offset
    inside = (batch.sentence_start[word] <= other) & (other < batch.sentence_end[word])
    return np.where(inside, other, -1)


def describe_words(
    batch: Batch, near: Ints, word: Ints, missing: np.uint64 = EDGE
) -> dict[str, Hashes]:
    """The spelling, tag and category of words in the sentences of `near`; `missing` for -1."""
    found = word >= 0
    spelling = np.where(found, batch.word["word"][word], missing)
    return {
        "word": spelling * (batch.word["word"][near] != ABSENT),
        "tag": np.where(found, batch.word["tag"][word], missing),
        "category": np.where(found, batch.lexical["category"][word], missing),
    }


def is_passive(batch: Batch, verbs: Ints) -> Flags:
    form = batch.lexical["result_feature"][verbs]
    return (form == _PSS) | ((batch.word["tag"][verbs] == _VBN) & (form != _PT) & (form != _DCL))


def fillers(batch: Batch, verbs: Ints) -> Ints:
    """[slots, verbs]: the first word that fills each slot, or -1."""
    replay = batch.replay
    filler = np.full((len(SLOTS), len(batch.words)), -1, np.int32)
    links = np.flatnonzero(replay.slot <= len(SLOTS))[::-1]
    filler[replay.slot[links] - 1, replay.functor[links]] = replay.argument[links]
    return np.ascontiguousarray(filler[:, verbs])


def verb_columns(batch: Batch, verbs: Ints, lemmas: Strings) -> dict[str, Column]:
    lexical = {name: column[verbs] for name, column in batch.lexical.items()}
    voice = np.where(is_passive(batch, verbs), PASSIVE, ACTIVE)
    governor = describe_words(batch, verbs, batch.governor[verbs], NONE)
    columns: dict[str, Column] = {
        "lemma": lemmas.map(symbol, np.uint64),
        "result_feature": lexical["result_feature"],
        "argument_count": lexical["slots"],
        "verb_bare": lexical["bare"],
        "voice": voice,
        "valency": Sequences.joined(COMMA, lexical["bare"], voice),
        "verb_phrase": batch.node["category"][batch.phrase[verbs]],
        "wordless": YES * (batch.word["word"][verbs] == ABSENT),
        **window(batch, "verb_", verbs, 2),
        **{f"governor_{name}": values for name, values in governor.items()},
        **_slot_columns(batch, verbs),
        **_dependent_columns(batch, verbs),
    }
    if batch.tree:
        columns["cfg_sisters"] = _sisters(batch.tree, verbs)
    if batch.dependencies:
        columns |= _relation_columns(batch.dependencies, verbs)
    return columns


def _slot_columns(batch: Batch, verbs: Ints) -> dict[str, Column]:
    forest, columns = batch.derivation, dict[str, Column]()
    leaf = ceiling = forest.leaf[verbs]
    headwords = []
    for slot, filler in zip(SLOTS, fillers(batch, verbs), strict=True):
        described = describe_words(batch, verbs, filler, ABSENT)
        columns |= {f"slot{slot}_{name}": values for name, values in described.items()}
        headwords.append(described["word"])
        paths = find_paths(forest.parent, leaf, np.where(filler < 0, leaf, forest.leaf[filler]))
        labels = batch.node["category"][paths.node] * (filler[paths.row] >= 0)
        columns[f"slot{slot}_treepath"] = paths.labelled(labels)
        ceiling = np.maximum(ceiling, paths.apex)
    headwords[0] = np.where(headwords[0] == ABSENT, NONE, headwords[0])
    heads = Sequences.joined(COMMA, *headwords)
    worded = batch.word["word"][verbs[heads.row]] != ABSENT
    columns["argument_headwords"] = heads._replace(item=heads.item * worded)

    # The verb combines with the sister of each node up to where its last slot is filled.
    climb = find_paths(forest.parent, leaf, np.maximum(ceiling, batch.phrase[verbs]))
    sister, parent = forest.next_sister[climb.node], forest.parent[climb.node]
    sister = np.where(sister < 0, forest.first_child[parent], sister)
    kind = batch.node["kind"][sister]
    combines = ~climb.at_apex() & (sister != climb.node) & (kind != attributes.SEPARATOR)
    adjunct = (kind == attributes.MODIFIER) & (batch.replay.head_child[parent] == climb.node)
    sisters = Sequences.listed(len(verbs), climb.row, batch.node["category"][sister])
    columns["combinations"] = sisters.where(combines)
    columns["subcategorization"] = sisters.where(combines & ~adjunct)
    return columns


def _dependent_columns(batch: Batch, verbs: Ints) -> dict[str, Column]:
    """The first particle and the first preposition that hang from the verb, on its right."""
    following = (batch.governor >= 0) & (batch.governor < np.arange(len(batch.words)))
    columns: dict[str, Column] = {}
    for name, kind in (("particle", attributes.PARTICLE), ("preposition", attributes.PREPOSITION)):
        words = np.flatnonzero(following & (batch.kind == kind))[::-1]
        first = np.full_like(batch.governor, -1)
        first[batch.governor[words]] = words
        described = describe_words(batch, verbs, first[verbs], NONE)
        columns[f"{name}_word"], columns[f"{name}_tag"] = described["word"], described["tag"]
    return columns


def _children(parent: Ints, of: Ints) -> tuple[Ints, Ints]:
    """The children of the nodes `of`, in order: each one's index into `of`, and itself."""
    order = np.argsort(parent, kind="stable").astype(np.int32)
    first, last = np.searchsorted(parent[order], [of, of + 1])
    row = np.repeat(np.arange(len(of), dtype=np.int32), last - first)
    return row, order[first[row] + rank_in_row(row)]


def rank_in_row(row: Ints) -> Ints:
    """How many items of the same row come before each item. Rows are ascending."""
    return (np.arange(len(row)) - np.searchsorted(row, row)).astype(np.int32)


def _sisters(tree: Constituents, verbs: Ints) -> Sequences:
    leaf = tree.forest.leaf[verbs]
    parent = tree.forest.parent[leaf]
    row, node = _children(tree.forest.parent, np.where(parent < 0, leaf, parent))
    label = tree.label[node]
    label = np.where((node == leaf[row]) & (label != ABSENT), VERB, label)
    return Sequences.listed(len(verbs), row, label)


def _relation_columns(dependencies: Relations, verbs: Ints) -> dict[str, Column]:
    own = dependencies.relation[verbs]
    row, child = _children(dependencies.head, verbs)
    order = np.lexsort((dependencies.relation[child], row))
    distinct = Sequences.listed(len(verbs), row, dependencies.relation[child[order]])
    distinct = distinct.without_repeats()
    each = np.zeros((len(RELATIONS) + 1, len(verbs)), np.uint64)
    each[np.minimum(rank_in_row(distinct.row), len(RELATIONS)), distinct.row] = distinct.item
    return {
        "verb_relation": own,
        "relations": distinct,
        **{f"any_relation{number}": each[number - 1] for number in RELATIONS},
    }
