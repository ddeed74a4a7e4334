"""Web crawls: the pages of a WARC file, and the extracted texts of a WET file."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from warcio.bufferedreaders import ChunkedDataReader
from warcio.statusandheaders import StatusAndHeadersParser

from brutus.core.documents import Document
from brutus.core.errors import InputError
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, ReadSettings
from brutus.formats.compression import CHUNK_BYTES, MemberStarts, restart_at
from brutus.formats.documents.archives.articles import Article, article_document
from brutus.formats.documents.archives.dates import iso_date
from brutus.formats.documents.archives.pages import BYTES_PER_TEXT_BYTE, page_article, page_markup
from brutus.formats.documents.containers.limits import Allowance, BoundedReader
from brutus.formats.documents.entries import TOO_LARGE, BadEntryError, Pending
from brutus.formats.documents.recognition import refusal

_FIRST_LINE = re.compile(rb"(?:\xef\xbb\xbf)?WARC/\d\.\d+\s*", re.IGNORECASE)
_HEADERS = StatusAndHeadersParser([], verify=False)
_CODECS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "gzip", "br": "brotli", "zstd": "zstd"}


class _Record(NamedTuple):
    position: int
    headers: Any
    block: bytes
    fault: str | None


def find_warc(
    content: io.BufferedReader,
    source: str,
    settings: ReadSettings,
    starts: MemberStarts,
    allowance: Allowance,
) -> Iterator[Pending]:
    """Requests, redirects, error pages, images and scripts are passed over."""
    found = False
    for record in _records(content, source):
        allowance.spend()
        kind = record.headers.get_header("WARC-Type", "").lower()
        headers, payload = record.headers, io.BytesIO(record.block)
        if kind == "response" and record.block[:5].upper() == b"HTTP/":
            top = io.BytesIO(record.block[:CHUNK_BYTES])
            headers = _HEADERS.parse(top)
            payload.seek(top.tell())
            if headers.get_statuscode() != "200":
                continue
        elif kind not in ("conversion", "resource"):
            continue
        media = _media_type(record, headers)
        is_text = kind == "conversion" and "html" not in media
        if is_text or "html" in media or "pdf" in media:
            found = True
            size = len(record.block) // (1 if is_text else BYTES_PER_TEXT_BYTE)
            decode = partial(_decode, record, headers, payload, is_text, source, settings)
            yield Pending(None, size, decode, restart_at(starts, record.position))
    if not found:
        cause = "this WARC file holds no pages; of a crawl's files, give the .warc or .wet ones"
        raise InputError(source, None, cause)


def _media_type(record: _Record, headers: Any) -> str:
    """What the server said, or else the crawler, or else what the first bytes show."""
    identified = record.headers.get_header("WARC-Identified-Payload-Type", "")
    if stated := headers.get_header("Content-Type") or identified:
        return str(stated).lower()
    return "text/html" if b"<html" in record.block[:CHUNK_BYTES].lower() else ""


def _records(content: io.BufferedReader, source: str) -> Iterator[_Record]:
    """The library's own iterator ends in silence at damage, so it parses only the headers."""
    damaged = InputError(source, None, "the WARC file is truncated or damaged; copy it again")
    _, first_line = _up_to_record(content, damaged)
    while first_line:
        position = content.tell() - len(first_line)
        headers = _HEADERS.parse(BoundedReader(content, damaged), first_line)
        if not re.fullmatch("[0-9]{1,18}", headers.get_header("Content-Length", "")):
            raise damaged
        length = int(headers.get_header("Content-Length"))
        end = content.tell() + length
        block = content.read(length if length <= MAX_DOCUMENT_BYTES else CHUNK_BYTES)
        if content.seek(end) < end:
            raise damaged
        try:
            rest, first_line = _up_to_record(content, damaged)
        except InputError:
            yield _Record(position, headers, block, TOO_LARGE if length > len(block) else None)
            raise
        fault = None
        if length > len(block):
            fault = TOO_LARGE
        elif rest.strip():  # a text file's line ends were changed, or else a record is damaged
            block += rest.rstrip()
            if len(block) - block.count(b"\r\n") > length:
                fault = "the record is longer than its Content-Length; copy the file again"
        yield _Record(position, headers, block, fault)


def _up_to_record(content: io.BufferedReader, damaged: InputError) -> tuple[bytes, bytes]:
    """What lies before the next record, which should be blank lines, and its first line."""
    bounded, between = BoundedReader(content, damaged), []
    while (line := bounded.readline()) and not _FIRST_LINE.fullmatch(line):
        between.append(line)
    return b"".join(between), line


def _decode(
    record: _Record,
    headers: Any,
    payload: io.BytesIO,
    is_text: bool,
    source: str,
    settings: ReadSettings,
    index: int,
) -> Document:
    url = record.headers.get_header("WARC-Target-URI", "").strip("<>")
    crawled = record.headers.get_header("WARC-Date", "")
    try:
        if record.fault:
            raise BadEntryError(record.fault)
        data = _body(headers, payload)
        if cause := refusal(data):
            raise BadEntryError(cause)
        article: Article
        if is_text:
            title, *lines = data.decode("utf-8-sig", "replace").strip().splitlines() or [""]
            article = {"headline": title, "body": lines} if lines else {"body": [title]}
        else:
            article = page_article(page_markup(data, headers.get_header("Content-Type", "")), url)
        date = article.get("date") or iso_date(crawled)
        article |= {"id": url, "url": url, "date": date, "crawled": crawled}
        return article_document(article, source, index, None, settings)
    except BadEntryError as error:
        raise BadEntryError(f"{url[:200]}: {error}") from error


def _body(headers: Any, payload: io.BytesIO) -> bytes:
    """Some crawlers store a page decoded, and keep the headers that say otherwise."""
    chunked = "chunked" in headers.get_header("Transfer-Encoding", "").lower()
    data: bytes = (ChunkedDataReader(payload) if chunked else payload).read()
    codec = _CODECS.get(headers.get_header("Content-Encoding", "").lower())
    if not codec or data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") or not data:
        return data
    import pyarrow as pa  # slow to import

    try:
        data = pa.CompressedInputStream(pa.BufferReader(data), codec).read(MAX_DOCUMENT_BYTES + 1)
    except OSError as error:
        raise BadEntryError(f"the page's {codec} data is damaged; crawl it again") from error
    if len(data) > MAX_DOCUMENT_BYTES:
        raise BadEntryError(TOO_LARGE)
    return data
