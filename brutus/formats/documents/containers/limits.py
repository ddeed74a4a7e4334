"""Limits that keep a small archive from taking much time or memory."""

from collections.abc import Iterator
from typing import IO

from brutus.core.errors import InputError

MAX_ARCHIVE_DEPTH = 3
MAX_INFLATION = 200  # news text inflates 3 to 30 times
MAX_HEADER_BYTES = 2**20

_FREE_BYTES = 2**28
_MEMBER_COST = 2**12  # in bytes, so that a great many empty members also run out


class Allowance:
    """How many bytes an input may still inflate to, over all the archives inside it."""

    def __init__(self, source: str) -> None:
        self._source, self._left = source, _FREE_BYTES

    def earn(self, input_bytes: int) -> None:
        self._left += MAX_INFLATION * input_bytes

    def spend(self, inflated_bytes: int = _MEMBER_COST) -> None:
        self._left -= inflated_bytes
        if self._left < 0:
            cause = f"the archive inflates past the limit of {MAX_INFLATION} times its size"
            raise InputError(self._source, None, f"{cause}; unpack it, if you trust it")

    def earning(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.earn(len(chunk))
            yield chunk

    def spending(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.spend(len(chunk))
            yield chunk


class BoundedReader:
    """A stream for a library that would read a header of any size into memory."""

    def __init__(self, stream: IO[bytes], error: InputError) -> None:
        self._stream, self._error = stream, error
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable
        self.left = MAX_HEADER_BYTES
        self.last_read = b""

    def read(self, size: int = -1) -> bytes:
        return self._counted(self._stream.read(self._within(size)))

    def readline(self, size: int = -1) -> bytes:
        return self._counted(self._stream.readline(self._within(size)))

    def _within(self, size: int) -> int:
        return size if 0 <= size <= self.left else self.left + 1

    def _counted(self, data: bytes) -> bytes:
        self.left -= len(data)
        if self.left < 0:
            raise self._error
        self.last_read = data
        return data
