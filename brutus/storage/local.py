"""Files on a local or mounted disk."""

import errno
import glob
import io
import os
import re
import stat as modes
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from brutus.storage.errors import AccessError, ChangedFileError, MissingFileError, StorageError
from brutus.storage.uris import File, is_hidden

CONNECTIONS = 1
_NAME_KEPT = 48  # characters, so that a long name's temporary name still fits in 255 bytes
_UNFINISHED = re.compile(r"(?:^|/)_[^/]*-unfinished-[0-9a-f]{32}$")
_PERMANENT = (errno.EROFS, errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.ENAMETOOLONG)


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
        if error.errno in _PERMANENT:
            raise AccessError(f"{path}: {error.strerror}; give another path") from error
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
    """Every file below a folder. Links are followed, except one that makes a cycle."""
    real = os.path.realpath(folder)
    if real in ancestors:
        return
    entries = []
    with _explained(folder), suppress(FileNotFoundError, NotADirectoryError):
        entries = list(os.scandir(folder))
    for entry in entries:
        if hidden or not is_hidden(entry.name):
            path = f"{folder.rstrip('/')}/{entry.name}"  # entry.path has backslashes on Windows
            if entry.is_dir():
                yield from walk(path, hidden, (*ancestors, real))
            elif entry.is_file() and (file := stat(path)):
                yield file
            elif entry.is_symlink() and not Path(path).exists():
                yield File(path, 0, "broken link")  # so that reading it reports it


def match(folder: str, pattern: str) -> Iterator[File]:
    for name in glob.iglob(pattern, root_dir=f"{folder}/", recursive=True):  # noqa: PTH207
        path = f"{folder}/{name}".replace(os.sep, "/").rstrip("/")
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


def is_unfinished(name: str) -> bool:
    """Whether this is a write's temporary file, which a killed process may have left behind."""
    return bool(_UNFINISHED.search(name))


def _open_nameless(folder: Path) -> int | None:
    """A file that vanishes with its process until it is linked. Only Linux's own disks have any."""
    with suppress(AttributeError, OSError):
        if Path("/proc/self/fd").is_dir():
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    return None


@contextmanager
def _written(path: str, publish: Callable[[Path, str], object]) -> Iterator[BinaryIO]:
    """Write a temporary file beside `path`. Once it is whole, call `publish(temporary, path)`."""
    name = Path(path).name.lstrip("_")[:_NAME_KEPT]
    unfinished = Path(path).with_name(f"_{name}-unfinished-{uuid.uuid4().hex}")
    with _explained(path):
        unfinished.parent.mkdir(parents=True, exist_ok=True)
        nameless = _open_nameless(unfinished.parent)
        try:
            with io.FileIO(unfinished if nameless is None else nameless, "w") as file:
                with open(file.fileno(), "wb", closefd=False) as stream:  # the caller may close it
                    yield stream
                os.fsync(file.fileno())
                if nameless is not None:  # src_dir_fd makes Python call linkat, which follows links
                    os.link(f"/proc/self/fd/{nameless}", unfinished, src_dir_fd=nameless)
            publish(unfinished, path)
        finally:
            unfinished.unlink(missing_ok=True)


@contextmanager
def open_write(path: str) -> Iterator[BinaryIO]:
    with _explained(path):
        is_device = Path(path).is_char_device() or Path(path).is_fifo()  # must not be replaced
        with Path(path).open("wb") if is_device else _written(path, os.replace) as stream:
            yield stream


def create(path: str, data: bytes) -> bool:
    is_first = True

    def link(unfinished: Path, path: str) -> None:
        nonlocal is_first
        try:
            os.link(unfinished, path)  # unlike a rename, a link never replaces
        except FileExistsError:
            is_first = False
        except OSError as error:
            if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.ENOSYS):
                raise
            raise AccessError(f"{path}: this disk has no hard links; use another, or S3") from error

    with _written(path, link) as stream:
        stream.write(data)
    return is_first


def move(source: str, target: str) -> None:
    with _explained(source):
        Path(source).replace(target)


def delete(path: str) -> None:
    with _explained(path):
        Path(path).unlink(missing_ok=True)


def read_bytes(path: str) -> bytes:
    with _explained(path):
        return Path(path).read_bytes()
