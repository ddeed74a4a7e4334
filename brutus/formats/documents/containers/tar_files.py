"""Tar archives, read in one pass."""

import io
import tarfile
from collections.abc import Iterator
from typing import Any

from brutus.core.errors import InputError
from brutus.formats.compression import CHUNK_BYTES, MemberStarts, restart_at
from brutus.formats.documents.containers.limits import MAX_HEADER_BYTES, BoundedReader
from brutus.formats.documents.containers.members import Member

_END = bytes(tarfile.BLOCKSIZE)


def tar_members(content: io.BufferedReader, source: str, starts: MemberStarts) -> Iterator[Member]:
    """The regular files. Links are not followed. Archives joined with `cat` are all read."""
    damaged = InputError(source, None, "the tar file is truncated or damaged; copy it again")
    while ahead := content.peek():
        if padding := len(ahead) - len(ahead.lstrip(b"\0")):
            content.read(padding)
            continue
        for header in _headers(content, damaged):
            if header.isreg() and not header.issparse():
                chunks = _data(content, header.size, damaged)
                yield Member(header.name, chunks, restart_at(starts, header.offset))


def _headers(content: io.BufferedReader, damaged: InputError) -> Iterator[tarfile.TarInfo]:
    bounded = BoundedReader(content, damaged)
    try:
        archive: Any = tarfile.TarFile(fileobj=bounded, encoding="utf-8", errors="replace")  # type: ignore[arg-type]
        while header := archive.next():
            if header.size < 0:
                raise damaged
            archive.members.clear()  # the library would keep every header
            bounded.left = MAX_HEADER_BYTES
            yield header
    except (tarfile.TarError, ValueError, IndexError, RecursionError) as error:
        raise damaged from error
    if bounded.last_read != _END:  # the library takes a bad header for the end
        raise damaged


def _data(content: io.BufferedReader, size: int, damaged: InputError) -> Iterator[bytes]:
    while size:
        if not (chunk := content.read1(min(size, CHUNK_BYTES))):
            raise damaged
        size -= len(chunk)
        yield chunk
