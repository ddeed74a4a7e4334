import io

import pytest

from brutus.core.errors import SettingsError
from brutus.viewer.glosses import Glosses, gloss
from brutus.viewer.terminal import format_record, write_text
from tests.records import denial, record, roads, verb


def test_documents_have_a_heading_and_verbs_a_line_per_argument():
    stream = io.BytesIO()
    write_text([roads(date="2024-03-01"), denial(sentence=1)], stream, False, None)
    assert stream.getvalue().decode().splitlines() == [
        "# a1 · 2024-03-01",
        "Crews shut the roads .",
        "  shut.01",
        "    ARG0       Crews",
        "    ARG1       the roads",
        "",
        "Oslo and Bergen denied sinking the ship .",
        "  deny.01",
        "    ARG0       Oslo and Bergen",
        "    ARG1       sinking the ship",
        '  sink.01 (under "denied")',
        "    ARG0       Oslo and Bergen",
        "    ARG1       the ship",
    ]


def test_what_qualifies_an_event_is_said_beside_its_verb():
    sold = verb(4, "sell.01", voice="passive", negated=True, modal="may")
    assert 'sell.01 (passive, negated, modal "may")' in format_record(
        record("It may not be sold", sold)
    )


def test_roles_differ_in_colour():
    _, _, agent, patient = format_record(roads(), colour=True).splitlines()
    assert agent.startswith("    \x1b[34mARG0")
    assert patient.startswith("    \x1b[32mARG1")


def test_a_document_cannot_steer_the_terminal():
    assert format_record(record("a\x1b[2J\r\nb\x9b0m\u202ec")) == "a [2J b 0m c"


def test_frames_gloss_the_verb_and_its_roles(glosses):
    assert format_record(roads(), glosses=glosses).splitlines()[1:3] == [
        "  shut.01 · close",
        "    ARG0       Crews · closer",
    ]
    assert gloss(glosses, "shut.01", "R-ARG0") == "closer"
    assert gloss(glosses, "unheard.01", "ARGM-TMP") == "time"
    assert gloss(glosses, "unheard.01", "ARG0") == ""


def test_propbanks_own_frames_are_read(data):
    glosses = Glosses(str(data / "propbank-frames"))
    assert gloss(glosses, "rise.01", "ARG4") == "end point"
    assert gloss(glosses, "give_up.07", "V")


def test_a_folder_without_frames_is_refused(tmp_path):
    with pytest.raises(SettingsError, match="no frame files"):
        Glosses(str(tmp_path))
