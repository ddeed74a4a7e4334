import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus.core.documents import NoParse
from brutus.core.errors import InputError
from brutus.core.sentences import Sentence
from brutus.formats.parses.penn import Node, read_raw_trees, sentence_of
from brutus.formats.propbank.gold_conll import format_gold_conll, read_gold_conll
from tests.parses import format_penn, read_penn

PASSIVE = """\
( (S (NP-SBJ-1 (NNS Roads))
     (VP (VBD were)
         (VP (VBN shut)
             (NP (-NONE- *-1))
             (PP-LOC-PRD=2 (IN in) (NP (CD 1\\/2) (-LRB- -LRB-)))))
     (. .)))
"""
RAIN = "(S1 (S (NP (NN Rain)) (VP (VBD fell))))"
LABELS = ["S", "NP-SBJ=1", "", "-1", "*", "X*"]

leaves = st.builds(
    Node, st.sampled_from(["NN", "VBD", ",", "-LRB-"]), word=st.text("ab(){}<>/*#é.", min_size=1)
)
raw_trees = st.recursive(
    leaves,
    lambda below: st.builds(
        Node, st.sampled_from(LABELS), st.lists(below, min_size=1, max_size=3).map(tuple)
    ),
)


def read(text):
    return list(read_penn(text.splitlines(keepends=True), "trees.mrg"))


def test_a_sentence_has_no_traces_function_tags_or_escapes():
    [sentence] = read(PASSIVE)
    assert sentence.words == ("Roads", "were", "shut", "in", "1/2", "(", ".")
    assert format_penn(sentence) == (
        "(TOP (S (NP (NNS Roads)) (VP (VBD were) (VP (VBN shut) "
        "(PP (IN in) (NP (CD 1/2) (-LRB- -LRB-))))) (. .)))\n"
    )


def test_a_raw_tree_keeps_them():
    [(line, raw)] = read_raw_trees(PASSIVE.splitlines(), "trees.mrg")
    nodes = {node.word or node.label: node for node in raw.walk()}
    assert line == 1
    assert nodes["NP-SBJ-1"].index == nodes["*-1"].index == 1
    place = nodes["PP-LOC-PRD=2"]
    assert (place.category, place.function_tags, place.index) == ("PP", {"LOC", "PRD"}, None)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: " ".join(text.split()),
        lambda text: "".join(f"  {line}\n\n" for line in text.splitlines()),
        lambda text: "".join(f"{line.strip()}\n" for line in text.splitlines()),
        lambda text: text.replace("( (S", "(ROOT\n  (S"),
        lambda text: "*x* a notice *x*\n" + text,
    ],
)
def test_layout_does_not_matter(save):
    assert read(save(PASSIVE * 2)) == read(PASSIVE) * 2


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (PASSIVE.replace("(. .)))", "(. .))"), "never closed"),
        (PASSIVE.replace("were)", "were)))"), "extra ')'"),
        ("(S1 (NP (DT a) storm))\n", "'storm' has no tag"),
        ("(S1 (NP (DT)))\n", "is empty"),
        ("Parsing line 2 of 3\n", "expected a bracketed tree"),
        ("(S1 " + "(S " * 500 + "(NN a)" + ")" * 501 + "\n", "levels deep"),
    ],
)
def test_a_bad_tree_is_one_error_and_spares_its_neighbours(bad, cause):
    first, error, last = read(f"{RAIN}\n{bad}{RAIN}\n")
    assert first == last == read(RAIN)[0]
    assert str(error).startswith("trees.mrg, line 2: ")
    assert cause in error.cause


@pytest.mark.parametrize("failure", ["(S1 (S (NN Rain) (NN fell)))", "(())", "0 b"])
def test_a_parsers_failure_is_no_sentence(failure):
    assert read(f"{RAIN}\n{failure}\n")[1] == NoParse("trees.mrg", 1, 2)


def test_each_n_best_list_gives_its_first_tree():
    worse = RAIN.replace("NN", "NNP")
    text = f"2 a\n-1.5 -9e-2\n{RAIN}\n-3 -12.1\n{worse}\n\n1\tb\n-2.5\n{worse}\n"
    assert [sentence.tags[0] for sentence in read(text)] == ["NN", "NNP"]


def test_auxiliaries_get_the_treebanks_tags():
    words = "(MD may) (RB not) (AUX have) (AUX been) (AUXG being) (PRP we) (AUX do) (AUX was)"
    [sentence] = read(f"(S1 (VP {words}))")
    assert sentence.tags == ("MD", "RB", "VB", "VBN", "VBG", "PRP", "VBP", "VBD")


@given(raw_trees)
def test_what_is_written_reads_back(raw):
    sentence = sentence_of(raw)
    assert read(format_penn(sentence)) == [sentence]
    named = sentence_of(raw, "a.1")
    assert list(read_gold_conll(format_gold_conll(named).splitlines(), "a")) == [named]


@given(st.lists(st.sampled_from(["(", ")", "S", " ", "\n", "-NONE-", "2 a", "(NN a)"])))
def test_no_text_makes_the_reader_raise(pieces):
    for item in read("".join(pieces)):
        assert isinstance(item, InputError | NoParse) or len(item.tags) == len(item.words) > 0


def test_the_real_samples(data):
    def sample(name):
        sentences = read((data / "samples" / name).read_text())
        assert all(isinstance(sentence, Sentence) for sentence in sentences)
        return sentences

    [best] = sample("charniak/1best.txt")
    assert (best.words[0], len(best.words), best.tree.labels[-1]) == ("(", 11, "PRN")
    assert sample("charniak/pretty.txt") == [best]
    assert [s.tags for s in sample("charniak/nbest.txt")] == [("DT", "VBZ", "DT", "NN", ".")]
    assert len(sample("ccgbank/wsj-10.mrg")) == 10
