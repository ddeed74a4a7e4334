"""Labeling inside the user's own Spark program, on tables and streams alike."""

import functools
import gc
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import Column, DataFrame, functions
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import MapType, NullType, StringType, StructField, StructType

from brutus.core.documents import Document, Entry
from brutus.core.errors import InputError, SettingsError
from brutus.core.propositions import PredicateKinds
from brutus.core.records import RECORD, REQUIRED_FIELDS
from brutus.formats.documents.fields import default_id, text_document
from brutus.formats.output.aliases import AliasSource
from brutus.formats.output.nested import Indexes
from brutus.formats.output.records import small_batches, upgrade_records
from brutus.formats.output.refining import Refiner
from brutus.formats.output.table import Layout, TableName
from brutus.model.folder import load_model
from brutus.pipeline.options import Options
from brutus.pipeline.stream import label_entries
from brutus.spark.reprints import without_reprints
from brutus.spark.tasks import Batches, map_batches
from brutus.storage import Location

_ROW_BITS = 33  # of doc_index, below the partition's number, as in monotonically_increasing_id
_NO_META = "if(true, cast(map() AS map<string, string>), NULL)"  # nullable, as the record's is


def label(
    df: DataFrame,
    text: str | Column = "text",
    *,
    id: str | Column | None = None,
    date: str | Column | None = None,
    keep: str | Sequence[str] = (),
    model: Location = "news",
    presplit: bool = False,
    predicates: PredicateKinds = "all",
    skip_rejects: bool = False,
) -> DataFrame:
    """A record for each sentence in the column `text`, followed by the columns in `keep`.

    `id` and `date` name the columns that become `doc_id` and `date`. A null text is an empty one.
    A document that cannot be labelled fails the query, unless `skip_rejects` is set.
    """
    [field] = df.select(text).schema
    if not isinstance(field.dataType, StringType | NullType):
        kind = field.dataType.simpleString()
        raise SettingsError(f"the column {field.name} holds {kind}, and text must be a string")
    kept = _kept(df, keep, RECORD.names)
    columns = [_column(name).cast("string") for name in (text, id, date)]
    name, options = os.fspath(model), Options(presplit, predicates)
    load_model(name)  # so that a wrong name fails here, and not in every task

    def label_partition(batches: Batches) -> Batches:
        source, first = _origin()
        loaded = load_model(name)
        for batch in batches:
            texts, ids, dates = (column.to_pylist() for column in batch.columns[:3])
            rows = enumerate(zip(texts, ids, dates, strict=True), first)
            entries = (_entry(source, index, *row) for index, row in rows)
            for labelled in label_entries(entries, loaded, options):
                if labelled.rejects and not skip_rejects:
                    reject = labelled.rejects[0]
                    place = f"document {ids[reject.index - first] or reject.index}"
                    raise InputError(place, None, f"{reject.cause} (skip_rejects=True goes on)")
                for records in small_batches([labelled.records]):
                    parents = records["doc_index"].to_numpy() - first
                    yield _beside(records, batch, parents, kept)
                _freeze_heap()
            first += len(batch)

    selected = df.select(*_numbered([*columns, *map(_column, _names(keep))]))
    records = map_batches(selected, label_partition, _schema(RECORD, kept))
    return records.withColumn("meta", functions.expr(_NO_META))  # a constant: see _meta_fields


def propositions(
    df: DataFrame,
    *,
    text: bool = True,
    keep: str | Sequence[str] = (),
    table: TableName = "propositions",
    aliases: AliasSource | None = None,
    dedupe: bool = False,
    min_confidence: float | None = None,
) -> DataFrame:
    """The table of `brutus export` with the same options, from a DataFrame of records.

    `text=False` leaves out every column that quotes the documents. `keep` names other columns
    of `df` to carry along. The aliases are read on the driver.
    """
    if "meta" not in df.columns:  # spark.read.json drops a field that is always {}
        df = df.withColumn("meta", functions.expr(_NO_META))
    if missing := [name for name in REQUIRED_FIELDS if name not in df.columns]:
        raise SettingsError(f"these are not Brutus's records, as they lack {', '.join(missing)}")
    if dedupe and df.isStreaming:
        raise SettingsError("a stream has no earliest story; store it, and dedupe what is stored")
    refiner = Refiner(aliases, min_confidence, table)
    kept = _kept(df, keep, Layout(table, text).schema.names)
    asked = {name.lower() for name in kept.names}
    fields = _meta_fields(df) if text else []
    layout = Layout(table, text, [field for field in fields if field.lower() not in asked])

    def tabulate(batches: Batches) -> Batches:
        for batch in batches:
            records = refiner.refine(upgrade_records(batch))
            for rows, parents in layout.rows(records):
                yield _beside(rows, batch, parents, kept)

    columns = [_as_declared(df, field).alias(field.name) for field in from_arrow_schema(RECORD)]
    selected = df.select(*columns, *_numbered(map(_column, _names(keep))))
    if dedupe:
        selected = without_reprints(selected)
    return map_batches(selected, tabulate, _schema(layout.schema, kept))


def _meta_fields(df: DataFrame) -> list[str]:
    """The fields that were kept in `meta`. Finding them reads that column, which no stream can."""
    kind = df.schema["meta"].dataType
    if isinstance(kind, StructType):
        return kind.names
    if df.isStreaming or not isinstance(kind, MapType):
        return []
    # After `label`, Spark sees that this filter passes nothing, and does not label to find out.
    keys = df.where(functions.size("meta") > 0).select(functions.map_keys("meta")).distinct()
    lists = sorted(row[0] for row in keys.collect())
    return list(dict.fromkeys(name for names in lists for name in names))


def _as_declared(df: DataFrame, field: StructField) -> Column:
    """`spark.read.json` sorts nested fields, widens numbers, and reads `meta` as a struct."""
    if field.name not in df.columns:  # in records of an older format
        return functions.lit(None).cast(field.dataType)
    if df.schema[field.name].dataType.simpleString() == field.dataType.simpleString():
        return df[field.name]
    spelt = functions.to_json(functions.struct(field.name))
    return functions.from_json(spelt, StructType([field]))[field.name]


def _entry(source: str, index: int, text: str | None, id: str | None, date: str | None) -> Entry:
    entry = text_document(
        source, index, default_id(source, index) if id is None else id, text or ""
    )
    return replace(entry, date=date) if isinstance(entry, Document) else entry


def _origin() -> tuple[str, int]:
    """This task's `source` and first `doc_index`, which make the key unique on a stream too."""
    task = TaskContext.get()
    assert task is not None
    batch = task.getLocalProperty("streaming.sql.batchId")
    return "dataframe" if batch is None else f"batch-{batch}", task.partitionId() << _ROW_BITS


@functools.cache
def _freeze_heap() -> None:
    """Once per worker. Spark collects garbage after each task, and would scan all our imports."""
    gc.freeze()


def _names(keep: str | Sequence[str]) -> list[str]:
    return [keep] if isinstance(keep, str) else list(keep)


def _column(name: str | Column | None) -> Column:
    if name is None:
        return functions.lit(None)
    return functions.col(name) if isinstance(name, str) else name


def _numbered(columns: Iterable[Column]) -> list[Column]:
    """Under names that cannot clash."""
    return [column.alias(f"_{number}") for number, column in enumerate(columns)]


def _kept(df: DataFrame, keep: str | Sequence[str], taken: Sequence[str]) -> StructType:
    fields = df.select(*_names(keep)).schema
    for name in fields.names:
        if name.lower() in taken:
            raise SettingsError(
                f"cannot keep the column {name}, as the result has one of that name; "
                "rename it with withColumnRenamed"
            )
    return fields


def _schema(ours: pa.Schema, kept: StructType) -> StructType:
    return StructType([*from_arrow_schema(ours), *kept])


def _beside(
    ours: pa.RecordBatch, given: pa.RecordBatch, parents: Indexes, kept: StructType
) -> pa.RecordBatch:
    """Our rows, each with the kept columns of the given row that it came from."""
    theirs = [column.take(parents) for column in given.columns[given.num_columns - len(kept) :]]
    return pa.record_batch([*ours.columns, *theirs], [*ours.schema.names, *kept.names])
