"""The documents of files, for Python callers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike, fspath

from brutus.core.documents import Document, Entry, Reject
from brutus.core.errors import InputError
from brutus.core.settings.loading import load_settings
from brutus.core.settings.reading import InputFormat, ReadSettings
from brutus.formats.documents.sources import read_uri


def read(
    uri: str | PathLike[str],
    *,
    input_format: InputFormat | None = None,
    encoding: str | None = None,
    text_field: str | Sequence[str] = (),
    id_field: str | None = None,
    date_field: str | None = None,
    keep: str | Sequence[str] = (),
    trees: str | None = None,
    dependencies: str | None = None,
    on_reject: Callable[[Reject], object] | None = None,
) -> Iterator[Document]:
    """The documents of a path, folder or glob, with the text that records' offsets count in.

    The options are those of `brutus label`. A document that cannot be read raises `InputError`,
    unless there is an `on_reject` to be told of it.
    """
    flags = {
        "input_format": input_format,
        "encoding": encoding,
        "text_field": _names(text_field),
        "id_field": id_field,
        "date_field": date_field,
        "keep": [name for names in _names(keep) for name in names.split(",")],
    }
    settings = load_settings(ReadSettings, None, flags)
    return _documents(read_uri(fspath(uri), settings, trees, dependencies), on_reject)


def _names(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _documents(
    entries: Iterable[Entry], on_reject: Callable[[Reject], object] | None
) -> Iterator[Document]:
    for entry in entries:
        if isinstance(entry, Document):
            yield entry
        elif isinstance(entry, Reject):
            if not on_reject:
                raise InputError(entry.source, entry.line, entry.cause)
            on_reject(entry)
