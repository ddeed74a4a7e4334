"""`version_1/` is a tiny model that release 0.1.0's `train-parser` wrote. Never write it again."""

from pathlib import Path

import brutus


def test_a_model_of_format_1_labels_as_it_did():
    labeler = brutus.load(Path(__file__).parent / "version_1")
    text = "The army opened the bridge. Police closed two old schools. Crews built roads."
    assert [str(verb) for sentence in labeler.label(text) for verb in sentence.propositions] == [
        "open.01(ARG0='The army', ARG1='the bridge')",
        "close.01(ARG0='Police', ARG1='two old schools')",
        "build.01(ARG0='Crews', ARG1='roads')",
    ]
