"""Handing a file, or a member of an archive, to the reader of its format.

Readers are imported when they are needed, since lxml, Arrow and Numba would slow every start.
"""

import codecs
import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, NamedTuple, cast

from brutus.core.documents import Bookmark, Entry, Reject
from brutus.core.errors import InputError, SettingsError
from brutus.core.settings.reading import ReadSettings
from brutus.formats import compression
from brutus.formats.compression import CHUNK_BYTES, MemberStarts, chunks_of, inflated, peek
from brutus.formats.documents import recognition
from brutus.formats.documents.containers.limits import MAX_ARCHIVE_DEPTH, Allowance
from brutus.formats.documents.containers.members import Member, is_input, member_source
from brutus.formats.documents.delimited import find_rows
from brutus.formats.documents.entries import Pending, entry_of, up_to_damage, whole_file
from brutus.formats.documents.json_documents import find_json, find_jsonl
from brutus.formats.documents.plain import find_lines, find_text
from brutus.formats.documents.sgml import find_sgml

_Finder = Callable[[Iterable[str], str, ReadSettings], Iterator[Pending]]

_FINDERS: dict[str, _Finder] = {
    "text": find_text,
    "lines": find_lines,
    "jsonl": find_jsonl,
    "json": find_json,
    "csv": partial(find_rows, separator=","),
    "tsv": partial(find_rows, separator="\t"),
}
_PARSES = ("auto", "candc-xml", "penn", "conll")
_PACKED = (*compression.SUFFIXES, ".zip", ".tar", ".tgz", ".warc", ".wet")
_NEVER_EMPTY = (*_PACKED, ".docx", ".xlsx", ".rtf", ".xml", ".html")
_MEMBER_STARTS_KEPT = 4096  # more than a chunk can hold
_MAX_SPOOLED_BYTES = 2**32
_SPOOLED_IN_MEMORY = 2**24


class File(NamedTuple):
    source: str
    settings: ReadSettings
    allowance: Allowance
    stream: BinaryIO | None = None  # if it can seek
    views: Mapping[str, tuple[BinaryIO, str]] = {}
    bookmark: Bookmark = Bookmark()
    depth: int = 0  # the archives round it


def find(stored: Iterator[bytes], file: File) -> Iterator[Pending]:
    source, settings = file.source, file.settings
    first, stored = peek(stored, 1)
    if not first and source.lower().endswith(_NEVER_EMPTY):
        deque(stored, 0)  # raises the damage that made it so, if any did
        raise InputError(source, None, "the file is empty; copy it again")
    starts: MemberStarts = deque(maxlen=_MEMBER_STARTS_KEPT)
    head, chunks = peek(inflated(stored, source, starts), CHUNK_BYTES)
    container = recognition.container_of(source, head)
    container = "parquet" if settings.input_format == "parquet" else container
    if container or file.depth:
        chunks = file.allowance.spending(chunks)
    if not container:
        yield from _find_in_text(head, chunks, file)
        return
    _refuse_views(file)
    if container in ("tar", "warc"):
        yield from _find_in_sequence(container, chunks, starts, file)
    elif container in ("zip", "parquet"):
        with _seekable(chunks, None if starts else file.stream, source) as stream:
            yield from (_find_in_zip if container == "zip" else _find_in_parquet)(stream, file)
    else:
        from brutus.formats.documents.archives.exports import find_export, find_mhtml
        from brutus.formats.documents.containers.rtf import rtf_text

        if container == "mhtml":
            yield from find_mhtml(chunks, source, settings)
        else:
            text = rtf_text(b"".join(whole_file(chunks, source)), source)
            yield from find_export([text], source, settings)


def _find_in_text(head: bytes, chunks: Iterator[bytes], file: File) -> Iterator[Pending]:
    source, settings = file.source, file.settings
    encoding = codecs.lookup(settings.encoding).name
    if encoding == "utf-8":
        encoding = recognition.declared_encoding(head) or encoding
    opening = next(_decoded(iter([head]), source, encoding))
    if "\0" in opening[:8]:
        cause = "binary; move it out of the input"
        if not any(head[1:16:2]):
            cause = "UTF-16 with no byte order mark; pass --encoding utf-16-le"
        elif head.startswith(codecs.BOM_UTF32_LE):
            cause = "UTF-32; pass --encoding utf-32"
        raise InputError(source, None, f"this file is {cause}")
    form = settings.input_format or recognition.recognise(source, opening, settings)
    texts = _decoded(chunks, source, encoding, keep_line_ends=form in ("csv", "tsv"))
    if form not in _PARSES:
        _refuse_views(file)
        return _finder(form, opening)(texts, source, settings)
    from brutus.formats.documents.parser_output import find_parses, view_of

    views = [
        view_of(kind, _decoded(inflated(chunks_of(stream), name), name, encoding), name)
        for kind, (stream, name) in file.views.items()
    ]
    return find_parses(texts, source, settings, form, views)


def _finder(form: str, opening: str) -> _Finder:
    if form in _FINDERS:
        return _FINDERS[form]
    if form == "sgml":
        from brutus.formats.documents.archives.reuters21578 import find_reuters, is_reuters

        return find_reuters if is_reuters(opening) else find_sgml
    if form == "newsml":
        from brutus.formats.documents.archives.wire import find_wire

        return find_wire
    from brutus.formats.documents.archives.exports import find_export, find_html

    return find_html if form == "html" or recognition.is_html(opening) else find_export


def _find_in_sequence(
    container: str, chunks: Iterator[bytes], starts: MemberStarts, file: File
) -> Iterator[Pending]:
    """Tar and WARC are read from the bookmark on."""
    if file.bookmark.entry and file.stream:
        file.stream.seek(file.bookmark.offset)
        chunks = file.allowance.spending(inflated(chunks_of(file.stream), file.source))
    content = compression.as_stream(chunks)
    content.seek(file.bookmark.skip)
    if container == "warc":
        from brutus.formats.documents.containers.warc import find_warc

        return find_warc(content, file.source, file.settings, starts, file.allowance)
    from brutus.formats.documents.containers.tar_files import tar_members

    return _find_in_members(tar_members(content, file.source, starts), file)


def _find_in_zip(stream: BinaryIO, file: File) -> Iterator[Pending]:
    from brutus.formats.documents.containers import zip_files

    source, settings = file.source, file.settings
    archive = zip_files.open_zip(stream, source)
    if zip_files.has_part(archive, zip_files.DOCX_PART):
        from brutus.formats.documents.archives.exports import find_export
        from brutus.formats.documents.containers.docx import docx_text

        part = zip_files.member_chunks(archive, archive.getinfo(zip_files.DOCX_PART), source)
        return find_export(docx_text(file.allowance.spending(part), source), source, settings)
    if zip_files.has_part(archive, zip_files.XLSX_PART):
        from brutus.formats.documents.containers.xlsx import find_xlsx

        for member in archive.infolist():
            zip_files.check_member(member, source)
            file.allowance.spend(member.file_size)
        return find_xlsx(stream, source, settings)
    return _find_in_members(zip_files.zip_members(archive, source, file.bookmark.offset), file)


def _find_in_parquet(stream: BinaryIO, file: File) -> Iterator[Pending]:
    from brutus.formats.documents.parquet_documents import find_parquet

    return find_parquet(stream, file.source, file.settings)


def _find_in_members(members: Iterator[Member], archive: File) -> Iterator[Pending]:
    """An archive is one source, and its members' entries are numbered through."""
    if archive.depth == MAX_ARCHIVE_DEPTH:
        cause = f"archives are nested deeper than the limit of {MAX_ARCHIVE_DEPTH}; unpack them"
        raise InputError(archive.source, None, cause)
    for name, chunks, restart in members:
        archive.allowance.spend()
        if is_input(name):
            source = member_source(archive.source, name)
            file = File(source, archive.settings, archive.allowance, depth=archive.depth + 1)
            for number, pending in enumerate(up_to_damage(find(chunks, file), source, alone=True)):
                decode = partial(_entry_of_member, pending, number, name, archive.source)
                yield Pending(pending.line, pending.size, decode, None if number else restart)


def _entry_of_member(pending: Pending, number: int, name: str, archive: str, index: int) -> Entry:
    entry = entry_of(pending, member_source(archive, name), number)
    if isinstance(entry, Reject):
        return replace(entry, source=archive, index=index, cause=f"in {name[-200:]}: {entry.cause}")
    return replace(entry, source=archive, index=index)


def _refuse_views(file: File) -> None:
    if file.views:
        cause = "--trees and --dependencies go only with parser output, outside any archive"
        raise SettingsError(f"{file.source}: {cause}")


@contextmanager
def _seekable(chunks: Iterator[bytes], stream: BinaryIO | None, source: str) -> Iterator[BinaryIO]:
    """Zip and Parquet are read from the end, so a pipe or a member goes to a temporary file."""
    if stream:
        yield stream
        return
    with SpooledTemporaryFile(_SPOOLED_IN_MEMORY) as copy:
        for chunk in chunks:
            if copy.tell() > _MAX_SPOOLED_BYTES:
                cause = "piped or packed zip and Parquet are limited to 4 GB; give the plain file"
                raise InputError(source, None, cause)
            copy.write(chunk)
        yield cast(BinaryIO, copy)


def _decoded(
    chunks: Iterator[bytes], source: str, encoding: str, keep_line_ends: bool = False
) -> Iterator[str]:
    """Bytes that are not in the encoding are escaped, so that only their document is rejected."""
    name = "utf-8-sig" if encoding == "utf-8" else encoding
    characters = codecs.getincrementaldecoder(name)("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(characters, translate=not keep_line_ends)
    for chunk in chain(chunks, [None]):
        try:
            yield decoder.decode(chunk or b"", final=chunk is None)
        except UnicodeError as error:
            cause = f"the file is not in {encoding} ({error}); pass its own --encoding"
            raise InputError(source, None, cause) from error
