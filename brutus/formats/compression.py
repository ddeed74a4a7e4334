"""Bytes as a stream of bounded chunks, inflated if they are gzip, bzip2, xz or zstd."""

import bz2
import io
import lzma
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from compression import zstd

# The reader behind `BZ2File` and `LZMAFile`. Those two cannot cap xz's memory, and they stop in
# silence at a damaged second member.
from compression._common._streams import DecompressReader
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

from brutus.core.errors import InputError

CHUNK_BYTES = 2**16
SUFFIXES = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")
_XZ_MEMORY = 2**28  # four times what `xz -9` needs

# Where compressed members start: the offset in the inflated bytes, and the offset in the file.
MemberStarts = deque[tuple[int, int]]


class _GzipDecompressor:
    """zlib's decompressor with the interface of the other three. Like gzip, it skips padding."""

    def __init__(self) -> None:
        self._zlib = zlib.decompressobj(zlib.MAX_WBITS | 16)
        self._begun = self.eof = False
        self.needs_input, self.unused_data = True, b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        data = data if self._begun else data.lstrip(b"\0")
        self._begun |= bool(data)
        inflated = self._zlib.decompress(self._zlib.unconsumed_tail + data, max_length)
        self.needs_input = len(inflated) < max_length
        self.eof = self._zlib.eof or not self._begun
        self.unused_data = self._zlib.unused_data.lstrip(b"\0")
        return inflated


_CODECS: dict[str, Callable[[], Any]] = {
    "gzip": _GzipDecompressor,
    "bzip2": bz2.BZ2Decompressor,
    "xz": partial(lzma.LZMADecompressor, memlimit=_XZ_MEMORY),
    "zstd": zstd.ZstdDecompressor,
}
_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh[1-9][1\x17])|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|\x50\x2a\x4d\x18)"
)


def chunks_of(stream: BinaryIO) -> Iterator[bytes]:
    return iter(partial(stream.read, CHUNK_BYTES), b"")


def inflated(
    chunks: Iterator[bytes], source: str, starts: MemberStarts | None = None
) -> Iterator[bytes]:
    """All that can be read, then an `InputError` if the rest is damaged. Fills in `starts`."""
    head, chunks = peek(chunks, 8)
    if magic := _MAGIC.match(head):
        starts = deque(maxlen=0) if starts is None else starts
        starts.append((0, 0))
        return _inflate(as_stream(chunks), str(magic.lastgroup), source, starts)
    return chunks


def restart_at(starts: MemberStarts, position: int) -> tuple[int, int]:
    """Where to seek, and how much to inflate from there, to reach a position in the inflated bytes.

    Positions must be asked for in order.
    """
    if not starts:  # not compressed
        return position, 0
    while len(starts) > 1 and starts[1][0] <= position:
        starts.popleft()
    start, offset = starts[0]
    return (offset, position - start) if start <= position else (0, position)


def peek(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least the first `size` bytes, if there are as many, and all of the chunks again."""
    head = b""
    try:
        while len(head) < size and (chunk := next(chunks, b"")):
            head += chunk
    except InputError as error:
        return head, _ending_with(head, error)
    return head, chain([head], chunks)


def as_stream(chunks: Iterator[bytes]) -> io.BufferedReader:
    """A file object over the chunks. It can seek forward only."""
    return io.BufferedReader(_Chunks(chunks))


def is_stream_failure(error: Exception) -> bool:
    """Whether a library only passed on a failure of the disk or network, or ran out of memory.

    For damaged data, bz2 and Arrow raise a bare `OSError` with no error number.
    """
    if isinstance(error, OSError):
        return type(error) is not OSError or error.errno is not None
    return isinstance(error, MemoryError)


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest, self._position = filter(None, chunks), memoryview(b""), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence != io.SEEK_SET or offset < self._position:
            raise io.UnsupportedOperation("chunks can only be skipped forward")
        while self._position < offset and self._take(offset - self._position):
            pass
        return self._position

    def readinto(self, buffer: Any) -> int:
        taken = self._take(len(buffer))
        buffer[: len(taken)] = taken
        return len(taken)

    def _take(self, most: int) -> memoryview:
        rest = self._rest or memoryview(next(self._chunks, b""))
        taken, self._rest = rest[:most], rest[most:]
        self._position += len(taken)
        return taken


def _ending_with(head: bytes, error: InputError) -> Iterator[bytes]:
    if head:
        yield head
    raise error


def _inflate(
    compressed: io.BufferedReader, codec: str, source: str, starts: MemberStarts
) -> Iterator[bytes]:
    member: Any = None

    def next_member() -> Any:
        nonlocal member
        member = _CODECS[codec]()
        return member

    position = 0
    try:
        for chunk in chunks_of(DecompressReader(compressed, next_member)):  # type: ignore[arg-type]
            position += len(chunk)
            if member.eof and member.unused_data:
                starts.append((position, compressed.tell() - len(member.unused_data)))
            yield chunk
    except EOFError as error:
        raise InputError(source, None, f"the {codec} file is truncated; copy it again") from error
    except (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        if is_stream_failure(error):
            raise
        raise InputError(source, None, _describe(codec, error)) from error


def _describe(codec: str, error: Exception) -> str:
    if "memory" in str(error).lower():  # neither library has an error class for its limit
        option = "--long" if codec == "zstd" else "a dictionary size"
        return f"this {codec} file needs too much memory; compress it again without {option}"
    return f"the {codec} data cannot be read from here on ({error}); copy the file again"
