"""JSON Lines, and JSON that is an array of articles, one article after another, or an envelope."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from brutus.core.documents import Document
from brutus.core.errors import InputError
from brutus.core.settings.reading import (
    MAX_DOCUMENT_BYTES,
    MAX_NESTING,
    MAX_WHOLE_FILE_BYTES,
    ReadSettings,
)
from brutus.formats.documents.entries import (
    TOO_DEEP,
    TOO_LARGE,
    BadEntryError,
    Cut,
    Pending,
    RawEntry,
    Scanner,
    cut_entries,
    filled,
)
from brutus.formats.documents.fields import SurrogateError, document_of
from brutus.formats.documents.json_envelopes import articles_in, has_text, table_in

_LINE_ENDS = re.compile(r"\n[\s\ufeff]*")  # files joined with `cat` keep their byte order marks
_BETWEEN_VALUES = re.compile(r'[\[\]{}",]')
_IN_VALUE = re.compile(r'[\[\]{}"]')
_IN_STRING = re.compile(r'\\.|"')
_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])')
_VALUES_TRIED = 20
_MAX_VALUES = 2**23  # in one object; each takes up to 80 bytes of memory
_TOO_LARGE_WHOLE = (
    f"a JSON object is limited to {MAX_WHOLE_FILE_BYTES >> 20} MB and 8 million values, and a "
    "document in it to 16 MB; write the articles as JSON Lines"
)


class _Values(Scanner):
    """Cuts out the members of an outermost array, and outermost objects."""

    def __init__(self) -> None:
        super().__init__(_BETWEEN_VALUES)
        self.in_array = False
        self.depth = 0

    def see(self, mark: str) -> Cut | None:
        if self.marks is _IN_STRING:
            if mark == '"':
                self.marks = _IN_VALUE if self.depth else _BETWEEN_VALUES
            return None
        if mark == '"':
            self.marks = _IN_STRING
            return None
        if not self.depth and mark in (",]" if self.in_array else ",["):
            self.in_array ^= mark != ","
            return Cut.AROUND
        if not self.depth:  # an outermost object may hold many articles
            is_outermost = mark == "{" and not self.in_array
            self.limit = MAX_WHOLE_FILE_BYTES if is_outermost else Scanner.limit
        self.depth = max(0, self.depth + (1 if mark in "[{" else -1))
        self.marks = _IN_VALUE if self.depth else _BETWEEN_VALUES
        return None if self.depth else Cut.AFTER


def find_jsonl(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    return _find(filled(cut_entries(chunks, Scanner(_LINE_ENDS))), source, settings)


def find_json(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    values = _Values()
    yield from _find(filled(cut_entries(chunks, values)), source, settings)
    if values.in_array and not values.depth:
        raise InputError(source, None, "the JSON array is never closed; the file is truncated")


def _find(found: Iterator[RawEntry], source: str, settings: ReadSettings) -> Iterator[Pending]:
    """Values are parsed here, to count their articles, until one proves to be a single article."""
    has_envelopes = False
    for number, raw in enumerate(found):
        try:
            value = _parse(raw)
        except BadEntryError:
            value = None
        rows = None if value is None else articles_in(value, settings)
        table = table_in(value, settings) if value and rows is None and not number else None
        if table and (following := next(found, None)):  # a table is alone in its file
            found = chain([raw, following], found)
            break
        rows = table or rows
        if rows is not None:
            has_envelopes = True
            for row in rows.rows:
                decode = partial(_document, row, raw, source, settings)
                yield Pending(raw.line, raw.size // rows.size, decode)
            continue
        yield _pending(raw, source, settings)
        # An API's error page may come first, so a few values are tried.
        if not has_envelopes and (number >= _VALUES_TRIED or has_text(value or {}, settings)):
            break
    yield from (_pending(raw, source, settings) for raw in found)


def _pending(raw: RawEntry, source: str, settings: ReadSettings) -> Pending:
    return Pending(raw.line, raw.size, partial(_decode, raw, source, settings))


def _decode(raw: RawEntry, source: str, settings: ReadSettings, index: int) -> Document:
    return _document(_parse(raw), raw, source, settings, index)


def _parse(raw: RawEntry) -> dict[str, Any]:
    text = raw.text
    if raw.size > MAX_DOCUMENT_BYTES:
        if not text and raw.size <= MAX_WHOLE_FILE_BYTES:
            raise BadEntryError(TOO_LARGE)
        if not text or sum(map(text.count, ",[{")) > _MAX_VALUES:
            raise BadEntryError(_TOO_LARGE_WHOLE)
    _check_nesting(text)
    try:
        return _as_object(json.loads(text, strict=False))
    except ValueError as error:
        cause = str(error)
        if isinstance(error, json.JSONDecodeError):
            place = f"line {raw.line + error.lineno - 1}, character {error.colno}"
            cause = f"{error.msg.removesuffix(' at')} at {place}"
        raise BadEntryError(f"this is not valid JSON ({cause}); correct or remove it") from error


def _as_object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadEntryError('a document must be a JSON object, such as {"text": "Rates rose."}')
    return value


def _document(row: Any, raw: RawEntry, source: str, settings: ReadSettings, index: int) -> Document:
    try:
        return document_of(_as_object(row), source, index, raw.line, settings)
    except SurrogateError as error:  # it may come from an escape such as \udc80, and not a byte
        raise SurrogateError(error.character, from_bytes=error.character in raw.text) from error


def _check_nesting(text: str) -> None:
    if text.count("[") + text.count("{") > MAX_NESTING:
        depth = 0
        for mark in _BRACKETS.finditer(text):
            depth += bool(mark[1]) - bool(mark[2])
            if depth > MAX_NESTING:
                raise BadEntryError(TOO_DEEP)
