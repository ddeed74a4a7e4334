import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from brutus import storage
from brutus.storage import local
from tests.servers import copy_folder

NAMES = ["2023/c.txt", "2024/03/d.jsonl", "[x].txt", "a.jsonl", "b é+%20.txt"]
HIDDEN = ["_SUCCESS", ".DS_Store", "2024/_tmp/e.jsonl", "2023/Thumbs.db", "2023_$folder$"]


def names(files, folder):
    return [file.uri.removeprefix(folder + "/") for file in files]


def test_a_disk_and_a_bucket_agree_on_what_a_uri_names(folder):
    for name in NAMES + HIDDEN:
        storage.write_bytes(f"{folder}/{name}", name.encode())
    storage.write_bytes(f"{folder}-sister/f.txt", b"")
    expected = {
        "": NAMES,
        "*": NAMES,
        "*.jsonl": ["a.jsonl"],
        "**/*.jsonl": ["2024/03/d.jsonl", "a.jsonl"],
        "202[34]": NAMES[:2],
        "202?/*.txt": ["2023/c.txt"],
        "[x].txt": ["[x].txt"],
        "_SUCCESS": ["_SUCCESS"],
        "*/_tmp/*": ["2024/_tmp/e.jsonl"],
        "a": [],
        "*.csv": [],
    }
    assert {p: names(storage.list_files(f"{folder}/{p}"), folder) for p in expected} == expected
    assert names(storage.list_folder(folder), folder) == sorted(NAMES + HIDDEN)
    assert storage.read_bytes(f"{folder}/{NAMES[-1]}") == NAMES[-1].encode()


def test_a_read_is_pinned_to_the_listed_version(folder):
    storage.write_bytes(f"{folder}/a", b"first")
    [listed] = storage.list_files(folder)
    assert listed == storage.stat(f"{folder}/a")
    storage.write_bytes(f"{folder}/a", b"the second")
    with pytest.raises(storage.ChangedFileError), storage.open_read(listed) as stream:
        stream.read(2)
    storage.delete([listed.uri, listed.uri])
    with pytest.raises(storage.MissingFileError), storage.open_read(listed) as stream:
        stream.read()


def test_parquet_is_written_copied_and_read_in_place(folder, tmp_path):
    table = pa.table({"n": range(500_000)})
    with storage.open_write(f"{folder}/a") as stream:
        pq.write_table(table, stream)
    storage.write_bytes(f"{folder}/b +é", storage.read_bytes(f"{folder}/a"))
    copy_folder(folder, tmp_path / "copy")
    for uri in (f"{folder}/b +é", tmp_path / "copy/a"):
        with storage.open_read(uri) as stream:
            assert pq.read_table(stream) == table


def test_a_file_that_a_link_also_names_is_listed_once(tmp_path):
    storage.write_bytes(tmp_path / "2024/a.txt", b"a")
    (tmp_path / "latest").symlink_to(tmp_path / "2024")
    assert [file.uri for file in storage.list_files(tmp_path)] == [f"{tmp_path}/2024/a.txt"]


def test_a_file_appears_whole_or_not_at_all(folder):
    with pytest.raises(KeyError), storage.open_write(f"{folder}/a") as stream:
        stream.write(b"half")
        raise KeyError
    assert storage.list_folder(folder) == []
    with storage.open_write(f"{folder}/a") as stream, io.TextIOWrapper(stream) as text:
        text.write("whole")
    assert storage.read_bytes(f"{folder}/a") == b"whole"


def test_one_of_many_rivals_creates_a_file(folder):
    with ThreadPoolExecutor(4) as threads:
        won = list(threads.map(lambda n: storage.create(f"{folder}/a", bytes([n])), range(8)))
    assert won.count(True) == 1
    assert storage.read_bytes(f"{folder}/a") == bytes([won.index(True)])


def test_a_listing_goes_past_a_thousand_keys(bucket):
    uris = [f"{bucket}/{number:04}" for number in range(1010)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(storage.create, uris, [b""] * len(uris)))
    assert [file.uri for file in storage.list_files(bucket.replace("s3:", "s3a:"))] == uris


def test_linked_folders_are_followed_but_not_round_a_loop(tmp_path):
    storage.write_bytes(tmp_path / "real/a", b"")
    storage.write_bytes(tmp_path / "in/b", b"")
    (tmp_path / "in/link").symlink_to(tmp_path / "real")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    assert names(storage.list_files(tmp_path / "in"), str(tmp_path)) == ["in/b", "in/link/a"]


def test_a_broken_link_is_not_passed_over_in_silence(tmp_path):
    (tmp_path / "a.txt").symlink_to(tmp_path / "unmounted/a.txt")
    [listed] = storage.list_files(tmp_path)
    with pytest.raises(storage.MissingFileError, match=r"a\.txt"):
        storage.open_read(listed)


def test_a_missing_bucket_is_named(bucket):
    with pytest.raises(storage.AccessError, match="-typo/news: the bucket does not exist"):
        storage.list_files(f"{bucket}-typo/news")


@pytest.mark.parametrize("variable", ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"])
def test_a_wrong_key_is_named_but_not_shown(bucket, s3_server, monkeypatch, variable):
    if s3_server.kind == "moto":
        pytest.skip("moto accepts any key")
    monkeypatch.setenv(variable, "mistyped")
    with pytest.raises(storage.AccessError, match=f"access denied.*{variable}") as failure:
        storage.list_files(f"{bucket}/news")
    assert "mistyped" not in str(failure.value)


@pytest.mark.skipif(sys.platform != "linux", reason="needs O_TMPFILE")
def test_a_killed_writer_leaves_nothing(tmp_path):
    program = """if True:
        import os, sys, brutus.storage
        with brutus.storage.open_write(sys.argv[1]) as stream:
            stream.write(bytes(100_000))
            os.kill(os.getpid(), 9)
    """
    assert subprocess.call([sys.executable, "-c", program, tmp_path / "a"]) == -9
    assert storage.list_folder(tmp_path) == []


def test_a_disk_with_no_nameless_files_gets_a_temporary_name_that_jobs_know(tmp_path, monkeypatch):
    monkeypatch.setattr(local, "_open_nameless", lambda folder: None)
    with storage.open_write(tmp_path / "_manifest") as stream:
        stream.write(b"whole")
        [unfinished] = storage.list_folder(tmp_path)
    [finished] = storage.list_folder(tmp_path)
    assert storage.is_unfinished(unfinished.uri) and not storage.is_unfinished(finished.uri)
    assert finished.size == 5 and not storage.create(finished.uri, b"")


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    storage.write_bytes(pipe, b"rates")
    assert os.read(reader, 10) == b"rates" and pipe.is_fifo()
    os.close(reader)


def test_a_path_that_can_never_be_written_is_a_permanent_error(tmp_path):
    storage.write_bytes(tmp_path / "a", b"")
    for path in (tmp_path / "a/b", tmp_path):
        with pytest.raises(storage.AccessError, match="give another path"):
            storage.write_bytes(path, b"")
