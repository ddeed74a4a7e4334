"""The columns that describe a candidate word, the target, and how it stands to its verb."""

import numpy as np

from brutus.core.arrays import Hashes, Ints
from brutus.features import attributes
from brutus.features.batch import Batch, Constituents, Relations
from brutus.features.candidates import Candidates, Projections
from brutus.features.edges import highest_within, trim
from brutus.features.paths import find_paths
from brutus.features.symbols import (
    ABSENT,
    NONE,
    Column,
    Sequences,
    marks,
    numbers,
    yes_or_no,
)
from brutus.features.verb_columns import describe_words, neighbour, rank_in_row, window

BEFORE, AFTER, FUNCTOR_HEADS, ARGUMENT_HEADS, DOT = marks("before", "after", "→", "←", ".")


def word_columns(batch: Batch, verbs: Ints, projections: Projections) -> dict[str, Column]:
    candidates = projections.candidates
    verb, word = verbs[candidates.verb], candidates.word
    columns: dict[str, Column] = {
        "position": np.where(word < verb, BEFORE, AFTER),
        "word_class": batch.word["word_class"][word],
        "phrase": batch.node["category"][projections.node],
        **window(batch, "", word, 1),
        **_treepath_columns(batch, verb, word, projections.node),
        **_parg_columns(batch, verb, word, projections.link),
        **_object_columns(batch, word),
        **_span_columns(batch, verb, candidates),
    }
    if batch.tree:
        columns |= _cfg_columns(batch, batch.tree, verb, candidates)
    if batch.dependencies:
        columns |= _dependency_columns(batch.dependencies, verb, word)
    return columns


def _treepath_columns(batch: Batch, verb: Ints, word: Ints, node: Ints) -> dict[str, Column]:
    forest = batch.derivation
    paths = find_paths(forest.parent, forest.leaf[verb], forest.leaf[word])
    treepath = paths.labelled(batch.node["category"][paths.node])
    short = ~paths.down | (paths.node >= node[paths.row])
    relative = batch.lexical["kind"][batch.replay.head[paths.node]] == attributes.RELATIVIZER

    # From word to word, by the phrases that they head, which adjuncts on the way do not lengthen.
    hops = find_paths(batch.governor, verb, word)
    category = np.where(
        hops.at_apex(),
        batch.lexical["bare"][hops.node],
        batch.node["category"][batch.phrase[hops.node]],
    )
    beyond_verb = hops.node != verb[hops.row]
    return {
        "treepath": treepath,
        "short_treepath": treepath.where(short),
        "bare_treepath": paths.labelled(batch.node["bare"][paths.node])
        .where(short)
        .without_repeats(),
        "relative_clause": yes_or_no(np.bincount(paths.row, relative, len(word)) > 0),
        "head_path": hops.labelled(category).where(beyond_verb | ~hops.at_apex()),
        "tag_path": hops.labelled(batch.word["part_of_speech"][hops.node]).where(beyond_verb),
        "hops": numbers(np.bincount(hops.row, ~hops.down, len(word)).astype(np.int32) - 1),
        "apex_word": batch.word["word"][hops.apex],
        "apex_category": batch.lexical["category"][hops.apex],
    }


def _parg_columns(batch: Batch, verb: Ints, word: Ints, link: Ints) -> dict[str, Column]:
    replay = batch.replay
    functor = {name: column[replay.functor] for name, column in batch.lexical.items()}
    slot = numbers(replay.slot)
    modifies = slot == functor["modified_slot"]
    modified = np.zeros(len(batch.words), np.bool_)
    modified[replay.argument[modifies & (functor["modified"] == attributes.NOUN_PHRASE)]] = True

    def of_link(values: Hashes, missing: np.uint64) -> Hashes:
        return np.append(values, missing)[link]

    headship = of_link(np.where(modifies, ARGUMENT_HEADS, FUNCTOR_HEADS), NONE)
    own = np.append(replay.functor, -1)[link] == verb
    return {
        "np_modified": yes_or_no(modified[word]),
        "headship": headship,
        "parg": Sequences.joined(
            DOT, of_link(functor["bare"], ABSENT), of_link(slot, ABSENT), headship
        ),
        "slot": np.where(own, of_link(slot, NONE), NONE),
    }


def _object_columns(batch: Batch, word: Ints) -> dict[str, Column]:
    """A preposition's object. The content word is that object, or else the target itself."""
    complement = batch.complement[word]
    governs = (batch.kind[word] == attributes.PREPOSITION) & (complement >= 0)
    governs &= batch.governor[complement] == word
    content = np.where(governs, complement, word)
    described = describe_words(batch, word, np.where(governs, complement, -1), ABSENT)
    return {
        **{f"object_{name}": values for name, values in described.items()},
        "content_word": batch.word["word"][content],
        "content_tag": batch.word["tag"][content],
        "content_class": batch.word["word_class"][content],
    }


def _span_columns(batch: Batch, verb: Ints, candidates: Candidates) -> dict[str, Column]:
    start, end = trim(batch, candidates.start, candidates.end)
    before = candidates.word < verb
    left = np.bincount(candidates.verb, before).astype(np.int32)[candidates.verb]
    rank = rank_in_row(candidates.verb) - left
    gap = np.where(before, verb - end, start - verb - 1)
    columns: dict[str, Column] = {
        "rank": numbers(np.where(before, -rank, rank + 1)),
        "length": numbers(np.frexp(end - start)[1]),  # in binary digits
        "gap": numbers(np.frexp(gap)[1]),
        "last_class": batch.word["word_class"][end - 1],
    }
    edges = {
        "first": start,
        "last": end - 1,
        "preceding": neighbour(batch, start, -1),
        "following": neighbour(batch, end - 1, 1),
    }
    for name, word in edges.items():
        described = describe_words(batch, verb, word)
        columns[f"{name}_word"], columns[f"{name}_tag"] = described["word"], described["tag"]
    return columns


def _cfg_columns(
    batch: Batch, tree: Constituents, verb: Ints, candidates: Candidates
) -> dict[str, Column]:
    forest, word = tree.forest, candidates.word
    paths = find_paths(forest.parent, forest.leaf[verb], forest.leaf[word])
    treepath = paths.labelled(tree.label[paths.node])
    # The tree has no heads of its own, so the target heads what lies within its projection.
    node = highest_within(forest, batch.is_punctuation, word, candidates.start, candidates.end)
    whole = (forest.start[node] == candidates.start) & (forest.end[node] == candidates.end)
    return {
        "cfg_treepath": treepath,
        "cfg_short_treepath": treepath.where(~paths.down | (paths.node >= node[paths.row])),
        "cfg_ancestor": tree.label[paths.apex],
        "cfg_phrase": tree.label[node],
        "cfg_agrees": yes_or_no(whole) * (tree.label[node] != ABSENT),
    }


def _dependency_columns(dependencies: Relations, verb: Ints, word: Ints) -> dict[str, Column]:
    head, relation = dependencies
    below, above = head[word] == verb, head[verb] == word
    known = relation[word] != ABSENT
    paths = find_paths(head, verb, word)
    return {
        "dependency_exists": yes_or_no(below | above) * known,
        "dependency_relation": np.select([below, above], [relation[word], relation[verb]], NONE)
        * known,
        "dependency_path": paths.labelled(relation[paths.node]).where(~paths.at_apex()),
    }
