"""The entries of one input file, in any format."""

import codecs
import io
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import BinaryIO, NamedTuple, cast

from brutus.core.documents import Bookmark, Entry, Reject
from brutus.core.errors import InputError, SettingsError
from brutus.core.settings.reading import ReadSettings
from brutus.formats.compression import CHUNK_BYTES, SUFFIXES, chunks_of, inflated, peek
from brutus.formats.documents.delimited import find_rows
from brutus.formats.documents.entries import BadEntryError, Pending
from brutus.formats.documents.json_documents import find_json, find_jsonl
from brutus.formats.documents.plain import find_lines, find_text
from brutus.formats.documents.recognition import named_format, recognise
from brutus.formats.documents.sgml import find_sgml

_FINDERS = {
    "text": find_text,
    "lines": find_lines,
    "jsonl": find_jsonl,
    "json": find_json,
    "sgml": find_sgml,
}
_TABLES = {"csv": ",", "tsv": "\t"}
_PARSES = ("auto", "candc-xml", "penn", "conll")
_PARQUET_MAGIC = b"PAR1"
_MOST_SPOOLED_BYTES = 2**32


_START = Bookmark()


class Opened(NamedTuple):
    stream: BinaryIO
    source: str


def read_entries(
    stream: BinaryIO,
    source: str,
    settings: ReadSettings,
    *,
    share: slice = slice(None),
    bookmark: Bookmark = _START,
    trees: Opened | None = None,
    dependencies: Opened | None = None,
) -> Iterator[Entry]:
    """The entries whose indexes are in `share`. The others are passed over without decoding.

    Damage that ends the file is one last reject. The stream's own errors are raised unchanged.
    """
    views = {form: file for form, file in (("penn", trees), ("conll", dependencies)) if file}
    found = enumerate(_find_to_the_end(stream, source, settings, views))
    for index, pending in islice(found, share.start, share.stop, share.step):
        try:
            yield pending.decode(index)
        except BadEntryError as error:
            yield Reject(source, index, pending.line, str(error))


def entry_sizes(stream: BinaryIO, source: str, settings: ReadSettings) -> Iterator[int]:
    """Each entry's size before decoding, for sharing a file out evenly."""
    return (pending.size for pending in _find_to_the_end(stream, source, settings, {}))


def survey(stream: BinaryIO, source: str, settings: ReadSettings) -> Iterator[tuple[int, Bookmark]]:
    """Each entry's size, and the bookmark for a share that starts with it."""
    bookmark = _START
    for index, pending in enumerate(_find_to_the_end(stream, source, settings, {})):
        bookmark = Bookmark(index, *pending.restart) if index and pending.restart else bookmark
        yield pending.size, bookmark


def _find_to_the_end(
    stream: BinaryIO, source: str, settings: ReadSettings, views: Mapping[str, Opened]
) -> Iterator[Pending]:
    try:
        yield from _find(stream, source, settings, views)
    except InputError as error:
        line, cause = (error.line, error.cause) if error.source == source else (None, str(error))
        yield Pending(line, 0, partial(Reject, source, line=line, cause=cause))


def _find(
    stream: BinaryIO, source: str, settings: ReadSettings, views: Mapping[str, Opened]
) -> Iterator[Pending]:
    head, chunks = peek(inflated(chunks_of(stream), source), CHUNK_BYTES)
    form = settings.input_format
    if not head and source.lower().endswith(SUFFIXES) and stream.seekable() and not stream.tell():
        raise InputError(source, None, "the compressed file is empty; copy it again")
    if not form and (head.startswith(_PARQUET_MAGIC) or named_format(source) == "parquet"):
        form = "parquet"
    if form != "parquet":
        opening = next(_decoded(iter([head]), source, settings.encoding))
        if "\0" in opening[:8]:
            cause = "this is a binary file or UTF-16; for UTF-16, pass --encoding utf-16"
            raise InputError(source, None, cause)
        form = form or recognise(source, opening, settings)
    if views and form not in _PARSES:
        raise SettingsError(f"{source}: --trees and --dependencies go only with parser output")
    if form == "parquet":
        yield from _find_in_parquet(stream, chunks, source, settings)
        return
    texts = _decoded(chunks, source, settings.encoding, keep_line_ends=form in _TABLES)
    if form in _PARSES:
        from brutus.formats.documents.parser_output import find_parses, view_of  # imports Numba

        opened = [
            view_of(
                kind,
                _decoded(
                    inflated(chunks_of(file.stream), file.source), file.source, settings.encoding
                ),
                file.source,
            )
            for kind, file in views.items()
        ]
        yield from find_parses(texts, source, settings, form, opened)
    elif form in _TABLES:
        yield from find_rows(texts, source, settings, _TABLES[form])
    else:
        yield from _FINDERS[form](texts, source, settings)


def _find_in_parquet(
    stream: BinaryIO, chunks: Iterator[bytes], source: str, settings: ReadSettings
) -> Iterator[Pending]:
    """Parquet is read from its end, so a pipe or an archive goes through a temporary file."""
    from brutus.formats.documents.parquet_documents import find_parquet  # slow to import

    if stream.seekable():
        position = stream.tell()
        stream.seek(0)
        if stream.read(len(_PARQUET_MAGIC)) == _PARQUET_MAGIC:
            yield from find_parquet(stream, source, settings)
            return
        stream.seek(position)
    with TemporaryFile() as copy:
        for chunk in chunks:
            if not copy.tell() and not chunk.startswith(_PARQUET_MAGIC):
                raise InputError(source, None, "this is not a Parquet file; pass --input-format")
            if copy.tell() > _MOST_SPOOLED_BYTES:
                cause = "compressed or piped Parquet is limited to 4 GB; give the plain file"
                raise InputError(source, None, cause)
            copy.write(chunk)
        yield from find_parquet(cast(BinaryIO, copy), source, settings)


def _decoded(
    chunks: Iterator[bytes], source: str, encoding: str, keep_line_ends: bool = False
) -> Iterator[str]:
    """Bytes that are not in the encoding are escaped, so that only their document is rejected."""
    name = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    characters = codecs.getincrementaldecoder(name)("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(characters, translate=not keep_line_ends)
    for chunk in chain(chunks, [None]):
        try:
            yield decoder.decode(chunk or b"", final=chunk is None)
        except UnicodeError as error:
            cause = f"the file is not in {encoding} ({error}); pass its own --encoding"
            raise InputError(source, None, cause) from error
