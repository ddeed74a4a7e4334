"""Newswire's habits, through the bundled model."""

import pytest

import brutus


@pytest.fixture(scope="module")
def labeler():
    return brutus.load("news")


def roles_of(labeler, text, lemma):
    [sentence] = labeler.label(text)
    [verb] = [one for one in sentence.propositions if one.lemma == lemma]
    return {argument.role: argument.text for argument in verb.arguments}


@pytest.mark.parametrize(
    ("text", "lemma", "roles"),
    [
        (
            "The owner, a retired pilot, sold the farm.",
            "sell",
            {"ARG0": "The owner, a retired pilot,", "ARG1": "the farm"},
        ),
        (
            "The new bridge, officials said, will open in May.",
            "say",
            {"ARG1": "The new bridge,", "ARG0": "officials", "C-ARG1": ", will open in May."},
        ),
        (
            "Exports rose 4% to $2.1 billion.",
            "rise",
            {"ARG1": "Exports", "ARG2": "4%", "ARG4": "to $2.1 billion"},
        ),
        ("POLICE ARRESTED THE MAYOR", "arrest", {"ARG0": "POLICE", "ARG1": "THE MAYOR"}),
    ],
)
def test_roles(labeler, text, lemma, roles):
    assert roles_of(labeler, text, lemma) == roles


def test_a_participle_after_said_is_no_second_half_of_the_quotation(labeler):
    text = "The bridge is safe, officials said, adding that it had been tested."
    assert "C-ARG1" not in roles_of(labeler, text, "say")


def test_have_is_a_verb_only_when_it_is_no_auxiliary(labeler):
    [sentence] = labeler.label("The town has two schools and has closed one.")
    assert [verb.roleset for verb in sentence.propositions] == ["have.03", "close.01"]


def test_irregular_plurals_have_their_singular_as_lemma(labeler):
    [sentence] = labeler.label("Two men and three women rescued the children.")
    lemmas = [token.lemma for token in sentence.tokens if token.tag == "NNS"]
    assert lemmas == ["man", "woman", "child"]
