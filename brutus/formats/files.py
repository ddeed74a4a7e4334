"""File names, the lines of a file, and the companion files that hold other views of it."""

import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from brutus import storage
from brutus.core.errors import InputError, SettingsError
from brutus.formats.compression import SUFFIXES, as_stream, chunks_of, inflated


def read_lines(file: storage.File | str) -> Iterator[str]:
    """The lines of a UTF-8 file, which may be compressed."""
    uri = file if isinstance(file, str) else file.uri
    with storage.open_read(file) as stream:
        try:
            yield from io.TextIOWrapper(as_stream(inflated(chunks_of(stream), uri)), "utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(uri, None, "this is not UTF-8 text; save it as UTF-8") from error


def uncompressed_name(uri: str) -> PurePosixPath:
    path = PurePosixPath(uri)
    return path.with_suffix("") if path.suffix.lower() in SUFFIXES else path


def suffix_of(uri: str) -> str:
    """`.mrg` for `a/wsj.MRG.gz`."""
    return uncompressed_name(uri).suffix.lower()


def companions(
    candidates: Sequence[storage.File], inputs: int = 1
) -> Callable[[str], storage.File | None]:
    """Finds an input's file of trees or dependencies by name: `a.auto` goes with `A.mrg.gz`.

    Folder names settle a tie. One candidate for one input may have any name.
    """
    by_ending: dict[tuple[str, ...], list[storage.File]] = {}
    for file in candidates:
        for ending in _endings(file.uri):
            by_ending.setdefault(ending, []).append(file)

    def companion(source: str) -> storage.File | None:
        if not candidates or len(candidates) == inputs == 1:
            return next(iter(candidates), None)
        for ending in _endings(source):
            if len(matches := by_ending.get(ending, [])) == 1:
                return matches[0]
        name = uncompressed_name(source).stem
        raise SettingsError(
            f"{source}: --trees and --dependencies each need one file named {name}.*"
        )

    return companion


def _endings(uri: str) -> list[tuple[str, ...]]:
    """A file's name without its suffix, alone and then with more and more of its folders."""
    parts = uncompressed_name(uri.lower()).with_suffix("").parts
    return [parts[-depth:] for depth in range(1, len(parts) + 1)]
