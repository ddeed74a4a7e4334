"""Files on a local or mounted disk."""

import errno
import glob
import io
import os
import stat as modes
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from brutus.storage.errors import AccessError, ChangedFileError, MissingFileError, StorageError
from brutus.storage.uris import File, is_hidden

CONNECTIONS = 1
_NAME_KEPT = 48  # characters, so that a long name's stand-in still fits in 255 bytes


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise MissingFileError(f"{path}: no such file") from error
    except PermissionError as error:
        raise AccessError(f"{path}: access denied; check its owner and permissions") from error
    except OSError as error:
        if error.errno is None:
            raise
        advice = "; free some space and run again" if error.errno == errno.ENOSPC else ""
        raise StorageError(f"{path}: {error.strerror}{advice}") from error


def _file(path: str, status: os.stat_result) -> File:
    return File(path, status.st_size, f"{status.st_mtime_ns:x}-{status.st_size:x}")


def stat(path: str) -> File | None:
    with _explained(path), suppress(FileNotFoundError, NotADirectoryError):
        status = Path(path).stat()
        return None if modes.S_ISDIR(status.st_mode) else _file(path, status)
    return None


def walk(folder: str, hidden: bool, ancestors: tuple[str, ...] = ()) -> Iterator[File]:
    """Every file below a folder. Links are followed, but never round a loop."""
    real = os.path.realpath(folder)
    if real in ancestors:
        return
    entries = []
    with _explained(folder), suppress(FileNotFoundError, NotADirectoryError):
        entries = list(os.scandir(folder))
    for entry in entries:
        if hidden or not is_hidden(entry.name):
            if entry.is_dir():
                yield from walk(entry.path, hidden, (*ancestors, real))
            elif entry.is_file() and (file := stat(entry.path)):
                yield file
            elif entry.is_symlink() and not Path(entry.path).exists():
                yield File(entry.path, 0, "broken link")  # so that reading it reports it


def match(folder: str, pattern: str) -> Iterator[File]:
    for name in glob.iglob(pattern, root_dir=folder or "/", recursive=True):  # noqa: PTH207
        path = f"{folder}/{name}".rstrip("/")
        yield from [file] if (file := stat(path)) else walk(path, hidden=False)


class Reader(io.RawIOBase):
    """A file's bytes, checked against the listed version after every read."""

    def __init__(self, file: File) -> None:
        self._listed = file
        with _explained(file.uri):
            self._stream = io.FileIO(file.uri)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._stream.seekable()

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        path = self._listed.uri
        with _explained(path):
            count = self._stream.readinto(buffer)
            status = os.fstat(self._stream.fileno())
        if modes.S_ISREG(status.st_mode) and _file(path, status) != self._listed:
            raise ChangedFileError(f"{path}: changed while it was being read")
        return count

    def close(self) -> None:
        if hasattr(self, "_stream"):
            self._stream.close()
        super().close()


@contextmanager
def _unfinished(path: str) -> Iterator[Path]:
    """A name beside `path` to write under until the file is whole."""
    name = Path(path).name.lstrip("_")[:_NAME_KEPT]
    unfinished = Path(path).with_name(f"_{name}-unfinished-{uuid.uuid4().hex}")
    with _explained(path):
        unfinished.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield unfinished
        finally:
            unfinished.unlink(missing_ok=True)


def _sync(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())


@contextmanager
def open_write(path: str) -> Iterator[BinaryIO]:
    with _unfinished(path) as unfinished:
        with unfinished.open("wb") as stream:
            yield stream
        with unfinished.open("ab") as written:  # the caller's wrapper may have closed `stream`
            _sync(written)
        unfinished.replace(path)


def create(path: str, data: bytes) -> bool:
    with _unfinished(path) as unfinished:
        with unfinished.open("wb") as stream:
            stream.write(data)
            _sync(stream)
        try:
            os.link(unfinished, path)  # unlike a rename, a link never replaces
        except FileExistsError:
            return False
        except OSError as error:
            if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.ENOSYS):
                raise
            raise AccessError(f"{path}: this disk has no hard links; use another, or S3") from error
        return True


def move(source: str, target: str) -> None:
    with _explained(source):
        Path(source).replace(target)


def delete(path: str) -> None:
    with _explained(path):
        Path(path).unlink(missing_ok=True)


def read_bytes(path: str) -> bytes:
    with _explained(path):
        return Path(path).read_bytes()
