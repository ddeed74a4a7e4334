"""The entries of files, folders and globs."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack

from brutus import storage
from brutus.core.documents import Bookmark, Entry
from brutus.core.errors import InputError
from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.collection import START, Opened, read_entries
from brutus.formats.files import companions

STANDARD_INPUT = "-"


def read_uri(
    uri: str, settings: ReadSettings, trees: str | None = None, dependencies: str | None = None
) -> Iterator[Entry]:
    """Every entry of every file that `uri` names, in order."""
    tree_of, dependencies_of = (
        companions(_listed(view) if view else []) for view in (trees, dependencies)
    )
    for file in [None] if uri == STANDARD_INPUT else _listed(uri):
        source = file.uri if file else uri
        yield from read_file(
            file, settings, trees=tree_of(source), dependencies=dependencies_of(source)
        )


def read_file(
    file: storage.File | None,
    settings: ReadSettings,
    *,
    share: slice = slice(None),
    bookmark: Bookmark = START,
    trees: storage.File | None = None,
    dependencies: storage.File | None = None,
) -> Iterator[Entry]:
    """A share of the entries of a listed file, or of standard input for `None`."""
    with ExitStack() as stack:
        main, tree_stream, dependency_stream = (
            Opened(stack.enter_context(storage.open_read(each)), each.uri) if each else None
            for each in (file, trees, dependencies)
        )
        yield from read_entries(
            *(main or Opened(sys.stdin.buffer, STANDARD_INPUT)),
            settings,
            share=share,
            bookmark=bookmark,
            trees=tree_stream,
            dependencies=dependency_stream,
        )


def _listed(uri: str) -> list[storage.File]:
    if files := storage.list_files(uri):
        return files
    raise InputError(uri, None, "no file is there; check the path")
