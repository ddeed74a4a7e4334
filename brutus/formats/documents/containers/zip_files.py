"""Zip archives, and the office formats that are zip archives inside."""

import io
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from brutus.core.errors import InputError
from brutus.formats.compression import chunks_of
from brutus.formats.documents.containers.limits import MAX_INFLATION, BoundedReader
from brutus.formats.documents.containers.members import Member, member_source

DOCX_PART, XLSX_PART = "word/document.xml", "xl/workbook.xml"

_MAX_DIRECTORY_BYTES = 100 * 2**20  # about a million members
_SAFE_MEMBER_BYTES = 2**25
_SMALLEST_ZIP = 22
_ENCRYPTED = 0x41
_NOT_READ = {
    "ppt/presentation.xml": "a PowerPoint file; save its text as plain text",
    "xl/workbook.bin": "a binary Excel workbook (XLSB); save it as XLSX or CSV",
    "META-INF/manifest.xml": "an OpenDocument file; save it as DOCX, XLSX or CSV",
    "META-INF/container.xml": "an EPUB book; convert it to plain text",
}


def open_zip(stream: BinaryIO, source: str) -> zipfile.ZipFile:
    too_many = "the zip file lists too many members (the limit is about a million); split it"
    bounded = BoundedReader(stream, InputError(source, None, too_many))
    bounded.left = _MAX_DIRECTORY_BYTES
    size = stream.seek(0, io.SEEK_END)
    with _reading(source):
        if size < _SMALLEST_ZIP:
            raise EOFError
        archive = zipfile.ZipFile(bounded)  # type: ignore[call-overload]
        members = archive.infolist()
        if any(not 0 <= member.header_offset < size for member in members):
            raise zipfile.BadZipFile("a member lies outside it")
        if sum(member.compress_size for member in members) > size:
            raise zipfile.BadZipFile("its members overlap")
    bounded.left = sys.maxsize
    for part, what in _NOT_READ.items():
        if has_part(archive, part):
            raise InputError(source, None, f"Brutus does not read {what}")
    return archive


def has_part(archive: zipfile.ZipFile, name: str) -> bool:
    return name in archive.NameToInfo


def zip_members(archive: zipfile.ZipFile, source: str, first: int) -> Iterator[Member]:
    for number, member in enumerate(archive.infolist()[first:], first):
        if not member.filename.endswith("/"):
            chunks = member_chunks(archive, member, member_source(source, member.filename))
            yield Member(member.filename, chunks, (number, 0))


def member_chunks(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, source: str
) -> Iterator[bytes]:
    check_member(member, source)
    with _reading(source), archive.open(member) as stream:
        yield from chunks_of(stream)  # type: ignore[arg-type]


def check_member(member: zipfile.ZipInfo, source: str) -> None:
    """The library never gives more than `file_size`, but it bounds each read only for deflate."""
    if member.flag_bits & _ENCRYPTED:
        raise InputError(source, None, "it is encrypted; unpack it with its password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(source, None, "only zip's usual method, deflate, is read; unpack it")
    if member.file_size > max(_SAFE_MEMBER_BYTES, MAX_INFLATION * member.compress_size):
        cause = f"it inflates past the limit of {MAX_INFLATION} times its size"
        raise InputError(source, None, f"{cause}; unpack it, if you trust it")


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        detail = f" ({error})" if str(error) else ""
        cause = f"the zip data is truncated or damaged{detail}; copy the file again"
        raise InputError(source, None, cause) from error
