import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus.ccg.rules import unexplained_steps
from brutus.model.folder import load_model
from brutus.parser.parser import MAX_WORDS, Parser


@pytest.fixture(scope="module")
def parser():
    return Parser(load_model("news").parser_folder)


def test_a_plain_sentence_gets_three_views_that_agree(parser):
    sentence = parser.parse(["The", "council", "closed", "two", "libraries", "."]).sentence
    assert sentence.tags == ("DT", "NN", "VBD", "CD", "NNS", ".")
    assert sentence.lemmas == ("the", "council", "close", "two", "library", ".")
    assert sentence.derivation.leaves()[2] == r"(S[dcl]\NP)/NP"
    assert not sentence.fragments
    assert not unexplained_steps(sentence.derivation)
    assert {(0, 2), (3, 5)} <= set(sentence.tree.spans()) & set(sentence.derivation.spans())
    assert sentence.dependencies.heads == (1, 2, -1, 4, 2, 2)


@given(st.lists(st.text(max_size=6) | st.sampled_from(["[SEP]", "said", ","]), min_size=1))
def test_every_view_covers_any_words(parser, words):
    sentence = parser.parse(words).sentence
    assert sentence.tree.leaves() == list(sentence.tags)
    assert len(sentence.derivation.leaves()) == len(sentence.lemmas) == len(words)
    assert sentence.dependencies.heads.count(-1) == 1


def test_the_longest_sentence_of_the_longest_words_fits_the_encoder(parser):
    assert len(parser.parse(["xqzj" * 500] * MAX_WORDS).sentence.tags) == MAX_WORDS
