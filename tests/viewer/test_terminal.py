import io

import pytest

from brutus.core.errors import SettingsError
from brutus.model.role_words import role_word
from brutus.viewer.glosses import Glosses, gloss
from brutus.viewer.notebook import notebook_html
from brutus.viewer.terminal import format_record, write_text
from tests.records import argument, denial, record, roads, verb


def refusal():
    deploy = verb(
        3,
        "deploy.01",
        argument("ARG0", 0, 1, names=["Ana <Ortiz>"]),
        argument("ARGM-TMP", 4, 6, confidence=0.34),
        factuality="denied",
        cue=1,
        speaker={"start": 50, "end": 55, "text": "aides", "name": None},
        event_date="2024-03-04",
    )
    return record("She refused to deploy on Monday", deploy)


def test_documents_have_a_heading_and_predicates_a_line_per_argument():
    stream = io.BytesIO()
    first = roads(date="2024-03-01", meta={"Title": "Flood"})
    write_text([first, denial(sentence=1)], stream, False, None)
    assert stream.getvalue().decode().splitlines() == [
        "# a1 · 2024-03-01 · Flood",
        "Crews shut the roads .",
        "  shut.01",
        "    agent (ARG0)     Crews",
        "    affected (ARG1)  the roads",
        "",
        "Oslo and Bergen denied sinking the ship .",
        "  deny.01",
        "    agent (ARG0)     Oslo and Bergen",
        "    content (ARG1)   sinking the ship",
        '  sink.01 (under "denied")',
        "    agent (ARG0)     Oslo and Bergen",
        "    affected (ARG1)  the ship",
    ]


def test_the_terminal_shows_names_factuality_speaker_date_and_doubt():
    assert format_record(refusal()).splitlines()[1:] == [
        '  deploy.01 (denied: "refused"; according to aides; 2024-03-04)',
        "    agent (ARG0)     She = Ana <Ortiz>",
        "    time             on Monday · 34% sure",
    ]


def test_a_notebook_shows_them_too_as_text():
    html = notebook_html([refusal()], 1)
    for shown in (">agent<", "= Ana &lt;Ortiz&gt;", "denied", "aides; 2024-03-04", "34% sure"):
        assert shown in html


def test_with_no_factuality_the_sentences_form_qualifies_the_event():
    sold = verb(4, "sell.01", voice="passive", negated=True, modal="may")
    shown = format_record(record("It may not be sold", sold, status="fragments"))
    assert shown.splitlines()[1:] == [
        "  (parsed in pieces)",
        '  sell.01 (passive; negated; modal "may")',
    ]


@pytest.mark.parametrize(
    ("roleset", "role", "word"),
    [
        ("give.01", "ARG2", "recipient"),
        ("buy.01", "C-ARG2", "origin"),
        ("kill.01", "R-ARG1", "affected"),
        ("die.01", "ARG1", "subject"),
        ("rise.01", "ARG2", "amount"),
        ("unheard.01", "ARG0", "agent"),
        ("unheard.01", "ARG3", "detail"),
        ("unheard.01", "ARGM-LOC", "place"),
    ],
)
def test_a_roles_word_follows_its_kind_in_the_lexicon(roleset, role, word):
    assert role_word(roleset, role) == word


def test_roles_differ_in_colour():
    _, _, agent, patient = format_record(roads(), colour=True).splitlines()
    assert agent.startswith("    \x1b[34magent")
    assert patient.startswith("    \x1b[32maffected")


def test_a_document_cannot_steer_the_terminal():
    steering = "a\x1b[2J\r\nb\x9b0m\u202ec&#27;"
    named = verb(0, "a.01", argument("ARG0", 1, 2, names=[steering]))
    lines = format_record(record(f"{steering} b", named)).split("\n")
    assert len(lines) == 3
    assert all(map(str.isprintable, lines))


def test_frames_gloss_the_predicate_and_its_roles(glosses):
    assert format_record(roads(), glosses=glosses).splitlines()[1:3] == [
        "  shut.01 · close",
        "    agent (ARG0)     Crews · closer",
    ]
    assert gloss(glosses, "shut.01", "R-ARG0") == "closer"
    assert gloss(glosses, "unheard.01", "ARG0") == ""


def test_propbanks_own_frames_are_read(data):
    glosses = Glosses(str(data / "propbank-frames"))
    assert gloss(glosses, "rise.01", "ARG4") == "end point"
    assert gloss(glosses, "give_up.07", "V")


def test_a_folder_without_frames_is_refused(tmp_path):
    with pytest.raises(SettingsError, match="no frame files"):
        Glosses(str(tmp_path))
