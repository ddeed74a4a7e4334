from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from brutus.core.documents import NoParse
from brutus.core.sentences import DependencyTree, Sentence
from brutus.core.trees import Tree
from brutus.formats.parses.alignment import with_view
from brutus.formats.parses.auto import read_auto
from brutus.formats.parses.companions import dependency_view, tree_view
from brutus.formats.parses.conll import format_conllu, read_conll
from tests.parses import format_penn, read_penn

QUOTED = "(S1 (S (`` ``) (NP (JJ Low) (HYPH -) (VBG lying) (NNS farms)) (VP (VBD sank)) ('' '')))"


def words(text):
    return Sentence(tuple(text.split()))


def test_a_tree_loses_quotes_and_joins_hyphens():
    attached = tree_view([QUOTED], "t").attach(words("Low-lying farms sank"))
    assert format_penn(attached) == "(TOP (S (NP (VBG Low-lying) (NNS farms)) (VP (VBD sank))))\n"


def test_a_tree_gains_quotes_high_and_splits_hyphens():
    view = tree_view(["(S1 (S (NP (JJ Low-lying) (NNS farms)) (VP (VBD sank))))"], "t")
    assert format_penn(view.attach(words('" Low - lying farms " sank'))) == (
        "(TOP (S ('' \") (NP (JJ Low) (JJ -) (JJ lying) (NNS farms)) ('' \") (VP (VBD sank))))\n"
    )


def test_a_joined_word_keeps_the_dependencies_of_its_head():
    rows = ["We PRP 2 SUB", "can MD 0 ROOT", "not RB 2 VMOD", '" `` 2 P', "go VB 2 VC"]
    attached = dependency_view(rows, "d").attach(words("We cannot go"))
    assert attached.dependencies == DependencyTree((1, -1, 1), ("SUB", "ROOT", "VC"))


def test_either_file_may_lack_sentences():
    lines = [f"(S1 (NP (NN {word})))" for word in "abde"]
    view = tree_view([*lines, "(S1 (S (NN f)))"], "t")
    a, d, c, e, f, g = (view.attach(words(word)) for word in "adcefg")
    assert [sentence.tree.labels for sentence in (a, d, e)] == [("NN", "NP")] * 3
    assert str(c).startswith("t, line 4: expected a parse of 'c', but this is 'e'")
    assert isinstance(f, NoParse)
    assert "the file has ended" in g.cause


def test_skipping_keeps_the_place_in_a_long_file():
    view = tree_view([f"(S1 (X{number} (CD {number})))" for number in range(2000)], "t")
    view.skip(1500)
    assert view.attach(words("1500")).tree.labels[-1] == "X1500"


@st.composite
def tokenisations(draw):
    tokens = [""]
    for letter in "abcdef":
        tokens[-1] += letter
        tokens += draw(st.sampled_from([[], [""], ["-", ""], ['"', ""], [",", "''", ""]]))
    return tuple(filter(None, [draw(st.sampled_from(["", "``"])), *tokens]))


@given(tokenisations(), tokenisations(), st.data())
def test_any_tokenisation_gets_well_formed_views(ours, theirs, data):
    count = len(theirs)
    heads = tuple(data.draw(st.integers(-1, token - 1)) for token in range(count))
    arities = (0,) * count + (2,) * (count - 1)
    view = Sentence(
        theirs,
        ("NN",) * count,
        tree=Tree(tuple("NP" if arity else "NN" for arity in arities), arities),
        dependencies=DependencyTree(heads, ("dep",) * count),
    )
    moved = with_view(Sentence(ours), view)
    assert moved.tree.spans()[-1] == (0, len(ours))
    assert next(read_penn([format_penn(moved)], "t")).tree == moved.tree
    assert next(read_conll(format_conllu(moved).splitlines(), "d")) == replace(moved, tree=None)


def test_the_real_ccgbank_finds_its_penn_trees(data):
    folder = data / "samples/ccgbank"
    view = tree_view((folder / "wsj-10.mrg").read_text().splitlines(), "mrg")
    for sentence in read_auto((folder / "wsj-10.auto").read_text().splitlines(), "auto"):
        assert len(view.attach(sentence).tree.leaves()) == len(sentence.words)
