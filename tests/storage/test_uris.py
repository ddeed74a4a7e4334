import glob
import ntpath
import os
import re
from types import SimpleNamespace

import pytest

from brutus import storage
from brutus.core.errors import SettingsError
from brutus.storage import local, uris


@pytest.mark.parametrize(
    "uri",
    [
        "/data/my news/",
        "file:/data/my news",
        "FILE:///data/my news",
        "file:///data/my%20news",
        "file://localhost/data/my news",
    ],
)
def test_a_file_uri_is_a_path(uri):
    assert storage.normalize(uri) == "/data/my news"


def test_a_file_uri_may_have_a_literal_percent_sign(tmp_path):
    (tmp_path / "a%20b").touch()
    assert storage.normalize(f"file://{tmp_path}/a%20b") == f"{tmp_path}/a%20b"


@pytest.mark.parametrize(
    "scheme", ["dbfs:/", "hdfs:/", "hdfs://", "hdfs:///", "gs://", "C:/", " s3://", "zip::s3://"]
)
def test_another_scheme_is_refused_by_name(scheme):
    with pytest.raises(SettingsError, match=re.escape(f"{scheme} is not supported")):
        storage.write_bytes(f"{scheme}mnt/x", b"")


@pytest.mark.parametrize(
    ("uri", "advice"), [("s3:/news/a", "write s3://news/a"), ("file://data/a", "write file:///")]
)
def test_a_missing_slash_is_named(uri, advice):
    with pytest.raises(SettingsError, match=advice):
        storage.normalize(uri)


@pytest.mark.parametrize("name", ["notes:2024.txt", "10:30/a.txt", "./dbfs:/a"])
def test_a_name_may_hold_a_colon(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert storage.normalize(name) == str(tmp_path / name)


@pytest.mark.parametrize("uri", [r"C:\news\*.txt", "C:/news/*.txt", "file:///C:/news/*.txt"])
def test_a_windows_path_gets_forward_slashes(uri, monkeypatch):
    monkeypatch.setattr(uris, "os", SimpleNamespace(path=ntpath, sep="\\", fspath=os.fspath))
    assert storage.normalize(uri) == "C:/news/*.txt"


def test_listings_on_windows_have_forward_slashes(tmp_path, monkeypatch):
    def scandir(folder):
        for path in tmp_path.joinpath(folder).iterdir():
            methods = {name: getattr(path, name) for name in ("name", "is_dir", "is_file")}
            yield SimpleNamespace(path=ntpath.join(folder, path.name), **methods)

    def iglob(pattern, **options):
        return [name.replace("/", "\\") for name in glob.iglob(pattern, **options)]  # noqa: PTH207

    storage.write_bytes(tmp_path / "2024/a.txt", b"")
    monkeypatch.setattr(local, "os", SimpleNamespace(path=os.path, sep="\\", scandir=scandir))
    monkeypatch.setattr(local, "glob", SimpleNamespace(iglob=iglob))
    for location in (tmp_path, tmp_path / "*/*.txt"):
        assert [file.uri for file in storage.list_files(location)] == [f"{tmp_path}/2024/a.txt"]
