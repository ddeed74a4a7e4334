"""Plain text: a document per file, or per line."""

from collections.abc import Iterable, Iterator
from functools import partial

from brutus.core.documents import Document
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, ReadSettings
from brutus.formats.documents.entries import BadEntryError, Pending, RawEntry, lines
from brutus.formats.documents.fields import about, checked


def find_text(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    pieces, size = [], 0
    for chunk in chunks:
        pieces.append(chunk)
        size += len(chunk)
        if size > MAX_DOCUMENT_BYTES:
            break
    yield Pending(1, size, partial(_decode, RawEntry(1, size, "".join(pieces)), source, settings))


def find_lines(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    for raw in lines(chunks):
        yield Pending(raw.line, raw.size, partial(_decode, raw, source, settings))


def _decode(raw: RawEntry, source: str, settings: ReadSettings, index: int) -> Document:
    text = raw.whole()
    if "\0" in text:
        raise BadEntryError("the text holds NUL bytes, so the file is damaged or is not text")
    no_fields = about({}, source, index, ReadSettings(keep=settings.keep))
    return checked(Document(source, index, text=text, line=raw.line, **no_fields))
