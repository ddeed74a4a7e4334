"""The entries of one input file, in any format, whole or a share of them."""

import io
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import BinaryIO, NamedTuple

from brutus.core.documents import Bookmark, Entry
from brutus.core.settings.reading import ReadSettings
from brutus.formats.compression import chunks_of
from brutus.formats.documents.containers.limits import Allowance
from brutus.formats.documents.entries import Pending, entry_of, up_to_damage
from brutus.formats.documents.finding import File, find

START = Bookmark()


class Opened(NamedTuple):
    stream: BinaryIO
    source: str


def read_entries(
    stream: BinaryIO,
    source: str,
    settings: ReadSettings,
    *,
    share: slice = slice(None),
    bookmark: Bookmark = START,
    trees: Opened | None = None,
    dependencies: Opened | None = None,
) -> Iterator[Entry]:
    """The entries whose indexes are in `share`. The others are passed over without decoding.

    Reading begins at `bookmark`, which `survey` gave for an entry no later than the share's first.
    Damage that ends the file is one last reject. The stream's own errors are raised unchanged.
    """
    views = {form: file for form, file in (("penn", trees), ("conll", dependencies)) if file}
    found = enumerate(_found(stream, source, settings, views, bookmark), bookmark.entry)
    start = (share.start or 0) - bookmark.entry
    stop = None if share.stop is None else share.stop - bookmark.entry
    for index, pending in islice(found, start, stop, share.step):
        yield entry_of(pending, source, index)


def survey(stream: BinaryIO, source: str, settings: ReadSettings) -> Iterator[tuple[int, Bookmark]]:
    """Each entry's size before decoding, and the bookmark for a share that starts with it."""
    bookmark = START
    for index, pending in enumerate(_found(stream, source, settings, {}, START)):
        bookmark = Bookmark(index, *pending.restart) if index and pending.restart else bookmark
        yield pending.size, bookmark


def entry_sizes(stream: BinaryIO, source: str, settings: ReadSettings) -> Iterator[int]:
    return (size for size, _ in survey(stream, source, settings))


def _found(
    stream: BinaryIO,
    source: str,
    settings: ReadSettings,
    views: Mapping[str, Opened],
    bookmark: Bookmark,
) -> Iterator[Pending]:
    allowance, chunks = Allowance(source), chunks_of(stream)
    seekable = stream.seekable() and not stream.tell()
    if seekable:
        allowance.earn(stream.seek(0, io.SEEK_END))
        stream.seek(0)
    else:
        chunks = allowance.earning(chunks)
    file = File(source, settings, allowance, stream if seekable else None, views, bookmark)
    return up_to_damage(find(chunks, file), source)
