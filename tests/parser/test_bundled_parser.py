import numpy as np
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
    [(sentence, _)] = parser.parse([["The", "council", "closed", "two", "libraries", "."]])
    assert sentence.tags == ("DT", "NN", "VBD", "CD", "NNS", ".")
    assert sentence.lemmas == ("the", "council", "close", "two", "library", ".")
    assert sentence.derivation.leaves()[2] == r"(S[dcl]\NP)/NP"
    assert not sentence.fragments
    assert not unexplained_steps(sentence.derivation)
    assert {(0, 2), (3, 5)} <= set(sentence.tree.spans()) & set(sentence.derivation.spans())
    assert sentence.dependencies.heads == (1, 2, -1, 4, 2, 2)


@given(st.lists(st.text(max_size=6) | st.sampled_from(["[SEP]", "said", ","]), min_size=1))
def test_every_view_covers_any_words(parser, words):
    [(sentence, _)] = parser.parse([words])
    assert sentence.tree.leaves() == list(sentence.tags)
    assert len(sentence.derivation.leaves()) == len(sentence.lemmas) == len(words)
    assert sentence.dependencies.heads.count(-1) == 1


def test_the_longest_sentence_of_the_longest_words_fits_the_encoder(parser):
    [(sentence, _)] = parser.parse([["xqzj" * 500] * MAX_WORDS])
    assert len(sentence.tags) == MAX_WORDS


@given(st.integers(1, 40), st.integers(2, 12), st.randoms())
def test_neighbours_change_no_bit_of_a_sentence_s_scores(parser, length, count, rng):
    words = ["Crews", "shut", "the", "unpassable", "roads", ",", "officials", "said", "."]
    sentences = [rng.choices(words, k=length) for _ in range(count)]
    verbs = [np.array(rng.sample(range(length), rng.randint(1, length))) for _ in sentences]
    parsed, evidence = zip(*parser.parse(sentences), strict=True)
    heads = evidence[0].heads
    [alone] = parser.parse(sentences[-1:])
    assert alone.sentence == parsed[-1]
    for own, shared in zip(alone.evidence[1:], evidence[-1][1:], strict=True):
        assert np.array_equal(own, shared)
    [tags] = heads.role_tags([alone.evidence], verbs[-1:])
    assert np.array_equal(tags, heads.role_tags(evidence, verbs)[-1])
