from brutus.core.forests import plant
from brutus.core.trees import Tree


def test_nodes_and_words_are_numbered_through_the_batch():
    lone, clause = Tree(("NN",), (0,)), Tree(("NN", "NP", "VBD", "S"), (0, 1, 0, 2))
    forest, labels = plant([lone, clause])
    assert [labels[label] for label in forest.label] == ["NN", "NN", "NP", "VBD", "S"]
    assert forest.parent.tolist() == [-1, 2, 4, 4, -1]
    assert forest.next_sister.tolist() == [-1, -1, 3, -1, -1]
    assert forest.leaf.tolist() == [0, 1, 3]
    assert list(zip(forest.start[1:] - 1, forest.end[1:] - 1, strict=True)) == clause.spans()
