import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus.ccg.categories import Atom, Conjunct, Functor, describe, parse
from brutus.ccg.combinators import combine
from brutus.ccg.rules import explain, head_child

ATOMS = st.sampled_from([Atom("N"), Atom("NP"), Atom("S"), Atom("S", "dcl"), Atom(",")])
CATEGORIES = st.recursive(
    ATOMS, lambda inner: st.builds(Functor, inner, st.sampled_from("/\\"), inner), max_leaves=8
)


@given(CATEGORIES | st.builds(Conjunct, CATEGORIES))
def test_a_printed_category_parses_to_itself(category):
    assert parse(str(category)) == category


@pytest.mark.parametrize("text", ["", "(NP", "NP)", "NP/", "/NP", "S[dcl", "()", "(" * 5000])
def test_a_malformed_category_is_refused(text):
    with pytest.raises(ValueError, match="category"):
        parse(text)


STEPS = r"""
NP                 NP[nb]/N            N                   FORWARD_APPLICATION    1
S[dcl]\NP          (S[dcl]\NP)/NP      NP                  FORWARD_APPLICATION    0
S[b]\NP            (S[b]\NP)/(S[b]\NP) S[b]\NP             FORWARD_APPLICATION    0
S[dcl]             NP                  S[dcl]\NP           BACKWARD_APPLICATION   1
S[dcl]             S[dcl]              S[dcl]\S[dcl]       BACKWARD_APPLICATION   1
S[pss]\NP          S[pss]\NP           (S\NP)\(S\NP)       BACKWARD_APPLICATION   0
S[dcl]/NP          S/(S\NP)            (S[dcl]\NP)/NP      FORWARD_COMPOSITION    1
((S[to]\NP)/PP)/NP (S[to]\NP)/(S[b]\NP) ((S[b]\NP)/PP)/NP  FORWARD_COMPOSITION    0
(S[dcl]\NP)/PP     (S[dcl]\NP)/PP      (S\NP)\(S\NP)       BACKWARD_COMPOSITION   0
(S[b]\NP)/NP       (S[b]\NP)/NP        ((S\NP)\(S\NP))/NP  BACKWARD_SUBSTITUTION  0
NP                 N                                       TYPE_CHANGING          0
NP\NP              S[pss]\NP                               TYPE_CHANGING          0
S/(S\NP)           NP                                      TYPE_RAISING           0
S/S                NP                  ,                   TYPE_CHANGING          0
S[dcl]             LQU                 S[dcl]              PUNCTUATION            1
N/N                N/N                 HYPH                PUNCTUATION            0
NP[conj]           ,                   NP                  CONJUNCTION            1
S[adj]\NP[conj]    conj                NP                  CONJUNCTION            1
N                  conj                N                   CONJUNCTION            1
NP                 NP                  NP[conj]            COORDINATION           0
"""


@pytest.mark.parametrize("row", STEPS.strip().splitlines())
def test_each_step_has_its_rule_and_head(row):
    *categories, rule, head = row.split()
    step = explain(*categories)
    assert (step.rule.name, step.head) == (rule, int(head))


@pytest.mark.parametrize(
    "step",
    [
        r"S[dcl] S[dcl]\NP NP",
        r"S[b]\NP S[dcl]\NP (S\NP)\(S\NP)",
        r"S[dcl]\NP (S[dcl]\NP)/(S[b]\NP) S[ng]\NP",
        "PP NP",
        "NP NP PP[conj]",
    ],
)
def test_steps_outside_the_closed_list_have_no_rule(step):
    assert explain(*step.split()) is None


def test_an_unexplained_step_is_headed_by_the_child_most_like_its_parent():
    assert head_child("S[dcl]", "PP", r"S[dcl]\NP") == 1
    assert head_child("PP", ",", "NP") == 1
    assert head_child("NP", "NP", "PP") == 0


def test_a_modifier_passes_on_the_feature_of_what_it_modifies():
    [(_, result), *_] = combine(parse(r"(S\NP)/(S\NP)"), parse(r"S[ng]\NP"))
    assert str(result) == r"S[ng]\NP"


def test_a_category_is_described_for_the_features():
    verb = describe(r"((S[pss]\NP)/PP)/NP")
    assert (verb.slots, verb.arguments) == (3, ("NP", "PP", "NP"))
    assert (verb.result_feature, verb.bare) == ("pss", r"((S\NP)/PP)/NP")
    assert describe(r"(NP\NP)/(S[dcl]/NP)").is_relativizer
    of = describe(r"(NP\NP)/NP")
    assert of.is_noun_modifier and of.is_adjunct and not (of.is_modifier or of.is_relativizer)
