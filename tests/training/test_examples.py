"""Training examples: what a corpus leaves unknown, their augmentation, and words for skeletons."""

import lzma
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus.formats.propbank.frames import Roleset
from brutus.formats.propbank.gold_conll import read_gold_conll
from brutus.training.network.data.augmentation import augmented, recased
from brutus.training.network.data.examples import NO, UNLABELLED, YES, example_of
from brutus.training.recipes.held_out import HeldOut
from brutus.training.recipes.skeletons import SkeletonFiller
from brutus.training.recipes.word_corpora import read_entity_columns, read_masc_entities


def sentence(table):
    rows = (f"d 0 {token} {row}" for token, row in enumerate(table.strip().splitlines()))
    [read] = read_gold_conll(rows, "table")
    return read


SALE = sentence("""
"       ``  (TOP(S*  -    -       *       *        *
The     DT  (S(NP*   -    -       *       (ARG1*   (ARG1*
sale    NN  *)       sell sell.01 (V*)    *)       *
fetched VBD (VP*     -    fetch.1 *       (V*)     *
for     IN  (PP*     -    -       *       (ARG3*   *
$       $   (NP(QP*  -    -       *       *        *
5       CD  *        -    -       *       *        *
million CD  *)))))   -    -       *       *)       *)
,       ,   *        -    -       *       *        *
"       ''  *        -    -       *       *        *
Acme    NNP (NP*)    -    -       *       *        (ARG0*)
said    VBD (VP*)    say  say.01  *       *        (V*)
.       .   *))      -    -       *       *        *
""")


def arguments(example):
    return {
        (example.words[p.verb], a.role): " ".join(example.words[a.start : a.end])
        for p in example.propositions
        for a in p.arguments
    }


def test_an_unmarked_noun_is_a_negative_only_where_all_nouns_are_marked():
    assert example_of(SALE).labels["nouns"][1:3] == (UNLABELLED, YES)
    assert example_of(SALE, ("verb", "noun")).labels["nouns"][1:3] == (NO, YES)
    assert "verbs" not in example_of(replace(SALE, propositions=None, nonverbal=())).labels


def test_augmentation_writes_news_with_the_labels_in_step():
    found = [augmented(example_of(SALE), random.Random(seed)) for seed in range(300)]
    by_text = {" ".join(example.words): arguments(example) for example in found}
    british = by_text['" The sale fetched for $ 5 million " , Acme said .']
    assert british["said", "ARG1"] == "The sale fetched for $ 5 million"
    assert "for 5 mln dlrs" in {own["fetched", "ARG3"] for own in by_text.values()}
    assert {own["fetched", "ARG1"] for own in by_text.values()} == {"The sale", "sale"}
    assert {own["said", "ARG0"] for own in by_text.values()} == {"Acme"}


def test_headlines_are_recased():
    found = {
        " ".join(recased(("Bank", "of", "Oslo", "posts"), random.Random(n))) for n in range(99)
    }
    assert found >= {"Bank of Oslo posts", "Bank of Oslo Posts", "BANK OF OSLO POSTS"}


@given(st.integers(0, 59), st.randoms(use_true_random=False))
def test_an_augmented_example_stays_whole(toy_treebank, number, rng):
    original = example_of(toy_treebank[number])
    example = augmented(original, rng)
    assert {len(own) for own in (*example.labels.values(), example.heads)} == {len(example.words)}
    assert example.heads.count(-1) == 1
    verbs = [word for word, label in enumerate(example.labels["verbs"]) if label == YES]
    assert verbs == [proposition.verb for proposition in example.propositions]
    assert {word for word, _ in arguments(original)} <= {word for word, _ in arguments(example)}


@pytest.mark.parametrize(("roleset", "verb"), [("sink.01", "sank"), ("rally.01", "rallied")])
def test_a_skeleton_gets_its_own_verb_and_a_treebanks_other_words(roleset, verb):
    first, said = SALE.propositions
    propositions = replace(first, roleset=roleset), said
    skeleton = replace(SALE, words=("",) * len(SALE.words), propositions=propositions)
    frames = [Roleset("sell.01", "", ("sell",), {}, {}, nouns=("sale",))]
    [filled] = SkeletonFiller([SALE], frames).fill(skeleton, 1, random.Random(0))
    assert filled.words[:6] == ('"', "The", "sale", verb, "for", "$")
    assert filled.words[8:] == SALE.words[8:]


def test_a_held_out_sentence_is_found_however_it_was_cut():
    held_out = HeldOut([["Late on Friday , the state - run mill shut its last two furnaces ."]])
    assert held_out.overlaps(["The state-run mill shut its doors"])
    assert held_out.overlaps(["mill", "shut", "its", "last"])
    assert not held_out.overlaps(["The", "mill", "shut", "early", "."])


def test_entities_are_read_as_bio_tags(tmp_path):
    (path := tmp_path / "a.xz").write_bytes(
        lzma.compress(b"-DOCSTART- O\n\nAna I-PER\nOrtiz I-PER\nOslo I-LOC\n")
    )
    [example] = read_entity_columns(path, 0)
    assert example.labels["entity_tags"] == ("B-person", "I-person", "B-place")
    path.write_text('{"text": "Acme Corp sells Danish jam", "entities": [[0, 9, "org"]]}')
    [example] = read_masc_entities(path)
    assert example.labels["entity_tags"] == (
        "B-organization",
        "I-organization",
        "O",
        "O|other",
        "O",
    )
