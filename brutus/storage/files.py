"""Every operation on files, the same for a disk and for S3."""

import importlib
import io
import re
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from fnmatch import fnmatchcase
from types import ModuleType
from typing import BinaryIO, cast

from brutus.storage import local
from brutus.storage.errors import AccessError, MissingFileError
from brutus.storage.links import one_name_each
from brutus.storage.uris import S3, File, Location, is_hidden, join, normalize

_BLOCK_BYTES = 1 << 20


def _store(uri: str) -> ModuleType:
    # boto3 takes a third of a second to import, which local runs should not pay.
    return importlib.import_module("brutus.storage.s3") if uri.startswith(S3) else local


def stat(location: Location) -> File | None:
    """The file of exactly this name, if there is one. A folder is no file."""
    uri = normalize(location)
    return cast(File | None, _store(uri).stat(uri))


def list_folder(location: Location, hidden: bool = True) -> list[File]:
    """The files anywhere below a folder, sorted; none if it does not exist."""
    uri = normalize(location)
    return sorted(_store(uri).walk(uri, hidden))


def list_files(location: Location) -> list[File]:
    """The files that a path, folder or glob names, sorted; none if nothing matches.

    Hidden files such as `_SUCCESS` and `.DS_Store` are skipped, unless the glob names them. A file
    that links give several names is listed once.
    """
    return one_name_each(_named(normalize(location)))


def _named(uri: str) -> list[File]:
    if file := stat(uri):
        return [file]
    files = list_folder(uri, hidden=False)
    wildcard = re.search(r"/([^/]*[*?\[].*)", uri)
    if files or not wildcard:
        return files
    folder, pattern = uri[: wildcard.start()], wildcard[1]
    matches = set(_store(uri).match(folder, pattern))
    named = [name for name in pattern.split("/") if is_hidden(name)]

    def is_wanted(name: str) -> bool:
        return not is_hidden(name) or any(fnmatchcase(name, hidden) for hidden in named)

    return sorted(f for f in matches if all(map(is_wanted, f.uri[len(folder) :].split("/"))))


def open_read(file: File | Location) -> BinaryIO:
    """A seekable stream of one version of a file: the listed one, or else the present one."""
    listed = file if isinstance(file, File) else stat(file)
    if listed is None:
        raise MissingFileError(f"{file}: no such file")
    return io.BufferedReader(_store(listed.uri).Reader(listed), _BLOCK_BYTES)


def read_bytes(location: Location) -> bytes:
    uri = normalize(location)
    return cast(bytes, _store(uri).read_bytes(uri))


def open_write(location: Location) -> AbstractContextManager[BinaryIO]:
    """A stream whose file appears whole when the block ends, and not at all if it raises.

    It may not be seekable.
    """
    uri = normalize(location)
    return cast(AbstractContextManager[BinaryIO], _store(uri).open_write(uri))


def write_bytes(location: Location, data: bytes) -> None:
    with open_write(location) as stream:
        stream.write(data)


def create(location: Location, data: bytes) -> bool:
    """Write a file only if there is none of this name. Of any rivals, one gets True."""
    uri = normalize(location)
    return cast(bool, _store(uri).create(uri, data))


def check_create(folder: Location) -> None:
    """Refuse a store on which `create` would let two rivals win, as it ignores the condition."""
    if not normalize(folder).startswith(S3):
        return  # a hard link either is exclusive or fails
    probe = join(folder, f".brutus-probe-{uuid.uuid4().hex}")
    create(probe, b"first")
    was_replaced = create(probe, b"second")
    delete([probe])
    if was_replaced:
        raise AccessError(
            f"{normalize(folder)}: this server ignores If-None-Match, so two runs could overwrite "
            "each other's rows; write to a disk, or to an S3 server with conditional writes"
        )


def read_all(uris: Sequence[str]) -> list[bytes]:
    return _for_each(read_bytes, uris)


def move(targets: Mapping[str, str]) -> None:
    """Rename files within one store. One that is already gone is skipped."""

    def move_one(source: str) -> None:
        with suppress(MissingFileError):
            _store(source).move(source, targets[source])

    _for_each(move_one, list(targets))


def delete(locations: Iterable[Location]) -> None:
    """Delete files. One that is already gone is no error."""
    _for_each(lambda uri: _store(uri).delete(uri), [normalize(name) for name in locations])


def _for_each[Result](operation: Callable[[str], Result], uris: Sequence[str]) -> list[Result]:
    """Many small operations, in threads where each waits on a network."""
    if len(uris) < 2 or (connections := _store(uris[0]).CONNECTIONS) == 1:
        return [operation(uri) for uri in uris]
    with ThreadPoolExecutor(connections) as threads:
        return list(threads.map(operation, uris))
