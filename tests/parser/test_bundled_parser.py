import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus.ccg.rules import unexplained_steps
from brutus.core.arrays import offsets_of
from brutus.core.strings import Strings
from brutus.model.folder import load_model
from brutus.parser.inputs import MAX_WORDS
from brutus.parser.parser import Parser


@pytest.fixture(scope="module")
def parser():
    return Parser(load_model("news").parser_folder)


def parse(parser, sentences, given=None):
    words = Strings.of(word for sentence in sentences for word in sentence)
    given = np.full(len(words), -1) if given is None else given
    return parser.parse(words, offsets_of(map(len, sentences)), given)


def test_a_plain_sentence_gets_three_views_that_agree(parser):
    [sentence] = parse(parser, [["The", "council", "closed", "two", "libraries", "."]]).sentences()
    assert sentence.tags == ("DT", "NN", "VBD", "CD", "NNS", ".")
    assert sentence.derivation.leaves()[2] == r"(S[dcl]\NP)/NP"
    assert not sentence.fragments
    assert not unexplained_steps(sentence.derivation)
    assert {(0, 2), (3, 5)} <= set(sentence.tree.spans()) & set(sentence.derivation.spans())
    assert sentence.dependencies.heads == (1, 2, -1, 4, 2, 2)


@given(st.lists(st.text(max_size=6) | st.sampled_from(["[SEP]", "said", ","]), min_size=1))
def test_every_view_covers_any_words(parser, words):
    [sentence] = parse(parser, [words]).sentences()
    assert sentence.tree.leaves() == list(sentence.tags)
    assert len(sentence.derivation.leaves()) == len(words)
    assert sentence.dependencies.heads.count(-1) == 1


def test_the_longest_sentence_of_the_longest_words_fits_the_encoder(parser):
    [sentence] = parse(parser, [["xqzj" * 500] * MAX_WORDS]).sentences()
    assert len(sentence.tags) == MAX_WORDS


@given(st.integers(1, 40), st.integers(2, 12), st.randoms())
def test_neighbours_change_no_bit_of_a_sentence_s_scores(parser, length, count, rng):
    words = ["Crews", "shut", "the", "unpassable", "roads", ",", "officials", "said", "."]
    sentences = [rng.choices(words, k=length) for _ in range(count)]
    given = np.array(rng.choices([0, 1], k=length * count))
    given[-1] = 1
    shared, alone = parse(parser, sentences, given), parse(parser, sentences[-1:], given[-length:])
    assert alone.sentences() == shared.sentences()[-1:]
    for name in ("spans", "senses", "role_tags"):
        own = getattr(alone.scores, name)
        assert np.array_equal(own, getattr(shared.scores, name)[-len(own) :])
