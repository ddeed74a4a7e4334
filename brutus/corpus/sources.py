"""Listing a run's input, and reading it at the listed versions."""

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from brutus import storage
from brutus.core.documents import Entry
from brutus.core.errors import BrutusError, InputError, SettingsError
from brutus.core.settings.reading import ReadSettings
from brutus.core.settings.running import RunSettings
from brutus.corpus.state import Source
from brutus.formats.documents.collection import Opened, read_entries
from brutus.formats.documents.sources import companions
from brutus.storage import File

# What a read raises when its file is no longer the one that was listed.
CHANGED = (storage.ChangedFileError, storage.MissingFileError)


class NoInputError(BrutusError):
    """The input matches no file."""


def list_sources(settings: RunSettings) -> list[Source]:
    output = _resolved(storage.normalize(settings.output))
    if _resolved(storage.normalize(settings.input)).startswith(output):
        raise SettingsError(f"--input lies in --output {settings.output}; choose another folder")
    resolved = functools.cache(_resolved)

    def listed(flag: str, uri: str) -> list[File]:
        files = storage.list_files(uri)
        files = [f for f in files if not resolved(f.uri.rpartition("/")[0]).startswith(output)]
        if not files:
            raise NoInputError(f"--{flag} {uri} matches no file; nothing was changed")
        _check_names(files)
        return files

    def finder(flag: str, uri: str | None) -> Callable[[str], File | None]:
        return companions(listed(flag, uri) if uri else [])

    files = listed("input", settings.input)
    trees, dependencies = (
        finder("trees", settings.trees),
        finder("dependencies", settings.dependencies),
    )
    return [Source(file, trees(file.uri), dependencies(file.uri)) for file in files]


def _resolved(folder: str) -> str:
    """A folder's name as a prefix, whichever links lead to it."""
    return (os.path.realpath(folder) if folder.startswith("/") else folder) + "/"


def _check_names(files: list[File]) -> None:
    for file in files:
        try:
            file.uri.encode()
        except UnicodeEncodeError:
            raise InputError(ascii(file.uri), None, "the name is not UTF-8; rename it") from None


def read_source(source: Source, reading: ReadSettings, share: slice) -> Iterator[Entry]:
    with ExitStack() as streams:
        stream = streams.enter_context(storage.open_read(source.file))
        trees, dependencies = (
            file and Opened(streams.enter_context(storage.open_read(file)), file.uri)
            for file in (source.trees, source.dependencies)
        )
        yield from read_entries(
            stream, source.uri, reading, share=share, trees=trees, dependencies=dependencies
        )
