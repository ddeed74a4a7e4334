"""Cutting a stream of text into entries without decoding them, in bounded memory."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import partial
from itertools import chain
from typing import AnyStr, NamedTuple

from brutus.core.documents import Entry, Reject
from brutus.core.errors import BrutusError, InputError
from brutus.core.settings.reading import MAX_DOCUMENT_BYTES, MAX_NESTING, MAX_WHOLE_FILE_BYTES

TOO_LARGE = f"the document is over the limit of {MAX_DOCUMENT_BYTES >> 20} MB; split it"
TOO_DEEP = f"the nesting is deeper than the limit of {MAX_NESTING}; flatten the document"

_LONGEST_MARK = 200


class BadEntryError(Exception):
    """One entry cannot be used. The message is its reject's cause."""


class UnreadEntryError(Exception):
    """One entry was not read, through no fault of its own."""


class Pending(NamedTuple):
    """An entry that has been found, and that is decoded only if it is wanted."""

    line: int | None
    size: int
    decode: Callable[[int], Entry]  # from the entry's index; may raise `BadEntryError`
    restart: tuple[int, int] | None = None  # a `Bookmark`'s offset and skip, if one can lead here


class RawEntry(NamedTuple):
    """One entry's characters, not yet parsed."""

    line: int
    size: int
    text: str  # empty if the size is over the limit

    def whole(self) -> str:
        if self.size > MAX_DOCUMENT_BYTES:
            raise BadEntryError(TOO_LARGE)
        return self.text


class Cut(Enum):
    """Where a mark divides two entries."""

    BEFORE = auto()
    AFTER = auto()
    AROUND = auto()  # the mark belongs to neither


class Scanner:
    """Finds the marks that matter to a format. This one cuts at each of them."""

    limit = MAX_DOCUMENT_BYTES  # the text of a larger entry is dropped

    def __init__(self, marks: re.Pattern[str]) -> None:
        self.marks = marks  # may look one character back and `_LONGEST_MARK` ahead

    def see(self, mark: str) -> Cut | None:
        return Cut.AROUND


class CutBefore(Scanner):
    def see(self, mark: str) -> Cut:
        return Cut.BEFORE


class CutAfter(Scanner):
    def see(self, mark: str) -> Cut:
        return Cut.AFTER


def entry_of(pending: Pending, source: str, index: int) -> Entry:
    """The decoded entry, or its reject. Only a fault of the input makes a lasting one."""
    try:
        return pending.decode(index)
    except BadEntryError as error:
        return Reject(source, index, pending.line, str(error))
    except UnreadEntryError as error:
        return Reject(source, index, pending.line, str(error), lasting=False)
    except BrutusError, OSError, MemoryError, ImportError:
        raise  # the machine is at fault, and would fail the next entry too
    except Exception as error:
        cause = f"Brutus failed while reading this document ({error!r:.200}); please report it"
        return Reject(source, index, pending.line, cause, lasting=False)


def up_to_damage(found: Iterator[Pending], source: str, alone: bool = False) -> Iterator[Pending]:
    """What is found, and then one reject for the rest of a damaged file.

    With `alone`, damage to another file, such as the archive round this one, is raised.
    """
    try:
        yield from found
    except InputError as error:
        if alone and error.source != source:
            raise
        line, cause = (error.line, error.cause) if error.source == source else (None, str(error))
        yield Pending(line, 0, partial(Reject, source, line=line, cause=cause))


def whole_file[AnyStr: (bytes, str)](chunks: Iterable[AnyStr], source: str) -> Iterator[AnyStr]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > MAX_WHOLE_FILE_BYTES:
            cause = f"files of this format are limited to {MAX_WHOLE_FILE_BYTES >> 20} MB"
            raise InputError(source, None, f"{cause}; export fewer articles at a time")
        yield chunk


def lines(chunks: Iterable[str]) -> Iterator[RawEntry]:
    return cut_entries(chunks, Scanner(re.compile("\n")))


def cut_entries(chunks: Iterable[str], scanner: Scanner) -> Iterator[RawEntry]:
    """The text between cuts. Empty entries are kept, except after the last cut."""
    pieces: list[str] = []
    size, line, first_line = 0, 1, 1
    try:
        for piece, dropped in _pieces(chunks, scanner):
            size += len(piece)
            line += piece.count("\n")
            if size > scanner.limit:
                pieces.clear()
            else:
                pieces.append(piece)
            if dropped is not None:
                yield RawEntry(first_line, size, "".join(pieces))
                pieces.clear()
                line += dropped.count("\n")
                size, first_line = 0, line
    except InputError as error:
        raise InputError(error.source, first_line, error.cause) from error
    if size:
        yield RawEntry(first_line, size, "".join(pieces))


def filled(found: Iterable[RawEntry]) -> Iterator[RawEntry]:
    """The entries that are not blank, each from its first visible character."""
    for raw in found:
        if text := raw.text.lstrip():
            skipped = raw.text.count("\n", 0, len(raw.text) - len(text))
            yield RawEntry(raw.line + skipped, raw.size, text)
        elif raw.size > MAX_DOCUMENT_BYTES:
            yield raw


def _pieces(chunks: Iterable[str], scanner: Scanner) -> Iterator[tuple[str, str | None]]:
    """Pieces of entries. An entry's last piece comes with the mark that is dropped after it."""
    text, position = "\n", 1
    damage: list[InputError] = []
    for chunk in chain(_until_damage(chunks, damage), [None]):
        text = text[position - 1 :] + (chunk or "")
        start = position = 1
        settled = len(text) if chunk is None else len(text) - _LONGEST_MARK
        while (mark := scanner.marks.search(text, position)) and mark.start() < settled:
            position = mark.end()
            if cut := scanner.see(mark[0]):
                end = position if cut is Cut.AFTER else mark.start()
                yield text[start:end], mark[0] if cut is Cut.AROUND else ""
                start = end if cut is Cut.BEFORE else position
        position = max(position, settled)
        yield text[start:position], None
    if damage:
        raise damage[0]


def _until_damage(chunks: Iterable[str], damage: list[InputError]) -> Iterator[str]:
    """Hold an error back, so that the entries just before it are still cut."""
    try:
        yield from chunks
    except InputError as error:
        damage.append(error)
