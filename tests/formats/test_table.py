import csv
import io

import pyarrow.parquet as pq
import pytest

from brutus.cli.output import write_output
from brutus.formats.output.table import Layout, proposition_table
from tests.records import argument, batch, denial, record, refusal, roads, verb


def rows(*records, text=True):
    return proposition_table(batch(*records), text).to_pylist()


def written(batches, format, **layout):
    write_output([(each, ()) for each in batches], stream := io.BytesIO(), format, Layout(**layout))
    return stream


def csv_rows(*records, **layout):
    text = written([batch(*records)], "csv", **layout).getvalue().decode()
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_each_proposition_is_a_row_and_a_verbless_sentence_has_none():
    shut, denied, sinking = rows(roads(date="2024-03-01"), record("No comment ."), denial())
    assert (shut["doc_id"], shut["date"], shut["roleset"]) == ("a1", "2024-03-01", "shut.01")
    assert (shut["arg0"], shut["arg1"], shut["arg2"]) == ("Crews", "the roads", None)
    assert (shut["arg1_heads"], shut["arg2_heads"]) == (["roads"], None)
    assert denied["arg0_heads"] == ["oslo", "bergen"]
    assert (denied["parent_token"], denied["parent_verb"]) == (None, None)
    assert (sinking["verb"], sinking["parent_token"], sinking["parent_verb"]) == ("sink", 3, "deny")


def test_a_slice_of_a_batch_gives_the_same_rows():
    sliced = batch(roads(), denial(), roads()).slice(1, 1)
    assert proposition_table(sliced).to_pylist() == rows(denial())


def test_continuations_are_joined():
    pieces = argument("ARG1", 0, 1), argument("ARG0", 2, 3), argument("C-ARG1", 5, 7)
    [row] = rows(record("Prices , she said , will fall", verb(3, "say.01", *pieces)))
    assert (row["arg1"], row["arg1_heads"]) == ("Prices will fall", ["prices", "fall"])


def test_two_times_stay_apart():
    times = argument("ARGM-TMP", 0, 1), argument("ARGM-TMP", 3, 5), argument("ARGM-LOC", 5, 6)
    [row] = rows(record("Yesterday it rained at noon here", verb(2, "rain.01", *times)))
    assert (row["time"], row["place"]) == ("Yesterday; at noon", "here")


def test_a_relative_pronoun_gives_way_to_its_antecedent_if_it_has_one():
    left = verb(3, "leave.01", argument("ARG0", 0, 2), argument("R-ARG0", 2, 3, antecedent=0))
    alone = verb(1, "leave.01", argument("R-ARG0", 0, 1))
    first, second = rows(record("the pilot who left", left), record("Whoever left", alone))
    assert (first["arg0"], first["arg0_heads"]) == ("the pilot", ["pilot"])
    assert second["arg0"] == "Whoever"


def test_without_text_only_head_lemmas_are_left_of_the_document():
    [row] = rows(roads(meta={"title": "Roads closed"}), text=False)
    assert row["arg1_heads"] == ["roads"]
    assert "the" not in str(row.values())
    assert "closed" not in str(row)


@pytest.mark.parametrize("batches", [[], [batch()], [batch(record(""))]])
@pytest.mark.parametrize("table", ["propositions", "arguments"])
def test_no_propositions_give_an_empty_table_with_every_column(batches, table):
    parquet, text = (written(batches, format, table=table) for format in ("parquet", "csv"))
    names = Layout(table).schema.names
    assert pq.read_table(parquet).to_pydict() == {name: [] for name in names}
    assert text.getvalue().decode().splitlines() == [",".join(names)]


def test_csv_holds_lists_maps_and_awkward_text():
    [row, _] = csv_rows(denial(meta={"desk": "world"}, doc_id='a "b",\nc'))
    assert (row["arg0_heads"], row["meta"]) == ("oslo|bergen", '{"desk":"world"}')
    assert (row["doc_id"], row["negated"], row["arg2"]) == ('a "b",\nc', "false", "")


@pytest.mark.parametrize("cell", ["=1+1", "+47", "-5%", "@here", "\t=1", "＝1"])
def test_a_csv_cell_that_starts_like_a_formula_stays_text(cell):
    fell = verb(1, "fall.01", argument("ARG1", 0, 1))
    [row] = csv_rows(record(f"{cell} fell", fell, doc_id=f" {cell.strip()}"))
    assert (row["arg1"], row["arg1_heads"]) == (f"'{cell.strip()}", f"'{cell}")
    assert row["text"] == f"'{cell.strip()} fell"
    assert row["doc_id"].startswith("' ")


def test_a_row_has_names_factuality_speaker_and_date():
    refused, meet = rows(roads(), refusal())[1:]
    assert (meet["arg0_names"], meet["arg1_names"]) == (["Ana Ortiz"], ["Moscow", "Kremlin"])
    assert (meet["kind"], meet["factuality"], meet["cue"]) == ("verb", "denied", "refused")
    assert (meet["speaker"], meet["speaker_name"]) == ("aides", "Kremlin")
    assert (meet["event_date"], meet["time_names"]) == ("2024-03-04", None)
    assert (refused["cue"], refused["speaker"], refused["speaker_name"]) == (None, None, None)


def test_confidence_is_the_lowest_among_the_numbered_arguments():
    rained = record("Rained today", verb(0, "rain.01", argument("ARGM-TMP", 1, 2)))
    assert [row["confidence"] for row in rows(refusal(), rained)] == [0.95, 0.7, None]


def test_text_cells_read_as_a_person_sees_them():
    fell = verb(2, "fall.01", argument("ARG1", 0, 2))
    marked = record("<b>AT&amp;T</b>\nInc shares fell", fell, meta={"url": "a?b=1&copy=2"})
    [row] = csv_rows(marked, kept=["url"])
    assert (row["text"], row["arg1"]) == ("AT&T Inc shares fell", "AT&T Inc shares")
    assert row["url"] == "a?b=1&copy=2"
    [row] = csv_rows(marked, table="arguments")
    assert (row["sentence_text"], row["text"]) == ("AT&T Inc shares fell", "AT&T Inc shares")


def test_the_argument_table_has_every_argument_with_its_offsets():
    sentence = refusal()
    [table] = Layout("arguments").batches([batch(record("No verb"), sentence)])
    _, agent, patient, time = table.to_pylist()
    assert (agent["verb"], agent["role"], agent["names"]) == ("meet", "ARG0", ["Ana Ortiz"])
    assert (patient["heads"], patient["factuality"]) == (["moscow", "kremlin"], "denied")
    assert (time["role"], time["preposition"], time["confidence"]) == ("ARGM-TMP", "on", 0.4)
    assert sentence["text"][time["start"] : time["end"]] == time["text"] == "on Monday"


@pytest.mark.parametrize("table", ["propositions", "arguments"])
def test_without_text_no_phrase_is_quoted(table):
    found = csv_rows(refusal(meta={"title": "Snub"}), table=table, text=False, kept=["title"])
    assert "Ana Ortiz" in str(found)
    assert not any(phrase in str(found) for phrase in ("aides", "on Monday", "Snub"))


def test_kept_fields_are_columns_and_never_take_the_place_of_ours():
    meta = {"desk": "world", "Source": "AP", "meta_source": "wire", '=a,"b"': "c"}
    first, second = csv_rows(roads(meta=meta), roads(), kept=list(meta))
    assert (first["desk"], second["desk"], first["source"]) == ("world", "", "/news/a.jsonl")
    assert (first["meta_Source"], first["meta_meta_source"]) == ("AP", "wire")
    assert first['\'=a,"b"'] == "c"


def test_the_rows_of_one_very_long_sentence_come_a_few_megabytes_at_a_time():
    long = record(" ".join(["x" * 500] * 200), *(verb(token, "go.01") for token in range(200)))
    batches = list(Layout().batches([batch(long)]))
    assert [token for each in batches for token in each["token"].to_pylist()] == list(range(200))
    assert max(each.nbytes for each in batches) < 9 * 2**20
