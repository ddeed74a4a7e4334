import io
import json

from brutus.formats.output.allennlp import allennlp_result, write_allennlp
from brutus.formats.output.conll05 import write_conll05
from brutus.formats.output.conllup import write_conllup
from tests.records import argument, denial, record, roads, verb


def written(write, *records):
    stream = io.BytesIO()
    write(records, stream)
    return stream.getvalue().decode()


def test_allennlp_has_a_tag_per_word_and_a_description():
    assert allennlp_result(roads()) == {
        "words": ["Crews", "shut", "the", "roads", "."],
        "verbs": [
            {
                "verb": "shut",
                "description": "[ARG0: Crews] [V: shut] [ARG1: the roads] .",
                "tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"],
            }
        ],
    }


def test_neighbouring_arguments_with_one_role_stay_two():
    times = argument("ARGM-TMP", 2, 3), argument("ARGM-TMP", 3, 5)
    [left] = allennlp_result(record("We left today at noon", verb(1, "leave.11", *times)))["verbs"]
    assert left["tags"] == ["O", "B-V", "B-ARGM-TMP", "B-ARGM-TMP", "I-ARGM-TMP"]


def test_allennlp_is_one_array_that_keeps_verbless_sentences_in_place():
    results = json.loads(written(write_allennlp, record("No comment"), record(""), denial()))
    assert [len(result["verbs"]) for result in results] == [0, 0, 2]
    assert results[1] == {"words": [], "verbs": []}
    assert json.loads(written(write_allennlp)) == []


def test_conll05_has_a_column_per_verb():
    rows = written(write_conll05, denial()).splitlines()
    assert [row.split() for row in rows] == [
        ["-", "(A0*", "(A0*"],
        ["-", "*", "*"],
        ["-", "*)", "*)"],
        ["deny", "(V*)", "*"],
        ["sink", "(A1*", "(V*)"],
        ["-", "*", "(A1*"],
        ["-", "*)", "*)"],
        ["-", "*", "*"],
        [],
    ]


def test_conllup_counts_from_one_and_includes_the_last_word():
    header, newdoc, sent_id, text, *rows = written(write_conllup, denial()).splitlines()
    columns = header.removeprefix("# global.columns = ").split()
    denied = dict(zip(columns, rows[3].split("\t"), strict=True))
    assert (newdoc, sent_id) == ("# newdoc id = a1", "# sent_id = 1")
    assert text == "# text = Oslo and Bergen denied sinking the ship ."
    assert (denied["ID"], denied["FORM"], denied["UP:PRED"]) == ("4", "denied", "deny.01")
    assert (denied["UP:ARGHEADS"], denied["UP:ARGSPANS"]) == ("A0:1|A1:5", "A0:1-3|A1:5-7")
    assert rows[0].endswith("\t_\t_\t_")
    assert rows[-1] == ""


def test_conllup_survives_line_breaks_and_tabs_and_skips_an_empty_sentence():
    lines = written(write_conllup, record(""), record("a\tb c\nd", doc_id="x\ny")).splitlines()
    assert lines[1:4] == ["# newdoc id = x y", "# sent_id = 2", "# text = a b c d"]
    assert [len(line.split("\t")) for line in lines[4:]] == [13, 13, 1]


def test_allennlp_and_conll05_hold_verbs_only():
    sale = verb(1, "sell.01", lemma="sale", kind="noun")
    both = record("The sale closed", sale, verb(2, "close.01", argument("ARG1", 0, 2)))
    [result] = json.loads(written(write_allennlp, both))
    assert result == allennlp_result(both)
    assert [each["verb"] for each in result["verbs"]] == ["closed"]
    assert written(write_conll05, both) == "-\t(A1*\n-\t*)\nclose\t(V*)\n\n"
    assert "sell.01" in written(write_conllup, both)
