"""Listing a run's input, and reading it at the listed versions."""

import functools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence

from brutus import storage
from brutus.core.documents import Bookmark, Entry
from brutus.core.errors import BrutusError, InputError, SettingsError
from brutus.core.settings.reading import ReadSettings
from brutus.core.settings.running import RunSettings
from brutus.corpus.state import Input, Source
from brutus.formats.documents.sources import read_file
from brutus.formats.files import companions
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


def allows_rejects(
    settings: RunSettings,
    sources: Sequence[Source],
    inputs: Mapping[str, Input],
    failures: bool = True,
) -> bool:
    """Whether the listed inputs are within --max-rejected, with or without our own failures."""
    if not any(known.counts.rejects for known in inputs.values()):
        return True  # far quicker than looking up a million names
    rejects = documents = 0
    for known in filter(None, (inputs.get(source.uri) for source in sources)):
        rejects += known.counts.rejects - (0 if failures else known.counts.failures)
        documents += known.counts.rejects + (known.withheld or known.counts.documents)
    return settings.allows(rejects, documents)


def _resolved(folder: str) -> str:
    """A folder's name as a prefix, whichever links lead to it."""
    return (os.path.realpath(folder) if folder.startswith("/") else folder) + "/"


def _check_names(files: list[File]) -> None:
    for file in files:
        try:
            file.uri.encode()
        except UnicodeEncodeError:
            raise InputError(ascii(file.uri), None, "the name is not UTF-8; rename it") from None


def read_source(
    source: Source, reading: ReadSettings, share: slice, bookmark: Bookmark
) -> Iterator[Entry]:
    file, trees, dependencies = source
    return read_file(
        file, reading, share=share, bookmark=bookmark, trees=trees, dependencies=dependencies
    )
