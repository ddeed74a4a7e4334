"""The entries of files, folders and globs."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import PurePosixPath

from brutus import storage
from brutus.core.documents import Entry
from brutus.core.errors import InputError, SettingsError
from brutus.core.settings.reading import ReadSettings
from brutus.formats.collection import Opened, read_entries
from brutus.formats.recognition import uncompressed_name

STANDARD_INPUT = "-"


def read_uri(
    uri: str, settings: ReadSettings, trees: str | None = None, dependencies: str | None = None
) -> Iterator[Entry]:
    """Every entry of every file that `uri` names, in order."""
    listed = [_listed(view) if view else None for view in (trees, dependencies)]
    for file in [None] if uri == STANDARD_INPUT else _listed(uri):
        tree_file, dependency_file = (
            companion(file.uri if file else uri, files) if files else None for files in listed
        )
        yield from read_file(file, settings, trees=tree_file, dependencies=dependency_file)


def read_file(
    file: storage.File | None,
    settings: ReadSettings,
    *,
    share: slice = slice(None),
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
            trees=tree_stream,
            dependencies=dependency_stream,
        )


def companion(source: str, candidates: Sequence[storage.File]) -> storage.File:
    """The file of trees or dependencies for an input: the only one, or the one named like it."""
    if len(candidates) == 1:
        return candidates[0]
    wanted = _stem(source).parts
    matches = list(candidates)
    for depth in range(1, len(wanted) + 1):  # the same name, then the same folders too
        matches = [file for file in matches if _stem(file.uri).parts[-depth:] == wanted[-depth:]]
        if len(matches) == 1:
            return matches[0]
    raise SettingsError(
        f"{source}: --trees and --dependencies each need exactly one file named {wanted[-1]}.*"
    )


def _stem(uri: str) -> PurePosixPath:
    return uncompressed_name(uri).with_suffix("")


def _listed(uri: str) -> list[storage.File]:
    if files := storage.list_files(uri):
        return files
    raise InputError(uri, None, "no file is there; check the path")
