"""A stream as chunks of bytes, inflated if it is gzip, bzip2, xz or zstd.

The libraries' file objects are not used: they cannot cap xz's memory, they pass over damage after
a bzip2 or xz member in silence, and their errors cannot be told from the stream's own.
"""

import bz2
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

from brutus.core.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CHUNK_BYTES = 2**16
SUFFIXES = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")
_XZ_MEMORY = 2**28  # four times what `xz -9` needs


class _GzipDecompressor:
    """zlib's decompressor, with the interface that the other three share."""

    def __init__(self) -> None:
        self._zlib = zlib.decompressobj(zlib.MAX_WBITS | 16)
        self.needs_input, self.eof, self.unused_data = True, False, b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        inflated = self._zlib.decompress(self._zlib.unconsumed_tail + data, max_length)
        self.needs_input = len(inflated) < max_length
        self.eof, self.unused_data = self._zlib.eof, self._zlib.unused_data
        return inflated


_CODECS: dict[tuple[bytes, ...], tuple[str, Callable[[], Any]]] = {
    (b"\x1f\x8b",): ("gzip", _GzipDecompressor),
    tuple(b"BZh%d" % level for level in range(1, 10)): ("bzip2", bz2.BZ2Decompressor),
    (b"\xfd7zXZ\0",): ("xz", partial(lzma.LZMADecompressor, memlimit=_XZ_MEMORY)),
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): ("zstd", zstd.ZstdDecompressor),
}


def read_chunks(stream: BinaryIO, source: str) -> Iterator[bytes]:
    """All that can be read, in bounded pieces, then an `InputError` if the archive is damaged."""
    head, chunks = peek(iter(partial(stream.read, CHUNK_BYTES), b""), 8)
    for magic, (name, decompressor) in _CODECS.items():
        if head.startswith(magic):
            return _inflate(chunks, name, decompressor, source)
    return chunks


def peek(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least the first `size` bytes, if there are as many, and all of the chunks again."""
    head = b""
    try:
        while len(head) < size and (chunk := next(chunks, b"")):
            head += chunk
    except InputError as error:
        return head, _ending_with(head, error)
    return head, chain([head], chunks)


def _ending_with(head: bytes, error: InputError) -> Iterator[bytes]:
    yield head
    raise error


def _inflate(
    chunks: Iterator[bytes], name: str, decompressor: Callable[[], Any], source: str
) -> Iterator[bytes]:
    member = decompressor()
    data = b""
    while True:
        if member.eof:
            rests = (chunk.lstrip(b"\0") for chunk in chain([member.unused_data], chunks))
            if not (data := next(filter(None, rests), b"")):
                return
            member = decompressor()
        elif member.needs_input and not (data := next(chunks, b"")):
            raise InputError(source, None, f"the {name} file is truncated; copy it again")
        try:
            inflated = member.decompress(data, CHUNK_BYTES)
        except (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
            cause = f"the {name} data cannot be read from here on ({error}); copy the file again"
            raise InputError(source, None, cause) from error
        data = b""
        if inflated:
            yield inflated
