import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from pyspark.sql.pandas.types import from_arrow_schema

import brutus.spark
from brutus.core.errors import SettingsError
from brutus.core.records import RECORD
from brutus.formats.output.records import read_records, write_jsonl, write_parquet
from brutus.formats.output.table import proposition_table
from tests.records import batch, denial, record, refusal, roads, story

COLUMNS = "url string, body string, day date, fee decimal(4,2)"
ARTICLES = [
    ("a", "Crews shut the roads. Prices rose.", date(2024, 3, 1), Decimal("1.50")),
    ("b", None, None, None),
    ("c", "Oslo denied it.", None, Decimal("2.25")),
]


def test_records_come_with_the_columns_asked_for(spark):
    articles = spark.createDataFrame(ARTICLES, COLUMNS)
    labelled = brutus.spark.label(articles, "body", id="url", date="day", keep="fee")
    assert labelled.schema.fields == [*from_arrow_schema(RECORD), articles.schema["fee"]]
    rows = labelled.collect()
    assert [(row.doc_id, row.date, row.sentence, row.text, str(row.fee)) for row in rows] == [
        ("a", "2024-03-01", 0, "Crews shut the roads.", "1.50"),
        ("a", "2024-03-01", 1, "Prices rose.", "1.50"),
        ("c", None, 0, "Oslo denied it.", "2.25"),
    ]
    assert len({(row.source, row.doc_index, row.sentence) for row in rows}) == 3


def test_a_stream_is_labelled_and_a_null_text_is_an_empty_one(spark, tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in (("a", "Crews shut the roads."), ("b", None)):
        (tmp_path / f"in/{name}.json").write_text(json.dumps({"text": text}))
    stream = spark.readStream.json(str(tmp_path / "in"), "text string")
    writer = brutus.spark.label(stream, presplit=True).writeStream.trigger(availableNow=True)
    writer.format("memory").queryName("wire").start().awaitTermination()
    rows = spark.table("wire").collect()
    assert {(row.text, len(row.propositions)) for row in rows} == {
        ("Crews shut the roads.", 1),
        ("", 0),
    }
    assert {row.source for row in rows} == {"batch-0"}


def test_a_document_past_the_limit_fails_the_query_unless_it_may_be_skipped(spark):
    texts = spark.range(0, 2, 1, 1).selectExpr(
        "if(id = 0, repeat('a', 17000000), 'Oil fell.') text"
    )
    with pytest.raises(Exception, match="16 MB"):
        brutus.spark.label(texts).collect()
    assert [row.text for row in brutus.spark.label(texts, skip_rejects=True).collect()] == [
        "Oil fell."
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"text": "fee"}, "must be a string"), ({"text": "body", "keep": "source"}, "rename it")],
)
def test_a_wrong_column_is_refused_before_any_work(spark, options, message):
    articles = spark.createDataFrame(ARTICLES, COLUMNS).withColumnRenamed("url", "source")
    with pytest.raises(SettingsError, match=message):
        brutus.spark.label(articles, **options)


@pytest.mark.parametrize("meta", [{}, {"desk": "roads"}])
@pytest.mark.parametrize(("format", "write"), [("parquet", write_parquet), ("json", write_jsonl)])
def test_stored_records_give_the_same_table_as_export(spark, tmp_path, format, write, meta):
    records = batch(roads(meta=meta), record("No verb"), denial(), refusal())
    with (tmp_path / "part-0").open("wb") as stream:
        write([records], stream)
    frame = spark.read.format(format).load(str(tmp_path)).selectExpr("*", "size(tokens) words")
    rows = [row.asDict() for row in brutus.spark.propositions(frame, keep="words").collect()]
    assert [row.pop("words") for row in rows] == [5, 8, 8, 13, 13]
    assert rows == proposition_table(records, kept=list(meta)).to_pylist(maps_as_pydicts="strict")


@pytest.mark.parametrize(("format", "suffix"), [("parquet", "parquet"), ("json", "jsonl")])
def test_records_of_format_1_give_the_same_table_as_export(spark, format, suffix):
    path = Path(__file__).parents[1] / f"formats/version_1/records.{suffix}"
    rows = brutus.spark.propositions(spark.read.format(format).load(str(path))).collect()
    with path.open("rb") as stream:
        [records] = read_records(stream, path.name)
    expected = proposition_table(records, kept=["desk"]).to_pylist(maps_as_pydicts="strict")
    assert [row.asDict() for row in rows] == expected
    assert [(row.kind, row.desk) for row in rows] == [("verb", "roads")] * 3


def test_the_options_give_the_same_table_as_off_spark(spark, tmp_path):
    lines = [" ".join(f"word{n}" for n in range(first, first + 30)) for first in (0, 30, 60)]
    records = batch(
        *story("\n".join(lines[:2]) + " again", 1, date="2024-03-02"),
        *story("\n".join(lines[:2]), 2, date="2024-03-01"),
        *story("\n".join(lines[1:]), 3),
        refusal(),
        refusal(),
    )
    with (tmp_path / "part-0").open("wb") as stream:
        write_parquet([records], stream)
    options = {"aliases": {"Ana Ortiz": "Ortiz"}, "dedupe": True, "min_confidence": 0.8}
    shuffled = spark.read.parquet(str(tmp_path)).repartition(3)
    rows = brutus.spark.propositions(shuffled, **options).collect()
    expected = brutus.Sentences(pa.table(records)).proposition_table(**options)
    assert expected["doc_id"].to_pylist() == ["d2", "d2", "d3", "d3", "a1"]
    assert [row.asDict() for row in sorted(rows)] == expected.sort_by("doc_index").to_pylist(
        maps_as_pydicts="strict"
    )


def test_deduplication_labels_each_document_once(spark, tmp_path):
    def noted(batches):
        for each in batches:
            with (tmp_path / "read").open("a") as log:
                log.write("." * len(each))
            yield each

    articles = spark.sql("SELECT 'Oil fell.' text FROM range(0, 2, 1, 1)")
    records = brutus.spark.label(articles.mapInArrow(noted, "text string"))
    table = brutus.spark.propositions(records, table="arguments", dedupe=True)
    assert not (tmp_path / "read").exists()
    rows = table.collect()
    assert [(row.doc_index, row.role, row.text) for row in rows] == [(0, "ARG1", "Oil")]
    assert (tmp_path / "read").read_text() == ".."
