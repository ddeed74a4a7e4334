"""Articles of a few plain sentences, labelled by the bundled model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brutus


@pytest.fixture(scope="module")
def labeler():
    return brutus.load()


def mentions(labeler, text, kind):
    found = [each for sentence in labeler.label(text) for each in sentence.mentions]
    assert all(text[each.start : each.end] == each.text for each in found)
    return [each for each in found if each.kind == kind]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Former prime minister John Major visited the United States.", "John Major|United States"),
        ("Leaders of the G-7 met Ban Ki-moon on Monday.", "G-7|Ban Ki-moon"),
        ("Acme Corp Chairman Ana Ortiz resigned in March.", "Acme Corp|Ana Ortiz"),
        ("French Prime Minister Jean de la Tour spoke.", "Jean de la Tour"),
        ("Secretary of State Colin Lund thanked the Bank of Norway.", "Colin Lund|Bank of Norway"),
        ("They sued the Trade and Industry Ministry.", "Trade and Industry Ministry"),
        (
            "Kenya and Uganda fined McDonald's and General Motors.",
            "Kenya|Uganda|McDonald's|General Motors",
        ),
        ("Iraqi police and the Prime Minister blamed a NATO-led force.", "NATO"),
        ("Shares of Bolt, Inc. (NYSE: BLT) rose.", "Bolt, Inc.|NYSE"),
        ("It sells tractors in the U.S.", "U.S."),
        ("Troubled Zorex Inc. shut a mill. Then Zorex failed.", "Zorex Inc.|Zorex Inc."),
        ("Zorn and Platt Inc grew. Zorn and Platt hired.", "Zorn and Platt Inc|Zorn and Platt Inc"),
        ("Zorn grew. It sued Zorn and Platt Inc.", "Zorn|Zorn|Platt Inc"),
        ("They sued Public Water Co of Ohio.", "Public Water Co of Ohio"),
        ("They sued Zorex Co of Ohio.", "Zorex Co|Ohio"),
        ("They thanked Christian Lundqvist.", "Christian Lundqvist"),
    ],
)
def test_a_name_has_no_title_article_or_ticker(labeler, text, names):
    assert [each.name for each in mentions(labeler, text, "name")] == names.split("|")


@pytest.mark.parametrize(
    ("text", "short", "name"),
    [
        ("Ana Ortiz founded the mill. Ms. Ortiz sold it.", "Ortiz", "Ana Ortiz"),
        ("Acme Holdings Inc bought a mill. Acme paid cash.", "Acme", "Acme Holdings Inc"),
        ("Acme Holdings Inc &lt;ACMH> bought a mill.", "ACMH", "Acme Holdings Inc"),
        ("ACME BUYS MILL\n\nAcme Holdings Inc bought a mill.", "ACME", "Acme Holdings Inc"),
        ("The Grain Export Board met. The GEB set a quota.", "GEB", "Grain Export Board"),
        ("The U.S. objected. The United States then left.", "U.S.", "United States"),
        ("Temple Holdings Ltd made a bid. Later Temple withdrew.", "Temple", "Temple Holdings Ltd"),
        (
            "International Zorex Industries Inc grew. Zorex hired.",
            "Zorex",
            "International Zorex Industries Inc",
        ),
        (
            "Zorex Mines Ltd grew. Zorex hired. It is owned by Zorex Group.",
            "Zorex",
            "Zorex Mines Ltd",
        ),
        ("Robert L. Lund quit. We thanked Bob Lund.", "Bob Lund", "Robert L. Lund"),
        ("China Steel Corp grew. China imported ore.", "China", "China"),
        ("Tom Baker met Susan Baker. Mrs. Baker left.", "Baker", "Susan Baker"),
        ("Susan Baker met Tom Baker. Mr. Baker left.", "Baker", "Tom Baker"),
        ("Tom Baker spoke. His son Paul Baker listened. Baker left.", "Baker", "Tom Baker"),
    ],
)
def test_a_short_form_gets_the_fullest_name(labeler, text, short, name):
    assert [each.name for each in mentions(labeler, text, "name") if each.text == short] == [name]


def test_names_have_types(labeler):
    text = "Ana Ortiz told the Lisbon Stock Exchange that Hurricane Bea had hit Cuba."
    types = [each.type for each in mentions(labeler, text, "name")]
    assert types == ["person", "organization", "other", "place"]


@pytest.mark.parametrize(
    ("text", "tied"),
    [
        ("Ana Ortiz met Tom Lund. She thanked him.", {"She": "Ana Ortiz", "him": "Tom Lund"}),
        ("Acme Corp said it sold a mill.", {"it": "Acme Corp"}),
        ("Zorblax said it sold a mill.", {"it": "Zorblax"}),
        ("Acme Corp and Bolt Inc said they will merge.", {}),
        ("Tom Lund spoke. It rained.", {}),
        ("Tom Lund left early. A woman said she saw the fire.", {}),
        ('"I resign," Ana Ortiz said.', {"I": "Ana Ortiz"}),
        (
            'Ana Ortiz spoke on Monday. "I resign," she said.',
            {"I": "Ana Ortiz", "she": "Ana Ortiz"},
        ),
        ('"We sold the mill," Acme Corp said.', {"We": "Acme Corp"}),
        ('"We sold the mill," said Ana Ortiz, chairman of Acme Corp.', {"We": "Acme Corp"}),
        ('"We need rain," said Ana Ortiz, chairman of Acme Corp.', {}),
        ('"We lack data," said Ana Ortiz of Acme Corp.', {}),
        ("A spokesman said Tom Lund had resigned. He said the mill was shut.", {}),
        ('"We expect a fall," said Ana Ortiz, an analyst at Acme Corp.', {}),
        (
            "Ana Ortiz met Tom Lund.\n\nLUND: Why?\n\nORTIZ: I left.\n\nLUND: Oh.",
            {"I": "Ana Ortiz"},
        ),
    ],
)
def test_pronouns(labeler, text, tied):
    assert {each.text: each.name for each in mentions(labeler, text, "pronoun")} == tied


@pytest.mark.parametrize(
    ("text", "tied"),
    [
        ("Acme Corp bought a mill. The company paid cash.", {"The company": "Acme Corp"}),
        (
            "Health Minister Ana Ortiz quit. The minister gave no reason.",
            {"The minister": "Ana Ortiz"},
        ),
        ("Ana Ortiz, a lawyer, objected.", {"a lawyer": "Ana Ortiz"}),
        ("The governor of Ohio, Tom Lund, objected.", {"The governor": "Tom Lund"}),
        ("Acme Corp is a firm that sells ore.", {"a firm": "Acme Corp"}),
        ("Acme Corp grew. Another firm failed, and a bank closed.", {}),
        (
            "Charges were filed against Acme Inc. The company denied them.",
            {"The company": "Acme Inc"},
        ),
        ("Acme Corp grew. The Bolt Inc team and the division lost money.", {}),
        ("Kenya banned meat from the neighbouring country.", {}),
        ("Kenya held a vote. The army stayed away.", {}),
    ],
)
def test_descriptions(labeler, text, tied):
    assert {each.text: each.name for each in mentions(labeler, text, "description")} == tied


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Former prime minister John Major resigned.", ["John Major"]),
        ("Kenya and Uganda objected.", ["Kenya", "Uganda"]),
        (
            "The Securities and Exchange Commission objected.",
            ["Securities and Exchange Commission"],
        ),
        ("The city of Lyon objected.", ["Lyon"]),
        ("Acme Corp's Bolt Ltd unit objected.", ["Bolt Ltd"]),
        ("The El Paso, Texas, maker of boots objected.", []),
        ("An Acme Corp spokesman objected.", []),
    ],
)
def test_an_argument_has_the_name_of_each_head(labeler, text, names):
    (sentence,) = labeler.label(text)
    assert list(sentence.propositions[-1].argument("ARG0").names) == names


WORDS = """Ana Ortiz Mr. Acme Inc. ACME Bank President of the and , . : " ' ( ) (( )) < > - 's he it
we I said told according to company spokesman city left de &"""
texts = st.lists(st.sampled_from([*WORDS.split(), "\n\n"]), max_size=25).map(" ".join)


@settings(max_examples=40)
@given(st.lists(texts, min_size=2, max_size=5))
def test_a_document_is_read_by_itself(labeler, texts):
    for text, together in zip(texts, labeler.pipe(texts), strict=True):
        for sentence, alone in zip(together, labeler.label(text), strict=True):
            assert (sentence.mentions, sentence.propositions) == (
                alone.mentions,
                alone.propositions,
            )
            assert all(
                each.name and text[each.start : each.end] == each.text for each in alone.mentions
            )
