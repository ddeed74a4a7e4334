import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from brutus.core.strings import Strings
from brutus.core.trees import Tree
from brutus.parser.brackets import labelled_spans, labelled_trees
from brutus.parser.decoders.cfg import best_brackets


def phrase(label, children):
    labels = (*(name for child in children for name in child.labels), label)
    return Tree(labels, (*(n for child in children for n in child.arities), len(children)))


def phrases(children):
    labels = st.sampled_from(["S", "NP", "VP"])
    return st.builds(phrase, labels, st.lists(children, min_size=1, max_size=3))


leaves = st.sampled_from(["NN", "VBD", ","]).map(lambda tag: Tree((tag,), (0,)))


@given(phrases(st.recursive(leaves, phrases, max_leaves=8)))
def test_a_tree_is_rebuilt_from_its_spans(tree):
    chains, n = labelled_spans(tree), len(tree.leaves())
    logits = np.full((2 * n, n), -1, np.float32)
    for start, end in chains:
        logits[[start, n + start], end - 1] = 1
    _, _, arity = best_brackets(logits, np.array([0, n, 2 * n], np.int32))
    tags, labels = Strings.of(tree.leaves() * 2), Strings.of([*chains.values()] * 2)
    assert labelled_trees(tags, labels, arity).split() == [tree, tree]


def test_a_unary_chain_is_one_label_from_the_top_down():
    assert labelled_spans(Tree(("VB", "VP", "S"), (0, 1, 1))) == {(0, 1): "S+VP"}
