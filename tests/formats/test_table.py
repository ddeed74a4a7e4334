import csv
import io

import pyarrow.parquet as pq
import pytest

from brutus.formats.output.table import (
    proposition_table,
    table_schema,
    write_table_csv,
    write_table_parquet,
)
from tests.records import argument, batch, denial, record, roads, verb


def rows(*records, text=True):
    return proposition_table(batch(*records), text).to_pylist()


def csv_rows(*records):
    stream = io.BytesIO()
    write_table_csv([batch(*records)], stream)
    return list(csv.DictReader(io.StringIO(stream.getvalue().decode(), newline="")))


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
def test_no_propositions_give_an_empty_table_with_every_column(batches):
    parquet, text = io.BytesIO(), io.BytesIO()
    write_table_parquet(batches, parquet)
    write_table_csv(batches, text)
    assert pq.read_table(parquet).to_pydict() == {name: [] for name in table_schema().names}
    assert text.getvalue().decode().splitlines() == [",".join(table_schema().names)]


def test_csv_holds_lists_maps_and_awkward_text():
    [row, _] = csv_rows(denial(meta={"desk": "world"}, doc_id='a "b",\nc'))
    assert (row["arg0_heads"], row["meta"]) == ("oslo|bergen", '{"desk":"world"}')
    assert (row["doc_id"], row["negated"], row["arg2"]) == ('a "b",\nc', "false", "")


@pytest.mark.parametrize("cell", ["=1+1", "+47", "-5%", "@here", "\t=1", "＝1"])
def test_a_csv_cell_that_starts_like_a_formula_stays_text(cell):
    fell = verb(1, "fall.01", argument("ARG1", 0, 1))
    [row] = csv_rows(record(f"{cell} fell", fell, doc_id=f" {cell.strip()}"))
    assert row["arg1"] == row["arg1_heads"] == f"'{cell}"
    assert row["text"] == f"'{cell} fell"
    assert row["doc_id"].startswith("' ")
