"""What people do by mistake loses no row and doubles none."""

import errno
import gzip
import json
import re
import shutil
from pathlib import Path

import duckdb
import pytest

import brutus
from brutus import storage
from brutus.core.errors import InputError
from brutus.core.jobs import Cluster
from brutus.corpus import models
from brutus.corpus.estimating import estimate_corpus
from brutus.formats.output.stored import find_records
from tests.corpus.folders import STORIES, Interrupted, crash, parts, records, rejects, succeeded

SOME = STORIES[:40]


def names(job):
    return [Path(file.uri).name for file in storage.list_folder(job.output)]


def lose(part, how):
    path = Path(part.uri)
    data = path.read_bytes()
    path.unlink()
    if how != "deleted":
        path.write_bytes(data[: data.find(b"\n") + (1 if how == "cut at a line's end" else 50)])
    return data


@pytest.mark.parametrize(
    ("format", "how"),
    [
        ("parquet", "deleted"),
        ("parquet", "cut"),
        ("jsonl", "cut"),
        ("jsonl", "cut at a line's end"),
    ],
)
class TestALostPart:
    def test_is_noticed_by_export_and_labelled_again(self, job, format, how):
        job.write("a.jsonl", *SOME)
        job.run(format=format, unit_megabytes=0.0005)
        lose(part := parts(job.output)[1], how)
        with pytest.raises(InputError, match=Path(part.uri).name):
            find_records(job.output)
        assert estimate_corpus(job.settings(format=format), Cluster()).changed
        summary = job.run(format=format)
        assert summary.succeeded and Path(part.uri).name in str(summary)
        assert job.texts() == SOME and find_records(job.output)

    def test_of_a_gone_input_costs_no_other_row_and_can_be_restored(self, job, format, how):
        job.write("big.jsonl", *SOME)
        job.write("small.jsonl", "small")
        job.run(format=format, unit_megabytes=0.0005)
        Path(job.input, "big.jsonl").unlink()
        part = parts(job.output)[1]
        held = duckdb.sql(f"select count(*) from '{part.uri}'").fetchall()[0][0]
        backup = lose(part, how)
        summary = job.run(format=format)
        assert summary.has_new_loss and not succeeded(job.output)
        assert Path(part.uri).name in str(summary) and "big.jsonl" in str(summary)
        left = len(SOME) + 1 - held + (format == "jsonl")
        assert len(job.texts()) == summary.stored.sentences == summary.stored.documents == left
        assert job.run(format=format).lost == [f"{job.input}/big.jsonl"] and succeeded(job.output)

        Path(part.uri).write_bytes(backup)
        assert not job.run(format=format).lost and job.texts() == [*SOME, "small"]


@pytest.mark.parametrize("flag", ["prune", "overwrite"])
def test_an_abandoned_deletion_is_not_carried_out(job, flag):
    job.write("right/a.jsonl", "wanted")
    job.write("wrong/a.jsonl", *SOME)
    job.run(input=f"{job.input}/right")
    before = names(job)
    with pytest.raises(KeyboardInterrupt):
        wrong = {"input": f"{job.input}/wrong", flag: True}
        job.run(Interrupted(1, crash), unit_megabytes=0.0005, **wrong)
    assert job.run(input=f"{job.input}/right").succeeded and job.texts() == ["wanted"]
    assert sum("model" in name for name in names(job)) == sum("model" in name for name in before)


@pytest.mark.parametrize("flag", ["prune", "overwrite"])
def test_an_input_that_gives_no_rows_never_empties_the_folder(job, flag):
    job.write("right/a.jsonl", "wanted")
    job.write("wrong/a.jsonl", None)
    job.run(input=f"{job.input}/right")
    assert not job.run(input=f"{job.input}/wrong", max_rejected=1, **{flag: True}).succeeded
    assert job.texts() == ["wanted"]


def test_a_prune_that_fails_deletes_nothing(job):
    job.write("a.jsonl", "old")
    job.run()
    Path(job.input, "a.jsonl").unlink()
    job.write("b.jsonl", "new", None)
    assert "Nothing was deleted" in str(job.run(prune=True)) and job.texts() == ["old", "new"]
    assert job.run(prune=True, max_rejected=1).pruned == 1 and job.texts() == ["new"]


@pytest.mark.parametrize("limit", [0, "100%"])
def test_an_overwrite_with_a_mistyped_field_deletes_nothing(job, limit):
    job.write("a.jsonl", "one", "two")
    job.run()
    before = parts(job.output)
    summary = job.run(overwrite=True, text_field=("bodyy",), max_rejected=limit)
    assert not summary.succeeded and "bodyy" in str(summary) and parts(job.output) == before
    assert storage.stat(summary.reject_files[0])
    assert job.run().succeeded and parts(job.output) == before and not rejects(job.output)


def test_an_overwrite_that_fell_short_keeps_its_work(job, labelled_texts):
    job.write("a.jsonl", "one")
    job.run()
    job.write("b.jsonl", "two", None)
    assert not job.run(overwrite=True, format="jsonl").succeeded and job.texts() == ["one"]
    job.write("b.jsonl", "mended")
    labelled_texts.clear()
    assert job.run(overwrite=True, format="jsonl").succeeded and labelled_texts == ["mended"]
    assert job.texts() == ["one", "mended"]
    assert {Path(part.uri).suffix for part in parts(job.output)} == {".jsonl"}


@pytest.mark.parametrize("flags", [{}, {"prune": True}, {"overwrite": True}])
@pytest.mark.parametrize(
    ("name", "full", "empty"),
    [("a.jsonl", '{"text": "one"}', ""), ("a.txt", "one", ""), ("a.csv", "text\none", "text\n")],
)
def test_an_emptied_input_keeps_its_rows_and_is_reported(job, flags, name, full, empty):
    storage.write_bytes(uri := f"{job.input}/{name}", full.encode())
    job.run()
    storage.write_bytes(uri, empty.encode())
    for _ in range(2):
        summary = job.run(**flags)
        assert uri in str(summary) and not succeeded(job.output) and job.texts() == ["one"]
    storage.write_bytes(uri, full.replace("one", "two").encode())
    assert job.run(**flags).succeeded and job.texts() == ["two"]


def test_a_half_written_correction_replaces_rows_only_if_its_rejects_are_allowed(job):
    job.write("a.jsonl", "one", "two", "three")
    job.run()
    job.write("a.jsonl", "uno", None)
    assert job.run().outdated and job.texts() == ["one", "two", "three"]
    assert "Nothing new" in str(job.run())
    assert job.run(max_rejected="50%").succeeded and job.texts() == ["uno"]


def move_folder(job):
    job.input = shutil.move(job.input, f"{job.input}-moved")


def copy_folder(job):
    job.input = shutil.copytree(job.input, f"{job.input}-copied")


def compress(job):
    plain = Path(job.input, "2024/a.jsonl")
    plain.with_suffix(".jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    plain.unlink()


def compress_and_delete_later(job):
    plain = Path(job.input, "2024/a.jsonl")
    plain.with_suffix(".jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    job.run()
    plain.unlink()


def rotate(job):
    shutil.copy(f"{job.input}/2024/a.jsonl", f"{job.input}/2024/a.1.jsonl")
    job.write("2024/a.jsonl")


def link_folder(job):
    Path(job.input, "0-latest").symlink_to("2024")


def link_file(job):
    Path(job.input, "0.jsonl").hardlink_to(f"{job.input}/2024/a.jsonl")


@pytest.mark.parametrize(
    "slip",
    [move_folder, copy_folder, compress, compress_and_delete_later, rotate, link_folder, link_file],
)
def test_a_file_under_another_name_is_stored_once(job, slip):
    job.write("2024/a.jsonl", *SOME)
    job.write("2024/b.jsonl", "other")
    job.run(unit_megabytes=0.0005)
    slip(job)
    summary = job.run()
    assert summary.succeeded and not summary.gone and summary.stored.documents == len(SOME) + 1
    assert sorted(job.texts()) == [*SOME, "other"]
    assert all(Path(row["source"]).exists() for row in records(job.output))
    assert not any("latest" in row["source"] for row in records(job.output))


def test_files_that_are_merely_alike_are_two_inputs(job):
    job.write("a.jsonl", "No news.")
    job.write("b.jsonl", "No news.")
    job.run()
    Path(job.input, "a.jsonl").unlink()
    storage.write_bytes(f"{job.input}/c.jsonl", b'{"id": "7", "text": "No news."}')
    summary = job.run()
    assert job.texts() == ["No news."] * 3 and "holds 3 sentences of 3 files" in str(summary)


@pytest.mark.parametrize("format", ["parquet", "jsonl"])
@pytest.mark.parametrize(
    "edited",
    [STORIES[:50], ["Latest.", *SOME], ["Corrected.", *SOME[1:]], [*SOME[:9], *SOME[12:]]],
    ids=["grown", "grown at the top", "corrected", "shortened"],
)
def test_a_file_that_was_edited_and_moved_loses_no_document_and_doubles_none(job, format, edited):
    job.write("a.jsonl", *SOME)
    job.write("b.jsonl", "other")
    job.run(format=format, unit_megabytes=0.0005)
    Path(job.input, "a.jsonl").unlink()
    job.write("c.jsonl", *edited)
    summary, expected = job.run(format=format), sorted({*SOME, *edited, "other"})
    assert summary.succeeded and summary.renamed == 1 and sorted(job.texts()) == expected
    assert summary.stored.documents == len(expected)
    assert summary.stored.words == len(" ".join(expected).split())
    job.write("a.jsonl", *SOME)
    assert job.run(format=format).succeeded and job.texts() == [*SOME, "other", *edited]


def test_what_is_left_of_an_edited_file_is_pruned_by_the_same_run(job):
    job.write("a.jsonl", *SOME)
    job.run()
    Path(job.input, "a.jsonl").unlink()
    job.write("b.jsonl", *SOME[:30])
    assert job.run(prune=True).pruned == 1 and job.texts() == SOME[:30]


def test_a_log_that_grew_before_it_was_rotated_is_stored_once(job):
    job.write("today.jsonl", *SOME[:10])
    job.run()
    job.write("monday.jsonl", *SOME)
    job.write("today.jsonl")
    assert job.run().succeeded and job.texts() == SOME


def test_a_file_that_grew_and_moved_makes_up_for_its_lost_part(job):
    job.write("a.jsonl", *SOME)
    job.run(unit_megabytes=0.0005)
    lose(parts(job.output)[1], "deleted")
    Path(job.input, "a.jsonl").unlink()
    job.write("b.jsonl", *STORIES[:50])
    summary = job.run()
    assert summary.succeeded and not summary.lost and job.texts() == STORIES[:50]


def test_a_file_that_was_stored_under_two_names_and_lost_both_is_stored_once(job):
    for name in ("a.jsonl", "b.jsonl"):
        job.write(name, *SOME)
        job.run()
    shutil.rmtree(job.input)
    job.write("c.jsonl", "other")
    assert job.run().gone == 1 and job.texts() == [*SOME, "other"]


def test_a_gone_file_keeps_the_few_documents_that_it_shares_with_a_later_one(job):
    job.write("a.jsonl", "Good morning.", *SOME[:2])
    job.run()
    Path(job.input, "a.jsonl").unlink()
    job.write("b.jsonl", "Good morning.", *SOME[2:4])
    assert not job.run().renamed and len(job.texts()) == 6
    before = names(job)
    assert job.run().gone == 1 and names(job) == before


def test_a_reprint_with_other_kept_fields_is_another_document(job):
    for outlet in ("Courier", "Herald"):
        shutil.rmtree(job.input, ignore_errors=True)
        article = json.dumps({"text": "Rates rose.", "outlet": outlet})
        storage.write_bytes(f"{job.input}/{outlet}.jsonl", article.encode())
        job.run(keep=("outlet",))
    assert job.texts() == ["Rates rose."] * 2


def test_the_rejects_of_an_unreadable_file_that_moved_are_listed_once(job):
    job.write("a.jsonl", "one")
    job.write("b.jsonl", None)
    job.run(max_rejected=1)
    move_folder(job)
    summary = job.run(max_rejected=1)
    assert not summary.gone and summary.stored.rejects == len(rejects(job.output)) == 1


def test_export_refuses_a_copy_that_still_has_a_replaced_part(job, tmp_path):
    for text in ("first draft", "the second draft"):
        job.write("a.jsonl", text)
        job.run()
        copy = shutil.copytree(job.output, tmp_path / "copy", dirs_exist_ok=True)
    with pytest.raises(InputError, match="is not in _manifest"):
        find_records(copy)


@pytest.mark.parametrize("asked", ["years", "years/*"])
def test_export_checks_each_of_several_runs(job, tmp_path, asked):
    job.write("a.jsonl", *SOME)
    for year in ("2023", "2024"):
        job.output = f"{tmp_path}/years/{year}"
        job.run(format="jsonl")
    assert len(find_records(tmp_path / asked)) == 2
    lose(parts(job.output)[0], "cut at a line's end")
    with pytest.raises(InputError, match=r"2024: part-.* bytes"):
        find_records(tmp_path / asked)
    assert len(find_records(tmp_path / "years/*/part-*")) == 2


def test_a_document_that_brutus_failed_on_is_tried_again_alone(job, failing_texts, labelled_texts):
    job.write("a.jsonl", *SOME, None)
    job.write("b.jsonl", "first", "last")
    failing_texts.update([SOME[3], SOME[30], "last"])
    summary = job.run(max_rejected=1, unit_megabytes=0.0005)
    assert summary.too_many_rejects and summary.retry_may_help and len(rejects(job.output)) == 4
    for mended, tried in (SOME[3], 3), ("last", 2), (SOME[30], 1):
        failing_texts.remove(mended)
        labelled_texts.clear()
        summary = job.run(max_rejected=1)
        assert len(labelled_texts) == len(rejects(job.output)) == summary.stored.rejects == tried
    assert summary.succeeded and job.texts() == [*SOME, "first", "last"]
    assert "Nothing new" in str(job.run(max_rejected=1))
    move_folder(job)
    assert job.run(max_rejected=1).renamed == 2


def test_another_version_labels_the_file_whole(job, failing_texts, labelled_texts, monkeypatch):
    job.write("a.jsonl", "one", "two")
    failing_texts.add("one")
    job.run()
    failing_texts.clear()
    monkeypatch.setattr(brutus, "__version__", "99")
    assert job.run().succeeded and job.texts() == labelled_texts[2:] == ["one", "two"]


def test_foreign_documents_are_counted(job):
    job.write("a.jsonl", "¡Hola!", "Hello!")
    assert "1 foreign document:" in str(job.run())
    assert json.loads(Path(job.output, "_manifest").read_text())["counts"]["foreign"] == 1


def test_a_full_disk_leaves_no_copy_of_a_model(job, monkeypatch):
    def store_one(model, uri, store=models._store):
        if names(job):
            raise OSError(errno.ENOSPC, "No space left on device")
        store(model, uri)

    job.write("a.jsonl", "one")
    monkeypatch.setattr(models, "_store", store_one)
    with pytest.raises(OSError, match="No space"):
        job.run()
    assert not names(job)


def test_what_a_kill_left_is_cleared_by_a_run_with_nothing_new(job):
    job.write("a.jsonl", "one")
    job.run()
    before = parts(job.output)
    for name in ("_ledger/_000002", "_ledger/_000003", "_brutus/_000003-model-0a"):
        Path(job.output, f"{name}-unfinished-{'0a' * 16}").write_text("half")
    job.run()
    assert parts(job.output) == before and not any(map(storage.is_unfinished, names(job)))


def test_a_store_without_create_only_writes_is_refused(job, monkeypatch):
    def refuse(folder):
        raise storage.AccessError(folder)

    job.write("a.jsonl", "one")
    monkeypatch.setattr(storage, "check_create", refuse)
    with pytest.raises(storage.AccessError):
        job.run()
    assert not names(job)


@pytest.mark.parametrize("texts", [["one"], ["one", None, None]])
def test_the_manuals_query_lists_the_rejects_even_if_there_are_none(job, texts):
    job.write("a.jsonl", *texts)
    job.run()
    manual = (Path(__file__).parents[2] / "docs/collections.md").read_text()
    [query] = re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)
    rows = duckdb.sql(query.replace("out/articles", job.output)).fetchall()
    assert rows == [tuple(reject.values())[:4] for reject in rejects(job.output)]
