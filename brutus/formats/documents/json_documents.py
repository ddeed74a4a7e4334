"""JSON Lines, and JSON that is an array of articles or one article after another."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial

from brutus.core.documents import Document
from brutus.core.errors import InputError
from brutus.core.settings.reading import MAX_NESTING, ReadSettings
from brutus.formats.documents.entries import (
    TOO_DEEP,
    BadEntryError,
    Cut,
    Frame,
    Pending,
    Scanner,
    filled,
    frames,
)
from brutus.formats.documents.fields import SurrogateError, document_of

_LINE_ENDS = re.compile(r"\n[\s\ufeff]*")  # files joined with `cat` keep their byte order marks
_BETWEEN_VALUES = re.compile(r'[\[\]{}",]')
_IN_VALUE = re.compile(r'[\[\]{}"]')
_IN_STRING = re.compile(r'\\.|"')
_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])')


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
        self.depth = max(0, self.depth + (1 if mark in "[{" else -1))
        self.marks = _IN_VALUE if self.depth else _BETWEEN_VALUES
        return None if self.depth else Cut.AFTER


def find_jsonl(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    for frame in filled(frames(chunks, Scanner(_LINE_ENDS))):
        yield Pending(frame.line, frame.size, partial(_decode, frame, source, settings))


def find_json(chunks: Iterable[str], source: str, settings: ReadSettings) -> Iterator[Pending]:
    values = _Values()
    for frame in filled(frames(chunks, values)):
        yield Pending(frame.line, frame.size, partial(_decode, frame, source, settings))
    if values.in_array and not values.depth:
        raise InputError(source, None, "the JSON array is never closed; the file is truncated")


def _decode(frame: Frame, source: str, settings: ReadSettings, index: int) -> Document:
    text = frame.whole()
    _check_nesting(text)
    try:
        row = json.loads(text, strict=False)
    except ValueError as error:
        cause = str(error)
        if isinstance(error, json.JSONDecodeError):
            place = f"line {frame.line + error.lineno - 1}, character {error.colno}"
            cause = f"{error.msg.removesuffix(' at')} at {place}"
        raise BadEntryError(f"this is not valid JSON ({cause}); correct or remove it") from error
    if not isinstance(row, dict):
        raise BadEntryError('a document must be a JSON object, such as {"text": "Rates rose."}')
    try:
        return document_of(row, source, index, frame.line, settings)
    except SurrogateError as error:  # it may come from an escape such as \udc80, and not a byte
        raise SurrogateError(error.character, from_bytes=error.character in text) from error


def _check_nesting(text: str) -> None:
    if text.count("[") + text.count("{") > MAX_NESTING:
        depth = 0
        for mark in _BRACKETS.finditer(text):
            depth += bool(mark[1]) - bool(mark[2])
            if depth > MAX_NESTING:
                raise BadEntryError(TOO_DEEP)
