"""Every feature of the paper, on its own pair of examples where it has one."""

from dataclasses import replace

import numpy as np
import pytest

from brutus.core.parses import Parses
from brutus.core.sentences import DependencyTree
from brutus.core.strings import Strings
from brutus.features.batch import Batch
from brutus.features.extraction import extract
from brutus.features.hashing import hash_features
from brutus.features.spelling import spell_columns, spell_features
from brutus.features.templates import PAPER, VERB_COLUMNS, WORD_COLUMNS, select_templates
from brutus.labeling.rows import spell_predictions
from brutus.model.lexicon import Sense
from tests.parses import read_penn

TRANSITIVE = r"(s[dcl]\np)/np"
ROBIN_FIXED_THE_CAR = {
    1: ["the", "car", "<edge>"],
    2: ["DT", "NN", "<edge>"],
    3: ["np/n", "n", "<edge>"],
    4: ["fix"],
    5: ["dcl"],
    6: ["after"],
    7: [r"(s[dcl]\np)/np>s[dcl]\np<np<n"],
    8: [r"(s[dcl]\np)/np>s[dcl]\np<np"],
    9: ["no"],
    10: ["np,np"],
    11: [r"(s\np)/np.2.→"],
    12: ["→"],
    13: ["fix & after"],
    14: ["no"],
    17: ["VBD>VP<NP<NN"],
    18: ["VBD>VP<NP"],
    19: ["_,NP"],
    20: ["VP"],
    21: ["yes"],
    22: ["obj"],
    23: ["fix"],
    24: ["robin", "fixed", "the", "<edge>", "car"],
    25: ["NNP", "VBD", "DT", "<edge>", "NN"],
    26: ["n", TRANSITIVE, "np/n", "<edge>", "n"],
    27: [
        *("robin", "NNP", "n", r"(s[dcl]\np)/np>s[dcl]\np>s[dcl]<np<n"),
        *("car", "NN", "n", r"(s[dcl]\np)/np>s[dcl]\np<np<n"),
    ],
    28: ["2"],
    29: ["robin,car"],
    30: ["np,np"],
    31: ["_,NP"],
}


@pytest.fixture
def fixed(parsed):
    [penn] = read_penn(["(S (NP (NNP Robin)) (VP (VBD fixed) (NP (DT the) (NN car))))"], "test")
    dependencies = DependencyTree((1, -1, 3, 1), ("nsubj", "root", "det", "obj"))
    return replace(parsed["fixed"], tree=penn.tree, dependencies=dependencies)


def hashed(sentences, verbs, step="labeler"):
    features = extract(
        Batch(Parses.of(sentences)), np.array(verbs, np.int32), Strings.of(["fix"] * len(verbs))
    )
    groups = ["ccg", "parg", "cfg", "dependencies", "conjunctions"]
    templates = select_templates(step, groups)
    [block] = hash_features(templates, features.candidates.verb, features.of_verb, features.of_word)
    return dict(zip(templates, block.tolist(), strict=True))


def test_the_paper_has_32_features():
    assert [feature.number for feature in PAPER] == list(range(1, 33))


@pytest.mark.parametrize("number", ROBIN_FIXED_THE_CAR)
def test_fixed_and_car(fixed, number):
    assert spell_features(fixed, 1, 3, "fix")[number] == ROBIN_FIXED_THE_CAR[number]


def test_a_relative_clause_changes_the_path_but_not_the_parg_link(parsed):
    features = spell_features(parsed["relative"], 4, 1, "fix")
    assert features[6] == ["before"]
    assert features[7] == [r"(s[dcl]\np)/np>s[dcl]/np>np\np>np<np<n"]
    assert features[8] == [r"(s[dcl]\np)/np>s[dcl]/np>np\np>np<np"]
    assert features[9] == features[14] == ["yes"]
    assert features[10] == [r"s/(s\np),(np\np)/(s[dcl]/np),np"]
    assert features[11] == ROBIN_FIXED_THE_CAR[11]


def test_an_adjunct_is_a_functor_that_the_verb_heads(parsed):
    features = spell_features(parsed["modified"], 1, 5, "fix")
    assert features[11] == [r"((s\np)\(s\np))/np.2.←"]
    assert features[12] == ["←"]
    assert features[15] == ["monday", "NNP", "n"]
    assert features[10] == ["np,np"]
    assert features[30] == [r"np,(s\np)\(s\np),np"]
    assert spell_features(parsed["modified"], 1, 2, "fix")[9] == ["yes"]


@pytest.mark.parametrize(("word", "role"), [(0, "ARG0"), (2, "ARG1"), (5, "none")])
def test_the_mapping_gives_a_role_only_to_a_slot_filler(parsed, word, role):
    columns = spell_columns(Batch(Parses.of([parsed["modified"]])), 1, "fix")[word]
    assert spell_predictions(Sense("fix.02"), "[ARG0,ARG1]", columns)["mapped_role"] == role


def test_each_relation_is_a_feature_and_so_is_their_set(fixed):
    *each, together = spell_features(fixed, 1, 1, "fix")[32]
    assert sorted(each) == ["nsubj", "obj"]
    assert together == f"root & {','.join(each)}"


def test_words_inside_an_argument_are_pruned(parsed):
    candidates = extract(
        Batch(Parses.of([parsed["modified"]])), np.array([1], np.int32), Strings.of(["fix"])
    ).candidates
    assert np.stack(candidates[1:], axis=1).tolist() == [[0, 0, 1], [2, 2, 5], [5, 5, 7]]


def test_projection_stops_below_the_node_that_holds_the_verb(parsed):
    candidates = extract(
        Batch(Parses.of([parsed["relative"]])), np.array([4], np.int32), Strings.of(["fix"])
    ).candidates
    spans = {word: (start, end) for word, start, end in zip(*candidates[1:], strict=True)}
    assert (spans[1], spans[2], spans[3]) == ((0, 2), (2, 3), (3, 4))


def test_hashes_do_not_depend_on_the_batch(parsed, fixed):
    other = parsed["passive"]
    assert hashed([fixed], [1]) == hashed([other, fixed, other], [len(other.words) + 1])


def test_no_word_feature_fires_without_words(fixed):
    wordless = hashed([replace(fixed, words=("",) * 4)], [1])
    for template, values in hashed([fixed], [1]).items():
        names = template.split()
        if "wordless" in names:
            assert all(wordless[template]) and not any(values)
        elif any("word" in name or "class" in name for name in names):
            assert not any(wordless[template]), template
        else:
            assert wordless[template] == values, template


def test_no_feature_of_a_view_fires_on_a_sentence_that_lacks_it(parsed, fixed):
    for template, values in hashed([parsed["fixed"], fixed], [1]).items():
        assert not (("cfg" in template or "dependency" in template) and any(values)), template


def test_dialects_give_the_same_features(parsed):
    sentence = parsed["passive"]
    words = (*sentence.words[:2], "will", "not", *sentence.words[4:])
    assert hashed([sentence], [5]) == hashed([replace(sentence, words=words)], [5])


def test_a_cycle_in_a_dependency_tree_does_not_hang(fixed):
    cyclic = replace(fixed, dependencies=DependencyTree((2, 3, 0, 1), ("dep",) * 4))
    assert spell_features(cyclic, 1, 0, "fix")[21] == ["no"]


def test_every_column_that_a_template_names_is_made(fixed):
    features = extract(Batch(Parses.of([fixed])), np.array([1], np.int32), Strings.of(["fix"]))
    assert set(features.of_verb) >= set(VERB_COLUMNS)
    assert set(features.of_word) >= set(WORD_COLUMNS)
