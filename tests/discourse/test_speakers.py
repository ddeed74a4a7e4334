"""Each case gives every verb that has a speaker, as labelled by the bundled model."""

import numpy as np
import pyarrow as pa
import pytest

import brutus
from brutus.core.documents import Document
from brutus.discourse import Syntax, annotate
from tests.records import argument, batch, record, verb


def speakers(text):
    found = {
        sentence.tokens[each.token].text: each.speaker
        for sentence in brutus.load().label(text)
        for each in sentence.propositions
        if each.speaker and each.kind == "verb"
    }
    assert all(text[each.start : each.end] == each.text for each in found.values())
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Police said they arrested the driver.", {"arrested": "Police"}),
        ("The bridge collapsed, officials said.", {"collapsed": "officials"}),
        ("According to the union, the mill closed.", {"closed": "the union"}),
        ("Farmers accused the company of neglecting the dam.", {"neglecting": "Farmers"}),
        ("Doctors believe the water caused it.", {"caused": "Doctors"}),
        ("Aides said the mayor claimed he won.", {"claimed": "Aides", "won": "the mayor"}),
        ("She left, saying that the talks failed.", {"failed": "She"}),
        ('"We believe it failed," Ortiz said.', {"believe": "Ortiz", "failed": "Ortiz"}),
        ("Prices continued to rise, and banks agreed to lend.", {}),
        ("Police did not say whether he escaped.", {}),
        ("The mill closed, the paper quoted Ortiz as saying.", {"closed": "Ortiz"}),
        ("Police declined to say that he escaped.", {}),
        ("Bank urged to cut rates", {}),
        ("The bank cut rates, a newspaper reported today.", {"cut": "a newspaper"}),
        ('"This mill shows that we won," Ortiz said.', {"shows": "Ortiz", "won": "Ortiz"}),
        ("The work went according to plan.", {}),
        (
            'The owner said: "Sales fell. We closed the mill." The town suffered.',
            {"fell": "The owner", "closed": "The owner"},
        ),
        (
            "“Sales fell. We closed the mill,” the owner said. “Nobody came.”",
            {"fell": "the owner", "closed": "the owner", "came": "the owner"},
        ),
        (
            '"Sales fell," the owner said. "We closed the mill.\n\n"Nobody came."\n\nIt rained.',
            {"fell": "the owner", "closed": "the owner", "came": "the owner"},
        ),
        (
            "‘Sales fell. We closed the mill,’ the owner said.",
            {"fell": "the owner", "closed": "the owner"},
        ),
        ('The owner said: "Sales fell.\n\nThe town suffered.', {"fell": "The owner"}),
        (
            "((Ana Ortiz)) Sales fell.\n\nWe closed.\n\n((WN)) Who came?\n\n((Ana Ortiz)) Nobody.",
            {"fell": "Ana Ortiz", "closed": "Ana Ortiz", "came": "WN"},
        ),
    ],
)
def test_the_nearest_source_is_the_speaker(text, expected):
    assert {word: speaker.text for word, speaker in speakers(text).items()} == expected


def test_a_noun_reports_and_is_reported():
    text = "her denial of the sale"
    denial = verb(1, "deny.01", argument("ARG0", 0, 1), argument("ARG1", 2, 5), kind="noun")
    sentence = record(text, denial | {"lemma": "denial"}, verb(4, "sell.01", kind="noun"))
    relations = ["nmod:poss", "root", "case", "det", "nmod"]
    heads = np.array([1, -1, 4, 4, 1], np.int32)
    syntax = Syntax(heads, np.arange(5, dtype=np.int32), relations, pa.array(text.split()))
    (result,) = annotate(batch(sentence), syntax, [Document(text=text)]).to_pylist()
    her = {"start": 0, "end": 3, "text": "her", "name": None}
    assert [each["speaker"] for each in result["propositions"]] == [None, her]


def test_a_speaker_has_the_name_that_it_refers_to():
    found = speakers('Ana Ortiz ran the mill. "Sales fell," she said. A clerk said costs rose.')
    assert (found["fell"].name, found["rose"].name) == ("Ana Ortiz", None)
