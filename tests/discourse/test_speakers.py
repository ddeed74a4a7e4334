"""Each case gives every verb that has a speaker, as labelled by the bundled model."""

import pytest

import brutus


def speakers(text):
    found = {
        sentence.tokens[verb.token].text: verb.speaker
        for sentence in brutus.load().label(text)
        for verb in sentence.propositions
        if verb.speaker and verb.kind == "verb"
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
        ("Prices continued to rise, and banks agreed to lend.", {}),
        ("Police did not say whether he escaped.", {}),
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
    assert {verb: speaker.text for verb, speaker in speakers(text).items()} == expected


def test_a_speaker_has_the_name_that_it_refers_to():
    found = speakers('Ana Ortiz ran the mill. "Sales fell," she said. A clerk said costs rose.')
    assert (found["fell"].name, found["rose"].name) == ("Ana Ortiz", None)
