"""Everything that 0.2.0 stored opens whole, and can be added to."""

import gzip
import json
import zlib
from itertools import count
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from brutus import storage
from brutus.core.errors import InputError
from brutus.core.jobs import Cluster
from brutus.core.records import RECORD
from brutus.core.settings.running import RunSettings
from brutus.core.settings.training_jobs import ConvertSettings, ExtractSettings, TrainSettings
from brutus.corpus import counting, models
from brutus.corpus.driver import run_corpus
from brutus.formats.output.stored import find_records, read_stored
from brutus.formats.treebank.converted import read_treebank
from brutus.model.folder import load_model
from brutus.training.jobs.conversion import convert_treebank
from brutus.training.jobs.extraction import extract_features
from brutus.training.jobs.model_job import train_model
from tests.corpus.folders import parts, records, rejects, succeeded
from tests.servers import copy_folder
from tests.spark.wire import auto

FROZEN = Path(__file__).parent
NOUNS = ["bridge", "port", "tunnel", "lane", "canal", "ferry"]
DERIVATIONS = "s3://frozen/derivations"


@pytest.fixture
def thaw(bucket, tmp_path):
    """Puts the inputs back where 0.2.0 listed them, and gives a copy of an output folder."""
    import boto3

    client = boto3.Session().client("s3")
    client.create_bucket(Bucket="frozen")
    copy_folder(FROZEN / "derivations", DERIVATIONS)

    def copy(name, target="out"):
        copy_folder(FROZEN / name, tmp_path / target)
        return str(tmp_path / target)

    yield copy
    storage.delete(file.uri for file in storage.list_folder("s3://frozen"))
    client.delete_bucket(Bucket="frozen")


def run(output, name, input=DERIVATIONS, **flags):
    format = "jsonl" if name in ("jsonl", "text") else "parquet"
    settings = RunSettings(input=input, output=output, format=format, max_rejected=1, **flags)
    return run_corpus(settings, Cluster())


def nouns(output):
    return [row["tokens"][-1]["text"] for row in records(output)]


def schemas(output):
    """As a plain reader finds them."""
    found = set()
    for part in parts(output):
        if part.uri.endswith(".parquet"):
            found.add(tuple(pq.read_schema(part.uri).names))
        else:
            found.update(tuple(json.loads(row)) for row in Path(part.uri).read_text().splitlines())
    return found


@pytest.mark.parametrize(("name", "rows"), [("parquet", 6), ("jsonl", 6), ("text", 4)])
def test_records_open_whole(name, rows):
    batches = list(read_stored(find_records(FROZEN / name)))
    assert sum(map(len, batches)) == rows and all(batch.schema == RECORD for batch in batches)


@pytest.mark.parametrize("name", ["parquet", "jsonl"])
def test_an_output_folder_keeps_its_rows_and_gets_one_schema_when_added_to(thaw, name):
    output = thaw(name)
    files, rows = parts(output), records(output)
    assert "Nothing new" in str(run(output, name)) and parts(output) == files
    storage.write_bytes(f"{DERIVATIONS}/d.auto", auto("dock"))
    summary = run(output, name)
    assert summary.succeeded and summary.labelled.documents == 1 and len(rejects(output)) == 1
    *old, new = records(output)
    assert old == rows and len(new["propositions"][0]["arguments"]) == 2
    assert schemas(output) == {tuple(RECORD.names)} and find_records(output)


def test_an_interrupted_run_is_finished(thaw):
    output = thaw("interrupted")
    summary = run(output, "interrupted")
    assert summary.succeeded and summary.labelled.documents == 1
    assert nouns(output) == NOUNS and schemas(output) == {tuple(RECORD.names)}


def test_a_crash_at_any_write_of_the_upgrade_loses_nothing(thaw, monkeypatch):
    storage.write_bytes(f"{DERIVATIONS}/d.auto", auto("dock"))

    def failing(operation):
        def counted(*arguments):
            if next(writes) == last:
                raise KeyboardInterrupt
            return operation(*arguments)

        return counted

    for last in count():
        output, writes = thaw("jsonl", str(last)), count()
        with monkeypatch.context() as patch:
            for name in ("create", "move", "delete"):
                patch.setattr(storage.local, name, failing(getattr(storage.local, name)))
            try:
                run(output, "jsonl")
                break
            except KeyboardInterrupt:
                pass
        assert len(schemas(output)) <= 1 and (not succeeded(output) or nouns(output)[:6] == NOUNS)
        assert run(output, "jsonl").succeeded and nouns(output) == [*NOUNS, "dock"]
    assert last > 15


def test_inputs_that_have_moved_since_are_stored_once(thaw, monkeypatch):
    monkeypatch.setattr(models, "_load", lambda ledger, copy: load_model("news"))
    for name, input in ("parquet", "derivations"), ("text", "articles"):
        output = thaw(name, name)
        texts = [row["text"] for row in records(output)]
        assert not run(output, name, str(FROZEN / input)).gone
        assert [row["text"] for row in records(output)] == texts
    assert json.loads(Path(output, "_manifest").read_text())["onnxruntime"]


def test_a_moved_input_that_is_read_otherwise_today_is_stored_once(thaw, monkeypatch):
    output = thaw("parquet")
    monkeypatch.setattr(counting, "doc_hash", str.upper)
    copy_folder(DERIVATIONS, "s3://frozen/moved")
    assert run(output, "parquet", "s3://frozen/moved").renamed == 3 and nouns(output) == NOUNS


def test_what_edits_left_of_two_files_of_one_name_both_stay(thaw):
    output = thaw("parquet")
    data = gzip.decompress((FROZEN / "derivations/c.auto.gz").read_bytes())
    storage.delete([f"{DERIVATIONS}/c.auto.gz"])
    for folder, noun in ("first", b"dock"), ("second", b"pier"):
        edited = gzip.compress(data.replace(b"ferry", noun))
        storage.write_bytes(f"{DERIVATIONS}/{folder}/c.auto.gz", edited)
        assert run(output, "parquet").renamed == 1
        storage.delete([f"{DERIVATIONS}/{folder}/c.auto.gz"])
    assert sorted(nouns(output)) == sorted([*NOUNS, "dock", "pier"])


def test_a_file_that_was_rejected_whole_is_read_again_once(thaw):
    output = thaw("jsonl")
    storage.write_bytes(uri := f"{DERIVATIONS}/d.auto", auto("dock"))
    [file], [rejected] = Path(output).glob("_brutus/*-snapshot-*"), Path(output).glob("_rejects-*")
    snapshot = json.loads(zlib.decompress(file.read_bytes()))
    snapshot["inputs"][uri] = [storage.stat(uri).version, [0, 1, 0, 0, 0], False]
    dict(snapshot["parts"])[rejected.name].append(uri)
    file.write_bytes(zlib.compress(json.dumps(snapshot).encode()))
    reject = {"source": uri, "doc_index": 0, "line": None, "cause": "its format is unknown"}
    rejected.write_text(rejected.read_text() + json.dumps(reject) + "\n")
    assert run(output, "jsonl").inputs_labelled == 1 and nouns(output) == [*NOUNS, "dock"]
    assert len(rejects(output)) == 1 and "Nothing new" in str(run(output, "jsonl"))


@pytest.mark.parametrize("more", [0, 50])
def test_a_part_that_was_cut_short_is_noticed(thaw, more):
    output = thaw("jsonl")
    data = (part := Path(parts(output)[0].uri)).read_bytes()
    part.write_bytes(data[: data.find(b"\n") + 1 + more])
    with pytest.raises(InputError, match="5 of 6 sentences"):
        find_records(output)
    assert run(output, "jsonl").succeeded and nouns(output) == NOUNS


def test_a_document_that_the_labeler_failed_on_is_tried_again(thaw):
    output = thaw("jsonl")
    [file] = Path(output).glob("_rejects-*")
    cause = "the labeler failed on this document (MemoryError()); please report it"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"cause": cause}) + "\n")
    assert run(output, "jsonl").inputs_labelled == 1 and nouns(output) == NOUNS


def test_a_treebank_and_feature_records_are_trained_on_beside_new_ones(tmp_path):
    copy_folder(FROZEN / "treebank", tmp_path / "trees/old")
    copy_folder(FROZEN / "features", tmp_path / "features/old")
    trees = str(FROZEN / "trees")
    convert_treebank(ConvertSettings(trees, f"{tmp_path}/trees/new", propbank=trees))
    old, new = (list(read_treebank(f"{tmp_path}/trees/{age}")) for age in ("old", "new"))
    assert len(old) == 16 and all(sentence.derivation for sentence in old)
    assert [(s.tree, s.propositions) for s in old] == [(s.tree, s.propositions) for s in new]
    extract_features(ExtractSettings(f"{tmp_path}/trees", f"{tmp_path}/features/new"))
    said = train_model(TrainSettings(input=f"{tmp_path}/features", output=f"{tmp_path}/model"))
    assert "fitted to 48 verbs" in said
