import io
import json
from itertools import combinations_with_replacement
from pathlib import Path

import pyarrow as pa
import pytest

from brutus.core.errors import InputError
from brutus.core.records import RECORD
from brutus.formats.output.records import (
    VERSION_KEY,
    read_records,
    record_dicts,
    small_batches,
    write_jsonl,
    write_parquet,
)
from tests.records import batch, record, refusal, roads

TOKEN = {"text": "Café", "lemma": "café", "tag": None, "start": 0, "end": 4}
ROWS = [
    dict.fromkeys(RECORD.names) | {"meta": meta, "tokens": tokens, "propositions": []}
    for meta, tokens in [({}, []), ({"desk": "markets", "by": None}, [TOKEN, TOKEN])]
]
BATCH = pa.RecordBatch.from_pylist(ROWS, RECORD)


def stored(write, *arguments):
    write(arguments[0], stream := io.BytesIO(), *arguments[1:])
    stream.seek(0)
    return stream


@pytest.mark.parametrize("write", [write_jsonl, write_parquet])
@pytest.mark.parametrize("batches", [[], [BATCH[:0]], [BATCH, BATCH[1:]]])
def test_records_come_back_as_they_were_written(write, batches):
    found = pa.Table.from_batches(read_records(stored(write, batches), "part"), RECORD)
    assert found.to_pylist() == [row for batch in batches for row in batch.to_pylist()]


def test_a_json_line_has_every_field_and_meta_as_an_object():
    assert list(map(json.loads, stored(write_jsonl, [BATCH]))) == ROWS


def test_records_from_a_newer_version_are_refused():
    newer = stored(write_parquet, [BATCH], RECORD.with_metadata({VERSION_KEY: "3"}))
    with pytest.raises(InputError, match="part: format version 3 is newer"):
        list(read_records(newer, "part"))


@pytest.mark.parametrize("name", ["records.jsonl", "records.parquet"])
def test_records_of_format_1_open_whole(name):
    folder = Path(__file__).parent / "version_1"
    expected = list(map(json.loads, (folder / "records.jsonl").read_text().splitlines()))
    for row in expected:
        row["mentions"] = None
        for proposition in row["propositions"]:
            proposition |= dict.fromkeys(["factuality", "cue", "speaker", "event_date"])
            proposition["kind"] = "verb"
            for argument in proposition["arguments"]:
                argument["names"] = None
    with (folder / name).open("rb") as stream:
        [found] = read_records(stream, name)
    assert found.schema == RECORD
    assert found.to_pylist(maps_as_pydicts="strict") == expected


def test_unlabelled_documents_are_not_taken_for_records():
    with pytest.raises(InputError, match=r"line 1: .*label the documents first"):
        list(read_records(io.BytesIO(b'{"text": "Rates rose."}'), "part"))


def test_any_slice_becomes_the_same_python_as_arrow_makes():
    records = batch(refusal(meta={"a": "b"}), roads(), record(""), refusal(meta={"c": None}))
    for start, end in combinations_with_replacement(range(5), 2):
        some = records[start:end]
        assert record_dicts(some) == some.to_pylist(maps_as_pydicts="strict")


def test_a_large_document_is_written_and_read_a_few_megabytes_at_a_time():
    large = pa.concat_batches([batch(roads(meta={"lead": "x" * 2**20}))] * 12)
    for batches in (small_batches([large]), read_records(stored(write_jsonl, [large]), "part")):
        assert list(map(len, batches)) == [4, 4, 4]
