import gzip
import io
import json
import shutil
import zipfile

import duckdb
import pytest

from brutus import storage
from brutus.core.errors import ModelError, SettingsError
from brutus.core.jobs import Cluster
from brutus.core.versions import NewerFormatError
from brutus.corpus import models
from brutus.corpus.estimating import estimate_corpus
from brutus.corpus.sources import NoInputError
from brutus.corpus.state import Counts
from brutus.formats.job_folder import FolderError
from tests.corpus.folders import (
    STORIES,
    Interrupted,
    Job,
    crash,
    jsonl,
    parts,
    records,
    rejects,
    succeeded,
)


@pytest.mark.parametrize("format", ["parquet", "jsonl"])
def test_a_nightly_run_labels_only_what_is_new_or_corrected(folder, format, labelled_texts):
    job = Job(folder)
    for name in ("a", "b é+%20", "c"):
        job.write(f"{name}.jsonl", f"{name[0]} one", f"{name[0]} two")
    assert job.run(format=format).labelled == Counts(6, sentences=6, words=12)
    [shared] = parts(job.output)
    assert "Nothing new" in str(job.run(format=format))
    assert parts(job.output) == [shared]

    labelled_texts.clear()
    job.write("d.jsonl", "d one")
    job.run(format=format)
    assert labelled_texts == ["d one"] and shared in parts(job.output)

    storage.delete([f"{job.input}/a.jsonl"])
    job.write("c.jsonl", "c corrected")
    summary = job.run(format=format)
    assert labelled_texts == ["d one", "c corrected"]
    assert job.texts() == ["a one", "a two", "b one", "b two", "c corrected", "d one"]
    assert summary.gone == 1 and "1 file no longer listed" in str(summary)

    assert job.run(format=format, prune=True).pruned == 1
    assert job.texts() == ["b one", "b two", "c corrected", "d one"] and succeeded(job.output)


def test_everything_but_the_parts_is_out_of_a_readers_way(job):
    job.write("a.jsonl", "kept", None)
    job.run(max_rejected=1)
    names = [file.uri.rpartition("/")[2] for file in storage.list_folder(job.output)]
    assert all(name.startswith("part-") or (name[0] == "_" and "." not in name) for name in names)
    assert duckdb.sql(f"select text from '{job.output}/**/*.parquet'").fetchall() == [("kept",)]
    manifest = json.loads(storage.read_bytes(f"{job.output}/_manifest"))
    assert [model["name"] for model in manifest["models"]] == ["news"]
    assert manifest["counts"]["documents"] == manifest["counts"]["rejects"] == 1
    assert manifest["settings"]["max_rejected"] == 1 and manifest["last_run"]["succeeded"]


def test_a_folder_with_no_rows_has_one_empty_part_until_it_has_some(job):
    job.write("a.jsonl")
    job.run()
    assert duckdb.sql(f"select text from '{job.output}/part-*.parquet'").fetchall() == []
    job.write("b.jsonl", "at last")
    job.run()
    assert len(parts(job.output)) == 1 and job.texts() == ["at last"]


def test_rejects_fail_every_run_until_they_are_allowed_or_gone(job):
    job.write("a.jsonl", "one", None, "three", "four")
    job.write("b.jsonl", "five")
    for _ in range(2):
        summary = job.run()
        assert summary.too_many_rejects and not succeeded(job.output)
        assert f"{job.input}/a.jsonl, line 2" in str(summary)
        assert "5 documents in = 4 labelled + 1 rejected" in str(summary)
    assert job.texts() == ["one", "three", "four", "five"]
    assert job.run(max_rejected="20%").succeeded and succeeded(job.output)
    assert not job.run(max_rejected="19.9%").succeeded and not succeeded(job.output)
    storage.delete([f"{job.input}/a.jsonl"])
    assert job.run().succeeded


def test_a_wholly_unreadable_correction_keeps_the_old_rows(job):
    job.write("a.jsonl", "sound")
    job.run()
    job.write("a.jsonl", None, None)
    summary = job.run()
    assert summary.outdated == [f"{job.input}/a.jsonl"] and not summary.succeeded
    assert job.texts() == ["sound"] and len(rejects(job.output)) == 2
    job.write("a.jsonl", "mended")
    assert job.run().succeeded and job.texts() == ["mended"] and not rejects(job.output)


def test_an_input_that_changes_mid_run_keeps_its_old_rows(job):
    job.write("a.jsonl", "old")
    job.run()
    job.write("a.jsonl", *STORIES)
    summary = job.run(Interrupted(2, lambda: job.write("a.jsonl", "newest")), unit_megabytes=0.002)
    assert summary.changed == [f"{job.input}/a.jsonl"] and not succeeded(job.output)
    assert job.texts() == ["old"]
    assert job.run().succeeded and job.texts() == ["newest"]


@pytest.mark.parametrize("flags", [{}, {"overwrite": True}])
def test_one_gzip_is_shared_and_its_progress_survives_a_crash(job, labelled_texts, flags):
    storage.write_bytes(f"{job.input}/a.jsonl.gz", gzip.compress(jsonl(*STORIES)))
    with pytest.raises(KeyboardInterrupt):
        job.run(Interrupted(3, crash), unit_megabytes=0.001, **flags)
    assert 0 < len(labelled_texts) < len(STORIES) and not succeeded(job.output)
    job.write("0.jsonl", "a newcomer")
    job.run(log=(log := io.StringIO()), **flags)
    lines = log.getvalue().splitlines()
    assert sorted(labelled_texts) == sorted(job.texts()) == [*STORIES, "a newcomer"]
    assert lines[-1].startswith("100% done") and "words/s" in lines[-1]


def test_one_zip_is_shared_and_its_progress_survives_a_crash(job, labelled_texts):
    with (
        storage.open_write(f"{job.input}/a.zip") as stream,
        zipfile.ZipFile(stream, "w") as archive,
    ):
        for first in range(0, len(STORIES), 8):
            archive.writestr(f"{first:03}.jsonl", jsonl(*STORIES[first : first + 8]))
    with pytest.raises(KeyboardInterrupt):
        job.run(Interrupted(3, crash), unit_megabytes=0.001)
    assert job.run().succeeded and len(parts(job.output)) > 4
    assert sorted(labelled_texts) == job.texts() == STORIES


def test_a_truncated_gzip_keeps_its_good_documents(job):
    storage.write_bytes(f"{job.input}/a.jsonl.gz", gzip.compress(jsonl(*STORIES), 0)[:5000])
    summary = job.run(unit_megabytes=0.001)
    assert job.texts() == STORIES[: summary.stored.documents] and summary.stored.documents > 100
    assert [reject["doc_index"] for reject in rejects(job.output)] == [summary.stored.documents]


def test_an_interrupted_run_on_the_wrong_input_is_not_resumed(job, labelled_texts):
    job.write("wrong/a.jsonl", *STORIES)
    job.write("right/a.jsonl", "wanted")
    with pytest.raises(KeyboardInterrupt):
        job.run(Interrupted(1, crash), input=f"{job.input}/wrong", unit_megabytes=0.001)
    labelled_texts.clear()
    job.run(input=f"{job.input}/right")
    assert labelled_texts == job.texts() == ["wanted"]


def test_two_drivers_with_different_inputs_both_get_theirs_in(job):
    job.write("monday/a.jsonl", *STORIES)
    job.write("tuesday/a.jsonl", "Tuesday")
    cluster = Interrupted(1, lambda: job.run(input=f"{job.input}/tuesday"))
    assert job.run(cluster, input=f"{job.input}/monday", unit_megabytes=0.002).succeeded
    assert job.texts() == [*STORIES, "Tuesday"]


def test_a_deleted_part_is_labelled_again(job):
    job.write("a.jsonl", *STORIES)
    job.run(unit_megabytes=0.002)
    storage.delete([parts(job.output)[1].uri])
    assert job.run().succeeded and job.texts() == STORIES


def test_the_folder_keeps_to_its_model_after_an_upgrade(job):
    job.write("a.jsonl", "before")
    job.run()
    (models.BUNDLED / "news/model.json").write_text("upgraded")
    for name, model in (("b", None), ("c", "news")):
        models._load.cache_clear()
        job.write(f"{name}.jsonl", "after")
        job.run(model=model)
    assert [row["status"] for row in records(job.output)] == ["news"] * 3
    job.run(overwrite=True)
    assert [row["status"] for row in records(job.output)] == ["upgraded"] * 3


def test_a_retrained_model_is_refused_but_a_deleted_one_is_not_missed(job, tmp_path):
    model = tmp_path / "mine"
    storage.write_bytes(model / "model.json", b"first")
    job.write("a.jsonl", "one")
    job.run(model=str(model))
    storage.write_bytes(model / "model.json", b"second")
    with pytest.raises(FolderError, match="another model"):
        job.run(model=str(model))
    shutil.rmtree(model)
    job.write("b.jsonl", "two")
    job.run(model=str(model))
    assert [row["status"] for row in records(job.output)] == ["first"] * 2


def test_a_damaged_copy_of_the_model_is_named(job):
    job.write("a.jsonl", "one")
    job.run()
    for copy in storage.list_files(f"{job.output}/_brutus/_*-model-*"):
        storage.write_bytes(copy.uri, b"?")
    models._load.cache_clear()
    job.write("b.jsonl", "two")
    with pytest.raises(ModelError, match="copy of its model is missing or damaged"):
        job.run()
    assert job.run(overwrite=True).succeeded


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"model": "ccg"}, "another model"),
        ({"format": "jsonl"}, "--format 'parquet', not 'jsonl'"),
        ({"presplit": True}, "--presplit unset, not set"),
        ({"keep": ("desk",)}, "--keep unset"),
    ],
)
def test_what_would_change_rows_is_refused(job, flags, message):
    job.write("a.jsonl", "one")
    job.run(encoding="UTF8")
    before = storage.list_folder(job.output)
    with pytest.raises(FolderError, match=message):
        job.run(**flags)
    assert storage.list_folder(job.output) == before


def test_a_first_try_that_labelled_nothing_can_be_corrected(job):
    job.write("a.jsonl", "one")
    assert not job.run(text_field=("body",)).succeeded
    assert job.run().succeeded and job.texts() == ["one"] and not rejects(job.output)


def test_other_peoples_files_are_refused_and_never_deleted(job):
    job.write("a.jsonl", "one")
    storage.write_bytes(f"{job.output}/.DS_Store", b"")
    job.run()
    storage.write_bytes(f"{job.output}/notes/mine.txt", b"mine")
    with pytest.raises(FolderError, match=r"holds notes/mine\.txt"):
        job.run()
    job.run(overwrite=True, format="jsonl")
    assert storage.read_bytes(f"{job.output}/notes/mine.txt") == b"mine"
    assert [part.uri.rpartition(".")[2] for part in parts(job.output)] == ["jsonl"]

    job.run(output=f"{job.output}2")
    [theirs] = parts(f"{job.output}2")
    shutil.copy(theirs.uri, job.output)
    with pytest.raises(FolderError, match="holds part-"):
        job.run(overwrite=True)


def test_output_inside_the_input_is_not_read_even_through_a_link(job, tmp_path):
    job.write("a.jsonl", "one")
    (tmp_path / "link").symlink_to(job.input)
    job.output = f"{tmp_path}/link/out"
    job.run(format="jsonl")
    assert job.run(format="jsonl").inputs == 1 and job.texts() == ["one"]
    with pytest.raises(SettingsError, match="lies in --output"):
        job.run(output=job.input)


def test_input_that_matches_nothing_changes_nothing_even_with_prune(job):
    job.write("a.jsonl", "one")
    job.run()
    before = storage.list_folder(job.output)
    with pytest.raises(NoInputError):
        job.run(input=f"{job.input}/*.csv", prune=True, overwrite=True)
    assert storage.list_folder(job.output) == before


def test_a_newer_ledger_is_refused_by_name(job):
    job.write("a.jsonl", "one")
    storage.write_bytes(f"{job.output}/_ledger/_000001", b'{"format_version": 99}')
    with pytest.raises(NewerFormatError, match="format version 99"):
        job.run()


def test_a_dry_run_writes_nothing_and_counts_only_what_is_left(job):
    job.write("a.jsonl", "done already")
    job.run()
    storage.write_bytes(f"{job.input}/b.jsonl.gz", gzip.compress(jsonl(*STORIES)))
    before = storage.list_folder(job.output)
    estimate = estimate_corpus(job.settings(), Cluster())
    assert estimate.new == [f"{job.input}/b.jsonl.gz"] and not estimate.changed
    assert estimate.words == pytest.approx(6 * len(STORIES), rel=0.02)
    assert "core-hours" in str(estimate) and storage.list_folder(job.output) == before
